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
use crate::host::{Host, Outcome, Overlay, Recording, Request, Script, Settings, monitor};

/// What all the runs of an experiment share.
#[derive(Clone, Serialize, Deserialize)]
pub struct Brief {
    pub script: Script,
    pub settings: Settings,
    pub model: Option<String>,
    pub recording: Recording,
    /// A line that no model prints.
    pub mark: String,
}

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub set: BTreeMap<String, String>,
    pub seed: i64,
    /// Where the run's files go.
    pub folder: PathBuf,
    /// Whether to stop before the first event.
    pub describe: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Failure {
    /// One line.
    pub summary: String,
    /// With the modeller's source.
    pub detail: String,
    /// Whether the command line is at fault.
    pub usage: bool,
}

impl Failure {
    pub fn new(summary: String) -> Self {
        Self { detail: format!("error: {summary}"), summary, usage: false }
    }
}

pub type Reply = Result<Outcome, Failure>;

fn run(brief: &Brief, job: Job, start: PathBuf) -> Result<Reply> {
    let host = Host::new(&Settings { seed: job.seed, ..brief.settings.clone() })?;
    host.redirect(Overlay::new(start, job.folder));
    let request = Request {
        model: brief.model.clone(),
        set: job.set,
        describe: job.describe,
        recording: Some(brief.recording.clone()),
        ..Request::default()
    };
    Ok(match host.launch(&brief.script, &request) {
        Ok(outcome) if job.describe => Ok(Outcome { sources: host.digests(), ..outcome }),
        Ok(outcome) => Ok(outcome),
        Err(diagnostic) => {
            let detail = diagnostic.error();
            monitor::say(&detail);
            Err(Failure { summary: diagnostic.summary(), detail, usage: diagnostic.usage })
        }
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
        monitor::clean_up();
        stdio::flush()?;
        let text = format!("{}{}\n", brief.mark, serde_json::to_string(&reply)?);
        std::io::stdout().write_all(text.as_bytes())?;
    }
    Ok(())
}
