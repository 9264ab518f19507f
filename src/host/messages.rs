//! The settings and requests that commands give to a [`Host`](super::Host), and the outcomes that
//! they get back.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::overlay::Input;
use crate::data::table::Value;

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
    /// Whether `seed` overrides the seeds that the model sets.
    pub seed_wins: bool,
    pub rng: Rng,
    /// Whether the loader's optimisations are on.
    pub inline: bool,
    /// Whether rules may be compiled to machine code.
    #[serde(default)]
    pub compile: bool,
    /// Whether warnings are errors.
    pub strict: bool,
    pub quiet: bool,
    /// Whether the run keeps its pictures.
    pub record: bool,
    /// Whether there is a prompt, to which Ctrl-C must return from any loop.
    pub prompt: bool,
}

/// The main file of a model.
#[derive(Clone, Debug, Serialize, Deserialize)]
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
    pub profile: bool,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recording: Option<Recording>,
}

/// What an experiment wants to know of a run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Recording {
    pub names: Vec<String>,
    /// The time between readings.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub every: Option<f64>,
    /// The times of the readings in order, if there is no `every`.
    pub times: Vec<f64>,
}

/// What a [`Recording`] has found: a value for each name at the end, and at each time.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Readings {
    pub values: Vec<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub series: Vec<(f64, Vec<Value>)>,
}

/// Where and how often to save the state of a run.
#[derive(Clone, Debug, Serialize)]
pub struct Checkpoint {
    pub file: PathBuf,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub every: Option<f64>,
}

/// What `terrars module` needs to know of a module.
#[derive(Debug, Deserialize)]
pub struct Metadata {
    pub version: String,
    /// The address of each input that has one.
    pub urls: Vec<String>,
}

/// One parameter of a Model, in words.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Parameter {
    pub name: String,
    /// A shorter name that `--set` also takes.
    pub alias: Option<String>,
    pub value: String,
    pub accepts: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    pub is_number: bool,
    pub step: Option<f64>,
}

/// What a finished script leaves behind.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Outcome {
    /// The name of the Model that was chosen, if any.
    pub model: Option<String>,
    pub parameters: Vec<Parameter>,
    /// The seed that repeats the run.
    pub seed: i64,
    /// Whether the Model asked for the viewer instead of running.
    pub wants_viewer: bool,
    pub readings: Readings,
    /// Whether a recorded run drew a random number.
    pub is_random: bool,
    /// The digests of the model's files, if they were asked for.
    pub sources: Vec<String>,
    /// What a recorded run has read, and what it was warned of.
    pub inputs: Vec<Input>,
    pub warnings: Vec<String>,
    /// Why a recorded run counts as failed although it reached its end, such as a result that is NaN.
    pub flaw: Option<String>,
}

/// How a session of the REPL or the viewer ends.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Ending {
    /// Whether to read the model again, and whether to do so in the viewer.
    pub again: bool,
    pub view: bool,
    /// Whether any line had an error.
    pub failed: bool,
}
