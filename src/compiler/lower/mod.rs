//! Turns a rule into a [`Kernel`], by running as much of it as is the same for all cells.
//!
//! Each expression becomes a [`Term`]: a value that is known now, or an operand that will hold it.
//! Calls are inlined, those of the API too, whose checks of arguments then mostly come to nothing.
//!
//! A rule may read an attribute or an outer variable above the line that gives it a new kind of
//! value, and the next cell would see that value. So lowering repeats until it learns nothing new.

mod builtins;
mod calls;
mod cells;
mod loops;
mod operators;
mod records;
mod statements;
mod tables;
mod terms;
mod variables;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ir::{self, CELL, Kernel, Label, Operation, Slot, Step};
use super::world::{Answer, Datum, Id, World};
use crate::engine::column::{Kinds, Layout, Value};
use calls::Frame;
use records::Record;
use terms::Term;
use variables::{Assigned, Binding};

/// How many statements and expressions one pass may look at.
const FUEL: usize = 20_000;

/// A function to call for each cell.
pub struct Rule {
    pub function: Id,
    /// What it gets after the cell. `None` stands for the cell's position in the loop.
    pub arguments: Option<Vec<Datum>>,
}

/// Why Lua has to run the rule on a cell.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    pub file: Rc<str>,
    pub line: usize,
    /// The end of a sentence about that line.
    pub reason: Rc<str>,
}

/// What a slot is filled with.
#[derive(Clone, Debug)]
pub enum Input {
    Value(Value),
    Row(u32),
    /// The rows of a column, and, if the rule writes to it, the kinds that it may then have.
    Column(Id, Layout, Option<Kinds>),
    Links(Id),
    Weights(Id),
    Handle(Id),
    Table(FxHashMap<Value, Value>),
    /// The value of a place that the rule writes to.
    Place(Id, Value),
}

/// A kernel, and what it needs for one loop.
#[derive(Debug, Default)]
pub struct Plan {
    pub kernel: Kernel,
    pub inputs: Vec<Input>,
    pub obstacles: Vec<Obstacle>,
    /// The highest code that the kernel may store.
    pub codes: u32,
    /// How many statements and expressions all passes have looked at.
    pub effort: usize,
}

/// The kinds of value that the rule is known to write, by column and by place.
#[derive(Clone, Default, PartialEq)]
struct Writes {
    columns: FxHashMap<Id, Kinds>,
    places: FxHashMap<Id, Kinds>,
}

/// The code that would come next is never reached: a step has left, or has exited.
struct Left;

type Flow<T> = Result<T, Left>;

struct Lowering<'a> {
    world: &'a dyn World,
    plan: Plan,
    /// The list that steps are being added to.
    steps: Vec<Step>,
    writes: Writes,
    fuel: usize,
    labels: usize,
    /// The latest line of the model's own.
    line: (Rc<str>, usize),
    /// Why no cell can be compiled.
    refusal: Option<Obstacle>,

    frames: Vec<Frame>,
    /// The calls that are open, as positions in `frames`.
    calls: Vec<usize>,
    bindings: Vec<Binding>,
    /// A stretch of code that runs whole or not at all, as far as its own locals can tell.
    region: usize,
    /// Code with one path runs whole or not at all, unless it exits. Unlike a region, it goes on in a call.
    path: usize,
    records: Vec<Record>,
    /// The first binding that has been found to hold something new.
    oldest_changed: usize,
    /// The target of each assignment so far.
    assigned: Vec<Assigned>,

    /// The slot of each column and of each set of links, and the variable of each written place.
    slots: FxHashMap<Id, Slot>,
    carried: FxHashMap<Id, ir::Variable>,
    /// The tables that were looked at as a whole, and those that are written.
    surveyed: FxHashSet<Id>,
    changed_tables: FxHashMap<Id, Obstacle>,
}

/// The plan for a rule; or, if Lua would have to run it on every cell, why.
pub fn lower(world: &dyn World, rule: &Rule) -> Result<Plan, Obstacle> {
    let (mut writes, mut effort) = (Writes::default(), 0);
    loop {
        let mut pass = Lowering::new(world, writes.clone());
        let codes = pass.plan.codes;
        let _ = pass.rule(rule);
        effort += FUEL - pass.fuel;
        (pass.plan.codes, pass.plan.effort) = (world.codes(), effort);
        if let Some(refusal) = pass.refusal {
            return Err(refusal);
        }
        let fitting = |codes| Layout::fitting(Kinds::TEXT, codes);
        if pass.writes == writes && fitting(codes) == fitting(pass.plan.codes) {
            return pass.finish();
        }
        writes = pass.writes;
    }
}

impl<'a> Lowering<'a> {
    fn new(world: &'a dyn World, writes: Writes) -> Self {
        let mut plan = Plan { codes: world.codes(), ..Plan::default() };
        assert_eq!(plan.kernel.variable(Kinds::CELL), CELL);
        Self {
            world,
            plan,
            steps: Vec::new(),
            writes,
            fuel: FUEL,
            labels: 0,
            line: ("".into(), 0),
            refusal: None,
            frames: Vec::new(),
            calls: Vec::new(),
            bindings: Vec::new(),
            region: 0,
            path: 0,
            records: Vec::new(),
            oldest_changed: usize::MAX,
            assigned: Vec::new(),
            slots: FxHashMap::default(),
            carried: FxHashMap::default(),
            surveyed: FxHashSet::default(),
            changed_tables: FxHashMap::default(),
        }
    }

