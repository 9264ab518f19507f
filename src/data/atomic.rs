//! Writing files so that a failure leaves the old one whole.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

/// A complete file under a temporary name, beside the place where it belongs.
pub struct Staged {
    file: NamedTempFile,
    path: PathBuf,
}

impl Staged {
    /// Writes the contents, but does not touch `path` yet.
    pub fn new(
        path: &Path,
        write: impl FnOnce(&mut BufWriter<&File>) -> Result<()>,
    ) -> Result<Self> {
        let stage = || {
            // Replace what a link points to, not the link.
            let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
            let file = tempfile::Builder::new()
                .make_in(path.parent().unwrap_or(Path::new(".")), |name| File::create_new(name))?;
            if let Ok(old) = fs::metadata(&path) {
                anyhow::ensure!(!old.permissions().readonly(), "the file is read-only");
                file.as_file().set_permissions(old.permissions())?;
            }
            let mut writer = BufWriter::new(file.as_file());
            write(&mut writer)?;
            writer.flush()?;
            drop(writer);
            file.as_file().sync_all()?;
            Ok(Self { file, path })
        };
        stage().with_context(|| cannot_write(path))
    }

    /// Puts the file in place, over any old one.
    pub fn commit(self) -> Result<()> {
        self.file
            .persist(&self.path)
            .map_err(|e| e.error)
            .with_context(|| cannot_write(&self.path))?;
        Ok(())
    }

    /// Puts the file in place, unless one is already there.
    pub fn commit_new(self) -> Result<()> {
        let persisted = self.file.persist_noclobber(&self.path);
        persisted.map_err(|e| e.error).with_context(|| cannot_write(&self.path))?;
        Ok(())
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
        for path in self.stale.iter().filter(|path| path.exists()) {
            fs::remove_file(path).with_context(|| cannot_write(path))?;
        }
        Ok(())
    }
}
