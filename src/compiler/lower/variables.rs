//! The rule's own locals, and the places outside it.

use super::terms::{Term, UNHOLDABLE};
use super::{Flow, Input, Lowering};
use crate::compiler::ir::{Operation, Variable};
use crate::compiler::syntax::{Expression, Local, Operator};
use crate::compiler::world::{Id, Place};
use crate::engine::column::Kinds;

/// One local of one call.
pub(super) struct Binding {
    /// Its value, until an assignment that may or may not have run.
    term: Option<Term>,
    /// Where the value is too, if the local is ever assigned again, and the kinds that it may have now.
    variable: Option<Variable>,
    kinds: Kinds,
    /// Where it was declared. An assignment in the same region, or on the same path, surely runs.
    region: usize,
    path: usize,
}

/// Something that has been assigned.
#[derive(PartialEq)]
pub(super) enum Assigned {
    Binding(usize),
    Place(Id),
}

impl Lowering<'_> {
    pub(super) fn declare(&mut self, local: Local, term: Term) -> Flow<()> {
        let is_reassigned = self.frame().function.reassigned.contains(&local);
        let variable = is_reassigned.then(|| self.plan.kernel.variable(Kinds::NONE));
        let at = self.bindings.len();
        self.bindings.push(Binding {
            term: None,
            variable,
            kinds: Kinds::NONE,
            region: self.region,
            path: self.path,
        });
        self.frame_mut().locals.insert(local, at);
        self.rebind(at, term)
    }

    /// Gives a local a value that surely replaces all earlier ones.
    fn rebind(&mut self, at: usize, term: Term) -> Flow<()> {
        if let Some(variable) = self.bindings[at].variable.filter(|_| term.kinds() != Kinds::NONE) {
            self.put(variable, &term)?;
        }
        (self.bindings[at].kinds, self.bindings[at].term) = (term.kinds(), Some(term));
        Ok(())
    }

    fn binding(&self, local: Local) -> usize {
        let mut frames =
            std::iter::successors(Some(self.frame()), |frame| Some(&self.frames[frame.parent?]));
        *frames
            .find_map(|frame| frame.locals.get(&local))
            .expect("a local is declared before its use")
    }

    pub(super) fn read_local(&mut self, local: Local) -> Term {
        match self.bindings[self.binding(local)] {
            Binding { term: Some(ref term), .. } => term.clone(),
            Binding { variable, kinds, .. } => {
                let variable = variable.expect("only an assignment takes a term away");
                self.emit(Operation::Copy(variable.into()), kinds)
            }
        }
    }

    pub(super) fn write_local(&mut self, local: Local, term: Term) -> Flow<()> {
        let at = self.binding(local);
        self.assigned.push(Assigned::Binding(at));
        let Binding { variable, kinds, region, path, .. } = self.bindings[at];
        if region == self.region || path == self.path {
            return self.rebind(at, term);
        }
        match variable {
            Some(variable) if kinds != Kinds::NONE => self.put(variable, &term)?,
            _ => return self.exit(UNHOLDABLE),
        }
        let binding = &mut self.bindings[at];
        binding.kinds = kinds | term.kinds();
        if binding.term.take().is_some() || binding.kinds != kinds {
            self.oldest_changed = self.oldest_changed.min(at);
        }
        Ok(())
    }

    /// Whether an expression is just a local or an upvalue, and among the later entries of `assigned`.
    pub(super) fn is_assigned_since(&self, expression: &Expression, first: usize) -> bool {
        let is_among = |variable| self.assigned[first..].contains(&variable);
        match expression {
            Expression::First(inner) => self.is_assigned_since(inner, first),
            Expression::Binary(Operator::And | Operator::Or, parts) => {
                parts.iter().any(|part| self.is_assigned_since(part, first))
            }
            Expression::Local(local) => is_among(Assigned::Binding(self.binding(*local))),
            Expression::Outer(name) => (self.world.variable(self.frame().scope, name))
                .is_ok_and(|place| place.table.is_none() && is_among(Assigned::Place(place.id))),
            _ => false,
        }
    }

    /// The variable that stands for a place while the loop runs.
    fn carrier(&mut self, place: &Place) -> Flow<Variable> {
        if !self.carried.contains_key(&place.id) {
            let start = self.value(&place.value)?;
            let (variable, slot) = (
                self.plan.kernel.variable(Kinds::of(start)),
                self.slot(Input::Place(place.id, start)),
            );
            self.plan.kernel.carried.push((variable, slot));
            self.carried.insert(place.id, variable);
        }
        Ok(self.carried[&place.id])
    }

    pub(super) fn read_place(&mut self, place: Place) -> Flow<Term> {
        let Some(&kinds) = self.writes.places.get(&place.id) else {
            return Ok(Term::of_world(place.value));
        };
        let variable = self.carrier(&place)?;
        Ok(self.emit(Operation::Copy(variable.into()), kinds))
    }

    pub(super) fn write_place(&mut self, place: Place, term: &Term) -> Flow<()> {
        if place.takes == Kinds::NONE {
            return self.exit("adds a field to a list or to a table with a metatable");
        }
        let term = self.narrow(
            term,
            place.takes,
            "keeps a cell, a table or a function for later, or removes a field",
        )?;
        let variable = self.carrier(&place)?;
        self.put(variable, &term)?;
        self.assigned.push(Assigned::Place(place.id));
        let written = self.writes.places.entry(place.id).or_default();
        *written = *written | self.plan.kernel.variables[variable.0];
        if let Some(table) = place.table {
            let obstacle = self.obstacle("changes a table that the rule also searches or measures");
            self.changed_tables.insert(table, obstacle);
        }
        Ok(())
    }
}
