//! A process that does one run after another for a [pool](super::pool).
//!
//! It reads a [`Brief`] and then [`Job`]s from its standard input, a line of JSON each. After
//! all that a run prints, it writes the brief's mark, and a line with the [`Reply`].

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::sync::mpsc;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::host::bridge::stdio;
use crate::host::overlay::{Claims, Overlay, Shared};
use crate::host::{Host, Outcome, Recording, Request, Script, Settings, monitor};

/// What a worker is told once, since all the runs of an experiment share it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Brief {
    pub script: Script,
    pub settings: Settings,
    pub model: Option<String>,
    pub recording: Recording,
    /// A line that no model prints, which ends the output of each run.
    pub mark: String,
}

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub set: BTreeMap<String, String>,
    pub seed: i64,
    /// Where the run's files go.
    pub folder: PathBuf,
    pub claims: Claims,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    /// To stop before the first event.
    Describe,
    /// To give its readings, and leave no file.
    Measure,
    /// To give its readings and its files.
    Keep,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Failure {
    /// One line.
    pub summary: String,
    /// With the modeller's source.
    pub detail: String,
    /// Whether the command line is at fault.
    pub usage: bool,
    pub warnings: Vec<String>,
}

impl Failure {
    pub fn new(summary: String) -> Self {
        Self { detail: format!("error: {summary}"), summary, usage: false, warnings: Vec::new() }
    }
}

pub type Reply = Result<Outcome, Failure>;

fn run(brief: &Brief, job: Job, start: PathBuf) -> Result<Reply> {
    let host = Host::new(&Settings { seed: job.seed, ..brief.settings.clone() })?;
    let shared = Shared { start, claims: job.claims };
    host.redirect(Overlay::new(shared, job.folder, job.purpose == Purpose::Keep));
    let request = Request {
        model: brief.model.clone(),
        set: job.set,
        describe: job.purpose == Purpose::Describe,
        recording: Some(brief.recording.clone()),
        ..Request::default()
    };
    let launched = host.launch(&brief.script, &request).map_err(|diagnostic| {
        let detail = diagnostic.error();
        monitor::say(&detail);
        Failure { detail, usage: diagnostic.usage, ..Failure::new(diagnostic.summary()) }
    });
    let written = monitor::finish_output()
        .map_err(|error| Failure::new(format!("cannot write the model's output: {error}")));
    // Temporary folders go first, so that their files do not count as inputs.
    monitor::clean_up();
    let (inputs, warnings) = host.take_overlay().map(Overlay::finish).unwrap_or_default();
    let sources = if request.describe { host.digests() } else { Vec::new() };
    Ok(match launched.and_then(|outcome| written.map(|()| outcome)) {
        Ok(outcome) => Ok(Outcome { sources, inputs, warnings, ..outcome }),
        Err(failure) => Err(Failure { warnings, ..failure }),
    })
}

/// Serves a pool until that closes its end, even in the middle of a run.
pub fn serve() -> Result<()> {
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        let _ =
            std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line));
        monitor::clean_up();
        stdio::end_group(std::process::id(), true);
        std::process::exit(0);
    });
    monitor::start_batch(true);
    let brief: Brief =
        serde_json::from_str(&lines.recv()?).context("this command is not for people")?;
    let start = std::env::current_dir()?;
    for line in lines {
        let reply = run(&brief, serde_json::from_str(&line)?, start.clone())?;
        std::env::set_current_dir(&start)?;
        monitor::set_time(f64::NAN);
        stdio::flush()?;
        let text = format!("{}{}\n", brief.mark, serde_json::to_string(&reply)?);
        std::io::stdout().write_all(text.as_bytes())?;
    }
    Ok(())
}
