//! Where a path may point when a snapshot has chosen it, and not the model.

use std::path::{Component, Path, PathBuf};

use twox_hash::XxHash64;

use crate::data::tidy;

/// What tells a folder from every other, and from a copy of it. Only its own machine can know it.
pub(super) fn stamp(folder: &Path) -> Option<u64> {
    let found = folder.metadata().ok()?;
    let made =
        found.created().ok().and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
    #[cfg(unix)]
    let number = std::os::unix::fs::MetadataExt::ino(&found);
    #[cfg(not(unix))]
    let number = made.map(|_| 0u64)?;
    let nanoseconds = made.map_or(0, |since| since.as_nanos() as u64);
    Some(XxHash64::oneshot(0, &[number.to_le_bytes(), nanoseconds.to_le_bytes()].concat()))
}

/// A path with its links followed, even if its end does not exist. None for a broken link.
fn real(path: &Path) -> Option<PathBuf> {
    let existing = path.ancestors().find(|above| above.symlink_metadata().is_ok())?;
    Some(tidy(&existing.canonicalize().ok()?.join(path.strip_prefix(existing).ok()?)))
}

/// The stamp of the folder that holds a file.
pub(super) fn folder_stamp(file: &Path) -> Option<u64> {
    stamp(real(file)?.parent()?)
}

pub(super) fn is_lua(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lua"))
}

#[derive(Clone)]
pub struct Places {
    /// The folder in which the command started.
    pub start: PathBuf,
    /// The files and folders that the user has opened up.
    pub allowed: Vec<PathBuf>,
}

impl Places {
    pub fn is_allowed(&self, path: &Path) -> bool {
        let mut allowed = self.allowed.iter().filter_map(|place| real(place));
        real(path).is_some_and(|path| allowed.any(|place| path.starts_with(place)))
    }

    /// Whether a path is in the starting folder, and is neither hidden nor Lua source.
    pub fn is_ordinary(&self, path: &Path) -> bool {
        let is_shown = |part: Component| !part.as_os_str().as_encoded_bytes().starts_with(b".");
        let (Some(path), Some(start)) = (real(path), real(&self.start)) else { return false };
        !is_lua(&path)
            && path.strip_prefix(start).is_ok_and(|below| below.components().all(is_shown))
    }

    /// A path as messages and notes give it.
    pub fn shown<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.start).unwrap_or(path)
    }

    /// The end of a message that refuses a path.
    pub fn how_to_allow(&self, path: &Path) -> String {
        let path = self.shown(path).to_string_lossy();
        format!("add --allow-write {}", shlex::try_quote(&path).unwrap_or_default())
    }
}
