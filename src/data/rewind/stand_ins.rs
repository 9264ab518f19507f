//! What a resumed model sees of a file that it has not written yet: what that held at the checkpoint.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf, absolute};

use anyhow::{Context, Result, ensure};

use super::earlier::{Difference, Earlier};
use super::{RunFiles, places};
use crate::data::{temporary, tidy};

#[derive(Default)]
pub(super) struct StandIns {
    folder: Option<temporary::Folder>,
    /// The stand-in for each file that has been read since the last write.
    made: HashMap<PathBuf, PathBuf>,
}

impl StandIns {
    pub fn forget(&mut self) {
        *self = Self::default();
    }

    /// A free path with the name of `file`, in a folder of its own.
    fn place_for(&mut self, file: &Path) -> Result<PathBuf> {
        let folder = match &self.folder {
            Some(folder) => folder,
            None => self.folder.insert(temporary::Folder::new(&std::env::temp_dir())?),
        };
        Ok(tempfile::tempdir_in(folder.path())?.keep().join(file.file_name().unwrap_or_default()))
    }
}

/// Whether a reader of `file` may open `other` too, as it does the parts of a Shapefile.
fn belongs_with(other: &Path, file: &Path) -> bool {
    other.parent() == file.parent() && other.file_prefix() == file.file_prefix()
}

impl RunFiles {
    /// The tidied path, unless there is nothing to stand in for.
    fn key(&self, path: &Path) -> Option<PathBuf> {
        (!self.earlier.is_empty()).then(|| absolute(path).ok()).flatten().map(|path| tidy(&path))
    }

    fn differing(&self, key: &Path) -> Option<&Earlier> {
        self.earlier.get(key).filter(|file| file.difference() != Difference::None)
    }

    /// Where to read a file instead, if not at its own path.
    pub fn for_reading(&mut self, path: &Path) -> Result<Option<PathBuf>> {
        let Some(key) = self.key(path) else { return Ok(None) };
        if let Some(made) = self.stand_ins.made.get(&key) {
            return Ok(Some(made.clone()));
        }
        if let Some(file) = self.differing(&key) {
            ensure!(file.difference() != Difference::Lost, self.lost(file));
            // Lua source may be run, and a snapshot must bring no code of its own.
            let was_here =
                file.folder_stamp.is_some() && file.folder_stamp == places::folder_stamp(&key);
            ensure!(
                !places::is_lua(&key)
                    || file.length.is_none()
                    || was_here
                    || self.places.is_allowed(&key),
                "the checkpoint has another version of '{}', and cannot show that the run wrote it\n\
                 help: if it did, {}",
                self.places.shown(&key).display(),
                self.places.how_to_allow(&key)
            );
        }
        let (Some(folder), Some(prefix)) = (key.parent(), key.file_prefix()) else {
            return Ok(None);
        };
        let starts_alike = |other: &&PathBuf| {
            let name = other.strip_prefix(folder).map(|name| name.as_os_str().as_encoded_bytes());
            name.is_ok_and(|name| name.starts_with(prefix.as_encoded_bytes()))
        };
        let near = self
            .earlier
            .range(folder.join(prefix)..)
            .map(|(other, _)| other)
            .take_while(starts_alike);
        let changed: Vec<_> = near
            .filter(|other| belongs_with(other, &key) && !other.is_dir())
            .filter_map(|other| self.earlier.get(other).filter(|other| !other.is_folder))
            .filter(|other| ![Difference::None, Difference::Lost].contains(&other.difference()))
            .collect();
        if changed.is_empty() || key.is_dir() {
            return Ok(None);
        }

        let stand_in = self.stand_ins.place_for(&key)?;
        let beside = |other: &Path| stand_in.with_file_name(other.file_name().unwrap_or_default());
        let present =
            fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let cannot = || format!("cannot make a copy of '{}'", path.display());
        for other in present.filter(|other| belongs_with(other, &key) && other.is_file()) {
            let mut copy = File::create(beside(&other)).with_context(cannot)?;
            std::io::copy(&mut File::open(&other)?, &mut copy).with_context(cannot)?;
        }
        changed
            .iter()
            .try_for_each(|other| other.undo_at(&beside(&other.path)))
            .with_context(cannot)?;
        self.stand_ins.made.insert(key, stand_in.clone());
        Ok(Some(stand_in))
    }

    /// Where to look instead, to learn whether something exists, and its size.
    pub fn for_seeking(&mut self, path: &Path) -> Result<Option<PathBuf>> {
        let Some(key) = self.key(path) else { return Ok(None) };
        let Some(file) = self.differing(&key) else { return Ok(None) };
        let length = file.length;
        // The model may go on to enter the folder, or to make a file in it.
        if file.is_folder {
            return Ok(file.undo_at(&key).map(|()| None)?);
        }
        let stand_in = self.stand_ins.place_for(&key)?;
        if let Some(length) = length {
            File::create(&stand_in)?.set_len(length)?;
        }
        Ok(Some(stand_in))
    }

    /// Corrects the list of what a folder holds.
    pub fn correct_names(&self, folder: &Path, names: &mut Vec<OsString>) {
        let Some(key) = self.key(folder) else { return };
        names.retain(|name| self.differing(&key.join(name)).is_none());
        for (below, file) in self.earlier_below(&key) {
            if file.existed() && file.difference() != Difference::None {
                names.extend(below.iter().nth(key.iter().count()).map(OsString::from));
            }
        }
        names.sort();
        names.dedup();
    }
}