    fn rule(&mut self, rule: &Rule) -> Flow<()> {
        let mut arguments = vec![Term::Runtime(CELL.into(), Kinds::CELL)];
        match &rule.arguments {
            Some(given) => arguments.extend(given.iter().cloned().map(Term::of_world)),
            None => arguments.push(self.emit(Operation::Turn, Kinds::NUMBER)),
        }
        let result = self.call_one(Term::Known(Datum::Function(rule.function)), arguments)?;
        let stops = self.is(&result, Kinds::FALSE);
        self.exit_if(stops, "gives false, which ends the loop")
    }

    fn finish(mut self) -> Result<Plan, Obstacle> {
        if let Some(obstacle) =
            self.surveyed.iter().find_map(|table| self.changed_tables.remove(table))
        {
            return Err(obstacle);
        }
        let last_exit = ir::all(&self.steps).into_iter().rev().find_map(|step| match step {
            Step::Exit(number) => Some(*number),
            _ => None,
        });
        if let Some(number) = last_exit.filter(|_| !ir::goes_on(&self.steps)) {
            return Err(self.plan.obstacles.swap_remove(number));
        }
        self.plan.kernel.steps = self.steps;
        Ok(self.plan)
    }

    fn obstacle(&self, reason: &str) -> Obstacle {
        Obstacle { file: self.line.0.clone(), line: self.line.1, reason: reason.into() }
    }

    /// Leaves the cell to Lua.
    fn exit<T>(&mut self, reason: &str) -> Flow<T> {
        self.steps.push(Step::Exit(self.plan.obstacles.len()));
        self.plan.obstacles.push(self.obstacle(reason));
        Err(Left)
    }

    fn exit_if(&mut self, condition: Term, reason: &str) -> Flow<()> {
        self.branch(condition, |this| this.exit(reason), |_| Ok(()))
    }

    /// Exits unless the world has an answer.
    fn ask<T>(&mut self, answer: Answer<T>) -> Flow<T> {
        answer.or_else(|reason| self.exit(&reason))
    }

    fn burn_fuel(&mut self) -> Flow<()> {
        if self.fuel == 0 {
            self.refusal =
                self.refusal.take().or_else(|| Some(self.obstacle("is part of too long a rule")));
            return Err(Left);
        }
        self.fuel -= 1;
        Ok(())
    }

    fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels)
    }

    fn slot(&mut self, input: Input) -> Slot {
        self.plan.inputs.push(input);
        Slot(self.plan.inputs.len() - 1)
    }

    /// The one slot of an object of the world.
    fn shared_slot(&mut self, id: Id, input: Input) -> Slot {
        let slot = self.slots.get(&id).copied().unwrap_or_else(|| self.slot(input));
        self.slots.insert(id, slot);
        slot
    }

    /// Lowers a region into a list of its own.
    fn nested<T>(&mut self, lower: impl FnOnce(&mut Self) -> Flow<T>) -> (Vec<Step>, Flow<T>) {
        let region = self.label().0;
        let outer = (std::mem::take(&mut self.steps), std::mem::replace(&mut self.region, region));
        let result = lower(self);
        self.region = outer.1;
        (std::mem::replace(&mut self.steps, outer.0), result)
    }

    /// Lowers a region that a `Break` with its label leaves.
    fn block(&mut self, lower: impl FnOnce(&mut Self, Label) -> Flow<()>) -> Flow<()> {
        let (label, path) = (self.label(), self.path);
        let (body, result) = self.nested(|this| lower(this, label));
        let is_left_early = ir::breaks(&body, label);
        self.push_nested(Step::Block(label, body), path);
        if is_left_early { Ok(()) } else { result }
    }

    /// Lowers a region that may or may not run.
    fn optional<T>(&mut self, lower: impl FnOnce(&mut Self) -> Flow<T>) -> (Vec<Step>, Flow<T>) {
        self.path = self.label().0;
        self.nested(lower)
    }

    /// Adds a step with others in it, which was reached on some path. That goes on unless they may break out.
    fn push_nested(&mut self, step: Step, path: usize) {
        let inner = ir::all(std::slice::from_ref(&step));
        let is_inside = |label: &Label| {
            inner.iter().any(|step| matches!(step, Step::Block(own, _) if own == label))
        };
        let breaks_out =
            inner.iter().any(|step| matches!(step, Step::Break(label) if !is_inside(label)));
        self.path = if breaks_out { self.label().0 } else { path };
        self.steps.push(step);
    }

    fn leave<T>(&mut self, label: Label) -> Flow<T> {
        self.steps.push(Step::Break(label));
        Err(Left)
    }

    /// Lowers only the side that runs, if that is known, and else both.
    fn branch(
        &mut self,
        condition: Term,
        then: impl FnOnce(&mut Self) -> Flow<()>,
        otherwise: impl FnOnce(&mut Self) -> Flow<()>,
    ) -> Flow<()> {
        match self.truth(&condition) {
            Term::Runtime(condition, _) => {
                let path = self.path;
                let ((then, first), (otherwise, second)) =
                    (self.optional(then), self.optional(otherwise));
                self.push_nested(Step::If(condition, then, otherwise), path);
                first.or(second)
            }
            Term::Known(Datum::Boolean(true)) => then(self),
            _ => otherwise(self),
        }
    }
}
