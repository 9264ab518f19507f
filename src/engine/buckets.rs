//! A priority queue by time, in which adding and taking cost about the same at any size.
//!
//! Later entries wait unsorted in buckets of equal duration, and a bucket is sorted when its turn
//! comes. A heap would miss the cache at each of its levels. The buckets only decide how fast
//! entries come out, never in which order.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// About how many entries share a bucket.
const PER_BUCKET: usize = 24;
/// This many entries need no buckets.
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
pub struct BucketQueue {
    /// The bucket whose turn it is, with its first entry last.
    current: Vec<Entry>,
    /// What has come for that bucket or an earlier one since it was sorted.
    late: BinaryHeap<Reverse<Entry>>,
    buckets: Vec<Vec<Entry>>,
    /// How many buckets have had their turn.
    opened: usize,
    /// When the first bucket starts, how many there are in a unit of time, and the last time in them.
    start: f64,
    density: f64,
    top: u64,
    beyond: Vec<Entry>,
    count: usize,
    /// How many more entries may come late before the buckets are laid out again.
    patience: usize,
}

impl BucketQueue {
    pub fn count(&self) -> usize {
        self.count
    }

    /// The bucket of an entry that is not beyond the top. Later times never get earlier buckets.
    #[inline]
    fn bucket_of(&self, entry: &Entry) -> usize {
        (((entry.time() - self.start) * self.density) as u32 as usize).min(self.buckets.len() - 1)
    }

    #[inline]
    pub fn push(&mut self, entry: Entry) {
        self.count += 1;
        if self.count <= FEW && self.count == self.late.len() + 1 && !self.buckets.is_empty() {
            (self.top, self.opened) = (self.top.max(entry.time), self.buckets.len());
            return self.late.push(Reverse(entry));
        }
        if entry.time > self.top || self.buckets.is_empty() {
            return self.beyond.push(entry);
        }
        let bucket = self.bucket_of(&entry);
        if bucket >= self.opened {
            return self.buckets[bucket].push(entry);
        }
        self.late.push(Reverse(entry));
        self.patience = self.patience.saturating_sub(1);
        if self.patience == 0 {
            *self = Vec::from(std::mem::take(self)).into();
        }
    }

    /// Spreads the earlier part of what lies beyond the top over new buckets.
    fn lay_out(&mut self) {
        let (beyond, count) = (&mut self.beyond, self.count);
        let times = || beyond.iter().map(|entry| entry.time);
        let (first, last) = (times().min().unwrap_or(0), times().max().unwrap_or(0));
        (self.opened, self.patience) = (0, 2 * count + 64);
        if count < 4 * PER_BUCKET || first == last {
            (self.top, self.density) = (last, 0.0);
            self.buckets.resize_with(1, Vec::new);
            return std::mem::swap(&mut self.buckets[0], beyond);
        }
        // The latest eighth stays, since a few far times would crowd the rest into one bucket.
        let mut sample: Vec<Entry> = beyond.iter().step_by(count / 32).copied().collect();
        let rank = sample.len() * 7 / 8;
        let top = *sample.select_nth_unstable(rank).1;
        (self.start, self.top) = (Entry { time: first, ..top }.time(), top.time);
        self.buckets.resize_with(count / PER_BUCKET, Vec::new);
        self.density = (self.buckets.len() as f64 / (top.time() - self.start)).min(f64::MAX);

        let mut entries = std::mem::take(&mut self.beyond);
        entries.retain(|entry| {
            if entry.time <= self.top {
                let bucket = self.bucket_of(entry);
                self.buckets[bucket].push(*entry);
            }
            entry.time > self.top
        });
        self.beyond = entries;
    }

    /// Makes the next bucket that holds anything the current one, and gives its entries.
    #[inline]
    pub fn open_bucket(&mut self) -> &[Entry] {
        if !self.current.is_empty() || !self.late.is_empty() || self.count == 0 {
            return &[];
        }
        while self.current.is_empty() {
            if self.opened >= self.buckets.len() {
                self.lay_out();
            }
            std::mem::swap(&mut self.current, &mut self.buckets[self.opened]);
            self.opened += 1;
        }
        self.current.sort_unstable_by_key(|entry| Reverse(entry.time));
        for tied in self.current.chunk_by_mut(|a, b| a.time == b.time).filter(|tied| tied.len() > 1)
        {
            tied.sort_unstable_by_key(|entry| Reverse((entry.priority, entry.sequence)));
        }
        &self.current
    }

    /// The entries of the current bucket, from the last to come out.
    pub fn upcoming(&self) -> &[Entry] {
        &self.current
    }

    #[inline]
    fn is_first_late(&self) -> bool {
        self.late.peek().is_some_and(|late| self.current.last().is_none_or(|entry| late.0 < *entry))
    }

    #[inline]
    pub fn first(&mut self) -> Option<Entry> {
        self.open_bucket();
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

impl From<Vec<Entry>> for BucketQueue {
    fn from(beyond: Vec<Entry>) -> Self {
        Self { count: beyond.len(), beyond, ..Self::default() }
    }
}

/// In no order.
impl From<BucketQueue> for Vec<Entry> {
    fn from(queue: BucketQueue) -> Self {
        let late = queue.late.into_iter().map(|late| late.0);
        let mut all = queue.beyond;
        all.extend(
            queue.current.into_iter().chain(late).chain(queue.buckets.into_iter().flatten()),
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
            let (mut queue, mut heap, mut random) = (BucketQueue::default(), BinaryHeap::new(), Generator::new(seed));
            let mut now = -3.0;
            for sequence in 0..5 * size {
                let wait = [random.unit(), -0.1, 1e300, f64::INFINITY, 1.0 / random.unit(), 0.0][random.index(6) * random.index(2)];
                if sequence < size || sequence < 3 * size && random.unit() < 0.5 {
                    let entry = Entry::new(((now + wait) / grain).floor() * grain, random.integer(0.0, 2.0), sequence, 0);
                    queue.push(entry);
                    heap.push(Reverse(entry));
                } else {
                    let first = queue.first();
                    queue.drop_first();
                    prop_assert_eq!(first, heap.pop().map(|entry| entry.0));
                    now = first.map_or(now, |entry| entry.time().min(1e9));
                }
                prop_assert_eq!(queue.count(), heap.len());
            }
        }
    }
}
