//! The values of one attribute, with a row for each cell or agent.
//!
//! A column with few different values takes one byte for each row, and any other eight.
//! A clone shares its rows with the original until either is written, so `synchronize`
//! copies nothing.

mod layout;

use std::rc::Rc;

use anyhow::{Context, Result, bail};
use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;

pub use layout::{Kinds, Layout};

use super::block::{Block, Reader, Writer};

/// A number, or the code of anything else. Lua keeps the list of what the codes stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Value(u64);

impl Value {
    /// The upper half of a code. It is a NaN that no number has.
    pub const CODED: u64 = 0xffff_0000 << 32;
    const NAN: u64 = 0x7ff8 << 48;

    pub const NIL: Self = Self::coded(1);
    pub const FALSE: Self = Self::coded(2);
    pub const TRUE: Self = Self::coded(3);

    pub const fn coded(code: u32) -> Self {
        Self(Self::CODED | code as u64)
    }

    #[inline(always)]
    pub fn code(self) -> Option<u32> {
        (self.0 >> 32 == Self::CODED >> 32).then_some(self.0 as u32)
    }

    #[inline(always)]
    pub fn number(self) -> Option<f64> {
        self.code().is_none().then(|| f64::from_bits(self.0))
    }

    pub const fn bits(self) -> u64 {
        self.0
    }

    /// Any bits will do: a NaN that is not a code becomes the usual one.
    pub fn from_bits(bits: u64) -> Self {
        Self(bits).code().map_or_else(|| f64::from_bits(bits).into(), Self::coded)
    }
}

impl From<f64> for Value {
    #[inline(always)]
    fn from(number: f64) -> Self {
        Self(if number.is_nan() { Self::NAN } else { number.to_bits() })
    }
}

/// Up to 256 values, each known by a byte. Some may no longer be in any row.
#[derive(Clone, Debug, Default)]
struct Palette {
    values: Vec<Value>,
    picks: FxHashMap<Value, u8>,
}

impl Palette {
    fn of(values: Vec<Value>) -> Rc<Self> {
        Rc::new(Self { picks: values.iter().copied().zip(0..=255).collect(), values })
    }

    /// The byte of a value, which is added if it is new and there is room.
    #[inline(always)]
    fn pick(self: &mut Rc<Self>, value: Value) -> Option<u8> {
        self.picks.get(&value).copied().or_else(|| {
            let pick = u8::try_from(self.values.len()).ok()?;
            let palette = Rc::make_mut(self);
            palette.values.push(value);
            palette.picks.insert(value, pick);
            Some(pick)
        })
    }
}

#[derive(Clone, Debug)]
enum Rows {
    Few(Rc<Palette>, Rc<Vec<u8>>),
    Many {
        values: Rc<Vec<Value>>,
        /// True only if it is known that no row has a code.
        are_numbers: bool,
    },
}

impl From<Vec<Value>> for Rows {
    fn from(values: Vec<Value>) -> Self {
        Self::Many { values: Rc::new(values), are_numbers: false }
    }
}

/// A list of values that can be read and written by row.
#[derive(Clone, Debug)]
pub struct Column(Rows);

/// A column's own memory, for a loop over all its rows.
#[derive(Clone, Copy, Debug)]
pub enum View<'a> {
    /// Each row is `palette[pick]`. The palette may hold a value twice, or one that no row has.
    Few {
        palette: &'a [Value],
        picks: &'a [u8],
    },
    Many(&'a [Value]),
}

impl Default for Column {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl Column {
    /// An empty column that will take some rows without moving in memory.
    pub fn with_capacity(rows: usize) -> Self {
        Self(Rows::Few(Rc::default(), Rc::new(Vec::with_capacity(rows))))
    }

    /// Rows that all have one value. They take no memory until they are written.
    pub fn filled(length: usize, value: Value) -> Self {
        Self(Rows::Few(Palette::of(vec![value]), Rc::new(vec![0; length])))
    }

