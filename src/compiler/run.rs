//! Runs a plan on some cells.
//!
//! A kernel that exits may have half done a cell. So a run that may exit starts with a copy of all
//! that it changes. After an exit it goes back to that copy, and runs again up to that cell.

#![allow(unsafe_code)]

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;

use super::ir::{self, Step};
use super::lower::{Input, Obstacle, Plan};
use super::machine;
use super::schedule::Schedule;
use super::simplify;
use super::world::Id;
use crate::engine::column::{Column, Value};
use crate::engine::neighbors::Neighbors;

/// The objects that a plan's inputs name.
#[derive(Default)]
pub struct Objects<'a> {
    pub columns: FxHashMap<Id, &'a mut Column>,
    pub links: FxHashMap<Id, &'a Neighbors>,
    pub weights: FxHashMap<Id, &'a [f64]>,
    /// What the engine's functions take for a handle.
    pub handles: FxHashMap<Id, usize>,
}

/// The turns to run.
pub struct Turns<'a> {
    pub range: Range<usize>,
    /// The row of each turn, unless that is the turn's own number.
    pub rows: Option<&'a [u32]>,
    /// The number of rows of the space.
    pub count: usize,
}

pub struct Outcome {
    /// The first turn that has not been run, and why, if it is before the end.
    pub reached: usize,
    pub obstacle: Option<Obstacle>,
    /// The new values of the places that have changed.
    pub places: Vec<(Id, Value)>,
    pub is_parallel: bool,
    pub has_lanes: bool,
    /// Whether it needed new machine code.
    pub is_new: bool,
}

/// Checks all that machine code takes on trust.
fn check(plan: &Plan, objects: &Objects, turns: &Turns) -> Result<()> {
    let count = turns.count;
    let is_row = |row: u32| (row as usize) < count;
    let has_weights = |step: &&Step| match step {
        Step::Neighbors(ir::Walk { links, weight: Some((weights, _)), .. }, _) => matches!(
            (&plan.inputs[links.0], &plan.inputs[weights.0]),
            (Input::Links(links), Input::Weights(weights)) if objects.weights[weights].len() >= objects.links[links].total()
        ),
        _ => true,
    };
    let fits = count > 0
        && turns.range.end <= turns.rows.map_or(count, <[u32]>::len)
        && turns.rows.is_none_or(|rows| rows.iter().copied().all(is_row))
        && objects.columns.values().all(|column| column.len() == count)
        && objects.links.values().all(|links| links.rows() == count)
        && plan.inputs.iter().all(|input| !matches!(input, Input::Row(row) if !is_row(*row)))
        && ir::all(&plan.kernel.steps).iter().all(has_weights);
    ensure!(fits, "uses a private field that the model has changed");
    Ok(())
}

/// The slots for a run. From here on, each column that is written has rows of its own.
fn fill(plan: &Plan, objects: &mut Objects) -> Result<Vec<u64>> {
    let slot = |input: &Input| {
        Some(match input {
            Input::Value(value) | Input::Place(_, value) => value.bits(),
            Input::Row(row) => u64::from(*row),
            Input::Column(id, _, None) => objects.columns.get(id)?.address() as u64,
            Input::Column(id, _, Some(kinds)) => {
                objects.columns.get_mut(id)?.address_mut(*kinds) as u64
            }
            Input::Links(id) => std::ptr::from_ref(*objects.links.get(id)?) as u64,
            Input::Weights(id) => objects.weights.get(id)?.as_ptr() as u64,
            Input::Handle(id) => *objects.handles.get(id)? as u64,
            Input::Table(table) => std::ptr::from_ref(table) as u64,
        })
    };
    plan.inputs.iter().map(slot).collect::<Option<_>>().context("lacks an input")
}

/// Runs turns up to the first that exits. `rewind` takes back all draws since before this call.
/// An error comes before any turn, and reads like the reason of an [`Obstacle`].
pub fn run(
    mut plan: Plan,
    mut objects: Objects,
    turns: &Turns,
    rewind: impl FnOnce(),
) -> Result<Outcome> {
    simplify::simplify(&mut plan.kernel);
    check(&plan, &objects, turns)?;

    let may_exit = ir::all(&plan.kernel.steps).iter().any(|step| matches!(step, Step::Exit(_)));
    let mut originals = Vec::new();
    for input in &plan.inputs {
        if let Input::Column(id, layout, written) = input
            && let Some(column) = objects.columns.get_mut(id)
        {
            column.arrange(*layout, plan.codes);
            originals.extend((may_exit && written.is_some()).then(|| (*id, column.clone())));
        }
    }

    let pieces = machine::count();
    let schedule = Schedule::new(&plan, &objects, turns)?;
    let mut slots = fill(&plan, &mut objects)?;
    // SAFETY: `check` has passed, and the slots are new.
    let exit = unsafe { schedule.run(&mut slots, turns.range.clone()) };
    if let Some((turn, _)) = exit {
        for (id, original) in originals {
            objects.columns.entry(id).and_modify(|column| **column = original);
        }
        rewind();
        slots = fill(&plan, &mut objects)?;
        // SAFETY: as above.
        unsafe { schedule.run(&mut slots, turns.range.start..turn) };
    }

    let change = |(input, &bits): (&Input, &u64)| match *input {
        Input::Place(id, start) if start.bits() != bits => Some((id, Value::from_bits(bits))),
        _ => None,
    };
    Ok(Outcome {
        reached: exit.map_or(turns.range.end, |(turn, _)| turn),
        obstacle: exit.map(|(_, number)| plan.obstacles[number].clone()),
        places: plan.inputs.iter().zip(&slots).filter_map(change).collect(),
        is_parallel: schedule.share.is_some(),
        is_new: machine::count() > pieces,
        has_lanes: schedule.lanes.is_some(),
    })
}
