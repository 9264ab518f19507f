//! A folder of its own for each run of an experiment.
//!
//! The model sees the folder in which the experiment started, as it would under `terrars run`.
//! What it writes there goes to the run's folder instead, and it reads that back from there.
//! A file elsewhere is written in its place by the one run that [claims](claims) it, and by any
//! other in that run's folder. All that a run reads of the shared files is noted as its [inputs].

mod claims;
mod inputs;
mod paths;

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use anyhow::{Result, bail};

pub use claims::Claims;
pub use inputs::{Aspect, Input, Shared, UNSTEADY};
use inputs::{Seen, names_in, tidy};
pub(super) use paths::*;

/// The part of a run's folder for what it writes outside the starting folder.
const OUTSIDE: &str = "_outside";

pub struct Overlay {
    shared: Shared,
    folder: PathBuf,
    /// Whether the run's files are kept after it. If not, it may not replace any file outside the
    /// starting folder.
    is_kept: bool,
    /// What the run has deleted, which other runs still see.
    hidden: HashSet<PathBuf>,
    /// The files that it has written in its own folder, and those outside that it has claimed.
    moved: BTreeSet<PathBuf>,
    claimed: HashSet<PathBuf>,
    seen: Seen,
    has_started_programs: bool,
    warnings: BTreeSet<String>,
}

/// A path that the model names.
struct Place {
    whole: PathBuf,
    /// The run's own version of it.
    own: PathBuf,
    is_inside: bool,
}

impl Overlay {
    /// `folder` is a whole path, whose last name tells the run from the others.
    pub fn new(shared: Shared, folder: PathBuf, is_kept: bool) -> Self {
        Self {
            shared,
            folder: tidy(&folder),
            is_kept,
            hidden: HashSet::new(),
            moved: BTreeSet::new(),
            claimed: HashSet::new(),
            seen: Seen::default(),
            has_started_programs: false,
            warnings: BTreeSet::new(),
        }
    }

    /// Finds the run's own version of a path. `None` means that the path is used as it is: it is
    /// already the run's, or it is a device or a file of the system.
    fn locate(&self, path: &Path) -> Option<Place> {
        let whole = tidy(&std::path::absolute(path).ok()?);
        if whole.starts_with(&self.folder)
            || self.claimed.contains(&whole)
            || ["/proc", "/sys", "/dev/fd"].iter().any(|system| whole.starts_with(system))
            || whole.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
        {
            return None;
        }
        let below = whole.strip_prefix(&self.shared.start).ok();
        let from_root = || whole.components().filter(|part| matches!(part, Component::Normal(_)));
        let own = match below {
            Some(below) => self.folder.join(below),
            None => self.folder.join(OUTSIDE).join(from_root().collect::<PathBuf>()),
        };
        Some(Place { is_inside: below.is_some(), own, whole })
    }

    fn is_hidden(&self, own: &Path) -> bool {
        own.ancestors().any(|above| self.hidden.contains(above))
    }

    fn is_anothers(&self, whole: &Path) -> bool {
        !self.claimed.contains(whole) && self.shared.claims.owner(whole).is_some()
    }

    /// The path to read instead of this one, if there is one.
    fn for_reading(&mut self, path: &Path, aspect: Aspect) -> Option<PathBuf> {
        let Place { whole, own, is_inside } = self.locate(path)?;
        if self.is_hidden(&own) || own.exists() && !path.is_dir() {
            return Some(own);
        }
        self.seen.note(&self.shared, path, aspect);
        (!is_inside && self.is_anothers(&whole)).then_some(own)
    }

    /// Tries to claim a file outside the starting folder, so that the run can change it where it is.
    /// A file that the run has read cannot be claimed, since other runs must read the same contents.
    /// The exception is a run that has started a program, which may have made the file.
    fn claim(&mut self, path: &Path, place: &Place) -> bool {
        let has_read = self.seen.overwrite(&self.shared, path) && !self.has_started_programs;
        let is_spare = || path.metadata().map_or(true, |old| old.len() == 0);
        let run = self.folder.file_name().unwrap_or_default().to_string_lossy();
        let is_ours = !place.is_inside
            && !has_read
            && !self.is_hidden(&place.own)
            && !place.own.exists()
            && (self.is_kept || is_spare())
            && self.shared.claims.take(&place.whole, &run);
        if is_ours {
            self.claimed.insert(place.whole.clone());
        }
        is_ours
    }

