//! Calls of Slurm's commands, and the options of `sbatch` that bear on the others.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

/// Slurm's manual asks that programs call it seldom.
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// How often in a row the controller may fail to answer.
const MAX_FAILURES: usize = 20;
/// Slurm's default, for clusters whose users may not read the configuration.
const USUAL_ARRAY: usize = 1001;

/// The waits between calls, which grow longer.
pub(super) fn pauses() -> impl Iterator<Item = Duration> {
    std::iter::successors(Some(Duration::from_secs(1)), |pause| {
        Some(pause.mul_f64(1.2).min(LONGEST_PAUSE))
    })
}

pub(super) fn call(program: &str, arguments: &[String], input: &str) -> Result<String> {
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
    // A command that refuses its options reads no input. Its status then reports the failure.
    let _ = child.stdin.take().map(|mut stdin| stdin.write_all(input.as_bytes()));
    let output = child.wait_with_output()?;
    ensure!(
        output.status.success(),
        "{program} failed: {}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The value that `sbatch` would take for an option: the last one given, or else a variable's.
fn value_of(options: &[String], spellings: &[&str], variable: &str) -> Option<String> {
    let given = options.iter().enumerate().rev().find_map(|(at, option)| {
        spellings.iter().find_map(|name| match option.strip_prefix(name)? {
            "" => options.get(at + 1).map(String::as_str),
            rest if name.starts_with("--") => rest.strip_prefix('='),
            rest => Some(rest),
        })
    });
    given.map(str::to_owned).or_else(|| std::env::var(variable).ok())
}

/// The clusters that the user has asked for, with commas between them.
pub(super) fn clusters(options: &[String]) -> Option<String> {
    value_of(options, &["-M", "--clusters", "--cluster"], "SBATCH_CLUSTERS")
}

/// The user's limit on tasks at once, as the `%4` of `--array=%4`.
pub(super) fn throttle(options: &[String]) -> Option<String> {
    let array = value_of(options, &["-a", "--array"], "SBATCH_ARRAY_INX")?;
    Some(array[array.find('%')?..].to_owned())
}

/// The most tasks in one array, by the text of `scontrol show config`. Indices start at zero.
fn limit_in(config: &str) -> Option<usize> {
    let setting = |name: &str| {
        let rest = config.split_once(name)?.1.trim_start_matches([' ', '=']);
        rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    };
    ["MaxArraySize", "max_array_tasks"].into_iter().filter_map(setting).min()
}

/// The most tasks that one array may have on any of the clusters.
pub(super) fn largest_array(clusters: Option<&str>) -> usize {
    // scontrol takes one cluster at a time.
    let choices = clusters.map_or(vec![None], |list| list.split(',').map(Some).collect());
    let limit = |cluster: Option<&str>| {
        let mut arguments = Vec::from_iter(cluster.map(|name| format!("--clusters={name}")));
        arguments.extend(["show", "config"].map(str::to_owned));
        limit_in(&call("scontrol", &arguments, "").unwrap_or_default()).unwrap_or(USUAL_ARRAY)
    };
    choices.into_iter().map(limit).min().unwrap_or(USUAL_ARRAY)
}

/// Indices in the form of `--array`, such as `0-3,7`.
pub(super) fn ranges(indices: &[usize]) -> String {
    let text = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    indices.chunk_by(|a, b| a + 1 == *b).map(text).collect::<Vec<_>>().join(",")
}

/// Whether a job still waits or runs. It is given as `sbatch --parsable` gives it.
pub(super) fn is_active(job: &str, clusters: Option<&str>) -> Result<bool> {
    let (number, clusters) =
        job.split_once(';').map_or((job, clusters), |(number, own)| (number, Some(own)));
    let mut arguments = ["--noheader", "--all", "--format=%i"].map(str::to_owned).to_vec();
    arguments.push(format!("--jobs={number}"));
    arguments.extend(clusters.map(|names| format!("--clusters={names}")));
    let mut pauses = pauses().take(MAX_FAILURES);
    loop {
        let is_task = |line: &str| line.trim_start().starts_with(|c: char| c.is_ascii_digit());
        match call("squeue", &arguments, "") {
            Ok(listed) => return Ok(listed.lines().any(is_task)),
            // The controller forgets a job some minutes after its end.
            Err(error) if error.to_string().contains("Invalid job id") => return Ok(false),
            Err(error) if error.is::<std::io::Error>() => return Err(error),
            Err(error) => std::thread::sleep(pauses.next().ok_or(error)?),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_smaller_limit_of_an_array_holds() {
        assert_eq!(limit_in("MaxArraySize            = 1001\n"), Some(1001));
        assert_eq!(
            limit_in("MaxArraySize = 9\nSchedulerParameters = a,max_array_tasks=4,b"),
            Some(4)
        );
        assert_eq!(limit_in(""), None);
        assert_eq!(ranges(&[0, 1, 2, 5, 7, 8]), "0-2,5,7-8");
    }

    #[test]
    fn options_are_found_in_each_spelling() {
        let words = |line: &str| shlex::split(line).unwrap();
        for line in
            ["-M a,b", "-Ma,b", "--clusters a,b", "--cluster=a,b", "-M c --clusters=a,b -t 3"]
        {
            assert_eq!(clusters(&words(line)).as_deref(), Some("a,b"));
        }
        for line in ["--array=%4", "--array 0-99%4", "-a1-9%4 --account=x"] {
            assert_eq!(throttle(&words(line)).as_deref(), Some("%4"));
        }
        assert_eq!(throttle(&words("--array=0-9 --cluster-constraint=%4")), None);
    }
}
