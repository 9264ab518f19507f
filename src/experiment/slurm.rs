//! A sweep as job arrays on a Slurm cluster.
//!
//! Each task repeats the user's own command, for one shard. The journals tell what is done and
//! `squeue` what still runs, so this needs no `sacct`, which many clusters lack.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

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
/// Slurm's manual asks that programs call it seldom.
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// How often in a row the controller may fail to answer.
const PATIENCE: usize = 20;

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

fn call(program: &str, arguments: &[String], input: &str) -> Result<String> {
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    // A user's defaults for squeue could hide our jobs.
    for (name, _) in
        std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("SQUEUE_"))
    {
        command.env_remove(name);
    }
    let mut child = command
        .spawn()
        .with_context(|| format!("cannot run {program}; --slurm needs a cluster's login node"))?;
    // One that refuses its options does not read, and its status tells.
    let _ = child.stdin.take().map(|mut stdin| stdin.write_all(input.as_bytes()));
    let output = child.wait_with_output()?;
    ensure!(
        output.status.success(),
        "{program} failed: {}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The most tasks in one array, by the text of `scontrol show config`. Indices start at zero.
fn largest_array(config: &str) -> Option<usize> {
    let setting = |name: &str| {
        let rest = config.split_once(name)?.1.trim_start_matches([' ', '=']);
        rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    };
    ["MaxArraySize", "max_array_tasks"].into_iter().filter_map(setting).min()
}

/// Indices in the form of `--array`, such as `0-3,7`.
fn ranges(indices: &[usize]) -> String {
    let text = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    indices.chunk_by(|a, b| a + 1 == *b).map(text).collect::<Vec<_>>().join(",")
}

fn is_active(job: &str) -> Result<bool> {
    let mut arguments = ["--noheader", "--all", "--format=%i"].map(str::to_owned).to_vec();
    let mut pieces = job.split(';');
    arguments.extend(
        ["--jobs", "--clusters"]
            .into_iter()
            .filter_map(|option| Some(format!("{option}={}", pieces.next()?))),
    );
    match call("squeue", &arguments, "") {
        Ok(listed) => Ok(listed
            .lines()
            .any(|line| line.trim_start().starts_with(|c: char| c.is_ascii_digit()))),
        // The controller forgets a job some minutes after its end.
        Err(error) if error.to_string().contains("Invalid job id") => Ok(false),
        Err(error) => Err(error),
    }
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
        let config =
            call("scontrol", &["show".to_owned(), "config".to_owned()], "").unwrap_or_default();
        // Slurm's default, where users may not read the configuration.
        let largest = largest_array(&config).unwrap_or(1001);
        ensure!(largest > 0, "this cluster allows no job arrays; submit --shard I/N yourself");
        let logs = self.folder.join("slurm");
        std::fs::create_dir_all(&logs)?;

        let mut submission = Submission { format: FORMAT, jobs: Vec::new() };
        for array in parts.chunk_by(|a, b| a / largest == b / largest) {
            let indices: Vec<_> = array.iter().map(|part| part % largest).collect();
            let mut arguments = vec![
                "--job-name=terrars".to_owned(),
                format!("--cpus-per-task={}", self.cpus),
                format!("--output={}/%A_%a.out", logs.to_string_lossy().replace('%', "%%")),
            ];
            arguments.extend_from_slice(self.options);
            arguments.extend(["--parsable".to_owned(), format!("--array={}", ranges(&indices))]);
            let answer = call("sbatch", &arguments, &self.script(array[0] - indices[0])?)?;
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

    fn wait(&self, mut jobs: Vec<String>) -> Result<()> {
        let mut progress =
            Progress::new(self.runs - self.missing()?, self.runs, "runs", self.quiet);
        let (mut pause, mut silences) = (Duration::from_secs(1), 0);
        while let Some(job) = jobs.last() {
            match is_active(job) {
                Ok(false) => {
                    jobs.pop();
                    continue;
                }
                Ok(true) => silences = 0,
                Err(error) if silences == PATIENCE => return Err(error),
                Err(_) => silences += 1,
            }
            std::thread::sleep(pause);
            pause = pause.mul_f64(1.2).min(LONGEST_PAUSE);
            progress.show(self.runs - self.missing()?, "");
        }
        Ok(())
    }

    /// Sees to it that every missing run is queued, and unless told to `detach`, that it ends.
    pub fn run(&self, detach: bool) -> Result<()> {
        let earlier: Option<Submission> = read_json(&self.folder.join("slurm.json"))?;
        let mut jobs = Vec::new();
        for job in earlier.into_iter().flat_map(|submission| submission.jobs) {
            jobs.extend(is_active(&job)?.then_some(job));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_smaller_limit_of_an_array_holds() {
        assert_eq!(largest_array("MaxArraySize            = 1001\n"), Some(1001));
        assert_eq!(
            largest_array("MaxArraySize = 9\nSchedulerParameters = a,max_array_tasks=4,b"),
            Some(4)
        );
        assert_eq!(largest_array(""), None);
        assert_eq!(ranges(&[0, 1, 2, 5, 7, 8]), "0-2,5,7-8");
    }
}
