//! The runs that have ended: a line of JSON for each, in a file for each shard.
//!
//! Lines are only ever appended, so a kill can harm the last one alone, and that run is
//! then missing. No two processes share a file, since appends are not atomic on NFS.
//! If a run was the first to read some file, a line of `inputs` before its own has that file's digest.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Seek, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::known_inputs::KnownInputs;
use super::warnings::Warnings;
use crate::data::atomic::Staged;
use crate::host::overlay::Input;
use crate::host::{Readings, lock};

/// One of `count` parts of a sweep, counted from one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub number: usize,
    pub count: usize,
}

impl Shard {
    pub const ALL: Self = Self { number: 1, count: 1 };

    /// Its runs are spread over the design, so that the shards take equally long.
    pub fn runs(self, total: usize) -> impl Iterator<Item = usize> + Clone {
        (self.number - 1..total).step_by(self.count)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(number, count): (&str, &str)| {
            Some(Self { number: number.parse().ok()?, count: count.parse().ok()? })
        };
        let shard = text.split_once('/').and_then(parse);
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.number))
            .ok_or("write I/N, with I from 1 to N")
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Entry {
    pub run: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(default)]
    pub readings: Readings,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Inputs {
    inputs: Vec<Input>,
}

/// An entry without its readings, which are slow to build.
#[derive(Deserialize)]
struct Heading {
    run: usize,
    error: Option<String>,
    warnings: Option<serde::de::IgnoredAny>,
}

fn home(folder: &Path) -> PathBuf {
    folder.join("journal")
}

fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let Ok(entries) = home(folder).read_dir() else { return Ok(Vec::new()) };
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "jsonl"));
    paths.sort();
    Ok(paths)
}

/// Visits each line of a file, with its position.
fn scan(path: &Path, mut visit: impl FnMut(u64, &[u8]) -> Result<()>) -> Result<()> {
    let file = File::open(path).with_context(|| format!("cannot read '{}'", path.display()))?;
    let (mut reader, mut line, mut at) = (BufReader::new(file), Vec::new(), 0);
    while reader.read_until(b'\n', &mut line)? > 0 {
        visit(at, &line)?;
        at += line.len() as u64;
        line.clear();
    }
    Ok(())
}

/// The heading of a line, unless the line is not a whole entry.
fn heading(line: &[u8]) -> Option<Heading> {
    serde_json::from_slice(line).ok()
}

