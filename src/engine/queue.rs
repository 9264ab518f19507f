//! The event queue behind `Timer` and delayed messages.
//!
//! Events fire by time, then lower priority, then insertion order. Each entry
//! carries a sequence number; without it, ties could reorder and change a seeded run.
//!
//! The queue holds slots, not Lua values. An action runs after its entry is
//! popped, so it may schedule or cancel events freely. The slot stays reserved
//! until it is queued again or released.

use anyhow::{Context, Result, ensure};

use super::block::{Block, Reader, Writer};
use super::buckets::{BucketQueue, Entry};
use super::time::{self, Series};

/// The sequence number of a slot that has no entry in the queue.
const IDLE: u64 = 0;
/// The sequence number of a slot on the free list.
const FREE: u64 = u64::MAX;

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    time: f64,
    /// Names the slot's current entry. Entries with another number were cancelled.
    sequence: u64,
    series: Series,
}

/// Pending events in firing order.
#[derive(Debug, Default)]
pub struct Queue {
    entries: BucketQueue,
    slots: Vec<Slot>,
    free: Vec<u32>,
    inserted: u64,
    pending: usize,
}

impl Queue {
    /// The number of events waiting to fire.
    pub fn pending(&self) -> usize {
        self.pending
    }

    /// Queues a new event and returns its slot.
    pub fn push(&mut self, time: f64, priority: f64) -> u32 {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot::default());
            self.slots.len() as u32 - 1
        });
        self.enqueue(slot, time::tidy(time), priority);
        slot
    }

    /// The time of the first event.
    #[inline]
    pub fn next_time(&mut self) -> Option<f64> {
        self.first().map(|entry| entry.time())
    }

    #[inline]
    fn first(&mut self) -> Option<Entry> {
        loop {
            let entry = self.entries.first()?;
            if self.entries.count() == self.pending || self.is_current(&entry) {
                return Some(entry);
            }
            self.entries.drop_first();
        }
    }

    fn is_current(&self, entry: &Entry) -> bool {
        self.slots[entry.slot as usize].sequence == entry.sequence
    }

    /// Takes the first event that is due by `limit`.
    #[inline]
    pub fn pop(&mut self, limit: f64) -> Option<u32> {
        let slot = self.first().filter(|entry| time::is_due(entry.time(), limit))?.slot;
        self.entries.drop_first();
        self.slots[slot as usize].sequence = IDLE;
        self.pending -= 1;
        Some(slot)
    }

    /// Writes the slots of some events that will soon fire, counted from one, and gives their number.
    /// Reading them all at once brings them into the cache faster than firing them would.
    pub fn foresee(&mut self, slots: &mut [f64]) -> usize {
        self.entries.open_bucket();
        let (upcoming, mut sum) = (self.entries.upcoming(), 0.0);
        for (into, entry) in slots.iter_mut().zip(upcoming.iter().rev()) {
            let slot = &self.slots[entry.slot as usize];
            (*into, sum) = (f64::from(entry.slot + 1), sum + slot.time + slot.series.latest);
        }
        std::hint::black_box(sum);
        upcoming.len().min(slots.len())
    }

    /// Queues a popped slot again, one `period` after `time`, and returns the new time.
    #[inline]
    pub fn repeat(&mut self, slot: u32, time: f64, period: f64, priority: f64) -> Option<f64> {
        let popped = self.slots.get_mut(slot as usize).filter(|slot| slot.sequence == IDLE)?;
        let next = popped.series.after(time, period);
        self.enqueue(slot, next, priority);
        Some(next)
    }

    /// Frees a slot, and cancels its event if that is still waiting.
    pub fn release(&mut self, slot: u32) {
        let Some(released) = self.slots.get_mut(slot as usize) else { return };
        match std::mem::replace(&mut released.sequence, FREE) {
            FREE => return,
            IDLE => {}
            _ => self.pending -= 1,
        }
        self.free.push(slot);
        if self.entries.count() > 2 * self.pending + 64 {
            let mut entries = Vec::from(std::mem::take(&mut self.entries));
            entries.retain(|entry| self.is_current(entry));
            self.entries = entries.into();
        }
    }

    /// The time for which a slot was last queued.
    pub fn time(&self, slot: u32) -> Option<f64> {
        self.slots.get(slot as usize).map(|slot| slot.time)
    }

    /// The slots of the waiting events, in firing order.
    pub fn in_order(&self) -> Vec<u32> {
        self.waiting().iter().map(|entry| entry.slot).collect()
    }

    fn waiting(&self) -> Vec<Entry> {
        let mut entries = Vec::from(self.entries.clone());
        entries.retain(|entry| self.is_current(entry));
        entries.sort_unstable();
        entries
    }

    fn idle_slot(&mut self, slot: u32) -> Result<&mut Slot> {
        let found = self.slots.get_mut(slot as usize).filter(|slot| slot.sequence == IDLE);
        found.context("a slot is missing or is used twice")
    }

    #[inline(always)]
    fn enqueue(&mut self, slot: u32, time: f64, priority: f64) {
        self.inserted += 1;
        self.pending += 1;
        let queued = &mut self.slots[slot as usize];
        (queued.time, queued.sequence) = (time, self.inserted);
        self.entries.push(Entry::new(time, priority, self.inserted, slot));
    }
}

