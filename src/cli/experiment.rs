//! What `terrars sweep` and `terrars calibrate` share: the model, and the workers that run it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::setup::{Setup, find_script, positive};
use crate::data::temporary;
use crate::experiment::pool::{self, Pool};
use crate::experiment::repeat::Repeat;
use crate::experiment::worker::{Brief, Failure, Job, Purpose, Reply};
use crate::host::overlay::Claims;
use crate::host::{Outcome, Recording, Settings, monitor};

#[derive(clap::Args)]
pub(super) struct Experiment {
    /// A Lua file, or the name of a built-in model
    #[arg(value_name = "MODEL")]
    pub script: String,

    /// How many runs go on at once [default: one for each processor]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    pub jobs: Option<u16>,

    /// Give up a run after this long, and record it as failed
    #[arg(long, value_name = "SECONDS", value_parser = duration)]
    timeout: Option<Duration>,

    /// The folder for the results [default: MODEL.out/001, 002, ...]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,

    /// Show no progress or notes
    #[arg(long, short)]
    pub quiet: bool,

    #[command(flatten)]
    pub setup: Setup,
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    Duration::try_from_secs_f64(positive(text)?).map_err(|_| "that is too long")
}

/// Ends the command with the error of a run.
pub(super) fn give_up(failure: &Failure) -> ! {
    monitor::say(&failure.detail);
    monitor::exit(if failure.usage { 2 } else { 1 })
}

impl Experiment {
    pub fn repeat(&self) -> Repeat {
        Repeat::new(&self.script, &self.setup.settings(), &self.setup.request())
    }

    pub fn pool(&self, recording: Recording) -> Result<Pool> {
        let brief = Brief {
            script: find_script(&self.script)?,
            settings: Settings { seed_wins: true, record: false, ..self.setup.settings() },
            model: self.setup.request().model,
            recording,
            mark: format!("{:032x}\n", rand::random::<u128>()),
        };
        Ok(Pool::new(brief, self.jobs.map_or_else(pool::cores, usize::from), self.timeout))
    }
}

/// Reads the model with some settings, and stops each time before its first event.
fn probe(pool: &mut Pool, settings: Vec<BTreeMap<String, String>>) -> Result<Vec<Reply>> {
    let scratch = temporary::Folder::new(&std::env::temp_dir())?;
    let job = |(at, set): (usize, _)| Job {
        set,
        seed: 1,
        folder: scratch.path().join(at.to_string()),
        claims: Claims::of(scratch.path()),
        purpose: Purpose::Describe,
    };
    pool.collect(settings.into_iter().enumerate().map(job))
}

/// The model's parameters. They are unknown if the model cannot start without values for some.
pub(super) fn describe(pool: &mut Pool, set: BTreeMap<String, String>) -> Result<Outcome> {
    Ok(probe(pool, vec![set])?.remove(0).unwrap_or_default())
}

/// Stops an experiment before it starts if the model refuses either end of its design, or fails at both.
/// Gives the digests of the model's files.
pub(super) fn vet(pool: &mut Pool, ends: [BTreeMap<String, String>; 2]) -> Result<Vec<String>> {
    let replies = probe(pool, ends.into())?;
    let failures: Vec<_> = replies.iter().filter_map(|reply| reply.as_ref().err()).collect();
    if let Some(failure) = failures.iter().find(|failure| failure.usage).or(failures.get(1)) {
        give_up(failure);
    }
    Ok(replies.into_iter().flatten().next().unwrap_or_default().sources)
}
