//! `CHECKPOINT.files`: what files held before the run changed them after its latest checkpoint.
//!
//! A checkpoint cannot undo a change to a file that it does not know, or of which it has no copy.
//! So the run adds a note first. `docs/snapshots/files.md` gives the layout.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::beside;
use super::earlier::sample;

const VERSION: &str = "2";

/// What a file held.
pub(super) enum Note {
    Absent,
    Folder,
    Length(u64),
    Contents(Vec<u8>),
}

pub(super) struct Notes {
    checkpoint: PathBuf,
    /// The end of the last whole note. At zero, the file is started afresh.
    end: u64,
}

/// Splits the first note off, as its kind, its path and its data. Nothing if it was cut short.
fn split<'a>(text: &mut &'a [u8]) -> Option<(&'a str, &'a [u8], &'a [u8])> {
    let (line, rest) = text.split_at(text.iter().position(|&byte| byte == b'\n')? + 1);
    let mut words = str::from_utf8(line).ok()?.split_whitespace();
    let kind = words.next()?;
    let (path, rest) = rest.split_at_checked(words.next()?.parse().ok()?)?;
    let (data, rest) = rest.split_at_checked(words.next()?.parse().ok()?)?;
    *text = rest;
    Some((kind, path, data))
}

#[cfg(unix)]
fn path_of(bytes: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
}

#[cfg(not(unix))]
fn path_of(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}

impl Notes {
    /// Removes the notes of the checkpoint that a new one has just replaced.
    pub fn fresh(checkpoint: &Path) -> Self {
        let notes = Self { checkpoint: checkpoint.to_owned(), end: 0 };
        let _ = fs::remove_file(notes.path());
        notes
    }

    /// Goes on with the notes of a checkpoint, and gives those so far, oldest first.
    pub fn resume(checkpoint: &Path) -> (Self, Vec<(PathBuf, Note)>) {
        let (mut notes, mut list) =
            (Self { checkpoint: checkpoint.to_owned(), end: 0 }, Vec::new());
        let is_plain = notes.path().symlink_metadata().is_ok_and(|found| found.is_file());
        let text = is_plain.then(|| fs::read(notes.path()).ok()).flatten().unwrap_or_default();
        let mut rest = &text[..];
        while let Some((kind, path, data)) = split(&mut rest) {
            let length = || str::from_utf8(data).ok()?.parse().ok();
            match kind {
                // A kill may have left the notes of the checkpoint before this one.
                "checkpoint" if notes.owner().is_ok_and(|owner| owner.as_bytes() == data) => {}
                "absent" => list.push((path_of(path), Note::Absent)),
                "folder" => list.push((path_of(path), Note::Folder)),
                "string" => list.push((path_of(path), Note::Contents(data.to_owned()))),
                "number" if let Some(length) = length() => {
                    list.push((path_of(path), Note::Length(length)))
                }
                _ => break,
            }
            notes.end = (text.len() - rest.len()) as u64;
        }
        (notes, list)
    }

    fn path(&self) -> PathBuf {
        beside(&self.checkpoint, "files")
    }

    /// What tells this checkpoint from others of its name.
    fn owner(&self) -> io::Result<String> {
        let length = self.checkpoint.metadata()?.len();
        Ok(format!("{:016x}", sample(&self.checkpoint, length)?))
    }

    /// Notes, under `name`, what the file at `path` holds, or only how much.
    pub fn add(&mut self, name: &Path, path: &Path, needs_contents: bool) -> io::Result<()> {
        if self.end == 0 {
            let owner = self.owner()?;
            let _ = fs::remove_file(self.path());
            File::create_new(self.path())?;
            self.append("checkpoint", Path::new(VERSION), owner.len() as u64, owner.as_bytes())?;
        }
        match path.metadata().map(|found| found.len()) {
            Err(_) => self.append("absent", name, 0, io::empty()).map(drop),
            Ok(_) if path.is_dir() => self.append("folder", name, 0, io::empty()).map(drop),
            // The file is about to be lost, so its copy must outlast a power cut.
            Ok(length) if needs_contents => {
                self.append("string", name, length, File::open(path)?)?.sync_data()
            }
            Ok(length) => {
                let text = length.to_string();
                self.append("number", name, text.len() as u64, text.as_bytes()).map(drop)
            }
        }
    }

    fn append(
        &mut self,
        kind: &str,
        name: &Path,
        length: u64,
        data: impl Read,
    ) -> io::Result<File> {
        let mut file = File::options().write(true).open(self.path())?;
        file.set_len(self.end)?;
        file.seek(SeekFrom::End(0))?;
        let name = name.as_os_str().as_encoded_bytes();
        file.write_all(&[format!("{kind} {} {length}\n", name.len()).as_bytes(), name].concat())?;
        if io::copy(&mut data.take(length), &mut file)? < length {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.end = file.stream_position()?;
        Ok(file)
    }
}
