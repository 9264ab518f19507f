//! Gathers the fields of many tables into columns, in one pass over them.

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::heap::{Object, Packed};
use super::output::{List, Output, block};
use super::value::Old;
use crate::data::snapshot::Node;

/// The upper half of a value that is a code, and the codes of nil, false and true.
const CODED: u64 = 0xffff_0000 << 32;
const NIL: u64 = CODED | 1;
const FALSE: u64 = CODED | 2;
const TRUE: u64 = CODED | 3;

/// The values of one field.
#[derive(Default)]
pub struct Column<'a> {
    /// The rows that have a value, from zero, and those values as a block has them.
    rows: Vec<u32>,
    bits: Vec<u64>,
    /// What the codes from 4 on stand for.
    values: Vec<Old<'a>>,
    codes: FxHashMap<Packed, u64>,
}

impl<'a> Column<'a> {
    pub fn set(&mut self, row: usize, value: Old<'a>) {
        self.rows.push(row as u32);
        self.bits.push(match value.object() {
            None => value.number().unwrap_or(f64::NAN).to_bits(),
            Some(Object::Nil) => NIL,
            Some(Object::Boolean(truth)) => [FALSE, TRUE][usize::from(*truth)],
            Some(_) => *self.codes.entry(value.word).or_insert_with(|| {
                self.values.push(value);
                TRUE + self.values.len() as u64
            }),
        });
    }

    /// Its different values and a byte for each row that picks one, if there are at most 256.
    fn as_bytes(&self, length: usize) -> Option<(Vec<u64>, Vec<u8>)> {
        let (mut choices, mut picks) = (vec![NIL], vec![0; length]);
        let mut positions = FxHashMap::from_iter([(NIL, 0)]);
        for (&row, &bits) in self.rows.iter().zip(&self.bits) {
            let position = *positions.entry(bits).or_insert_with(|| {
                choices.push(bits);
                choices.len() - 1
            });
            picks[row as usize] = u8::try_from(position).ok()?;
        }
        Some((choices, picks))
    }

    pub fn record(self, to: &mut Output<'a>, length: usize) -> Result<Node> {
        let rows = block("column", |into| {
            if let Some((choices, picks)) = self.as_bytes(length) {
                into.number(0_u8);
                into.list(&choices);
                into.list(&picks);
            } else {
                let mut all = vec![NIL; length];
                self.rows.iter().zip(&self.bits).for_each(|(&row, &bits)| all[row as usize] = bits);
                into.number(1_u8);
                into.list(&all);
            }
        });
        let node =
            to.record("Column").field("rows", rows).field("values", List(self.values)).node();
        to.check_size().map(|()| node)
    }
}

/// Columns in the order in which their names came.
#[derive(Default)]
pub struct Columns<'a> {
    named: Vec<(Old<'a>, Column<'a>)>,
    positions: FxHashMap<Packed, usize>,
}

impl<'a> Columns<'a> {
    /// The column of a name, which is made if it is new.
    pub fn of(&mut self, name: Old<'a>) -> &mut Column<'a> {
        let position = *self.positions.entry(name.word).or_insert_with(|| {
            self.named.push((name, Column::default()));
            self.named.len() - 1
        });
        &mut self.named[position].1
    }

    pub fn records(self, to: &mut Output<'a>, length: usize) -> Result<Vec<(Old<'a>, Node)>> {
        let record = |(name, column): (_, Column<'a>)| Ok((name, column.record(to, length)?));
        self.named.into_iter().map(record).collect()
    }
}
