//! What compiled code needs of a column: the kinds of value in it, and its rows as a plain array.

use std::ops::{BitAnd, BitOr, Sub};
use std::rc::Rc;

use super::{Column, Palette, Rows, Value, View};

/// A set of kinds of value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Kinds(u8);

impl Kinds {
    pub const NONE: Self = Self(0);
    pub const NIL: Self = Self(1);
    pub const FALSE: Self = Self(2);
    pub const TRUE: Self = Self(4);
    /// A whole number from 0 to 255.
    pub const BYTE: Self = Self(8);
    /// Any number, a byte included.
    pub const NUMBER: Self = Self(8 | 16);
    /// Any other code. Compiled code takes only columns in which those all stand for texts.
    pub const TEXT: Self = Self(32);
    /// No column has this kind, but a variable of compiled code may.
    pub const CELL: Self = Self(64);

    pub const BOOLEAN: Self = Self(2 | 4);
    pub const FALSY: Self = Self(1 | 2);
    /// All that a column holds as a code.
    pub const CODED: Self = Self(1 | 2 | 4 | 32);

    pub fn of(value: Value) -> Self {
        match (value, value.number()) {
            (Value::NIL, _) => Self::NIL,
            (Value::FALSE, _) => Self::FALSE,
            (Value::TRUE, _) => Self::TRUE,
            (_, None) => Self::TEXT,
            (_, Some(number)) if Value::from(f64::from(number as u8)) == value => Self::BYTE,
            _ => Self::NUMBER,
        }
    }

    pub fn is_within(self, other: Self) -> bool {
        self - other == Self::NONE
    }

    pub fn meets(self, other: Self) -> bool {
        self & other != Self::NONE
    }
}

impl BitOr for Kinds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Kinds {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Kinds {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromIterator<Value> for Kinds {
    fn from_iter<Values: IntoIterator<Item = Value>>(values: Values) -> Self {
        values.into_iter().map(Self::of).fold(Self::NONE, BitOr::bitor)
    }
}

/// How the rows of a column lie in memory, such that no palette is needed to read them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    /// One byte each, which is the value's code less one.
    Codes,
    /// One byte each, which is the number itself.
    Bytes,
    /// A [`Value`] each.
    Wide,
}

impl Layout {
    /// The smallest layout for some kinds of value, where no code is higher than `codes`.
    pub fn fitting(kinds: Kinds, codes: u32) -> Self {
        match kinds {
            Kinds::BYTE => Self::Bytes,
            _ if kinds.is_within(Kinds::CODED) && codes <= 256 => Self::Codes,
            _ => Self::Wide,
        }
    }

    /// The value that a byte stands for.
    fn value(self, byte: u8) -> Value {
        if self == Self::Codes { Value::coded(u32::from(byte) + 1) } else { f64::from(byte).into() }
    }

    /// The byte that stands for a value which fits.
    pub fn byte(value: Value) -> u8 {
        value.code().map_or_else(|| value.number().unwrap_or(0.0) as u8, |code| (code - 1) as u8)
    }

    fn is_palette(self, palette: &[Value]) -> bool {
        (0..=255).zip(palette).all(|(byte, &value)| self.value(byte) == value)
    }
}

impl Column {
    /// The kinds of value that the rows have, or a few more. A column remembers if all are numbers.
    pub fn kinds(&mut self) -> Kinds {
        match &mut self.0 {
            Rows::Many { are_numbers: true, .. } => Kinds::NUMBER,
            Rows::Many { values, are_numbers } => {
                let kinds = values.iter().copied().collect();
                *are_numbers = kinds == Kinds::NUMBER;
                kinds
            }
            Rows::Few(palette, _) if Layout::Bytes.is_palette(&palette.values) => Kinds::BYTE,
            // Nil, false and true have the lowest codes, so the least and the greatest byte tell.
            Rows::Few(palette, picks) if Layout::Codes.is_palette(&palette.values) => {
                let range = |(low, high): (u8, u8), &pick: &u8| (low.min(pick), high.max(pick));
                let (low, high) = picks.iter().fold((255, 0), range);
                (low..=high).map(|byte| Layout::Codes.value(byte)).collect()
            }
            Rows::Few(..) => self.counts().into_iter().map(|(value, _)| value).collect(),
        }
    }

