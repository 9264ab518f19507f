//! Writing files so that a failure leaves the old one whole.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::rewind::{self, Change};
use super::temporary::Draft;

/// A complete file that is not yet in its place.
pub struct Staged {
    draft: Draft,
    /// The path as it was given, and the file that a link there points to.
    path: PathBuf,
    real: PathBuf,
}

impl Staged {
    /// Writes the contents, but does not touch `path` yet.
    pub fn new(
        path: &Path,
        write: impl FnOnce(&mut BufWriter<&File>) -> Result<()>,
    ) -> Result<Self> {
        // First, since a resume may have to make the folder again.
        rewind::before(Change::Replace, path)?;
        let stage = || {
            let real = path.canonicalize().or_else(|_| std::path::absolute(path))?;
            let draft = Draft::new(real.parent().unwrap_or(&real))?;
            if let Ok(old) = fs::metadata(&real) {
                anyhow::ensure!(!old.permissions().readonly(), "the file is read-only");
                draft.file().set_permissions(old.permissions())?;
            }
            let mut writer = BufWriter::new(draft.file());
            write(&mut writer)?;
            writer.flush()?;
            drop(writer);
            draft.file().sync_all()?;
            Ok(Self { draft, path: path.to_owned(), real })
        };
        stage().with_context(|| cannot_write(path))
    }

    /// Puts the file in place, over any old one.
    pub fn commit(self) -> Result<()> {
        self.draft.finish(&self.real, true).with_context(|| cannot_write(&self.path))
    }

    /// Puts the file in place, unless one is already there.
    pub fn commit_new(self) -> Result<()> {
        self.draft.finish(&self.real, false).with_context(|| cannot_write(&self.path))
    }
}

/// Replaces the file at `path` with `contents`, all at once.
pub fn write(path: &Path, contents: &[u8]) -> Result<()> {
    Staged::new(path, |file| Ok(file.write_all(contents)?))?.commit()
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write '{}'", path.display())
}

/// Files that belong together, such as those of a Shapefile. None is replaced until all are written.
#[derive(Default)]
pub struct Batch {
    files: Vec<Staged>,
    stale: Vec<PathBuf>,
}

impl Batch {
    pub fn add(
        &mut self,
        path: &Path,
        write: impl FnOnce(&mut BufWriter<&File>) -> Result<()>,
    ) -> Result<()> {
        anyhow::ensure!(!path.is_dir(), "'{}' is a folder", path.display());
        self.files.push(Staged::new(path, write)?);
        Ok(())
    }

    /// Writes a small file, or, without `text`, removes an old one that would now mislead.
    pub fn add_text(&mut self, path: PathBuf, text: Option<&str>) -> Result<()> {
        let Some(text) = text else {
            self.stale.push(path);
            return Ok(());
        };
        self.add(&path, |file| Ok(file.write_all(text.as_bytes())?))
    }

    pub fn commit(self) -> Result<()> {
        self.files.into_iter().try_for_each(Staged::commit)?;
        for path in &self.stale {
            rewind::before_clearing(path)?;
            if path.exists() {
                fs::remove_file(path).with_context(|| cannot_write(path))?;
            }
        }
        Ok(())
    }
}
