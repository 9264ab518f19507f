//! The Lua state in which a model runs, and all that it needs from Rust.

pub mod bridge;
pub mod diagnostic;
pub mod embedded;
pub mod hint;
pub mod loader;
pub mod lock;
mod messages;
pub mod monitor;
pub mod overlay;
mod prompt;
mod services;
pub mod stop;
mod terrame1;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::Rc;

use anyhow::anyhow;
use mlua::{Function, Lua, LuaSerdeExt, ObjectLike, Table, Value};

use diagnostic::{Diagnostic, Incident};
pub use messages::*;
use overlay::Overlay;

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
        let lua = bridge::new_state()?;
        let program = Rc::default();
        let start = || {
            let services = services::table(&lua, settings, &program)?;
            let missing = || mlua::Error::runtime("the API has no init.lua");
            embedded::module(&lua, "init")?.ok_or_else(missing)?.call(services)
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

    /// Describes a function or a method, if there is one of that name, or else the whole API.
    pub fn doc(&self, name: Option<&str>) -> anyhow::Result<Option<String>> {
        Ok(self.entries.call_function("doc", name)?)
    }

    /// The name that a model can call and that is most like a misspelt one.
    pub fn closest(&self, name: &str) -> Option<String> {
        hint::closest(name, self.program.borrow().vocabulary.iter().map(String::as_str))
            .map(str::to_owned)
    }

    /// Reads the module whose main file this is, and checks what it declares.
    pub fn metadata(&self, path: &Path) -> Result<Metadata, Box<Diagnostic>> {
        self.attempt("metadata", || self.lua.pack_multi(path))
    }

    /// Has `keep` called if the run is stopped before its end. It can [salvage](Self::salvage)
    /// the results, and must end the process.
    pub fn on_stop(&'static self, keep: impl Fn(stop::Cause) + 'static) -> anyhow::Result<()> {
        Ok(stop::keep_with(&self.lua, keep)?)
    }

    /// What a script that has failed or been stopped leaves behind. Its pictures are then among the exhibits.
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
        let outcome = self.attempt("launch", || {
            let source = self.lua.create_string(&script.source)?;
            self.lua.pack_multi((script.name.as_str(), source, self.lua.to_value(request)?))
        })?;
        Ok(Outcome { readings: self.lua.remove_app_data().unwrap_or_default(), ..outcome })
    }

    /// Keeps the files that the model writes apart from those that it finds.
    pub fn redirect(&self, overlay: Overlay) {
        self.lua.set_app_data(overlay);
    }

    /// Takes the overlay back, once the script has ended.
    pub fn take_overlay(&self) -> Option<Overlay> {
        self.lua.remove_app_data()
    }

    /// The digests of the files that have been loaded, sorted.
    pub fn digests(&self) -> Vec<String> {
        let program = self.program.borrow();
        let digests =
            program.sources.values().flat_map(|source| crate::data::checksums::digest(&source[..]));
        digests.collect::<BTreeSet<_>>().into_iter().collect()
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
