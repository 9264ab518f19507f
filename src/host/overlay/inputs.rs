//! Records the files and folders that a run of an experiment has read, so that a later change in
//! any can be noticed.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::claims::Claims;
pub(super) use crate::data::tidy;
use crate::data::{checksums, sidecars};

const ABSENT: &str = "absent";
/// The state that is recorded for a file that changed while a run was using it.
pub const UNSTEADY: &str = "unsteady";

/// What a run has asked of a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Aspect {
    /// Whether it is a file or a folder.
    Kind,
    Contents,
    /// The names in a folder.
    Names,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Input {
    /// From the starting folder, unless the model gave a whole path that leads elsewhere.
    pub path: String,
    pub aspect: Aspect,
    /// The state that the run found: a digest, or a word such as "absent" or "folder".
    pub found: String,
}

/// The files that all the runs of an experiment see.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shared {
    /// The folder in which the experiment started, as a whole path.
    pub start: PathBuf,
    pub claims: Claims,
}

/// A text made of a file's metadata, which changes whenever the file does.
fn stamp(file: &Metadata) -> String {
    #[cfg(unix)]
    let identity = {
        use std::os::unix::fs::MetadataExt;
        (file.ino(), file.ctime(), file.ctime_nsec())
    };
    #[cfg(not(unix))]
    let identity = file.created().ok();
    format!("{:?}", (file.len(), file.modified().ok(), identity))
}

/// A file's digest. A process reads each file once, for as long as it stays the same.
fn digest(path: &Path, file: &Metadata) -> String {
    static KNOWN: LazyLock<Mutex<HashMap<PathBuf, [String; 2]>>> = LazyLock::new(Mutex::default);
    let (mut known, now) = (KNOWN.lock().unwrap_or_else(PoisonError::into_inner), stamp(file));
    let [then, digest] = known.entry(path.to_owned()).or_default();
    if *then != now {
        (*then, *digest) = (now, checksums::of_file(path).unwrap_or("unreadable".to_owned()));
    }
    digest.clone()
}

pub(super) fn names_in(folder: &Path) -> std::io::Result<Vec<OsString>> {
    folder.read_dir()?.map(|entry| Ok(entry?.file_name())).collect()
}

impl Shared {
    /// The present state of a path, as in [`Input::found`]. Files that the experiment itself has made
    /// count as absent. So do folders outside the starting one, since any run may have made them.
    pub fn find(&self, path: &str, aspect: Aspect) -> String {
        let path = self.start.join(path);
        let is_inside = tidy(&path).starts_with(&self.start);
        let is_made = |path: &Path| !is_inside && self.claims.owner(path).is_some();
        match (aspect, path.metadata()) {
            (_, Err(_)) => ABSENT.to_owned(),
            _ if is_made(&path) => ABSENT.to_owned(),
            (Aspect::Kind, Ok(file)) if file.is_file() => "file".to_owned(),
            (Aspect::Kind, _) if is_inside => "folder".to_owned(),
            (Aspect::Contents, Ok(file)) if file.is_file() => digest(&path, &file),
            (Aspect::Names, _) => {
                let (folder, mut names) = (tidy(&path), names_in(&path).unwrap_or_default());
                let is_ours = |path: &Path| self.claims.are_within(path) || is_made(path);
                names.retain(|name| !is_ours(&folder.join(name)));
                names.sort();
                let joined = names.join("/".as_ref());
                checksums::digest(joined.as_encoded_bytes()).unwrap_or_default()
            }
            _ => ABSENT.to_owned(),
        }
    }

    fn key(&self, path: &Path) -> String {
        let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let below = whole.strip_prefix(&self.start).unwrap_or(&whole).to_string_lossy();
        if below.is_empty() { ".".to_owned() } else { below.into_owned() }
    }
}

/// The state of each path when a run first looked at it.
#[derive(Default)]
pub(super) struct Seen(BTreeMap<(String, Aspect), String>);

impl Seen {
    pub fn note(&mut self, shared: &Shared, path: &Path, aspect: Aspect) {
        let endings = if aspect == Aspect::Contents { sidecars::of(path).read } else { &[] };
        let beside = endings.iter().flat_map(|ending| sidecars::spellings(path, ending));
        for path in beside.chain([path.to_owned()]) {
            let entry = self.0.entry((shared.key(&path), aspect));
            entry.or_insert_with_key(|(path, _)| shared.find(path, aspect));
        }
    }

    /// Notes that the run writes or deletes a path, and tells whether it has read what was there.
    /// If it has not, the path is an output, and it does not matter whether an old one was there.
    pub fn overwrite(&mut self, shared: &Shared, path: &Path) -> bool {
        let contents = (shared.key(path), Aspect::Contents);
        self.0.remove(&(contents.0.clone(), Aspect::Kind));
        let has_read = self.0.get(&contents).is_some_and(|found| found != ABSENT);
        if !has_read {
            self.0.remove(&contents);
        }
        has_read
    }

    /// The inputs of the run that has ended. A file that has gone since was a temporary one.
    /// Programs that the run has started may have changed others.
    pub fn into_inputs(self, shared: &Shared, has_started_programs: bool) -> Vec<Input> {
        let confirm = |((path, aspect), mut found): ((String, Aspect), String)| {
            let now = if found == ABSENT { found.clone() } else { shared.find(&path, aspect) };
            if now != found && now == ABSENT {
                return None;
            } else if now != found && !has_started_programs {
                found = UNSTEADY.to_owned();
            }
            Some(Input { path, aspect, found })
        };
        self.0.into_iter().filter_map(confirm).collect()
    }
}