    /// Gives each code `n` the number `codes[n - 1]`. False, with nothing changed, if a row's would be zero.
    pub fn recode(&mut self, codes: &[u32]) -> bool {
        let new = |value: Value| match value.code() {
            Some(code) => {
                codes.get(code as usize - 1).filter(|&&new| new != 0).copied().map(Value::coded)
            }
            None => Some(value),
        };
        let recoded = match &self.0 {
            Rows::Many { values, .. } if values.iter().all(|value| value.code().is_none()) => {
                return true;
            }
            Rows::Many { values, .. } => values.iter().copied().map(new).collect(),
            Rows::Few(palette, picks) => {
                let values = palette.values.iter().map(|&value| new(value).unwrap_or(Value::NIL));
                let is_whole = self.counts().into_iter().all(|(value, _)| new(value).is_some());
                is_whole.then(|| Self(Rows::Few(Palette::of(values.collect()), picks.clone())))
            }
        };
        recoded.map(|recoded| *self = recoded).is_some()
    }

    /// Puts the rows in a layout that they fit, with room for all codes up to `codes`.
    pub fn arrange(&mut self, layout: Layout, codes: u32) {
        let picks = match (layout, &self.0) {
            (Layout::Wide, Rows::Many { .. }) => return,
            (Layout::Wide, Rows::Few(..)) => {
                self.widen();
                return;
            }
            (_, Rows::Few(palette, picks)) if layout.is_palette(&palette.values) => {
                if palette.values.len() == 256
                    || layout == Layout::Codes && palette.values.len() >= codes as usize
                {
                    return;
                }
                picks.clone()
            }
            (_, Rows::Few(palette, picks)) => {
                let bytes: Vec<u8> = palette.values.iter().copied().map(Layout::byte).collect();
                Rc::new(picks.iter().map(|&pick| bytes[usize::from(pick)]).collect())
            }
            (_, Rows::Many { values, .. }) => {
                Rc::new(values.iter().copied().map(Layout::byte).collect())
            }
        };
        let size = if layout == Layout::Codes { codes as usize } else { 256 };
        let palette = (0..=255).take(size).map(|byte| layout.value(byte)).collect();
        self.0 = Rows::Few(Palette::of(palette), picks);
    }

    /// Where the rows start, for reading.
    pub fn address(&self) -> *const u8 {
        match self.view() {
            View::Few { picks, .. } => picks.as_ptr(),
            View::Many(values) => values.as_ptr().cast(),
        }
    }

    /// Where the rows start, for writing. The column will then hold these kinds at most.
    pub fn address_mut(&mut self, kinds: Kinds) -> *mut u8 {
        match &mut self.0 {
            Rows::Few(_, picks) => Rc::make_mut(picks).as_mut_ptr(),
            Rows::Many { values, are_numbers } => {
                *are_numbers = kinds.is_within(Kinds::NUMBER);
                Rc::make_mut(values).as_mut_ptr().cast()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn values() -> impl Strategy<Value = Vec<Value>> {
        let code = || (1..7_u32).prop_map(Value::coded);
        let byte = || any::<u8>().prop_map(|byte| Value::from(f64::from(byte)));
        let other =
            prop::sample::select(vec![-0.0, 0.5, 256.0, -1.0, f64::NAN]).prop_map(Value::from);
        let list = |value: BoxedStrategy<Value>| prop::collection::vec(value, 1..400);
        prop_oneof![
            list(code().boxed()),
            list(byte().boxed()),
            list(prop_oneof![code(), byte(), other].boxed())
        ]
    }

    proptest! {
        #![proptest_config(crate::engine::seeded(300))]

        #[test]
        fn a_layout_changes_no_value_and_hides_no_kind(values in values(), is_wide: bool) {
            let mut column: Column = values.iter().copied().collect();
            if is_wide {
                column.arrange(Layout::Wide, 6);
            }
            let layout = Layout::fitting(column.kinds(), 6);
            column.arrange(layout, 6);
            prop_assert_eq!(column.iter().collect::<Vec<_>>(), values.clone());
            prop_assert!(values.iter().copied().collect::<Kinds>().is_within(column.kinds()));
            prop_assert_eq!(column.bytes(), values.len() * if layout == Layout::Wide { 8 } else { 1 });
        }
    }

    #[test]
    fn a_write_ends_what_a_column_knew_of_its_kinds() {
        let mut column: Column = (0..300).map(|row| Value::from(f64::from(row))).collect();
        assert_eq!(column.kinds(), Kinds::NUMBER);
        column.set(7, Value::NIL);
        assert_eq!(column.kinds(), Kinds::NUMBER | Kinds::NIL);
    }

    #[test]
    fn only_a_code_that_a_row_has_needs_a_new_number() {
        let mut column = Column::filled(2, Value::coded(4));
        column.set(1, Value::coded(5));
        assert!(!column.recode(&[1, 2, 3, 0, 9]));
        column.set(0, 0.5.into());
        assert!(column.recode(&[1, 2, 3, 0, 9]));
        assert_eq!(column.iter().collect::<Vec<_>>(), [0.5.into(), Value::coded(9)]);
    }
}
