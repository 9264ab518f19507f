//! What a file held at the checkpoint from which a run resumes, and how to make it hold that again.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use twox_hash::XxHash64;

use super::history::Progress;
use super::notes::Note;

const SAMPLE: u64 = 4096;

/// A digest of both ends of the first `length` bytes of a file. Its cost does not grow with them.
pub(super) fn sample(path: &Path, length: u64) -> io::Result<u64> {
    let (mut file, size) = (File::open(path)?, SAMPLE.min(length));
    let mut ends = vec![0; 2 * size as usize];
    let (first, last) = ends.split_at_mut(size as usize);
    file.read_exact(first)?;
    file.seek(SeekFrom::Start(length - size))?;
    file.read_exact(last)?;
    Ok(XxHash64::oneshot(0, &ends))
}

/// Up to `most` bytes from the start of a file. One that is missing has none.
pub(super) fn start_of(path: &Path, most: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if path.exists() {
        File::open(path)?.take(most as u64).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// How a file now differs from what it was.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Difference {
    #[default]
    None,
    /// It was not there.
    New,
    /// It has grown from this length.
    Longer(u64),
    /// It has changed or gone, and there is a copy.
    Changed,
    /// It has changed or gone, and there is no copy.
    Lost,
}

#[derive(Default)]
pub(super) struct Earlier {
    /// The path as the model spelled it, from the root.
    pub path: PathBuf,
    /// None if there was no such file.
    pub length: Option<u64>,
    /// Whether there was a folder instead.
    pub is_folder: bool,
    pub sample: Option<u64>,
    pub copy: Option<Vec<u8>>,
    pub folder_stamp: Option<u64>,
    /// Whether the notes say that the run replaced it after the checkpoint.
    pub was_replaced: bool,
    pub progress: Progress,
    difference: Difference,
    /// Its size and time when the difference was found.
    seen: Option<(u64, SystemTime)>,
}

impl Earlier {
    pub fn new(path: PathBuf, length: Option<u64>) -> Self {
        Self { path, length, ..Self::default() }
    }

    /// A file that the checkpoint does not know, from the first note on it.
    pub fn of_note(path: PathBuf, note: &Note) -> Self {
        let length = match note {
            Note::Absent | Note::Folder => None,
            Note::Length(length) => Some(*length),
            Note::Contents(contents) => Some(contents.len() as u64),
        };
        Self { is_folder: matches!(note, Note::Folder), ..Self::new(path, length) }
    }

    /// Takes what the file held just before it was replaced. It may have grown until then.
    pub fn learn(&mut self, mut contents: Vec<u8>) {
        self.was_replaced = true;
        if let Some(length) = self.length.filter(|&length| length <= contents.len() as u64) {
            contents.truncate(length as usize);
            self.copy.get_or_insert(contents);
        }
    }

    /// Whether there was a file or a folder.
    pub fn existed(&self) -> bool {
        self.is_folder || self.length.is_some()
    }

    fn size_and_time(&self) -> Option<(u64, SystemTime)> {
        let found = self.path.metadata().ok().filter(|found| found.is_file())?;
        Some((found.len(), found.modified().ok()?))
    }

    /// Whether the file still begins with all that it held, as far as can be told.
    pub fn is_intact(&self) -> bool {
        let Some(length) = self.length else { return false };
        self.size_and_time().is_some_and(|(size, _)| size >= length)
            && match (&self.copy, self.sample) {
                (Some(copy), _) => start_of(&self.path, copy.len()).is_ok_and(|now| now == *copy),
                (None, Some(then)) => sample(&self.path, length).is_ok_and(|now| now == then),
                (None, None) => true,
            }
    }

    /// Finds how the file differs, once all is known of what it was.
    pub fn compare(&mut self) {
        self.seen = self.size_and_time();
        self.difference = match self.length {
            None if self.is_folder && self.path.is_dir() => Difference::None,
            None if self.is_folder => Difference::Changed,
            None if self.path.exists() => Difference::New,
            None => Difference::None,
            Some(length) if self.is_intact() => match self.seen {
                Some((size, _)) if size > length => Difference::Longer(length),
                _ => Difference::None,
            },
            Some(length) if length == 0 || self.copy.is_some() => Difference::Changed,
            Some(_) => Difference::Lost,
        };
    }

    /// None once another program has written the file, since that is then a part of the resumed run.
    pub fn difference(&self) -> Difference {
        let is_current = self.difference != Difference::None && self.size_and_time() == self.seen;
        if is_current { self.difference } else { Difference::None }
    }

    /// Undoes the difference at `path`, which is the file or a copy of it. The file stays the same
    /// one, since the model may have it open.
    pub fn undo_at(&self, path: &Path) -> io::Result<()> {
        match self.difference() {
            Difference::None | Difference::Lost => Ok(()),
            // A folder that holds other files stays.
            Difference::New if path.is_dir() => fs::remove_dir(path).or(Ok(())),
            Difference::New => fs::remove_file(path),
            Difference::Longer(length) => File::options().write(true).open(path)?.set_len(length),
            Difference::Changed if self.is_folder => fs::create_dir_all(path),
            Difference::Changed => {
                path.parent().map(fs::create_dir_all).transpose()?;
                fs::write(path, self.copy.as_deref().unwrap_or_default())
            }
        }
    }
}
