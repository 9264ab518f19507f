//! A priority queue by time, in which adding and taking cost about the same at any size.
//!
//! Later entries wait unsorted on rungs of equal duration, and a rung is sorted when its turn
//! comes. A heap would miss the cache at each of its levels. The rungs only decide how fast
//! entries come out, never in which order.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// About how many entries share a rung.
const RUNG: usize = 24;
/// This many entries need no rungs.
const FEW: usize = 8;

/// Entries come out by time, then priority, then sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    time: u64,
    priority: u64,
    pub sequence: u64,
    pub slot: u32,
}

/// An integer that sorts as `number` does, with -0 equal to 0.
#[inline]
pub fn sortable(number: f64) -> u64 {
    let bits = (number + 0.0).to_bits();
    bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)
}

/// The inverse of [`sortable`].
#[inline]
fn number_of(sortable: u64) -> f64 {
    f64::from_bits(sortable ^ ((!sortable as i64 >> 63) as u64 | 1 << 63))
}

impl Entry {
    #[inline]
    pub fn new(time: f64, priority: f64, sequence: u64, slot: u32) -> Self {
        Self { time: sortable(time), priority: sortable(priority), sequence, slot }
    }

    #[inline]
    pub fn time(&self) -> f64 {
        number_of(self.time)
    }

