//! Which code runs which turns of a loop, and on how many threads.

#![allow(unsafe_code)]

use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;

use super::ir::{self, CELL, Kernel, Operation, Slot, Step};
use super::lanes::{self, WIDTH};
use super::lower::{Input, Plan};
use super::machine::{self, Code, Source, Stretch};
use super::run::{Objects, Turns};
use super::simplify;
use crate::engine::column::{Value, View};
use crate::engine::neighbors::Neighbors;

/// How many steps, over all its cells, a thread's share must have to repay waking the thread.
const SHARE: usize = 1 << 20;

/// The code for one loop.
pub struct Schedule<'a> {
    turns: &'a Turns<'a>,
    general: Code,
    /// The links whose interior has faster code. Without any, `lanes` serves all cells.
    links: Option<&'a Neighbors>,
    interior: Code,
    pub lanes: Option<Code>,
    /// How many turns a thread gets at a time, if there are enough and their order does not matter.
    pub share: Option<usize>,
}

/// Whether no turn can see what another does.
fn are_independent(kernel: &Kernel) -> bool {
    let steps = ir::all(&kernel.steps);
    let is_written = |slot| {
        steps.iter().any(|step| matches!(step, Step::Store(array, ..) if array.slot == slot))
    };
    let is_own = |step: &&Step| match step {
        Step::Store(_, cell, _) => *cell == CELL.into(),
        Step::Let(_, Operation::Load(array, cell)) => {
            *cell == CELL.into() || !is_written(array.slot)
        }
        Step::Let(_, operation) => !operation.draws(),
        // It may never end, and only the model's own thread can be stopped.
        Step::Loop(_) => false,
        _ => true,
    };
    kernel.carried.is_empty() && steps.iter().all(is_own)
}

impl lanes::Inputs for (&Plan, &Objects<'_>) {
    fn value(&self, slot: Slot) -> Option<Value> {
        if let Input::Value(value) = self.0.inputs[slot.0] { Some(value) } else { None }
    }

    fn highest(&self, slot: Slot) -> u8 {
        let Input::Column(id, _, None) = self.0.inputs[slot.0] else { return u8::MAX };
        let View::Few { picks, .. } = self.1.columns[&id].view() else { return u8::MAX };
        picks.iter().copied().fold(0, u8::max)
    }
}

impl<'a> Schedule<'a> {
    /// The columns must have their layouts.
    pub fn new(plan: &Plan, objects: &Objects<'a>, turns: &'a Turns) -> Result<Self> {
        let mut kernel = plan.kernel.clone();
        let regular = ir::all(&kernel.steps).into_iter().find_map(|step| {
            let Step::Neighbors(walk, _) = step else { return None };
            let Input::Links(id) = plan.inputs[walk.links.0] else { return None };
            let links = objects.links[&id];
            (walk.centre == CELL.into() && turns.rows.is_none()).then_some((
                walk.links,
                links,
                links.offsets()?,
            ))
        });
        let for_interior = |kernel: &Kernel| match regular {
            Some((slot, _, offsets)) => simplify::for_interior(kernel, slot, offsets),
            None => kernel.clone(),
        };

        // A list may have one cell twice.
        let is_unordered = turns.rows.is_none() && are_independent(&kernel);
        let lanes = is_unordered
            .then(|| lanes::translate(&for_interior(&kernel), &(plan, objects)))
            .flatten();
        simplify::replace_branches(&mut kernel);
        // Lanes leave too few cells of the interior to repay more code.
        let interior = if lanes.is_some() { kernel.clone() } else { for_interior(&kernel) };
        let size = lanes
            .as_ref()
            .map_or_else(|| ir::all(&interior.steps).len(), |lanes| lanes.len() / WIDTH)
            .max(1);
        let code = |kernel| machine::code(Source::Cells { kernel, has_rows: turns.rows.is_some() });
        Ok(Self {
            turns,
            general: code(kernel)?,
            links: regular.map(|(_, links, _)| links),
            interior: code(interior)?,
            lanes: lanes.map(|lanes| machine::code(Source::Lanes(lanes))).transpose()?,
            share: (is_unordered && turns.range.len() * size >= 2 * SHARE)
                .then(|| SHARE.div_ceil(size)),
        })
    }

    /// The code for a turn, and the first turn that it is not to run.
    fn next_stretch(&self, turn: usize, end: usize) -> (Code, usize) {
        let (is_inside, border) =
            self.links.map_or((true, u32::MAX), |links| links.stretch(turn as u32));
        let end = end.min(border as usize);
        match self.lanes {
            _ if !is_inside => (self.general, end),
            Some(lanes) if end - turn >= WIDTH => (lanes, end - (end - turn) % WIDTH),
            _ => (self.interior, end),
        }
    }

    /// # Safety
    ///
    /// As for [`Self::run`].
    unsafe fn in_order(&self, slots: &mut [u64], range: Range<usize>) -> Option<(usize, usize)> {
        let rows = self.turns.rows.map_or(std::ptr::null(), <[u32]>::as_ptr);
        let last_row = self.turns.count as u64 - 1;
        let mut stretch = Stretch { turn: range.start as u64, end: 0, last_row, rows, exit: 0 };
        while stretch.turn < range.end as u64 {
            let (code, end) = self.next_stretch(stretch.turn as usize, range.end);
            stretch.end = end as u64;
            // SAFETY: the caller's; and only a cell of the interior gets code that reaches beside it.
            unsafe { code.call(slots, &mut stretch) };
            if stretch.turn < stretch.end {
                return Some((stretch.turn as usize, stretch.exit as usize));
            }
        }
        None
    }

    /// Gives the first turn that exits, and the number of its exit. Later turns may have run too.
    ///
    /// # Safety
    ///
    /// The slots must hold the plan's inputs, whose columns and links have a row for each cell of
    /// the space. The range must be within that of the turns, and each of their rows in the space.
    pub unsafe fn run(&self, slots: &mut [u64], range: Range<usize>) -> Option<(usize, usize)> {
        // SAFETY: the caller's. Threads get different turns, and only of a kernel whose turns are independent.
        let Some(share) = self.share else { return unsafe { self.in_order(slots, range) } };
        let part = |start| unsafe {
            self.in_order(&mut slots.to_vec(), start..range.end.min(start + share))
        };
        range.clone().into_par_iter().step_by(share).find_map_first(part)
    }
}
