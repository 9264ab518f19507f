//! The Lua state in which a model runs, and all that it needs from Rust.

pub mod bridge;
pub mod diagnostic;
pub mod embedded;
pub mod hint;
pub mod loader;
pub mod monitor;
mod prompt;
mod services;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::anyhow;
use mlua::{Function, Lua, LuaSerdeExt, ObjectLike, Table, Value};
use serde::{Deserialize, Serialize};

use diagnostic::{Diagnostic, Incident};

/// Where random numbers come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Rng {
    /// One xoshiro256++ stream
    #[default]
    Default,
    /// TerraME's own streams, to confirm a port or repeat a published run
    Terrame,
}

/// How a host treats the models that it runs.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    pub seed: i64,
    /// Whether `seed` also replaces the first seed that the model sets.
    pub seed_wins: bool,
    pub rng: Rng,
    /// Whether the loader's optimisations are on.
    pub inline: bool,
    /// Whether warnings are errors.
    pub strict: bool,
    pub quiet: bool,
    /// Whether the run keeps its pictures.
    pub record: bool,
    /// Whether there is a prompt, to which Ctrl-C must return from any loop.
    pub prompt: bool,
}

/// The main file of a model.
#[derive(Clone, Debug)]
pub struct Script {
    /// The path that messages show.
    pub name: String,
    pub source: Vec<u8>,
}

/// What to do with the `Model` that a script defines.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Request {
    /// Which Model, if there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// Parameters by name, with their values as typed.
    pub set: BTreeMap<String, String>,
    /// Whether to stop before anything runs.
    pub describe: bool,
    /// Whether someone is there to use the viewer, should the Model ask for it.
    #[serde(rename = "mayView")]
    pub may_view: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checkpoint: Option<Checkpoint>,
    /// The checkpoint from which to go on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resume: Option<PathBuf>,
    /// The folder that the user named for the results.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub out: Option<PathBuf>,
}

/// Where and how often to save the state of a run.
#[derive(Clone, Debug, Serialize)]
pub struct Checkpoint {
    pub file: PathBuf,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub every: Option<f64>,
}

/// How the run in a checkpoint was started.
#[derive(Debug, Deserialize)]
pub struct Origin {
    pub seed: i64,
    pub rng: Rng,
    pub inline: bool,
    pub model: Option<String>,
    pub set: BTreeMap<String, String>,
    pub out: Option<PathBuf>,
}

impl Origin {
    pub fn of(checkpoint: &Path) -> anyhow::Result<Self> {
        let header = crate::data::snapshot::header(checkpoint)?;
        Self::deserialize(&header["run"])
            .map_err(|_| anyhow!("'{}' holds an object, not a run", checkpoint.display()))
    }
}

/// What `terrars module` needs to know of a module.
#[derive(Debug, Deserialize)]
pub struct Metadata {
    pub version: String,
    /// The address of each input that has one.
    pub urls: Vec<String>,
}

/// One parameter of a Model, in words.
#[derive(Clone, Debug, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub value: String,
    pub accepts: String,
}

/// What a finished script leaves behind.
#[derive(Clone, Debug, Deserialize)]
pub struct Outcome {
    /// The name of the Model that was chosen, if any.
    pub model: Option<String>,
    pub parameters: Vec<Parameter>,
    /// The seed that repeats the run.
    pub seed: i64,
    /// Whether the Model asked for the viewer instead of running.
    #[serde(default, rename = "wantsViewer")]
    pub wants_viewer: bool,
}

/// How a session of the REPL or the viewer ends.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Ending {
    /// Whether to read the model again, and the changes with which to do so.
    pub again: bool,
    pub view: bool,
    pub seed: Option<i64>,
    pub set: BTreeMap<String, String>,
    /// Whether any line had an error.
    pub failed: bool,
}

/// What error messages need to know about the code in a state.
#[derive(Debug, Default)]
struct Program {
    /// The modeller's files, by the path that messages show.
    sources: BTreeMap<String, Vec<u8>>,
    /// The names of the functions and methods that models can call.
    vocabulary: BTreeSet<String>,
}

/// A Lua state with the modelling API loaded.
pub struct Host {
    lua: Lua,
    /// The functions that `lua/init.lua` offers to Rust.
    entries: Table,
    program: Rc<RefCell<Program>>,
}

impl Host {
    pub fn new(settings: &Settings) -> anyhow::Result<Self> {
        let lua = bridge::new_state();
        let program = Rc::default();
        let start = || {
            let services = services::table(&lua, settings, &program)?;
            embedded::module(&lua, "init")?.call(services)
        };
        let entries = start().map_err(|error| anyhow!("cannot start Lua: {error}"))?;
        Ok(Self { lua, entries, program })
    }

    /// Stops a script before its first event, and serves the REPL or the viewer.
    pub fn explore(
        &self,
        script: Option<&Script>,
        request: &Request,
        in_viewer: bool,
    ) -> anyhow::Result<Ending> {
        let describe = |script: &Script| {
            let table = self.lua.create_table_from([("request", self.lua.to_value(request)?)])?;
            table.set("path", script.name.as_str())?;
            table.set("source", self.lua.create_string(&script.source)?)?;
            mlua::Result::Ok(table)
        };
        let explore: Function = self.entries.get("explore")?;
        Ok(self.lua.from_value(explore.call((script.map(describe).transpose()?, in_viewer))?)?)
    }

    /// Applies a module of `lua/verify` to a script, and gives the number of problems.
    pub fn verify(&self, tool: &str, script: &Script) -> anyhow::Result<usize> {
        let verify: Function = self.entries.get("verify")?;
        Ok(verify.call((tool, script.name.as_str(), self.lua.create_string(&script.source)?))?)
    }

    /// Reads the module whose main file this is, and checks what it declares.
    pub fn metadata(&self, path: &Path) -> Result<Metadata, Box<Diagnostic>> {
        self.attempt("metadata", || self.lua.pack_multi(path))
    }

    /// What a script that has failed leaves behind. Its pictures are then among the exhibits.
    pub fn salvage(&self) -> Option<Outcome> {
        let salvage: Function = self.entries.get("salvage").ok()?;
        self.lua.from_value(salvage.call(()).ok()?).ok()
    }

    /// Takes the pictures of the script that has ended.
    pub fn exhibits(&self) -> Vec<crate::render::Exhibit> {
        self.lua.remove_app_data().unwrap_or_default()
    }

    /// Runs a script, and then its Model if the script itself ran nothing.
    pub fn launch(&self, script: &Script, request: &Request) -> Result<Outcome, Box<Diagnostic>> {
        self.attempt("launch", || {
            let source = self.lua.create_string(&script.source)?;
            self.lua.pack_multi((script.name.as_str(), source, self.lua.to_value(request)?))
        })
    }

    /// Calls an entry that gives true and a result, or false and an incident.
    fn attempt<T: serde::de::DeserializeOwned>(
        &self,
        entry: &str,
        arguments: impl FnOnce() -> mlua::Result<mlua::MultiValue>,
    ) -> Result<T, Box<Diagnostic>> {
        let call = || {
            let (done, result): (bool, Value) = self.entries.call_function(entry, arguments()?)?;
            Ok(if done {
                Ok(self.lua.from_value(result)?)
            } else {
                Err(self.lua.unpack(result)?)
            })
        };
        call()
            .unwrap_or_else(|error: mlua::Error| Err(Incident::new(error.to_string())))
            .map_err(|incident| Box::new(Diagnostic::new(incident, &self.program.borrow())))
    }
}
