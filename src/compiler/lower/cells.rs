//! The attributes and the neighbours of cells.

use super::terms::{NIL, Term};
use super::{Flow, Input, Lowering};
use crate::compiler::ir::{Arithmetic, Array, Operand, Operation, Step, Walk};
use crate::compiler::syntax::Text;
use crate::compiler::world::{Datum, Id, Neighborhood, Weights};
use crate::engine::column::{Kinds, Layout};

impl Lowering<'_> {
    pub(super) fn cell(&mut self, term: &Term) -> Flow<Operand> {
        let cell = self.narrow(term, Kinds::CELL, "uses something that is not a cell as one")?;
        self.operand(&cell)
    }

    /// The rows of a column, and all the kinds that they may have during the loop.
    fn array(&mut self, (id, kinds): (Id, Kinds)) -> (Array, Kinds) {
        let written = self.writes.columns.get(&id).map(|&written| written | kinds);
        let kinds = written.unwrap_or(kinds);
        let layout = Layout::fitting(kinds, self.plan.codes);
        (Array { slot: self.shared_slot(id, Input::Column(id, layout, written)), layout }, kinds)
    }

    pub(super) fn read_attribute(
        &mut self,
        cell: Operand,
        name: &Text,
        is_past: bool,
    ) -> Flow<Term> {
        let attribute = self.ask(self.world.attribute(name, is_past))?;
        if **name == *b"past" && !is_past {
            return Ok(Term::Past(cell));
        }
        let inherited = Term::of_world(attribute.inherited);
        if attribute.is_computed {
            return self.call_one(inherited, vec![Term::Runtime(cell, Kinds::CELL)]);
        }
        let Some(column) = attribute.column else { return Ok(inherited) };
        let (array, kinds) = self.array(column);
        let own = self.emit(Operation::Load(array, cell), kinds);
        if !kinds.meets(Kinds::NIL) || inherited.kinds() == Kinds::NIL {
            return Ok(own);
        }
        if inherited.kinds() == Kinds::NONE {
            return self.narrow(
                &own,
                kinds - Kinds::NIL,
                "reads an attribute that this cell only inherits",
            );
        }
        let is_missing = self.is(&own, Kinds::NIL);
        self.select(is_missing, &inherited, &own)
    }

    pub(super) fn write_attribute(&mut self, cell: Operand, name: &Text, value: &Term) -> Flow<()> {
        let Some(column) = self.ask(self.world.attribute(name, false))?.column else {
            return self.exit("sets an attribute that no cell has yet");
        };
        let value = self.narrow(
            value,
            Kinds::CODED | Kinds::NUMBER,
            "keeps a cell, a table or a function in an attribute",
        )?;
        let written = self.writes.columns.entry(column.0).or_default();
        *written = *written | value.kinds();
        let store = Step::Store(self.array(column).0, cell, self.operand(&value)?);
        self.steps.push(store);
        Ok(())
    }

    pub(super) fn neighborhood(&mut self, cell: &Term, name: &Term) -> Flow<Term> {
        let name = match name {
            Term::Known(Datum::Nil) => b"1"[..].into(),
            Term::Known(Datum::Text(name)) => name.clone(),
            _ => return self.exit("chooses a neighbourhood for each cell"),
        };
        Ok(Term::Neighborhood(self.cell(cell)?, self.ask(self.world.neighborhood(&name))?))
    }

    pub(super) fn count_neighbors(&mut self, cell: Operand, around: Neighborhood) -> Term {
        let links = self.shared_slot(around.links, Input::Links(around.links));
        self.emit(Operation::Count(links, cell), Kinds::NUMBER)
    }

    /// Calls a function with each neighbour, its weight and the centre, until it gives false.
    pub(super) fn walk(&mut self, around: &Term, callback: &Term) -> Flow<Term> {
        let (
            &Term::Neighborhood(centre, around),
            Term::Closure(..) | Term::Known(Datum::Function(_)),
        ) = (around, callback)
        else {
            return self.exit("gives forEachNeighbor no function");
        };
        let links = self.shared_slot(around.links, Input::Links(around.links));
        let mut walk =
            Walk { links, centre, neighbor: self.plan.kernel.variable(Kinds::CELL), weight: None };
        let weight = match around.weights {
            Weights::Each(weight) => Term::Parameter(weight),
            Weights::Shared => {
                let count = self.count_neighbors(centre, around);
                self.arithmetic(Arithmetic::Divide, &1.0.into(), &count)?
            }
            Weights::Listed(list) => {
                let variable = self.plan.kernel.variable(Kinds::NUMBER);
                walk.weight = Some((self.shared_slot(list, Input::Weights(list)), variable));
                Term::Runtime(variable.into(), Kinds::NUMBER)
            }
        };

        let has_finished = self.plan.kernel.variable(Kinds::NONE);
        self.put(has_finished, &true.into())?;
        self.block(|this, end| {
            let body = this.turn(|this| {
                let cell = |operand| Term::Runtime(operand, Kinds::CELL);
                let arguments = vec![cell(walk.neighbor.into()), weight.clone(), cell(centre)];
                let result = this.call(callback.clone(), arguments)?;
                let stops = this.is(result.first().unwrap_or(&NIL), Kinds::FALSE);
                this.branch(
                    stops,
                    |this| this.put(has_finished, &false.into()).and_then(|()| this.leave(end)),
                    |_| Ok(()),
                )
            });
            this.steps.push(Step::Neighbors(walk, body));
            Ok(())
        })?;
        Ok(Term::of_operand(has_finished.into(), self.plan.kernel.variables[has_finished.0]))
    }
}
