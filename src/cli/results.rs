//! The folder in which a run leaves its results.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Usage;
use super::record::Record;
use crate::data::temporary;
use crate::host::lock::Lock;
use crate::host::monitor;
use crate::render::Exhibit;

fn cannot_create(folder: &Path) -> String {
    format!("cannot create the folder '{}'", folder.display())
}

pub(super) fn not_empty(folder: &Path) -> Usage {
    Usage(format!("'{}' is not empty; choose a new folder for --out", folder.display()))
}

/// Makes a folder, and keeps other processes out of it until this one ends. Those that
/// all ask for one that `is_shared` can work in it together.
pub(super) fn occupy(folder: &Path, is_shared: bool) -> Result<()> {
    std::fs::create_dir_all(folder).with_context(|| cannot_create(folder))?;
    let busy = || format!("another terrars is already running in '{}'", folder.display());
    monitor::drop_at_exit(Lock::folder(folder, is_shared).with_context(busy)?);
    Ok(())
}

/// Makes the folder that the user named, before the run, so that a long run cannot end with
/// nowhere to write. A resumed run may use its `earlier` folder again.
pub(super) fn claim(folder: &Path, earlier: &[PathBuf]) -> Result<PathBuf> {
    occupy(folder, false)?;
    temporary::sweep(folder);
    let path = std::path::absolute(folder)?;
    let is_free = earlier.contains(&path) || folder.read_dir()?.next().is_none();
    ensure!(is_free, not_empty(folder));
    Ok(path)
}

/// Makes the next of `MODEL.out/001`, `002` and so on, also when runs race for it.
pub(super) fn next_folder(under: &Path, script: &str) -> Result<PathBuf> {
    let stem = Path::new(script).file_stem().unwrap_or_default().to_string_lossy();
    let parent = under.join(format!("{stem}.out"));
    std::fs::create_dir_all(&parent).with_context(|| cannot_create(&parent))?;
    let taken =
        parent.read_dir()?.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    let mut number = u64::from(taken.max().unwrap_or(0u32));
    loop {
        number += 1;
        let folder = parent.join(format!("{number:03}"));
        match std::fs::create_dir(&folder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            made => return made.with_context(|| cannot_create(&folder)).map(|()| folder),
        }
    }
}

/// Writes the results to the folder that the user named, or else, if there is anything to show,
/// to a new one under `start`.
pub(super) fn keep(
    named: Option<&Path>,
    start: &Path,
    script: &str,
    record: &Record,
    exhibits: &[Exhibit],
) -> Result<()> {
    let folder = match named {
        Some(folder) => folder.to_owned(),
        None if exhibits.is_empty() => return Ok(()),
        None => next_folder(start, script)?,
    };
    record.write(&folder)?;
    if !exhibits.is_empty() {
        record.report(&folder, exhibits)?;
    }
    let shown = if exhibits.is_empty() { folder } else { folder.join("report.html") };
    let shown = shown.strip_prefix(start).unwrap_or(&shown).display();
    let what = if record.is_finished() { "results" } else { "unfinished results" };
    monitor::note(&format!("{what} in {shown}"));
    Ok(())
}
