//! Event queues, and the clock that the terminal shows.

use super::convert::{Buffer, Index, New};
use super::lists::Indices;
use crate::engine::queue::Queue;
use crate::engine::time;
use crate::host::{monitor, stop};

super::natives! {
    fn queue_new() -> New<Queue> {
        New(Queue::default())
    }

    fn queue_pending(queue: &Queue) -> u32 {
        queue.pending() as u32
    }

    fn queue_push(queue: &mut Queue, time: f64, priority: f64) -> Index {
        Index(queue.push(time, priority))
    }

    fn queue_pop(queue: &mut Queue, limit: f64) -> Option<Index> {
        queue.pop(limit).map(Index)
    }

    fn queue_foresee(queue: &mut Queue, slots: Buffer) -> u32 {
        queue.foresee(slots.0) as u32
    }

    /// The time of a slot that is firing, which the terminal shows in the modeller's unit.
    fn queue_fire(queue: &Queue, slot: Index, scale: f64) -> f64 {
        let now = queue_time(queue, slot);
        monitor::set_time(now / scale);
        now
    }

    /// The time of the next event; infinity if there is none.
    fn queue_next(queue: &mut Queue) -> f64 {
        queue.next_time().unwrap_or(f64::INFINITY)
    }

    fn queue_repeat(queue: &mut Queue, slot: Index, time: f64, period: f64, priority: f64) -> f64 {
        queue.repeat(slot.0, time, period, priority).unwrap_or(f64::NAN)
    }

    fn queue_release(queue: &mut Queue, slot: Index) {
        queue.release(slot.0);
    }

    fn queue_time(queue: &Queue, slot: Index) -> f64 {
        queue.time(slot.0).unwrap_or(f64::NAN)
    }

    fn queue_in_order(queue: &Queue) -> New<Indices> {
        New(queue.in_order())
    }

    fn time_tidy(time: f64) -> f64 {
        time::tidy(time)
    }

    fn time_is_due(time: f64, limit: f64) -> bool {
        time::is_due(time, limit)
    }

    fn monitor_time(now: f64) {
        monitor::set_time(now);
    }

    fn monitor_clock() -> f64 {
        monitor::clock()
    }

    fn monitor_interrupted() -> f64 {
        stop::interrupted()
    }

    fn monitor_must_stop() -> bool {
        stop::must_stop()
    }

    fn monitor_span(from: f64, until: f64) {
        monitor::set_span(from, until);
    }
}
