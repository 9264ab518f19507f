//! The numbers of a chart. They go to disk once they are many, so no run is too long.

use std::io::{BufReader, Read, Seek, SeekFrom, Write};

use anyhow::Result;
use tempfile::SpooledTempFile;

use crate::data::rewind::{self, LongData, Progress};

const IN_MEMORY: usize = 1 << 20;

pub struct Rows {
    store: SpooledTempFile,
    width: usize,
    bytes: usize,
    /// How much of them is in the history of a checkpoint.
    progress: Progress,
}

impl Rows {
    pub fn new(width: usize) -> Self {
        let store = SpooledTempFile::new(IN_MEMORY);
        Self { store, width: width.max(1), bytes: 0, progress: Progress::default() }
    }

    pub fn count(&self) -> usize {
        self.bytes / size_of::<f64>() / self.width
    }

    /// Whether the last row is complete.
    pub fn is_whole(&self) -> bool {
        self.count() * self.width * size_of::<f64>() == self.bytes
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// All numbers, row after row.
    pub fn numbers(&mut self) -> Result<Vec<f64>> {
        let mut all = Vec::with_capacity(self.count() * self.width);
        self.each(|_, row| {
            all.extend_from_slice(row);
            Ok(())
        })?;
        Ok(all)
    }

    /// Adds whole rows.
    pub fn append(&mut self, numbers: &[f64]) -> Result<()> {
        self.append_bytes(bytemuck::cast_slice(numbers))
    }

    /// Adds numbers as a snapshot holds them, in pieces of any length.
    pub fn append_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.store.seek(SeekFrom::End(0))?;
        self.store.write_all(bytes)?;
        self.bytes += bytes.len();
        Ok(())
    }

    /// The numbers for a checkpoint. The older ones go to its history, once.
    pub fn keep_history(&mut self) -> Result<LongData> {
        rewind::with(|files| files.keep(&mut self.store, &mut self.progress))
    }

    /// Visits each row, with its position.
    pub fn each(&mut self, mut visit: impl FnMut(usize, &[f64]) -> Result<()>) -> Result<()> {
        let (count, mut row) = (self.count(), vec![0.0; self.width]);
        self.store.rewind()?;
        let mut reader = BufReader::new(&mut self.store);
        (0..count).try_for_each(|at| {
            reader.read_exact(bytemuck::cast_slice_mut(&mut row))?;
            visit(at, &row)
        })
    }
}
