//! The files that a run writes, and how a resume takes them back to its checkpoint.
//!
//! A checkpoint may come from anywhere, so its word alone never changes a file that exists. A file
//! is rewound when the resumed model is about to write it ([`before`]). Until then the model reads
//! a stand-in with the earlier contents (`stand_ins`). A Log and `io.output` get their path from
//! the checkpoint, and so must pass further tests (`resuming`).
//!
//! There is one [`RunFiles`] for the process, since every atomic write reports to it. The runs
//! of an experiment have none.

mod earlier;
mod history;
mod notes;
mod places;
mod resuming;
mod saving;
mod stand_ins;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf, absolute};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};

use super::tidy;
use earlier::{Difference, Earlier};
use history::History;
pub use history::{LongData, Progress};
use notes::Notes;
pub use places::Places;
pub use saving::Record;
use stand_ins::StandIns;

/// What the model is about to do to a file.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    /// It adds to its end.
    Append,
    /// It changes or moves what the file holds.
    Edit,
    /// It empties, replaces or removes it.
    Replace,
}

/// What the latest checkpoint and its notes can tell of a file.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Known {
    #[default]
    Nothing,
    Length,
    Contents,
}

/// A file that this process has written.
#[derive(Default)]
struct Written {
    /// The path as the model spelled it, from the root.
    path: PathBuf,
    known: Known,
    /// Whether a Log or `io.output` writes it.
    is_stream: bool,
    /// Whether it was written before the first checkpoint. A script that resumes does that again.
    is_early: bool,
    /// Whether it has been written on both sides of a checkpoint.
    is_ongoing: bool,
    is_in_checkpoint: bool,
    /// Whether it has done more than grow since the latest checkpoint.
    was_replaced: bool,
    progress: Progress,
}

/// Both maps are by the tidied path, and no file is in both.
pub struct RunFiles {
    places: Places,
    /// Tells the user what has been done to a file.
    tell: fn(&str),
    written: BTreeMap<PathBuf, Written>,
    /// The files of the resumed checkpoint that the model has not written yet.
    earlier: BTreeMap<PathBuf, Earlier>,
    /// The checkpoint that was last written or read, or that is about to be.
    checkpoint: Option<(PathBuf, History)>,
    notes: Option<Notes>,
    stand_ins: StandIns,
}

/// Swaps the files that the process follows.
fn replace(files: Option<RunFiles>) -> Option<RunFiles> {
    static RUN_FILES: Mutex<Option<RunFiles>> = Mutex::new(None);
    std::mem::replace(&mut RUN_FILES.lock().unwrap_or_else(PoisonError::into_inner), files)
}

/// Starts to follow the files of a run. A snapshot may write in the places that are `allowed`.
pub fn start(allowed: &[PathBuf], tell: fn(&str)) -> Result<()> {
    let allowed = allowed.iter().map(absolute).collect::<Result<_, _>>()?;
    replace(Some(RunFiles::new(Places { start: std::env::current_dir()?, allowed }, tell)));
    Ok(())
}

/// Stops following, and gives the files that are still not as the resumed checkpoint has them.
pub fn finish() -> Vec<PathBuf> {
    let Some(files) = replace(None) else { return Vec::new() };
    let differs = |file: &&Earlier| {
        file.difference() != Difference::None && !file.is_folder && !file.path.is_dir()
    };
    let left = files.earlier.values().filter(differs);
    left.map(|file| files.places.shown(&file.path).to_owned()).collect()
}

/// Uses the record of the run's files, if there is one.
pub fn with<T: Default>(action: impl FnOnce(&mut RunFiles) -> Result<T>) -> Result<T> {
    // It is taken out meanwhile, so that it does not hear of the files that it writes itself.
    let Some(mut files) = replace(None) else { return Ok(T::default()) };
    let result = action(&mut files);
    replace(Some(files));
    result
}

/// Lets a Log or `io.output` that came out of a snapshot go on with its file, if that is the
/// run's own. `header` is a Log's first line.
pub fn reclaim(path: &Path, header: &[u8]) -> Result<()> {
    if with(|files| files.reclaim(path, header).map(|()| true))? {
        return Ok(());
    }
    RunFiles::new(places()?, |_| {}).reclaim(path, header)
}

/// Where a snapshot may write. A run of an experiment follows no files, but can load a `.trs` file.
pub fn places() -> Result<Places> {
    match with(|files| Ok(Some(files.places.clone())))? {
        Some(places) => Ok(places),
        None => Ok(Places { start: std::env::current_dir()?, allowed: Vec::new() }),
    }
}

/// Call this before each change to a file, or to a folder itself.
pub fn before(change: Change, path: &Path) -> Result<()> {
    with(|files| files.before(change, path))
}

/// Call this before a file or a folder is removed, or is moved to a `destination`.
pub fn before_removing(path: &Path, destination: Option<&Path>) -> Result<()> {
    with(|files| {
        let found = walkdir::WalkDir::new(path).follow_root_links(false).into_iter().flatten();
        let mut all: Vec<_> = found.filter_map(|entry| absolute(entry.path()).ok()).collect();
        let Ok(top) = absolute(path).map(|path| tidy(&path)) else { return Ok(()) };
        all.extend(files.earlier_below(&top).map(|(key, _)| key.clone()));
        all.push(top.clone());
        // The contents of a folder come before it.
        all.sort_by_cached_key(|path| std::cmp::Reverse(tidy(path)));
        all.iter().try_for_each(|path| {
            let Some(destination) = destination else {
                return files.before(Change::Replace, path);
            };
            let below = tidy(path).strip_prefix(&top)?.to_owned();
            files.before(Change::Edit, path)?;
            files.before(Change::Replace, &destination.iter().chain(&below).collect::<PathBuf>())
        })
    })
}

