//! Events, Timers and Environments.

use anyhow::{Result, bail};

use super::engine::Engine;
use super::output::{List, Output, Part, block};
use super::value::Old;
use crate::data::snapshot::Node;

pub fn event<'a>(to: &mut Output<'a>, event: Old<'a>) -> Result<Node> {
    to.record("Event")
        .object(event, "time period priority action parent subject_ slot_")
        .copy(event, "time period priority action parent label=subject_")
        .done()
}

/// The queue of a schedule, and its waiting events in firing order.
pub fn queue(schedule: Old) -> Result<(Node, Vec<Old>)> {
    let Some(Engine::Queue(queue)) = schedule.get("queue").engine() else {
        bail!("a Timer has no queue")
    };
    let (waiting, events) = (queue.waiting(), schedule.get("events"));
    let node = block("queue", |into| {
        let numbers =
            queue.slots.iter().flat_map(|slot| [slot.time].into_iter().chain(slot.series));
        into.list(&numbers.collect::<Vec<_>>());
        into.list(&queue.free);
        into.list(&waiting.iter().map(|entry| entry.slot).collect::<Vec<_>>());
        into.list(&waiting.iter().map(|entry| entry.priority()).collect::<Vec<_>>());
    });
    Ok((node, waiting.iter().map(|entry| events.item(entry.slot as usize + 1)).collect()))
}

pub fn dial(dial: Old) -> Part {
    Part("Dial", dial, |to, old| {
        to.record("Dial").copy(old, "time").field("follows", self::dial(old.get("follows"))).done()
    })
}

fn schedule<'a>(to: &mut Output<'a>, schedule: Old<'a>) -> Result<Node> {
    let (queue, events) = queue(schedule)?;
    to.record("Schedule")
        .copy(schedule, "owner now")
        .field("queue", queue)
        .field("events", List(events))
        .field("dial", dial(schedule.get("dial")))
        .done()
}

pub fn timer<'a>(to: &mut Output<'a>, timer: Old<'a>) -> Result<Node> {
    to.record("Timer")
        .object(timer, "schedule_")
        .field("schedule", Part("Schedule", timer.get("schedule_"), schedule))
        .done()
}

pub fn environment<'a>(to: &mut Output<'a>, environment: Old<'a>) -> Result<Node> {
    to.record("Environment")
        .object(environment, "clock_ running_")
        .copy(environment, "clock=clock_")
        .flag("isRunning", environment.get("running_").is_true())
        .done()
}
