//! Temporary files and folders that a killed process does not leave behind for good.
//!
//! Where the system allows it, a file has no name until it is complete. Anything that has a
//! temporary name is locked while it is in use. The system drops the lock when the process ends,
//! however it ends, and the next process to write in that folder removes what is not locked.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tempfile::{Builder, NamedTempFile, TempDir, TempPath};

const PREFIX: &str = ".terrars-";
const SUFFIX: &str = ".tmp";

fn names() -> Builder<'static, 'static> {
    let mut names = Builder::new();
    names.prefix(PREFIX).suffix(SUFFIX);
    names
}

/// Removes what dead processes have left in a folder. Each folder is searched only once.
pub fn sweep(folder: &Path) {
    static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    let Ok(folder) = folder.canonicalize() else { return };
    if !cfg!(unix) || !SWEPT.lock().is_ok_and(|mut swept| swept.insert(folder.clone())) {
        return;
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_temporary = |name: &str| name.starts_with(PREFIX) && name.ends_with(SUFFIX);
        if entry.file_name().to_str().is_some_and(is_temporary)
            && entry.file_type().is_ok_and(|kind| kind.is_file() || kind.is_dir())
            && let Ok(file) = File::open(entry.path())
            && file.try_lock_shared().is_ok()
        {
            let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
        }
    }
}

/// Marks something new as in use. It fails if a sweep came first, and then a new name is tried.
fn hold(file: File, name: &Path) -> io::Result<File> {
    // On Windows a lock would keep readers out. Some clusters' file systems have no locks.
    if cfg!(unix) && file.lock().is_ok() && !name.exists() {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    Ok(file)
}

/// A file that other code can open by its name.
pub fn named_file(folder: &Path) -> io::Result<NamedTempFile> {
    sweep(folder);
    names().make_in(folder, |name| hold(File::create_new(name)?, name))
}

/// A folder that is removed, with all that it holds, when this is dropped.
pub struct Folder {
    folder: TempDir,
    _lock: Option<File>,
}

impl Folder {
    pub fn new(parent: &Path) -> io::Result<Self> {
        sweep(parent);
        loop {
            let folder = names().tempdir_in(parent)?;
            let lock = File::open(folder.path()).and_then(|file| hold(file, folder.path())).ok();
            if folder.path().exists() {
                return Ok(Self { folder, _lock: lock });
            }
        }
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// A file that is being written, and that vanishes unless it is put in its place.
pub struct Draft {
    file: File,
    name: Option<TempPath>,
    folder: PathBuf,
}

impl Draft {
    pub fn new(folder: &Path) -> io::Result<Self> {
        sweep(folder);
        let (file, name) = match nameless::create(folder) {
            Ok(file) => (file, None),
            Err(_) => {
                let (file, name) = named_file(folder)?.into_parts();
                (file, Some(name))
            }
        };
        Ok(Self { file, name, folder: folder.to_owned() })
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// Gives the file its name. It fails if that is taken, unless it `may_replace` the old file.
    pub fn finish(self, path: &Path, may_replace: bool) -> io::Result<()> {
        let name = match self.name {
            Some(name) => name,
            None => match nameless::link(&self.file, path) {
                // Only a file with a name can take the place of another.
                Err(error) if may_replace && error.kind() == io::ErrorKind::AlreadyExists => {
                    let _ = self.file.lock();
                    let link = |name: &Path| nameless::link(&self.file, name);
                    names().make_in(&self.folder, link)?.into_temp_path()
                }
                linked => return linked,
            },
        };
        let placed = if may_replace { name.persist(path) } else { name.persist_noclobber(path) };
        Ok(placed?)
    }
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    use super::{File, Path, io};

    fn address(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }

    /// Fails on a file system that has no such files, such as NFS, and without `/proc`.
    pub fn create(folder: &Path) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(open(folder, flags, Mode::from(0o666))?);
        std::fs::metadata(address(&file)).map(|_| file)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(linkat(CWD, address(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use super::{File, Path, io};

    pub fn create(_: &Path) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_removes_only_what_is_temporary_and_not_in_use() {
        let (first, second) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let (file, folder) =
            (named_file(first.path()).unwrap(), Folder::new(first.path()).unwrap());
        let path = |name| second.path().join(name);
        fs::rename(file.path(), path(".terrars-used.tmp")).unwrap();
        fs::rename(folder.path(), path(".terrars-entered.tmp")).unwrap();
        fs::create_dir_all(path(".terrars-dead.tmp/below")).unwrap();
        for name in [".terrars-left.tmp", ".terrars-mine", "mine.tmp"] {
            fs::write(path(name), "").unwrap();
        }

        sweep(second.path());
        let mut left: Vec<_> =
            fs::read_dir(second.path()).unwrap().map(|entry| entry.unwrap().file_name()).collect();
        left.sort();
        assert_eq!(
            left,
            [".terrars-entered.tmp", ".terrars-mine", ".terrars-used.tmp", "mine.tmp"]
        );
    }
}