/// Call this before a file is removed in case it exists. A resumed run may think that it does.
pub fn before_clearing(path: &Path) -> Result<()> {
    with(|files| {
        let is_known = absolute(path).is_ok_and(|path| files.earlier.contains_key(&tidy(&path)));
        if is_known || path.exists() { files.before(Change::Replace, path) } else { Ok(()) }
    })
}

/// Call this before a folder is made, with any that are missing above it.
pub fn before_creating(folder: &Path) -> Result<()> {
    with(|files| {
        for above in absolute(folder).iter().flat_map(|folder| folder.ancestors()) {
            if !above.is_dir() {
                files.before(Change::Replace, above)?;
            } else if files.earlier.get(&tidy(above)).is_some_and(|folder| !folder.existed()) {
                files.earlier.remove(&tidy(above));
            }
        }
        Ok(())
    })
}

/// The file that stands beside a checkpoint, with a further extension.
fn beside(checkpoint: &Path, extension: &str) -> PathBuf {
    checkpoint.with_added_extension(extension)
}

/// Whether a path is a device, a pipe or the like, which holds nothing that could be rewound.
fn is_special(path: &Path) -> bool {
    // These may be links to a plain file.
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|name| path.starts_with(name))
        || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

impl RunFiles {
    fn new(places: Places, tell: fn(&str)) -> Self {
        Self {
            places,
            tell,
            written: BTreeMap::new(),
            earlier: BTreeMap::new(),
            checkpoint: None,
            notes: None,
            stand_ins: StandIns::default(),
        }
    }

    fn earlier_below<'a>(
        &'a self,
        folder: &'a Path,
    ) -> impl Iterator<Item = (&'a PathBuf, &'a Earlier)> {
        self.earlier.range(folder.to_owned()..).take_while(move |(key, _)| key.starts_with(folder))
    }

    fn before(&mut self, change: Change, path: &Path) -> Result<()> {
        // The write itself reports a path that is no good.
        let Ok(path) = absolute(path) else { return Ok(()) };
        let key = tidy(&path);
        self.stand_ins.forget();
        if !self.written.contains_key(&key) {
            if is_special(&key) || self.checkpoint.as_ref().is_some_and(|(own, _)| *own == key) {
                return Ok(());
            }
            if let Some(earlier) = self.earlier.get(&key).filter(|_| change != Change::Replace) {
                ensure!(earlier.difference() != Difference::Lost, self.lost(earlier));
            }
            let file = match self.earlier.remove(&key) {
                Some(earlier) => self.rewind(earlier)?,
                None => Written { path, is_early: self.notes.is_none(), ..Written::default() },
            };
            self.written.insert(key.clone(), file);
        }

        let Some(file) = self.written.get_mut(&key) else { return Ok(()) };
        let needed = if change == Change::Append { Known::Length } else { Known::Contents };
        if let Some(notes) = self.notes.as_mut().filter(|_| file.known < needed) {
            let name = self.places.shown(&file.path);
            match notes.add(name, &file.path, needed == Known::Contents) {
                // A run that only resumes may have no right to write beside its checkpoint.
                Err(error) if is_refusal(&error) => {}
                noted => noted.with_context(|| {
                    format!("cannot note beside the checkpoint what '{}' held", name.display())
                })?,
            }
            file.known = if key.is_file() { needed } else { Known::Contents };
        }
        file.is_ongoing |= file.is_in_checkpoint;
        if change != Change::Append {
            (file.was_replaced, file.progress) = (true, Progress::default());
        }
        Ok(())
    }

    /// Takes a file back to the checkpoint, and makes it one of this process's own.
    fn rewind(&self, earlier: Earlier) -> Result<Written> {
        let name = self.places.shown(&earlier.path).display();
        let difference = earlier.difference();
        if ![Difference::None, Difference::Lost].contains(&difference) {
            let is_folder = earlier.is_folder || earlier.path.is_dir();
            earlier.undo_at(&earlier.path).with_context(|| format!("cannot rewind '{name}'"))?;
            if !is_folder {
                (self.tell)(&format!("rewound '{name}' to the checkpoint"));
            }
        }
        let has_copy = earlier.copy.is_some();
        // A note on a file that is lost would tell of the wrong contents.
        let needs_no_note = has_copy || earlier.length.is_none() || difference == Difference::Lost;
        Ok(Written {
            known: if needs_no_note { Known::Contents } else { Known::Length },
            is_early: has_copy,
            is_in_checkpoint: earlier.length.is_some(),
            path: earlier.path,
            ..Written::default()
        })
    }

    fn lost(&self, file: &Earlier) -> String {
        format!(
            "'{}' no longer holds what it did at the checkpoint, and there is no copy of it\n\
             help: bring along that file, or the checkpoint's .history and .files",
            self.places.shown(&file.path).display()
        )
    }
}

fn is_refusal(error: &std::io::Error) -> bool {
    use std::io::ErrorKind::{NotFound, PermissionDenied, ReadOnlyFilesystem};
    matches!(error.kind(), NotFound | PermissionDenied | ReadOnlyFilesystem)
}
