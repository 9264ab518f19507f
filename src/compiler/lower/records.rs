//! The small tables that a rule makes. None exists at run time: lowering keeps a term for each field.
//!
//! So the keys must be known, and a field may be set only by code that runs whenever the table was made.

use super::calls::strip_uneven;
use super::terms::{NIL, Term};
use super::{Flow, Lowering};
use crate::compiler::syntax::Field;
use crate::compiler::world::{Datum, Id};
use crate::engine::column::Kinds;

pub(super) struct Record {
    pub fields: Vec<(Datum, Term)>,
    pub metatable: Option<Id>,
    /// The lowering's `path` when it was made.
    path: usize,
}

const UNCERTAIN: &str = "fills a table differently from cell to cell";

/// A key as Lua keeps it; `None` for nil and NaN.
fn normal(key: &Term) -> Option<Datum> {
    match key.number() {
        Some(number) => (!number.is_nan()).then(|| Datum::Number((number + 0.0).into())),
        None => key.datum().filter(|key| *key != Datum::Nil),
    }
}

impl Lowering<'_> {
    pub(super) fn make_record(&mut self, fields: &[Field]) -> Flow<Term> {
        let (mut pairs, mut items) = (Vec::new(), Vec::new());
        for (at, field) in fields.iter().enumerate() {
            match field {
                Field::Keyed(parts) => pairs.push(self.pair(parts)?),
                Field::Item(last) if at + 1 == fields.len() => {
                    items.extend(self.list(std::slice::from_ref(last))?)
                }
                Field::Item(item) => items.push(self.expression(item)?),
            }
        }
        strip_uneven(&mut items);
        pairs.extend((1..).map(|position| Term::from(f64::from(position))).zip(items));

        let record = self.records.len();
        self.records.push(Record { fields: Vec::new(), metatable: None, path: self.path });
        for (at, (key, value)) in pairs.iter().enumerate() {
            if pairs[..at].iter().any(|(earlier, _)| normal(earlier) == normal(key)) {
                return self.exit("gives a table one key twice");
            }
            self.burn_fuel()?;
            self.write_record(record, key, value)?;
        }
        Ok(Term::Record(record))
    }

    /// A field of a record's metatable.
    fn metafield(&mut self, record: usize, name: &str) -> Flow<Term> {
        let Some(metatable) = self.records[record].metatable else { return Ok(NIL) };
        self.read_field(&Term::Known(Datum::Table(metatable)), &name.into())
    }

    pub(super) fn set_metatable(&mut self, record: usize, metatable: Id) -> Flow<Term> {
        if self.records[record].path != self.path || self.records[record].metatable.is_some() {
            return self.exit(UNCERTAIN);
        }
        self.records[record].metatable = Some(metatable);
        Ok(Term::Record(record))
    }

    pub(super) fn write_record(&mut self, record: usize, key: &Term, value: &Term) -> Flow<()> {
        let is_plain = self.metafield(record, "__newindex")?.kinds() == Kinds::NIL;
        let is_certain =
            self.records[record].path == self.path && !matches!(value, Term::Closure(..));
        let Some(key) = normal(key).filter(|_| is_plain && is_certain) else {
            return self.exit(UNCERTAIN);
        };
        let fields = &mut self.records[record].fields;
        match fields.iter_mut().find(|(other, _)| *other == key) {
            Some((_, field)) => *field = value.clone(),
            None => fields.push((key, value.clone())),
        }
        Ok(())
    }

    pub(super) fn read_record(&mut self, record: usize, key: &Term) -> Flow<Term> {
        let fields = self.records[record].fields.clone();
        let own = match key.datum() {
            Some(_) => fields
                .into_iter()
                .find(|(other, _)| Some(other) == normal(key).as_ref())
                .map_or(NIL, |(_, value)| value),
            None => self.choose(key, fields)?,
        };
        if !own.kinds().meets(Kinds::NIL) {
            return Ok(own);
        }
        match self.metafield(record, "__index")? {
            Term::Known(Datum::Nil) => Ok(own),
            class @ Term::Known(Datum::Table(_)) if own.kinds() == Kinds::NIL => {
                self.read_field(&class, key)
            }
            _ => self.narrow(&own, own.kinds() - Kinds::NIL, UNCERTAIN),
        }
    }

    /// The fields that a record without a metatable has, if that is the same for all cells.
    fn present(&mut self, record: usize) -> Flow<Vec<(Datum, Term)>> {
        let Record { fields, metatable, .. } = &self.records[record];
        let present: Vec<_> =
            fields.iter().filter(|(_, value)| value.kinds() != Kinds::NIL).cloned().collect();
        if metatable.is_some() {
            return self.exit(UNCERTAIN);
        }
        let surely = |(key, value): (Datum, Term)| match value.kinds() {
            kinds if kinds.meets(Kinds::NIL) => {
                Ok((key, self.narrow(&value, kinds - Kinds::NIL, UNCERTAIN)?))
            }
            _ => Ok((key, value)),
        };
        present.into_iter().map(surely).collect()
    }

    pub(super) fn record_length(&mut self, record: usize) -> Flow<Term> {
        let positions =
            self.present(record)?.into_iter().filter_map(|(key, _)| Term::Known(key).number());
        let positions: Vec<f64> = positions.collect();
        let length = positions.len() as f64;
        if !positions
            .iter()
            .all(|position| position.fract() == 0.0 && (1.0..=length).contains(position))
        {
            return self.exit("takes the length of a list with gaps");
        }
        Ok(length.into())
    }

    /// LuaJIT's own `next`, which only the API has, and uses only where the order does not matter.
    pub(super) fn next_field(&mut self, record: usize, key: &Term) -> Flow<Vec<Term>> {
        let present = self.present(record)?;
        let after = match key.datum() {
            Some(Datum::Nil) => Some(0),
            key => {
                present.iter().position(|(other, _)| Some(other) == key.as_ref()).map(|at| at + 1)
            }
        };
        let Some(after) = after else { return self.exit(UNCERTAIN) };
        Ok(present
            .get(after)
            .map_or(vec![NIL], |(key, value)| vec![Term::Known(key.clone()), value.clone()]))
    }
}