    /// The folder to make instead of this one. A folder outside the starting one is made where it
    /// is, for all runs.
    fn for_creating(&mut self, path: &Path) -> Option<PathBuf> {
        let Place { own, is_inside, .. } = self.locate(path)?;
        self.seen.overwrite(&self.shared, path);
        (is_inside || self.is_hidden(&own)).then_some(own)
    }

    fn for_writing(&mut self, path: &Path) -> Option<PathBuf> {
        let place = self.locate(path)?;
        if !place.is_inside && path.is_dir() || self.claim(path, &place) {
            return None;
        }
        // The run's own folder is made only if the model's exists, so that the write fails as it
        // would in a plain run.
        if place.whole.parent()?.is_dir() {
            let _ = fs::create_dir_all(place.own.parent()?);
        }
        if self.moved.insert(place.whole.clone()) && !place.is_inside && self.is_kept {
            self.warnings.insert(format!(
                "runs cannot share '{}', so it was written to {OUTSIDE} in the run's own folder",
                place.whole.display()
            ));
        }
        Some(place.own)
    }

    fn release(&mut self, whole: &Path) {
        if self.claimed.remove(whole) {
            self.shared.claims.release(whole);
        }
    }

    /// Deletes something with `remove`, or only hides it if other runs share it.
    fn delete(&mut self, path: &Path, remove: fn(&Path) -> io::Result<()>) -> io::Result<()> {
        let whole = tidy(&std::path::absolute(path)?);
        let place = self.locate(path).filter(|place| path.is_dir() || !self.claim(path, place));
        let Some(Place { own, is_inside, .. }) = place else {
            let removed = remove(path);
            self.release(&whole);
            return removed;
        };
        let below: Vec<_> =
            self.claimed.iter().filter(|file| file.starts_with(&whole)).cloned().collect();
        for file in below {
            let _ = fs::remove_file(&file);
            self.release(&file);
        }
        let is_shared =
            path.exists() && !self.is_hidden(&own) && (is_inside || !self.is_anothers(&whole));
        self.moved.remove(&whole);
        self.hidden.insert(own.clone());
        if is_shared && !own.exists() { Ok(()) } else { remove(&own) }
    }

    /// The names in a folder, as the run sees it.
    fn list(&mut self, path: &Path) -> io::Result<Vec<OsString>> {
        let Some(Place { whole, own, is_inside }) = self.locate(path) else {
            return names_in(path);
        };
        self.for_reading(path, Aspect::Names);
        let mut all = names_in(path).or_else(|_| names_in(&own))?;
        all.retain(|name| {
            !self.is_hidden(&own.join(name)) && (is_inside || !self.is_anothers(&whole.join(name)))
        });
        all.extend(names_in(&own).unwrap_or_default().into_iter().filter(|name| name != OUTSIDE));
        all.sort();
        all.dedup();
        Ok(all)
    }

    /// Refuses a command that names a file which the overlay has moved, since its program would not
    /// find it.
    pub(super) fn start_program(&mut self, command: &str) -> Result<()> {
        self.has_started_programs = true;
        let words: HashSet<_> =
            command.split(|c: char| c.is_whitespace() || "/\\'\"=<>|;&()".contains(c)).collect();
        let mut names = self.moved.iter().filter_map(|file| file.file_name()?.to_str());
        if let Some(name) = names.find(|name| words.contains(name)) {
            bail!(
                "the program would not see this run's own '{name}'\n\
                 help: in an experiment, exchange files with a program under names from os.tmpname()"
            );
        }
        Ok(())
    }

    pub(super) fn warn(&mut self, text: String) {
        self.warnings.insert(text);
    }

    /// Ends the run, and gives its inputs and its warnings.
    pub fn finish(self) -> (Vec<Input>, Vec<String>) {
        let inputs = self.seen.into_inputs(&self.shared, self.has_started_programs);
        for file in self.claimed.iter().filter(|_| !self.is_kept) {
            let _ = fs::remove_file(file);
            self.shared.claims.release(file);
        }
        (inputs, self.warnings.into_iter().collect())
    }
}
