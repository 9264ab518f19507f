//! Lists of indices, one row for each cell or agent, packed into one array.

use anyhow::{Result, ensure};

use super::block::{Block, Reader, Writer};

/// Rows of indices, built one row at a time.
#[derive(Clone, Debug)]
pub struct Adjacency {
    /// Where each row starts in `targets`, and then where the open row does.
    starts: Vec<u32>,
    targets: Vec<u32>,
}

impl Default for Adjacency {
    fn default() -> Self {
        Self { starts: vec![0], targets: Vec::new() }
    }
}

impl Adjacency {
    /// The most links that one adjacency holds: the length of the longest Lua array.
    pub const MAX_LINKS: usize = 1 << 27;

    /// Adds a link to the open row.
    #[inline]
    pub fn push(&mut self, target: u32) {
        self.targets.push(target);
    }

    /// Closes the open row and opens the next.
    pub fn end_row(&mut self) {
        self.starts.push(self.targets.len() as u32);
    }

    /// The targets of one row; none if there is no such row.
    #[inline]
    pub fn row(&self, row: u32) -> &[u32] {
        match self.starts.get(row as usize..row as usize + 2) {
            Some(&[start, end]) => &self.targets[start as usize..end as usize],
            _ => &[],
        }
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        (0..self.starts.len() as u32 - 1).map(|row| self.row(row))
    }

    /// The number of links before a row.
    #[inline]
    pub fn start(&self, row: u32) -> usize {
        self.starts.get(row as usize).map_or(self.targets.len(), |&start| start as usize)
    }

    /// All links, row after row.
    #[inline]
    pub fn targets(&self) -> &[u32] {
        &self.targets
    }
}

impl<Row: IntoIterator<Item = u32>> FromIterator<Row> for Adjacency {
    fn from_iter<Rows: IntoIterator<Item = Row>>(rows: Rows) -> Self {
        let mut adjacency = Self::default();
        for row in rows {
            adjacency.targets.extend(row);
            adjacency.end_row();
        }
        adjacency
    }
}

impl Block for Adjacency {
    const TAG: &'static str = "links";

    fn write(&self, into: &mut Writer) -> Result<()> {
        into.list(&self.starts);
        into.list(&self.targets);
        Ok(())
    }

    fn read(from: &mut Reader) -> Result<Self> {
        let (starts, targets): (Vec<u32>, Vec<u32>) = (from.list()?, from.list()?);
        let spans_all =
            starts.first() == Some(&0) && starts.last() == Some(&(targets.len() as u32));
        ensure!(spans_all && starts.is_sorted(), "its rows do not fit its links");
        Ok(Self { starts, targets })
    }
}
