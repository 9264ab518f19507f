//! Sorts the values of a column into the classes of a Map's legend.
//!
//! Classes count from one. Class zero is not drawn.

use rustc_hash::FxHashMap;

use crate::engine::column::{Column, Value, View};

/// How numbers get their classes.
pub enum Numbers {
    Between(Box<Ranges>),
    /// Each listed number has a class, and all others but NaN have `other`.
    Listed {
        classes: FxHashMap<Value, u8>,
        other: u8,
    },
    /// All are in class one.
    Alike,
}

pub struct Classes {
    pub numbers: Numbers,
    /// The class of each value that is not a number, by its code.
    pub coded: Vec<u8>,
}

/// Whether any number was below the first bound, and whether any was above the last.
pub type Beyond = [bool; 2];

/// Classes between bounds. Each has its lower bound, and the last has both.
pub struct Ranges {
    /// The lower bound of each class.
    starts: [f64; 256],
    low: f64,
    high: f64,
    /// The number of classes per unit of value, if all had the same width. It gives a first guess
    /// at a class.
    scale: f64,
    last: u8,
    /// The classes of the numbers below and above the bounds.
    outside: [u8; 2],
}

impl Ranges {
    /// `bounds` rise, and end with the upper one of the last class. There are from 2 to 256.
    pub fn new(bounds: &[f64], outside: [u8; 2]) -> Option<Self> {
        let (&high, lower) = bounds.split_last()?;
        let low = *lower.first()?;
        let lower = if high > low { lower } else { &lower[..1] };
        let (mut starts, count) = ([f64::INFINITY; 256], u8::try_from(lower.len()).ok()?);
        starts[..lower.len()].copy_from_slice(lower);
        Some(Self {
            starts,
            low,
            high,
            scale: f64::from(count) / (high - low),
            last: count - 1,
            outside,
        })
    }

    #[inline(always)]
    fn class(&self, number: f64, beyond: &mut Beyond) -> u8 {
        if number < self.low || number > self.high {
            let side = usize::from(number > self.high);
            beyond[side] = true;
            return self.outside[side];
        }
        let mut class = (((number - self.low) * self.scale) as u8).min(self.last);
        while class > 0 && number < self.starts[usize::from(class)] {
            class -= 1;
        }
        while class < self.last && number >= self.starts[usize::from(class + 1)] {
            class += 1;
        }
        class + 1
    }
}

impl Classes {
    #[inline(always)]
    fn of(&self, value: Value, beyond: &mut Beyond) -> u8 {
        let Some(number) = value.number() else {
            return value
                .code()
                .and_then(|code| self.coded.get(code as usize))
                .map_or(0, |&class| class);
        };
        match &self.numbers {
            Numbers::Alike => 1,
            _ if number.is_nan() => 0,
            // Adding zero makes minus zero the same as zero.
            Numbers::Listed { classes, other } => {
                *classes.get(&(number + 0.0).into()).unwrap_or(other)
            }
            Numbers::Between(ranges) => ranges.class(number, beyond),
        }
    }

    /// The class of each row.
    pub fn of_column(&self, column: &Column) -> (Vec<u8>, Beyond) {
        let mut beyond = Beyond::default();
        let classes = match column.view() {
            View::Many(values) => values.iter().map(|&value| self.of(value, &mut beyond)).collect(),
            View::Few { palette, picks } => {
                let mut classes = [0; 256];
                let highest = usize::from(picks.iter().copied().fold(0, u8::max));
                for (pick, &value) in palette.iter().enumerate().take(highest + 1) {
                    let mut with_value = beyond;
                    classes[pick] = self.of(value, &mut with_value);
                    // The palette may have a value that no row has any more.
                    if with_value != beyond && picks.contains(&(pick as u8)) {
                        beyond = with_value;
                    }
                }
                picks.iter().map(|&pick| classes[usize::from(pick)]).collect()
            }
        };
        (classes, beyond)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn bounded(bounds: Vec<f64>) -> Classes {
        let ranges = Ranges::new(&bounds, [200, 201]).unwrap();
        Classes { numbers: Numbers::Between(ranges.into()), coded: Vec::new() }
    }

    #[test]
    fn a_value_that_has_gone_is_not_beyond_the_bounds() {
        let mut column: Column = [1.0, 9.0].map(Value::from).into_iter().collect();
        assert_eq!(bounded(vec![0.0, 5.0]).of_column(&column), (vec![1, 201], [false, true]));
        column.set(1, Value::NIL);
        assert_eq!(bounded(vec![0.0, 5.0]).of_column(&column), (vec![1, 0], [false, false]));
    }

    proptest! {
        #![proptest_config(crate::engine::seeded(100))]

        #[test]
        fn a_class_has_its_lower_bound_and_the_last_has_both(
            bounds in prop::collection::btree_set(0..400, 2..20), numbers in prop::collection::vec(-9..409, 0..600),
        ) {
            let bounds: Vec<i32> = bounds.into_iter().collect();
            let (top, lower) = bounds.split_last().unwrap();
            let class = |number: &i32| match lower.iter().filter(|&bound| bound <= number).count() {
                0 => 200,
                class => if number > top { 201 } else { class as u8 },
            };
            let expected: Vec<u8> = numbers.iter().map(class).collect();
            let beyond = [200, 201].map(|class| expected.contains(&class));
            let column = numbers.iter().map(|&number| f64::from(number).into()).collect();
            let classes = bounded(bounds.iter().copied().map(f64::from).collect());
            prop_assert_eq!(classes.of_column(&column), (expected, beyond));
        }
    }
}
