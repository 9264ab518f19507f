//! A sweep as job arrays on a Slurm cluster.
//!
//! Each task repeats the user's own command, for one shard. The journals tell what is done and
//! `squeue` what still runs, so this needs no `sacct`, which many clusters lack.

mod commands;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::journal::{Index, Shard};
use super::progress::Progress;
use super::study::{FORMAT, read_json};
use crate::data::atomic;
use crate::host::monitor;

/// The variable by which a task knows its shard.
pub const SHARD_VARIABLE: &str = "TERRARS_SLURM_SHARD";
/// How often in a row the parts may be submitted without one more run ending.
const ATTEMPTS: usize = 3;

pub struct Cluster<'a> {
    pub folder: &'a Path,
    pub runs: usize,
    pub parts: usize,
    pub cpus: usize,
    /// Options for `sbatch`.
    pub options: &'a [String],
    pub quiet: bool,
}

/// `slurm.json`: the arrays that were last submitted.
#[derive(Serialize, Deserialize)]
struct Submission {
    format: u32,
    /// As `sbatch --parsable` gives them: a number, and perhaps `;` and a cluster.
    jobs: Vec<String>,
}

impl Cluster<'_> {
    fn missing(&self) -> Result<usize> {
        Ok(Index::read(self.folder, self.runs)?.missing(Shard::ALL).count())
    }

    fn script(&self, offset: usize) -> Result<String> {
        let program = std::env::current_exe()?.to_string_lossy().into_owned();
        let words: Vec<String> = [program].into_iter().chain(std::env::args().skip(1)).collect();
        Ok(format!(
            "#!/bin/sh\ncd {} || exit 1\nexport {SHARD_VARIABLE}=$((SLURM_ARRAY_TASK_ID + {}))/{}\nexec {}\n",
            shlex::try_quote(&std::env::current_dir()?.to_string_lossy())?,
            offset + 1,
            self.parts,
            shlex::try_join(words.iter().map(String::as_str))?
        ))
    }

    /// Submits the parts that miss a run, in as many arrays as the cluster's limit needs.
    fn submit(&self) -> Result<Vec<String>> {
        let index = Index::read(self.folder, self.runs)?;
        let is_lost = |&part: &usize| {
            index.missing(Shard { number: part + 1, count: self.parts }).next().is_some()
        };
        let parts: Vec<usize> = (0..self.parts).filter(is_lost).collect();
        let largest = commands::largest_array(commands::clusters(self.options).as_deref());
        ensure!(largest > 0, "this cluster allows no job arrays; submit --shard I/N yourself");
        let logs = self.folder.join("slurm");
        std::fs::create_dir_all(&logs)?;

        let throttle = commands::throttle(self.options);
        let mut submission = Submission { format: FORMAT, jobs: Vec::new() };
        for array in parts.chunk_by(|a, b| a / largest == b / largest) {
            let indices: Vec<_> = array.iter().map(|part| part % largest).collect();
            let mut arguments = vec![
                "--job-name=terrars".to_owned(),
                format!("--cpus-per-task={}", self.cpus),
                format!("--output={}/%A_%a.out", logs.to_string_lossy().replace('%', "%%")),
            ];
            arguments.extend_from_slice(self.options);
            let tasks = commands::ranges(&indices) + throttle.as_deref().unwrap_or_default();
            arguments.extend(["--parsable".to_owned(), format!("--array={tasks}")]);
            // Slurm throttles each array by itself, so the arrays must take turns.
            if let Some(earlier) = submission.jobs.last().filter(|_| throttle.is_some()) {
                let options = ["--dependency=afterany:", "--clusters="];
                arguments.extend(
                    options
                        .iter()
                        .zip(earlier.split(';'))
                        .map(|(option, value)| format!("{option}{value}")),
                );
            }
            let answer =
                commands::call("sbatch", &arguments, &self.script(array[0] - indices[0])?)?;
            let job = answer.lines().rfind(|line| line.starts_with(|c: char| c.is_ascii_digit()));
            submission.jobs.push(job.context("sbatch gave no job number")?.trim().to_owned());
            atomic::write(&self.folder.join("slurm.json"), &serde_json::to_vec(&submission)?)?;
        }
        monitor::note(&format!(
            "submitted {} of {} parts as job {}",
            parts.len(),
            self.parts,
            submission.jobs.join(", ")
        ));
        Ok(submission.jobs)
    }

    fn is_active(&self, job: &str) -> Result<bool> {
        commands::is_active(job, commands::clusters(self.options).as_deref())
    }

    fn wait(&self, jobs: Vec<String>) -> Result<()> {
        let mut progress =
            Progress::new(self.runs - self.missing()?, self.runs, "runs", self.quiet);
        let mut pauses = commands::pauses();
        for job in jobs.iter().rev() {
            while self.is_active(job)? {
                std::thread::sleep(pauses.next().unwrap_or_default());
                progress.show(self.runs - self.missing()?, "");
            }
        }
        Ok(())
    }

    /// Submits every missing run, and unless told to `detach`, waits until all have ended.
    pub fn run(&self, detach: bool) -> Result<()> {
        let earlier: Option<Submission> = read_json(&self.folder.join("slurm.json"))?;
        let mut jobs = Vec::new();
        for job in earlier.into_iter().flat_map(|submission| submission.jobs) {
            jobs.extend(self.is_active(&job)?.then_some(job));
        }
        let (mut missing, mut attempts) = (self.missing()?, 0);
        while missing > 0 {
            if attempts == ATTEMPTS {
                bail!(
                    "{missing} runs are still missing after {ATTEMPTS} tries; the logs are in '{}'",
                    self.folder.join("slurm").display()
                );
            }
            if jobs.is_empty() {
                jobs = self.submit()?;
            }
            if detach {
                break;
            }
            self.wait(std::mem::take(&mut jobs))?;
            let before = std::mem::replace(&mut missing, self.missing()?);
            attempts = if missing < before { 0 } else { attempts + 1 };
        }
        Ok(())
    }
}