    /// Rows that are each `palette[pick]`. `None` if a pick is outside the palette.
    pub fn from_picks(palette: Vec<Value>, picks: Vec<u8>) -> Option<Self> {
        let needed = picks.iter().max().map_or(0, |&pick| usize::from(pick) + 1);
        (needed..=256)
            .contains(&palette.len())
            .then(|| Self(Rows::Few(Palette::of(palette), Rc::new(picks))))
    }

    #[inline(always)]
    pub fn view(&self) -> View<'_> {
        match &self.0 {
            Rows::Few(palette, picks) => View::Few { palette: &palette.values, picks },
            Rows::Many { values, .. } => View::Many(values),
        }
    }

    pub fn len(&self) -> usize {
        match &self.0 {
            Rows::Few(_, picks) => picks.len(),
            Rows::Many { values, .. } => values.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The memory that the rows take.
    pub fn bytes(&self) -> usize {
        self.len() * if matches!(self.0, Rows::Few(..)) { 1 } else { size_of::<Value>() }
    }

    /// The value in a row; nil past the end.
    #[inline(always)]
    pub fn get(&self, row: usize) -> Value {
        match self.view() {
            View::Few { palette, picks } => picks.get(row).map(|&pick| palette[usize::from(pick)]),
            View::Many(values) => values.get(row).copied(),
        }
        .unwrap_or(Value::NIL)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Value> {
        (0..self.len()).map(|row| self.get(row))
    }

    /// Changes a row, if there is one.
    #[inline(always)]
    pub fn set(&mut self, row: usize, value: Value) {
        if row >= self.len() {
            return;
        }
        if let Rows::Few(palette, picks) = &mut self.0
            && let Some(pick) = palette.pick(value)
        {
            return Rc::make_mut(picks)[row] = pick;
        }
        self.widen()[row] = value;
    }

    /// Cuts the column short, or fills it up with a value.
    #[inline]
    pub fn resize(&mut self, length: usize, value: Value) {
        if let Rows::Few(palette, picks) = &mut self.0
            && let Some(pick) = palette.pick(value)
        {
            return Rc::make_mut(picks).resize(length, pick);
        }
        self.widen().resize(length, value);
    }

    #[inline]
    pub fn push(&mut self, value: Value) {
        self.resize(self.len() + 1, value);
    }

    /// The rows at eight bytes each, ready to be written.
    #[inline(always)]
    fn widen(&mut self) -> &mut Vec<Value> {
        if let Rows::Few(_, picks) = &self.0 {
            let mut values = Vec::with_capacity(picks.capacity());
            values.extend(self.iter());
            self.0 = values.into();
        }
        let Rows::Many { values, are_numbers } = &mut self.0 else { unreachable!() };
        *are_numbers = false;
        Rc::make_mut(values)
    }

    /// The same rows, with a value in place of each nil.
    pub fn with_default(&self, default: Value) -> Self {
        let fill = |value: &Value| if *value == Value::NIL { default } else { *value };
        match &self.0 {
            Rows::Few(palette, picks) => Self(Rows::Few(
                Palette::of(palette.values.iter().map(fill).collect()),
                picks.clone(),
            )),
            Rows::Many { values, .. } if values.contains(&Value::NIL) => {
                Self(values.iter().map(fill).collect::<Vec<_>>().into())
            }
            Rows::Many { .. } => self.clone(),
        }
    }

    /// The total, added up from the first row on; or else the first row that is not a number.
    pub fn sum(&self) -> Result<f64, usize> {
        let mut rows = self.iter().enumerate();
        rows.try_fold(0.0, |total, (row, value)| Ok(total + value.number().ok_or(row)?))
    }

    /// Each value that a row has, with the number of such rows. A value may be listed twice.
    pub fn counts(&self) -> Vec<(Value, usize)> {
        match self.view() {
            View::Few { palette, picks } => {
                let mut counts = [0; 256];
                picks.iter().for_each(|&pick| counts[usize::from(pick)] += 1);
                palette.iter().copied().zip(counts).filter(|&(_, count)| count > 0).collect()
            }
            View::Many(values) => {
                let mut counts = FxHashMap::default();
                values.iter().for_each(|&value| *counts.entry(value).or_default() += 1);
                counts.into_iter().collect()
            }
        }
    }
}

impl Extend<Value> for Column {
    fn extend<Values: IntoIterator<Item = Value>>(&mut self, values: Values) {
        let mut values = values.into_iter().peekable();
        if let Rows::Few(palette, picks) = &mut self.0 {
            let picks = Rc::make_mut(picks);
            while let Some(pick) = values.peek().and_then(|&value| palette.pick(value)) {
                picks.push(pick);
                values.next();
            }
        }
        if values.peek().is_some() {
            self.widen().extend(values);
        }
    }
}

impl FromIterator<Value> for Column {
    fn from_iter<Values: IntoIterator<Item = Value>>(values: Values) -> Self {
        let values = values.into_iter();
        let mut column = Self::with_capacity(values.size_hint().0);
        column.extend(values);
        column
    }
}

impl Block for Column {
    const TAG: &'static str = "column";

    fn write(&self, into: &mut Writer) -> Result<()> {
        let (values, picks) = match self.view() {
            View::Few { palette, picks } => (palette, Some(picks)),
            View::Many(values) => (values, None),
        };
        into.number(u8::from(picks.is_none()));
        into.list(values);
        picks.into_iter().for_each(|picks| into.list(picks));
        Ok(())
    }

    fn read(from: &mut Reader) -> Result<Self> {
        let kind: u8 = from.number()?;
        let values = from.list()?.into_iter().map(Value::from_bits).collect();
        match kind {
            0 => Self::from_picks(values, from.list()?).context("a row has no value"),
            1 => Ok(Self(values.into())),
            _ => bail!("its kind is unknown"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn no_number_is_taken_for_a_code() {
        let odd_nan = f64::from_bits(Value::coded(7).0);
        for number in [odd_nan, -f64::NAN, f64::NEG_INFINITY, -0.0] {
            assert_eq!(Value::from(number).code(), None);
        }
    }

    #[test]
    fn a_row_takes_a_byte_until_there_are_257_values() {
        let bytes = |count: u32| (0..count).map(Value::coded).collect::<Column>().bytes();
        assert_eq!([bytes(256), bytes(257)], [256, 8 * 257]);
    }

    #[test]
    fn a_pick_outside_the_palette_is_refused() {
        let read = |picks| Column::from_picks(vec![Value::TRUE], picks);
        assert!(read(vec![0, 0]).is_some() && read(vec![0, 1]).is_none());
    }

    fn value() -> impl Strategy<Value = Value> {
        prop_oneof![9 => (0..900).prop_map(|n| Value::from(f64::from(n) / 10.0)), 1 => (1..6u32).prop_map(Value::coded)]
    }

    proptest! {
        #![proptest_config(crate::engine::seeded(100))]

        #[test]
        fn agrees_with_a_list(first in value(), steps in prop::collection::vec((0..40usize, value()), 0..600)) {
            let (mut column, mut list) = (Column::filled(20, first), vec![first; 20]);
            let mut copies = Vec::new();
            for (row, value) in steps {
                match row {
                    39 => copies.push((column.clone(), list.clone())),
                    37 => { column.extend([value, first]); list.extend([value, first]) }
                    38 => { column.push(value); list.push(value) }
                    _ => { column.set(row, value); list.get_mut(row).into_iter().for_each(|old| *old = value) }
                }
            }
            for (column, list) in copies.into_iter().chain([(column, list)]) {
                prop_assert!(column.iter().eq(list.iter().copied()));
                let mut written = Writer::default();
                column.write(&mut written).unwrap();
                prop_assert!(Column::read(&mut Reader(&written.0)).unwrap().iter().eq(column.iter()));
                let filled = list.iter().map(|&value| if value == Value::NIL { first } else { value });
                prop_assert!(column.with_default(first).iter().eq(filled));
                let total = list.iter().filter_map(|value| value.number()).sum::<f64>();
                prop_assert_eq!(column.sum(), list.iter().position(|value| value.code().is_some()).map_or(Ok(total), Err));
                for (value, count) in column.counts() {
                    prop_assert_eq!(count, list.iter().filter(|&&other| other == value).count());
                }
                prop_assert_eq!(column.counts().iter().map(|entry| entry.1).sum::<usize>(), list.len());
            }
        }
    }
}
