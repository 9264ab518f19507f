//! The numbers of a chart. They go to disk once they are many, so no run is too long.

use std::io::{BufReader, Read, Seek, SeekFrom, Write};

use anyhow::Result;
use tempfile::SpooledTempFile;

const IN_MEMORY: usize = 1 << 20;

pub struct Rows {
    store: SpooledTempFile,
    width: usize,
    numbers: usize,
}

impl Rows {
    pub fn new(width: usize) -> Self {
        Self { store: SpooledTempFile::new(IN_MEMORY), width: width.max(1), numbers: 0 }
    }

    pub fn count(&self) -> usize {
        self.numbers / self.width
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// All numbers, row after row.
    pub fn numbers(&mut self) -> Result<Vec<f64>> {
        let mut all = Vec::with_capacity(self.numbers);
        self.each(|_, row| {
            all.extend_from_slice(row);
            Ok(())
        })?;
        Ok(all)
    }

    /// Adds whole rows.
    pub fn append(&mut self, numbers: &[f64]) -> Result<()> {
        self.store.seek(SeekFrom::End(0))?;
        self.store.write_all(bytemuck::cast_slice(numbers))?;
        self.numbers += numbers.len();
        Ok(())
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
