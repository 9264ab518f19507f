//! The options of `terrars run` that save a run and take it up again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf, absolute};

use anyhow::{Result, anyhow, ensure};
use serde::Deserialize;

use super::Usage;
use super::setup::positive;
use crate::data::{rewind, snapshot};
use crate::host::lock::Lock;
use crate::host::{Checkpoint, Request, Rng, Settings, monitor};

#[derive(clap::Args)]
pub(super) struct Checkpoints {
    /// Save the whole run to this file: at its start, at each --every, and on Ctrl-C or SIGTERM
    #[arg(long, value_name = "FILE", conflicts_with_all = ["params", "view"])]
    checkpoint: Option<PathBuf>,

    /// The simulation time between checkpoints
    #[arg(long, value_name = "TIME", requires = "checkpoint", value_parser = positive)]
    every: Option<f64>,

    /// Go on from a checkpoint, with its seed and parameters
    #[arg(long, value_name = "FILE", conflicts_with_all = ["params", "view"])]
    resume: Option<PathBuf>,

    /// Let a checkpoint or a stored Log write this file, or in this folder; repeat it for several
    #[arg(long, value_name = "PATH", conflicts_with_all = ["params", "view"])]
    allow_write: Vec<PathBuf>,
}

impl Checkpoints {
    /// Starts to follow the run's files. It also keeps other processes from writing the same
    /// checkpoint, until this one ends.
    pub fn start(&self) -> Result<()> {
        rewind::start(&self.allow_write, monitor::note)?;
        self.resume.iter().for_each(|file| Lock::clear_after_kill(file));
        let Some(file) = &self.checkpoint else { return Ok(()) };
        monitor::drop_at_exit(Lock::checkpoint(file)?);
        Ok(())
    }

    /// Adds these options to a run, and gives where the results of the run that it resumes may be.
    pub fn apply(
        &self,
        rng: Option<Rng>,
        settings: &mut Settings,
        request: &mut Request,
    ) -> Result<Vec<PathBuf>> {
        request.resume = self.resume.as_ref().map(absolute).transpose()?;
        request.may_view &= self.checkpoint.is_none() && self.resume.is_none();
        if let Some(file) = &self.checkpoint {
            let (name, file) = (file.display(), absolute(file)?);
            ensure!(
                !file.exists() || request.resume.as_ref() == Some(&file),
                Usage(format!(
                    "'{name}' already exists; add --resume {name} to go on from it, or choose another name"
                ))
            );
            request.checkpoint = Some(Checkpoint { file, every: self.every });
            // The run that resumes this one may want its pictures.
            settings.record = true;
        }
        let Some(file) = &self.resume else { return Ok(Vec::new()) };

        let origin = Origin::of(file)?;
        let differences = origin.differences(rng, settings, request);
        ensure!(
            differences.is_empty(),
            Usage(format!(
                "'{}' was started with {}\nhelp: leave that out, since a resume takes it from the file",
                file.display(),
                differences.join("; ")
            ))
        );
        (settings.seed, settings.seed_wins) = (origin.seed, true);
        (settings.rng, settings.inline) = (origin.rng, origin.inline);
        (request.model, request.set) = (origin.model, origin.set);
        Ok(origin.out.into_iter().chain(origin.moved_out).collect())
    }
}

/// How the run in a checkpoint was started.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Origin {
    seed: i64,
    rng: Rng,
    inline: bool,
    model: Option<String>,
    set: BTreeMap<String, String>,
    out: Option<PathBuf>,
    #[serde(skip)]
    moved_out: Option<PathBuf>,
    needs_script: bool,
    /// Only Lua uses these three.
    #[serde(rename = "digest")]
    _digest: String,
    #[serde(rename = "count")]
    _count: u32,
    #[serde(rename = "finalTime")]
    _final_time: String,
    /// The Model that was running, and the value of each of its parameters as text.
    model_name: Option<String>,
    #[serde(default)]
    parameters: BTreeMap<String, String>,
}

/// Whether two texts mean one value, as `1` and `1.0` do.
fn is_same(a: &str, b: &str) -> bool {
    a == b || matches!((a.parse::<f64>(), b.parse::<f64>()), (Ok(a), Ok(b)) if a == b)
}

impl Origin {
    fn of(checkpoint: &Path) -> Result<Self> {
        let header = snapshot::header(checkpoint)?;
        let kind = match header.get("simulation") {
            _ if header.get("run").is_some() => "is damaged: its header is not that of a run",
            Some(_) => "belongs to a simulation's own 'checkpoint'; leave out --resume",
            None => "holds an object, not a run",
        };
        let mut origin = Self::deserialize(&header["run"])
            .map_err(|_| anyhow!("'{}' {kind}", checkpoint.display()))?;
        // The results move with the folder in which the run started.
        let moved =
            |out: &PathBuf| absolute(out.strip_prefix(header["folder"].as_str()?).ok()?).ok();
        origin.moved_out = origin.out.as_ref().and_then(moved);
        Ok(origin)
    }

    /// Each thing that the command asks for, and that the stored run did not have.
    fn differences(&self, rng: Option<Rng>, settings: &Settings, request: &Request) -> Vec<String> {
        let mut found = Vec::new();
        if settings.seed_wins && settings.seed != self.seed {
            found.push(format!("another --seed: {}, not {}", self.seed, settings.seed));
        }
        if let Some(rng) = rng.filter(|&rng| rng != self.rng) {
            found.push(format!("another --rng: {:?}, not {rng:?}", self.rng).to_lowercase());
        }
        // A script may run other Models, or the same with other values, for which an option would count.
        let is_only_run = !self.needs_script;
        let model = self.model.as_ref().or(self.model_name.as_ref().filter(|_| is_only_run));
        if let Some(asked) = request.model.as_ref().filter(|&asked| Some(asked) != model) {
            found.push(format!(
                "another --model: {}, not {asked}",
                model.map_or("none", |name| name)
            ));
        }
        for (name, asked) in &request.set {
            let (typed, used) = (self.set.get(name), self.parameters.get(name));
            match typed.or(used) {
                Some(value) if !is_same(value, asked) => {
                    found.push(format!("another --set: {name} = {value}, not {asked}"))
                }
                Some(_) if typed.is_some() || is_only_run => {}
                _ => found.push(format!("another --set: without {name}={asked}")),
            }
        }
        found
    }
}