impl Block for Queue {
    const TAG: &'static str = "queue";

    fn write(&self, into: &mut Writer) -> Result<()> {
        let numbers = |&Slot { time, series, .. }: &Slot| {
            [time, series.start, series.period, series.repeats, series.latest]
        };
        let waiting = self.waiting();
        into.list(&self.slots.iter().flat_map(numbers).collect::<Vec<_>>());
        into.list(&self.free);
        into.list(&waiting.iter().map(|entry| entry.slot).collect::<Vec<_>>());
        into.list(&waiting.iter().map(Entry::priority).collect::<Vec<_>>());
        Ok(())
    }

    fn read(from: &mut Reader) -> Result<Self> {
        let (numbers, free) = (from.reals()?, from.list::<u32>()?);
        let (waiting, priorities) = (from.list::<u32>()?, from.reals()?);
        ensure!(waiting.len() == priorities.len(), "an event has no priority");
        let slots = numbers.as_chunks().0.iter().map(|&[time, start, period, repeats, latest]| {
            Slot { time, sequence: IDLE, series: Series { start, period, repeats, latest } }
        });
        let mut queue = Self { slots: slots.collect(), ..Self::default() };
        for &slot in &free {
            queue.idle_slot(slot)?.sequence = FREE;
        }
        for (slot, priority) in waiting.into_iter().zip(priorities) {
            let time = queue.idle_slot(slot)?.time;
            ensure!(!time.is_nan(), "an event has no time");
            queue.enqueue(slot, time, priority);
        }
        Ok(Self { free, ..queue })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn events_fire_by_time_then_priority_then_insertion() {
        let mut queue = Queue::default();
        for (time, priority) in [(2.0, 0.0), (1.0, 0.0), (1.0, -5.0), (1.0, -0.0), (-3.0, 9.0)] {
            queue.push(time, priority);
        }
        let fired: Vec<_> = std::iter::from_fn(|| queue.pop(1.0)).collect();
        assert_eq!(fired, [4, 2, 1, 3]);
        assert_eq!(queue.pending(), 1);
    }

    #[test]
    fn cancelled_events_do_not_pile_up() {
        let mut queue = Queue::default();
        for _ in 0..10_000 {
            let slot = queue.push(1e9, 0.0);
            queue.release(slot);
        }
        assert!(queue.entries.count() < 100 && queue.slots.len() == 1);
    }

    proptest! {
        #![proptest_config(crate::engine::seeded(200))]

        #[test]
        fn agrees_with_a_sorted_list(steps in prop::collection::vec((0..4, -5..20i32, -2..2i32), 0..200)) {
            let mut queue = Queue::default();
            let mut list: Vec<(i32, i32, u32)> = Vec::new();
            for (operation, time, priority) in steps {
                match operation {
                    0 if !list.is_empty() => {
                        queue.release(list.remove(time.unsigned_abs() as usize % list.len()).2);
                    }
                    1 => {
                        let due = list.first().is_some_and(|first| first.0 <= time).then(|| list.remove(0));
                        prop_assert_eq!(queue.pop(time.into()), due.map(|event| event.2));
                        if let Some((fired, _, slot)) = due {
                            let next = queue.repeat(slot, fired.into(), 3.0, priority.into());
                            prop_assert_eq!(next, Some(f64::from(fired + 3)));
                            list.push((fired + 3, priority, slot));
                        }
                    }
                    _ => list.push((time, priority, queue.push(time.into(), priority.into()))),
                }
                if operation == 3 {
                    let mut stored = Writer::default();
                    queue.write(&mut stored).unwrap();
                    queue = Queue::read(&mut Reader(&stored.0)).unwrap();
                }
                list.sort_by_key(|event| (event.0, event.1));
                prop_assert_eq!(queue.in_order(), list.iter().map(|event| event.2).collect::<Vec<_>>());
                prop_assert_eq!(queue.pending(), list.len());
            }
        }
    }
}
