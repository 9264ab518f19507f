//! Which run may write each file outside the starting folder: the first that asks.
//!
//! A claim is a small file that names its run. Only one process can create it, even on NFS.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::data::checksums;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Claims(PathBuf);

impl Claims {
    /// The claims of the experiment whose folder has this whole path.
    pub fn of(folder: &Path) -> Self {
        Self(super::inputs::tidy(folder).join("claims"))
    }

    /// Whether a folder is the experiment's own or one above it, and so holds the claims.
    pub(super) fn are_within(&self, folder: &Path) -> bool {
        self.0.starts_with(folder)
    }

    /// The file that holds the claim on a path. Links are resolved, so that all names of a file
    /// share one claim.
    fn file_for(&self, path: &Path) -> Option<PathBuf> {
        let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        let real = path.canonicalize().ok().or_else(in_real_folder)?;
        Some(self.0.join(checksums::digest(real.as_os_str().as_encoded_bytes()).ok()?))
    }

    pub(super) fn owner(&self, path: &Path) -> Option<String> {
        fs::read_to_string(self.0.exists().then(|| self.file_for(path))??).ok()
    }

    /// Claims a file for a run. False if another run already has it.
    pub(super) fn take(&self, path: &Path, run: &str) -> bool {
        let create = |file| {
            fs::create_dir_all(&self.0)?;
            File::create_new(file)?.write_all(run.as_bytes())
        };
        self.file_for(path).is_some_and(|file| create(file).is_ok())
            || self.owner(path).is_some_and(|owner| owner == run)
    }

    pub(super) fn release(&self, path: &Path) {
        let _ = self.file_for(path).map(fs::remove_file);
    }
}
