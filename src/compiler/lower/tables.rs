//! Indexing, and the model's own tables, which stay where they are.

use rustc_hash::FxHashMap;

use super::terms::{NIL, Term};
use super::{Flow, Input, Lowering};
use crate::compiler::ir::{Form, Operand, Operation};
use crate::compiler::machine::runtime;
use crate::compiler::world::{Datum, Id};
use crate::engine::column::Kinds;

/// A table with no more keys than this is searched by comparing them all.
const FEW: usize = 8;

const CHANGING_NAME: &str = "names an attribute by something that differs from cell to cell";

impl Lowering<'_> {
    pub(super) fn read_field(&mut self, owner: &Term, key: &Term) -> Flow<Term> {
        match (owner, key.datum()) {
            (Term::Known(Datum::Table(table)), Some(key)) => {
                let place = self.ask(self.world.field(*table, &key))?;
                self.read_place(place)
            }
            (Term::Known(Datum::Table(table)), None) => self.look_up(*table, key),
            (Term::Record(record), _) => self.read_record(*record, key),
            (Term::Past(cell), Some(Datum::Text(name))) => self.read_attribute(*cell, &name, true),
            (Term::Neighborhood(..), Some(Datum::Text(name))) if *name == *b"sample" => {
                self.ask(self.world.helper("sample")).map(Term::Known)
            }
            (Term::Neighborhood(..), _) => {
                self.exit("uses a Neighborhood for more than its size or a sample")
            }
            (_, Some(Datum::Text(name))) => {
                let cell = self.cell(owner)?;
                self.read_attribute(cell, &name, false)
            }
            _ => self.exit(CHANGING_NAME),
        }
    }

    pub(super) fn write_field(&mut self, owner: &Term, key: &Term, value: &Term) -> Flow<()> {
        match (owner, key.datum()) {
            (Term::Known(Datum::Table(table)), Some(key)) => {
                let place = self.ask(self.world.field(*table, &key))?;
                self.write_place(place, value)
            }
            (Term::Known(Datum::Table(_)), None) => {
                self.exit("writes to a table under a key that differs from cell to cell")
            }
            (Term::Record(record), _) => self.write_record(*record, key, value),
            (Term::Past(_), _) => self.exit("changes the past"),
            (_, Some(Datum::Text(name))) => {
                let cell = self.cell(owner)?;
                self.write_attribute(cell, &name, value)
            }
            _ => self.exit(CHANGING_NAME),
        }
    }

    pub(super) fn length(&mut self, term: &Term) -> Flow<Term> {
        match term {
            Term::Known(Datum::Text(text)) => Ok((text.len() as f64).into()),
            Term::Known(Datum::Table(table)) => {
                self.surveyed.insert(*table);
                self.ask(self.world.length(*table)).map(Term::Parameter)
            }
            Term::Record(record) => self.record_length(*record),
            Term::Neighborhood(cell, around) => Ok(self.count_neighbors(*cell, *around)),
            _ => self.exit("takes the length of something other than a list or a Neighborhood"),
        }
    }

    /// The value of the field whose key is equal to one that is not known yet, or nil.
    pub(super) fn choose(&mut self, key: &Term, fields: Vec<(Datum, Term)>) -> Flow<Term> {
        fields.into_iter().try_fold(NIL, |found, (other, value)| {
            let is_match = self.equal(key, &Term::Known(other))?;
            self.select(is_match, &value, &found)
        })
    }

    /// The value of a table under a key that is not known yet.
    fn look_up(&mut self, table: Id, key: &Term) -> Flow<Term> {
        let Term::Runtime(operand, kinds) = *key else { return self.exit(CHANGING_NAME) };
        self.surveyed.insert(table);
        let entries = self.ask(self.world.entries(table))?;
        let kinds_of = |datum: &Datum| Term::Known(datum.clone()).kinds();
        let entries: Vec<_> =
            entries.iter().filter(|(key, _)| kinds_of(key).meets(kinds)).collect();
        if entries.len() <= FEW {
            let fields = entries
                .into_iter()
                .map(|(key, value)| (key.clone(), Term::of_world(value.clone())));
            return self.choose(key, fields.collect());
        }

        let (mut map, mut found) = (FxHashMap::default(), Kinds::NIL);
        for (key, value) in entries {
            map.insert(self.value(key)?, self.value(value)?);
            found = found | kinds_of(value);
        }
        let map = Operand::Input(self.slot(Input::Table(map)), Form::Boxed);
        Ok(self.emit(Operation::Call(runtime::look_up(), vec![map, operand]), found))
    }
}
