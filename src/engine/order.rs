//! The order of the agents of a Society or Group, as rows of a store.
//!
//! An agent that dies leaves a hole, so that nothing has to shift. Finding the n-th of those that
//! remain then takes logarithmic time.

use super::random::Generator;
use super::totals::Totals;

const NONE: u32 = u32::MAX;

/// Different rows, in some order.
#[derive(Debug, Default)]
pub struct Order {
    /// `NONE` is a hole.
    rows: Vec<u32>,
    /// Made at the first removal.
    index: Option<Index>,
}

#[derive(Debug, Default)]
struct Index {
    /// Where each row is in `rows`, or `NONE`.
    positions: Vec<u32>,
    /// One for each position that is not a hole.
    remaining: Totals,
    holes: usize,
}

impl Index {
    fn push(&mut self, row: u32, position: usize) {
        self.positions.resize(self.positions.len().max(row as usize + 1), NONE);
        self.positions[row as usize] = position as u32;
        self.remaining.push(1);
    }
}

impl FromIterator<u32> for Order {
    fn from_iter<Rows: IntoIterator<Item = u32>>(rows: Rows) -> Self {
        Self { rows: rows.into_iter().collect(), index: None }
    }
}

impl Order {
    /// `None` unless the rows are all different, and less than `count`.
    pub fn checked(rows: &[u32], count: u32) -> Option<Self> {
        let mut is_free = vec![true; count as usize];
        let take = |&row: &u32| std::mem::take(is_free.get_mut(row as usize)?).then_some(row);
        rows.iter().map(take).collect()
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.rows.len() - self.index.as_ref().map_or(0, |index| index.holes)
    }

    /// The row at a position among those that remain.
    #[inline]
    pub fn get(&self, rank: u32) -> Option<u32> {
        let position =
            self.index.as_ref().map_or(Some(rank), |index| index.remaining.find(rank))?;
        self.rows.get(position as usize).copied()
    }

    pub fn rows(&self) -> impl Iterator<Item = u32> {
        self.rows.iter().copied().filter(|&row| row != NONE)
    }

    /// Appends a row that it does not have.
    #[inline]
    pub fn push(&mut self, row: u32) {
        if let Some(index) = &mut self.index {
            index.push(row, self.rows.len());
        }
        self.rows.push(row);
    }

    /// Takes a row out, if it is there.
    pub fn remove(&mut self, row: u32) {
        let index = self.index.get_or_insert_with(|| {
            let mut index = Index::default();
            self.rows.iter().enumerate().for_each(|(position, &row)| index.push(row, position));
            index
        });
        let found = index.positions.get_mut(row as usize).filter(|position| **position != NONE);
        if let Some(position) = found.map(|position| std::mem::replace(position, NONE)) {
            self.rows[position as usize] = NONE;
            index.remaining.add(position, -1);
            index.holes += 1;
        }
    }

    pub fn shuffle(&mut self, rng: &mut Generator) {
        if self.index.take().is_some() {
            self.rows.retain(|&row| row != NONE);
        }
        rng.shuffle(&mut self.rows);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn refuses_a_row_that_is_repeated_or_too_large() {
        assert_eq!(Order::checked(&[2, 0], 3).map(|order| order.count()), Some(2));
        assert!(Order::checked(&[2, 2], 3).is_none() && Order::checked(&[3], 3).is_none());
    }

    proptest! {
        #![proptest_config(crate::engine::seeded(200))]

        #[test]
        fn agrees_with_a_plain_list(start in 0..20u32, steps in prop::collection::vec((0..7u8, 0..40u32), 0..80)) {
            let (mut order, mut list): (Order, Vec<u32>) = ((0..start).collect(), (0..start).collect());
            for (action, row) in steps {
                if action == 0 {
                    order.shuffle(&mut Generator::new(row.into()));
                    Generator::new(row.into()).shuffle(&mut list);
                } else if action < 4 {
                    order.remove(row);
                    list.retain(|&other| other != row);
                } else if !list.contains(&row) {
                    order.push(row);
                    list.push(row);
                }
                prop_assert_eq!(order.count(), list.len());
                prop_assert_eq!(&order.rows().collect::<Vec<_>>(), &list);
                for rank in 0..=list.len() {
                    prop_assert_eq!(order.get(rank as u32), list.get(rank).copied());
                }
            }
        }
    }
}