    pub fn priority(&self) -> f64 {
        number_of(self.priority)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Ladder {
    /// The rung whose turn it is, with its first entry last.
    current: Vec<Entry>,
    /// What has come for that rung or an earlier one since it was sorted.
    late: BinaryHeap<Reverse<Entry>>,
    rungs: Vec<Vec<Entry>>,
    /// How many rungs have had their turn.
    climbed: usize,
    /// The time at the foot of the rungs, their number in a unit of time, and the last time on them.
    foot: f64,
    density: f64,
    top: u64,
    beyond: Vec<Entry>,
    count: usize,
    /// How many more entries may come late before the rungs are laid out again.
    patience: usize,
}

impl Ladder {
    pub fn count(&self) -> usize {
        self.count
    }

    /// The rung of an entry that is not beyond the top. Later times never get earlier rungs.
    #[inline]
    fn rung_of(&self, entry: &Entry) -> usize {
        (((entry.time() - self.foot) * self.density) as u32 as usize).min(self.rungs.len() - 1)
    }

    #[inline]
    pub fn push(&mut self, entry: Entry) {
        self.count += 1;
        if self.count <= FEW && self.count == self.late.len() + 1 && !self.rungs.is_empty() {
            (self.top, self.climbed) = (self.top.max(entry.time), self.rungs.len());
            return self.late.push(Reverse(entry));
        }
        if entry.time > self.top || self.rungs.is_empty() {
            return self.beyond.push(entry);
        }
        let rung = self.rung_of(&entry);
        if rung >= self.climbed {
            return self.rungs[rung].push(entry);
        }
        self.late.push(Reverse(entry));
        self.patience = self.patience.saturating_sub(1);
        if self.patience == 0 {
            *self = Vec::from(std::mem::take(self)).into();
        }
    }

    /// Spreads the earlier part of what lies beyond the top over new rungs.
    fn lay_out(&mut self) {
        let (beyond, count) = (&mut self.beyond, self.count);
        let times = || beyond.iter().map(|entry| entry.time);
        let (first, last) = (times().min().unwrap_or(0), times().max().unwrap_or(0));
        (self.climbed, self.patience) = (0, 2 * count + 64);
        if count < 4 * RUNG || first == last {
            (self.top, self.density) = (last, 0.0);
            self.rungs.resize_with(1, Vec::new);
            return std::mem::swap(&mut self.rungs[0], beyond);
        }
        // The latest eighth stays, since a few far times would crowd the rest onto one rung.
        let mut sample: Vec<Entry> = beyond.iter().step_by(count / 32).copied().collect();
        let rank = sample.len() * 7 / 8;
        let top = *sample.select_nth_unstable(rank).1;
        (self.foot, self.top) = (Entry { time: first, ..top }.time(), top.time);
        self.rungs.resize_with(count / RUNG, Vec::new);
        self.density = (self.rungs.len() as f64 / (top.time() - self.foot)).min(f64::MAX);

        let mut entries = std::mem::take(&mut self.beyond);
        entries.retain(|entry| {
            if entry.time <= self.top {
                let rung = self.rung_of(entry);
                self.rungs[rung].push(*entry);
            }
            entry.time > self.top
        });
        self.beyond = entries;
    }

    /// Makes the next rung that holds anything the current one, and gives its entries.
    #[inline]
    pub fn climb(&mut self) -> &[Entry] {
        if !self.current.is_empty() || !self.late.is_empty() || self.count == 0 {
            return &[];
        }
        while self.current.is_empty() {
            if self.climbed >= self.rungs.len() {
                self.lay_out();
            }
            std::mem::swap(&mut self.current, &mut self.rungs[self.climbed]);
            self.climbed += 1;
        }
        self.current.sort_unstable_by_key(|entry| Reverse(entry.time));
        for tied in self.current.chunk_by_mut(|a, b| a.time == b.time).filter(|tied| tied.len() > 1)
        {
            tied.sort_unstable_by_key(|entry| Reverse((entry.priority, entry.sequence)));
        }
        &self.current
    }

    /// The entries of the current rung, from the last to come out.
    pub fn upcoming(&self) -> &[Entry] {
        &self.current
    }

    #[inline]
    fn is_first_late(&self) -> bool {
        self.late.peek().is_some_and(|late| self.current.last().is_none_or(|entry| late.0 < *entry))
    }

    #[inline]
    pub fn first(&mut self) -> Option<Entry> {
        self.climb();
        if self.is_first_late() {
            self.late.peek().map(|late| late.0)
        } else {
            self.current.last().copied()
        }
    }

    /// Removes the entry that `first` has just given.
    #[inline]
    pub fn drop_first(&mut self) {
        let dropped = if self.is_first_late() {
            self.late.pop().map(|late| late.0)
        } else {
            self.current.pop()
        };
        self.count -= usize::from(dropped.is_some());
    }
}

impl From<Vec<Entry>> for Ladder {
    fn from(beyond: Vec<Entry>) -> Self {
        Self { count: beyond.len(), beyond, ..Self::default() }
    }
}

/// In no order.
impl From<Ladder> for Vec<Entry> {
    fn from(ladder: Ladder) -> Self {
        let late = ladder.late.into_iter().map(|late| late.0);
        let mut all = ladder.beyond;
        all.extend(
            ladder.current.into_iter().chain(late).chain(ladder.rungs.into_iter().flatten()),
        );
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::random::Generator;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::engine::seeded(60))]

        #[test]
        fn agrees_with_a_heap(seed: u64, size in 0..1500u64, grain in prop::sample::select(vec![1e-9, 0.25, 7.0])) {
            let (mut ladder, mut heap, mut random) = (Ladder::default(), BinaryHeap::new(), Generator::new(seed));
            let mut now = -3.0;
            for sequence in 0..5 * size {
                let wait = [random.unit(), -0.1, 1e300, f64::INFINITY, 1.0 / random.unit(), 0.0][random.index(6) * random.index(2)];
                if sequence < size || sequence < 3 * size && random.unit() < 0.5 {
                    let entry = Entry::new(((now + wait) / grain).floor() * grain, random.integer(0.0, 2.0), sequence, 0);
                    ladder.push(entry);
                    heap.push(Reverse(entry));
                } else {
                    let first = ladder.first();
                    ladder.drop_first();
                    prop_assert_eq!(first, heap.pop().map(|entry| entry.0));
                    now = first.map_or(now, |entry| entry.time().min(1e9));
                }
                prop_assert_eq!(ladder.count(), heap.len());
            }
        }
    }
}
