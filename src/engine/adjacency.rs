//! Lists of indices, one row for each cell or agent, packed into one array.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

/// Rows of indices, built one row at a time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Adjacency {
    /// Where each row starts in `targets`, and then where the open row does.
    starts: Vec<u32>,
    targets: Vec<u32>,
    #[serde(skip)]
    pattern: OnceLock<Pattern>,
}

/// On a grid, most rows are one list of offsets from the row's own index. That list stays in
/// the cache, as the rows do not when agents come in random order.
#[derive(Clone, Debug)]
struct Pattern {
    offsets: Vec<u32>,
    is_followed: Vec<bool>,
}

impl Default for Adjacency {
    fn default() -> Self {
        Self { starts: vec![0], targets: Vec::new(), pattern: OnceLock::new() }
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

    #[cold]
    fn find_pattern(&self) -> Pattern {
        let offsets = |row: u32| self.row(row).iter().map(move |target| target.wrapping_sub(row));
        let rows = self.rows().len() as u32;
        // Three tries, since a row may be on an edge.
        let sample = [0.2718, 0.3819, 0.6473].map(|share| (f64::from(rows) * share) as u32);
        let count = |&typical: &u32| {
            (0..rows).step_by(17).filter(|&row| offsets(row).eq(offsets(typical))).count()
        };
        let typical = sample.into_iter().max_by_key(count).unwrap_or(0);
        let is_followed = (0..rows).map(|row| offsets(row).eq(offsets(typical))).collect();
        Pattern { offsets: offsets(typical).collect(), is_followed }
    }

    /// The targets of a finished row, as a number to add to each of a list, with wrapping.
    #[inline(always)]
    pub fn relative(&self, row: u32) -> (u32, &[u32]) {
        let pattern = self.pattern.get_or_init(|| self.find_pattern());
        if pattern.is_followed.get(row as usize) == Some(&true) {
            (row, &pattern.offsets)
        } else {
            (0, self.row(row))
        }
    }

    /// The total of some values over the targets of one row.
    #[inline]
    pub fn sum<T: Copy + Into<u32>>(&self, row: u32, values: &[T]) -> u32 {
        let (base, offsets) = self.relative(row);
        offsets
            .iter()
            .map(|offset| {
                values.get(base.wrapping_add(*offset) as usize).map_or(0, |&value| value.into())
            })
            .sum()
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
