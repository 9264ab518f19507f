//! Keeps two processes from writing to one place.
//!
//! The system drops a lock when its process ends, however it ends. Some clusters' file systems
//! have no locks, and there every attempt to lock succeeds.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::data::temporary;

/// Whether this process now holds the lock of a file. Any number may hold one that `is_shared`.
pub fn take(file: &File, is_shared: bool) -> bool {
    let taken = if is_shared { file.try_lock_shared() } else { file.try_lock() };
    !matches!(taken, Err(TryLockError::WouldBlock))
}

fn marker_of(checkpoint: &Path) -> std::io::Result<PathBuf> {
    let real = checkpoint.canonicalize().unwrap_or_else(|_| checkpoint.to_owned());
    let name = real.file_name().unwrap_or_default().display();
    std::path::absolute(real.with_file_name(format!(".{name}.lock")))
}

/// A lock, held until it is dropped.
pub struct Lock {
    _file: Option<File>,
    /// The file that exists only to be locked.
    marker: Option<PathBuf>,
}

impl Lock {
    /// Locks a folder, unless another process has. On Windows a folder cannot be opened, so this
    /// always succeeds.
    pub fn folder(path: &Path, is_shared: bool) -> Option<Self> {
        let file = File::open(path).ok();
        let is_ours = file.as_ref().is_none_or(|file| take(file, is_shared));
        is_ours.then_some(Self { _file: file, marker: None })
    }

    /// Removes what a killed run has left beside its checkpoint.
    pub fn clear_after_kill(checkpoint: &Path) {
        if let Ok(marker) = marker_of(checkpoint)
            && marker.exists()
        {
            drop(Self::checkpoint(checkpoint));
            temporary::sweep(marker.parent().unwrap_or(&marker));
        }
    }

    /// Locks a checkpoint through a marker file beside it, since each save replaces the
    /// checkpoint's own file.
    pub fn checkpoint(path: &Path) -> Result<Self> {
        let marker = marker_of(path)?;
        loop {
            let file = File::options().append(true).create(true).open(&marker);
            let file = file.with_context(|| format!("cannot write '{}'", path.display()))?;
            ensure!(
                take(&file, false),
                "another terrars is writing the checkpoint '{}'",
                path.display()
            );
            // Its last owner may have removed it between our two calls.
            #[cfg(unix)]
            if std::os::unix::fs::MetadataExt::nlink(&file.metadata()?) == 0 {
                continue;
            }
            return Ok(Self { _file: Some(file), marker: Some(marker) });
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = self.marker.as_ref().map(fs::remove_file);
    }
}
