//! The options of `terrars run` that save a run and take it up again.

use std::path::{PathBuf, absolute};

use anyhow::{Result, ensure};

use super::Usage;
use super::setup::positive;
use crate::host::lock::Lock;
use crate::host::{Checkpoint, Origin, Request, Rng, Settings, monitor};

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
}

impl Checkpoints {
    /// Keeps other processes from writing the same checkpoint, until this one ends.
    pub fn lock(&self) -> Result<()> {
        let Some(file) = &self.checkpoint else { return Ok(()) };
        monitor::drop_at_exit(Lock::checkpoint(file)?);
        Ok(())
    }

    /// Adds these options to a run, and gives the results folder of the run that it resumes.
    pub fn apply(&self, settings: &mut Settings, request: &mut Request) -> Result<Option<PathBuf>> {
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
        let Some(file) = &self.resume else { return Ok(None) };

        let origin = Origin::of(file)?;
        let differences = [
            ("--seed", settings.seed_wins && settings.seed != origin.seed),
            ("--rng", settings.rng != Rng::Default && settings.rng != origin.rng),
            ("--model", request.model.is_some() && request.model != origin.model),
            ("--set", request.set.iter().any(|(name, value)| origin.set.get(name) != Some(value))),
        ];
        for (option, differs) in differences {
            let problem =
                format!("'{}' was started with another {option}; leave it out", file.display());
            ensure!(!differs, Usage(problem));
        }
        (settings.seed, settings.seed_wins) = (origin.seed, true);
        (settings.rng, settings.inline) = (origin.rng, origin.inline);
        (request.model, request.set) = (origin.model, origin.set);
        Ok(origin.out)
    }
}
