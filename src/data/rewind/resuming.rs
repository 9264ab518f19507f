//! Taking up the files of a checkpoint, and testing the paths that it chooses.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf, absolute};

use anyhow::{Context, Result, ensure};

use super::earlier::{Difference, Earlier, start_of};
use super::notes::{Note, Notes};
use super::{Change, Known, LongData, Record, RunFiles, is_special, places};
use crate::data::tidy;

impl RunFiles {
    /// Gives all of some data of the checkpoint to `take`, piece by piece.
    pub fn read(&self, data: &LongData, take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        self.checkpoint.as_ref().context("there is no checkpoint")?.1.read(data, take)
    }

    fn earlier_of(&self, record: Record) -> Earlier {
        let mut file = Earlier::new(record.path, record.length);
        file.is_folder = record.is_folder;
        (file.sample, file.folder_stamp) = (record.sample, record.folder_stamp);
        // Without the history there is no copy, which matters only if the file itself is lost.
        file.copy = record.copy.and_then(|data| {
            let mut copy = Vec::new();
            let take = |piece: &[u8]| Ok(std::io::Write::write_all(&mut copy, piece)?);
            self.read(&data, take).ok().map(|()| copy)
        });
        file
    }

    /// Takes up the records of the checkpoint, and its notes. `relocate` says where an absolute
    /// path of the notes is now.
    pub fn resume(
        &mut self,
        records: Vec<Record>,
        relocate: impl Fn(PathBuf) -> Result<PathBuf>,
    ) -> Result<()> {
        let checkpoint = &self.checkpoint.as_ref().context("there is no checkpoint")?.0;
        let (notes, noted) = Notes::resume(checkpoint);
        let mut files: BTreeMap<_, _> = (records.into_iter())
            .filter(|record| record.path.is_absolute())
            .map(|record| (tidy(&record.path), self.earlier_of(record)))
            .collect();
        let copied: Vec<_> = files
            .iter()
            .filter(|(_, file)| file.copy.is_some())
            .map(|(key, _)| key.clone())
            .collect();
        for (path, note) in noted {
            let path =
                if path.is_absolute() { relocate(path)? } else { self.places.start.join(path) };
            let file = files.entry(tidy(&path)).or_insert_with(|| Earlier::of_note(path, &note));
            if let Note::Contents(contents) = note {
                file.learn(contents);
            }
        }
        self.notes = Some(notes);
        self.written.values_mut().for_each(|file| file.known = Known::Nothing);

        for (key, mut file) in files.into_iter().filter(|(key, _)| !is_special(key)) {
            file.compare();
            if let Some(own) = self.written.get(&key) {
                // The script has run again, and so the command itself has written this file.
                if file.difference() == Difference::Lost {
                    (self.tell)(&format!("warning: {}", self.lost(&file)));
                }
                let (is_stream, rewound) = (own.is_stream, self.rewind(file)?);
                self.written.insert(key, super::Written { is_stream, is_early: true, ..rewound });
                continue;
            }
            let is_missing = file.difference() == Difference::Changed && !file.path.exists();
            if is_missing
                && copied.binary_search(&key).is_ok()
                && self.places.is_ordinary(&file.path)
            {
                let name = self.places.shown(&file.path).display().to_string();
                file.undo_at(&file.path).with_context(|| format!("cannot write '{name}'"))?;
                (self.tell)(&format!("made '{name}' again from the checkpoint"));
                file.compare();
            }
            self.earlier.insert(key, file);
        }
        Ok(())
    }

    /// Makes the working folder of the checkpoint the present one.
    pub fn enter(&self, folder: &Path, stamp: Option<u64>) -> Result<()> {
        let name = folder.display();
        ensure!(
            !folder.exists()
                || std::env::current_dir().is_ok_and(|now| now == folder)
                || stamp.is_some() && stamp == places::stamp(folder)
                || self.places.is_ordinary(folder)
                || self.places.is_allowed(folder),
            "the checkpoint works in '{name}', and cannot show that the run was there\n\
             help: if it was, {}",
            self.places.how_to_allow(folder)
        );
        std::env::set_current_dir(folder).with_context(|| format!("cannot enter '{name}'"))
    }

    /// Notes that a Log or `io.output` writes a file, so that checkpoints hold a copy of it.
    pub fn follow(&mut self, path: &Path) -> Result<()> {
        if let Some(file) = self.written.get_mut(&tidy(&absolute(path)?)) {
            file.is_stream = true;
        }
        Ok(())
    }

    pub(super) fn reclaim(&mut self, path: &Path, header: &[u8]) -> Result<()> {
        let path = absolute(path)?;
        let is_console =
            ["/dev/null", "/dev/stdout", "/dev/stderr"].map(Path::new).contains(&&*path);
        if !(is_console || self.written.contains_key(&tidy(&path)) || self.places.is_allowed(&path))
        {
            self.check_ownership(&path, header)?;
        }
        self.before(Change::Append, &path)?;
        self.follow(&path)
    }

    fn check_ownership(&self, path: &Path, header: &[u8]) -> Result<()> {
        let (name, help) = (self.places.shown(path).display(), self.places.how_to_allow(path));
        let unknown = Earlier::default();
        let file = self.earlier.get(&tidy(path)).unwrap_or(&unknown);
        let was_here =
            file.folder_stamp.is_some() && file.folder_stamp == places::folder_stamp(path);
        ensure!(
            was_here || self.places.is_ordinary(path),
            "a stored Log or output points at '{name}', and cannot show that the run wrote there\n\
             help: if it did, {help}"
        );
        if is_special(path) {
            return Ok(());
        }

        let copied =
            file.copy.as_deref().and_then(|copy| copy.split_inclusive(|&b| b == b'\n').next());
        let first_line = copied.unwrap_or(header);
        let now = start_of(path, first_line.len().max(1))
            .with_context(|| format!("cannot read '{name}'"))?;
        ensure!(
            first_line.starts_with(&now)
                || file.sample.is_some() && file.length > Some(0) && file.is_intact()
                || was_here && (first_line.is_empty() || file.was_replaced),
            "'{name}' does not begin as the run's own file did, so it is left as it is\n\
             help: move it away, or {help}"
        );
        Ok(())
    }
}
