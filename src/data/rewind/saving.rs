//! What a checkpoint records of the run's files.

use std::fs::{self, File};
use std::io::{Cursor, Read, Seek};
use std::path::{Path, PathBuf, absolute};

use anyhow::{Context, Result};

use super::earlier::sample;
use super::history::{BLOCK, History};
use super::notes::Notes;
use super::{Known, LongData, Progress, RunFiles, Written, places};
use crate::data::tidy;

/// One file, as a checkpoint has it.
#[derive(Default)]
pub struct Record {
    pub path: PathBuf,
    /// None if there is no such file.
    pub length: Option<u64>,
    pub is_folder: bool,
    pub sample: Option<u64>,
    pub copy: Option<LongData>,
    pub folder_stamp: Option<u64>,
}

impl Written {
    /// A run may write any number of files once, and the notes can cover those.
    fn needs_copy(&self, length: u64) -> bool {
        let is_small = length < BLOCK as u64;
        self.is_stream
            || self.is_early && self.is_ongoing
            || is_small && (self.is_early || self.is_ongoing)
    }

    fn record(&mut self, history: &mut History) -> Result<Record> {
        let path = self.path.clone();
        let Ok(length) = path.metadata().map(|found| found.len()) else {
            self.known = Known::Contents;
            return Ok(Record { path, ..Record::default() });
        };
        let copy = match self.needs_copy(length) {
            false => None,
            // Each of its versions would stay in the history for good.
            true if self.was_replaced => Some(LongData { history: None, bytes: fs::read(&path)? }),
            true => Some(history.keep(&mut File::open(&path)?, &mut self.progress)?),
        };
        self.known = if copy.is_some() { Known::Contents } else { Known::Length };
        let (sample, folder_stamp) = (sample(&path, length).ok(), places::folder_stamp(&path));
        Ok(Record { path, length: Some(length), is_folder: false, sample, copy, folder_stamp })
    }
}

impl RunFiles {
    /// Call this before a checkpoint is written or read.
    pub fn choose_checkpoint(&mut self, path: &Path) -> Result<()> {
        let path = tidy(&absolute(path)?);
        if self.checkpoint.as_ref().is_none_or(|(own, _)| *own != path) {
            let mut history = History::of(&path);
            if !path.exists() {
                history.clear();
            }
            self.checkpoint = Some((path, history));
        }
        Ok(())
    }

    /// Puts the older part of some growing data in the history of the checkpoint.
    pub fn keep(
        &mut self,
        data: &mut (impl Read + Seek),
        progress: &mut Progress,
    ) -> Result<LongData> {
        self.checkpoint.as_mut().context("there is no checkpoint")?.1.keep(data, progress)
    }

    /// The files as they are now, for the checkpoint.
    pub fn records(&mut self) -> Result<Vec<Record>> {
        let history = &mut self.checkpoint.as_mut().context("there is no checkpoint")?.1;
        // A file that has come and gone again needs no record.
        self.written.retain(|key, file| {
            key.is_file() || !key.exists() && (file.is_early || file.is_ongoing)
        });
        let mut records = Vec::new();
        for file in self.written.values_mut() {
            let record = file.record(history);
            records.push(record.with_context(|| format!("cannot copy '{}'", file.path.display()))?);
            (file.is_in_checkpoint, file.was_replaced) = (true, false);
        }
        // These are passed on as they came, so that a checkpoint gains no rights by a resume.
        for file in self.earlier.values_mut() {
            let keep = |copy| history.keep(&mut Cursor::new(copy), &mut file.progress);
            records.push(Record {
                copy: file.copy.as_ref().map(keep).transpose()?,
                path: file.path.clone(),
                length: file.length,
                is_folder: file.is_folder,
                sample: file.sample,
                folder_stamp: file.folder_stamp,
            });
        }
        Ok(records)
    }

    /// The working folder and its stamp.
    pub fn working_folder() -> Result<(PathBuf, Option<u64>)> {
        let folder = std::env::current_dir()?;
        let stamp = places::stamp(&folder);
        Ok((folder, stamp))
    }

    /// Call this when the checkpoint is in its place.
    pub fn start_notes(&mut self) {
        self.notes = self.checkpoint.as_ref().map(|(path, _)| Notes::fresh(path));
    }
}