/// The inputs of the runs that have ended. It is an error if two runs found a file in different states.
pub fn known_inputs(folder: &Path) -> Result<KnownInputs> {
    let mut known_inputs = KnownInputs::default();
    for path in files(folder)? {
        scan(&path, |_, line| {
            let parsed =
                line.starts_with(br#"{"inputs""#).then(|| serde_json::from_slice(line).ok());
            parsed.flatten().map_or(Ok(()), |Inputs { inputs }| known_inputs.add(inputs).map(drop))
        })?;
    }
    Ok(known_inputs)
}

pub const BUSY: &str = "another terrars is already running this sweep";

fn lock(path: &Path) -> Result<File> {
    let file = File::options().append(true).create(true).open(path);
    let file = file.with_context(|| format!("cannot write '{}'", path.display()))?;
    ensure!(lock::take(&file, false), BUSY);
    Ok(file)
}

/// The file of one shard, which this process alone may add to.
pub struct Journal(File);

impl Journal {
    pub fn open(folder: &Path, shard: Shard) -> Result<Self> {
        fs::create_dir_all(home(folder))?;
        let ending = format!("-of-{}.jsonl", shard.count);
        let mut file = lock(&home(folder).join(format!("{}{ending}", shard.number)))?;
        // If the sweep is also being run in another number of shards, those have some of the same runs.
        for other in
            files(folder)?.iter().filter(|other| !other.to_string_lossy().ends_with(&ending))
        {
            ensure!(lock::take(&File::open(other)?, true), BUSY);
        }
        if file.metadata()?.len() > 0 {
            // Ends a line that a kill may have cut short.
            file.write_all(b"\n")?;
        }
        Ok(Self(file))
    }

    /// Adds a run, and any input files that no earlier run has read.
    pub fn add(&mut self, entry: &Entry, inputs: Vec<Input>) -> Result<()> {
        let mut lines = serde_json::to_string(entry)? + "\n";
        if !inputs.is_empty() {
            lines.insert_str(0, &(serde_json::to_string(&Inputs { inputs })? + "\n"));
        }
        self.0.write_all(lines.as_bytes()).context("cannot write the sweep's journal")
    }
}

/// Makes the runs that have failed missing again.
pub fn forget_failures(folder: &Path) -> Result<()> {
    for path in files(folder)? {
        let _lock = lock(&path)?;
        let copy = |out: &mut std::io::BufWriter<&File>| {
            scan(&path, |_, line| {
                let has_failed = heading(line).is_some_and(|heading| heading.error.is_some());
                Ok(out.write_all(if has_failed { b"" } else { line })?)
            })
        };
        Staged::new(&path, copy)?.commit()?;
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Location {
    file: u32,
    at: u64,
    failed: bool,
    warned: bool,
}

/// Where each run is in the journals of a study.
pub struct Index {
    paths: Vec<PathBuf>,
    places: Vec<Option<Location>>,
}

impl Index {
    /// A run that is there twice counts once, and as done if it ever was.
    pub fn read(folder: &Path, runs: usize) -> Result<Self> {
        let (paths, mut places) = (files(folder)?, vec![None::<Location>; runs]);
        for (file, path) in (0..).zip(&paths) {
            scan(path, |at, line| {
                let Some(heading) = heading(line) else { return Ok(()) };
                if let Some(place) =
                    places.get_mut(heading.run).filter(|place| place.is_none_or(|old| old.failed))
                {
                    *place = Some(Location {
                        file,
                        at,
                        failed: heading.error.is_some(),
                        warned: heading.warnings.is_some(),
                    });
                }
                Ok(())
            })?;
        }
        Ok(Self { paths, places })
    }

    pub fn missing(&self, shard: Shard) -> impl Iterator<Item = usize> + Clone {
        shard.runs(self.places.len()).filter(|&run| self.places[run].is_none())
    }

    pub fn failed(&self, shard: Shard) -> impl Iterator<Item = usize> {
        shard
            .runs(self.places.len())
            .filter(|&run| self.places[run].is_some_and(|place| place.failed))
    }

    pub fn failures(&self, shard: Shard) -> usize {
        self.failed(shard).count()
    }

    pub fn warnings(&self, shard: Shard) -> Result<Warnings> {
        let mut all = Warnings::default();
        for run in shard.runs(self.places.len()) {
            if self.places[run].is_some_and(|place| place.warned) {
                all.add(self.entry(run)?.warnings);
            }
        }
        Ok(all)
    }

    pub fn has(&self, run: usize) -> bool {
        self.places[run].is_some()
    }

    pub fn entry(&self, run: usize) -> Result<Entry> {
        let place = self.places[run].context("a run is missing")?;
        let (mut reader, mut line) =
            (BufReader::new(File::open(&self.paths[place.file as usize])?), Vec::new());
        reader.seek(std::io::SeekFrom::Start(place.at))?;
        reader.read_until(b'\n', &mut line)?;
        serde_json::from_slice(&line).context("the sweep's journal is damaged")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_journal_cut_anywhere_loses_only_what_was_cut() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, entry) = (folder.path(), |run| Entry { run, ..Entry::default() });
        let mut journal = Journal::open(folder, Shard::ALL).unwrap();
        (0..2).for_each(|run| journal.add(&entry(run), Vec::new()).unwrap());
        drop(journal);
        let path = files(folder).unwrap().remove(0);
        let whole = fs::read(&path).unwrap();

        for length in 0..whole.len() {
            fs::write(&path, &whole[..length]).unwrap();
            Journal::open(folder, Shard::ALL).unwrap().add(&entry(2), Vec::new()).unwrap();
            let index = Index::read(folder, 3).unwrap();
            let kept = (length + 1) / (whole.len() / 2);
            assert!(index.missing(Shard::ALL).eq(kept..2), "cut at {length}");
            assert_eq!(index.entry(2).unwrap().run, 2);
        }
    }
}
