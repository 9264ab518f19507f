//! Arithmetic and comparison, cell by cell.
//!
//! Operators only build an expression. It is worked out when its cells are needed, in
//! one pass and without a raster for any step between, since memory is the bottleneck.

use std::sync::Arc;

use super::produce::{self, Lane, PIECE, Pieces, combine};
use super::{Kind, Range, Raster};

/// An expression with more steps than this is worked out at once, so that none grows for ever.
const MAX_STEPS: usize = 24;

/// What to do with two values. Nodata in gives nodata out, but for `Otherwise` and `Has`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Idiv,
    Mod,
    Pow,
    Min,
    Max,
    Eq,
    Ne,
    Lt,
    Le,
    And,
    Or,
    /// The first value where the second is not zero, and nodata elsewhere.
    Mask,
    /// The first value, or the second where the first is nodata.
    Otherwise,
    /// Whether the first value is data.
    Has,
}

/// A raster, or the recipe for one.
#[derive(Clone, Debug)]
pub enum Expression {
    Number(f64),
    Raster(Arc<Raster>),
    Step(Arc<Step>),
}

#[derive(Debug)]
pub struct Step {
    operator: Operator,
    operands: [Expression; 2],
    facts: Facts,
}

/// What is known of an expression before it is worked out.
#[derive(Clone, Copy, Debug)]
struct Facts {
    range: Range,
    is_whole: bool,
    /// Whether every value on the way is a byte, and none is missing.
    is_bytes: bool,
    steps: usize,
    shape: Option<(usize, usize)>,
}

impl From<Raster> for Expression {
    fn from(raster: Raster) -> Self {
        Self::Raster(Arc::new(raster))
    }
}

impl From<f64> for Expression {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl Expression {
    /// The width and height, unless it is a plain number.
    pub fn shape(&self) -> Option<(usize, usize)> {
        self.facts().shape
    }

    /// The operands must have one shape, unless they are numbers.
    pub fn apply(&self, operator: Operator, other: impl Into<Self>) -> Self {
        let other = other.into();
        let (a, b) = (self.facts(), other.facts());
        assert!(a.shape.zip(b.shape).is_none_or(|(a, b)| a == b));
        let (range, is_whole) = operator.bounds(a, b);
        let is_bytes = a.is_bytes
            && b.is_bytes
            && operator != Operator::Mask
            && Kind::holding(range, is_whole) == Kind::Byte;
        let facts = Facts {
            range,
            is_whole,
            is_bytes,
            steps: a.steps + b.steps + 1,
            shape: a.shape.or(b.shape),
        };
        let step = Self::Step(Arc::new(Step { operator, operands: [self.clone(), other], facts }));
        if facts.steps > MAX_STEPS { Self::Raster(step.evaluate()) } else { step }
    }

    pub fn evaluate(&self) -> Arc<Raster> {
        match self {
            Self::Raster(raster) => raster.clone(),
            _ if self.facts().is_bytes => Arc::new(self.evaluate_in::<u8>()),
            _ => Arc::new(self.evaluate_in::<f64>()),
        }
    }

    fn facts(&self) -> Facts {
        let leaf = |range: Range, is_whole, is_complete, shape| {
            let is_bytes = is_complete && Kind::holding(range, is_whole) == Kind::Byte;
            Facts { range, is_whole, is_bytes, steps: 0, shape }
        };
        match self {
            Self::Number(number) if number.is_nan() => leaf(Range::of(0.0), true, false, None),
            Self::Number(number) => leaf(Range::of(*number), number.fract() == 0.0, true, None),
            Self::Raster(r) => {
                leaf(r.range, r.kind().is_whole(), !r.has_nodata(), Some((r.width, r.height)))
            }
            Self::Step(step) => step.facts,
        }
    }

    fn evaluate_in<L: Arithmetic>(&self) -> Raster {
        let facts = self.facts();
        let (width, height) = facts.shape.unwrap_or((1, 1));
        produce::raster(
            width,
            height,
            Kind::holding(facts.range, facts.is_whole),
            Pieces::Any,
            || {
                let mut spare = Vec::new();
                move |start, piece: &mut [L]| self.fill(start, piece, &mut spare)
            },
        )
    }

    fn fill<L: Arithmetic>(&self, start: usize, into: &mut [L], spare: &mut Vec<Vec<L>>) {
        match self {
            Self::Number(number) => into.fill(L::of(*number)),
            Self::Raster(raster) => L::load(raster, start, into),
            Self::Step(step) => {
                step.operands[0].fill(start, into, spare);
                if let Self::Raster(raster) = &step.operands[1]
                    && let Some(cells) = L::view(raster)
                {
                    return L::apply(step.operator, into, &cells[start..]);
                }
                let mut other = spare.pop().unwrap_or_else(|| vec![L::default(); PIECE]);
                step.operands[1].fill(start, &mut other[..into.len()], spare);
                L::apply(step.operator, into, &other);
                spare.push(other);
            }
        }
    }
}

impl Operator {
    /// Bounds on the result, and whether it is whole.
    fn bounds(self, a: Facts, b: Facts) -> (Range, bool) {
        let corners = |operation: fn(f64, f64) -> f64| {
            let ends = |range: Range| [range.min, range.max];
            let all = ends(a.range).map(|a| ends(b.range).map(|b| Range::of(operation(a, b))));
            all.into_iter().flatten().fold(Range::EMPTY, Range::join)
        };
        let is_whole = a.is_whole && b.is_whole;
        match self {
            Self::Add => (corners(|a, b| a + b), is_whole),
            Self::Sub => (corners(|a, b| a - b), is_whole),
            Self::Mul => (corners(|a, b| a * b), is_whole),
            Self::Min | Self::Max | Self::Otherwise => (a.range.join(b.range), is_whole),
            Self::Mask => (a.range, a.is_whole),
            Self::Div | Self::Idiv | Self::Mod | Self::Pow => {
                (Range { min: f64::MIN, max: f64::MAX }, false)
            }
            _ => (Range { min: 0.0, max: 1.0 }, true),
        }
    }
}

trait Arithmetic: Lane {
    fn of(number: f64) -> Self;
    fn apply(operator: Operator, into: &mut [Self], other: &[Self]);
}

impl Arithmetic for u8 {
    fn of(number: f64) -> u8 {
        number as u8
    }

    fn apply(operator: Operator, into: &mut [u8], other: &[u8]) {
        match operator {
            Operator::Add => combine(into, other, u8::wrapping_add),
            Operator::Sub => combine(into, other, u8::wrapping_sub),
            Operator::Mul => combine(into, other, u8::wrapping_mul),
            Operator::Min => combine(into, other, u8::min),
            Operator::Max => combine(into, other, u8::max),
            Operator::Eq => combine(into, other, |a, b| (a == b).into()),
            Operator::Ne => combine(into, other, |a, b| (a != b).into()),
            Operator::Lt => combine(into, other, |a, b| (a < b).into()),
            Operator::Le => combine(into, other, |a, b| (a <= b).into()),
            Operator::And => combine(into, other, |a, b| ((a != 0) & (b != 0)).into()),
            Operator::Or => combine(into, other, |a, b| ((a | b) != 0).into()),
            Operator::Has => into.fill(1),
            // The others either keep the first value, or never run on bytes.
            _ => {}
        }
    }
}

impl Arithmetic for f64 {
    fn of(number: f64) -> f64 {
        number
    }

    fn apply(operator: Operator, into: &mut [f64], other: &[f64]) {
        fn strictly<R: Into<f64>>(
            into: &mut [f64],
            other: &[f64],
            operation: impl Fn(f64, f64) -> R,
        ) {
            combine(into, other, |a, b| {
                if a.is_nan() | b.is_nan() { f64::NAN } else { operation(a, b).into() }
            });
        }
        match operator {
            Operator::Add => combine(into, other, |a, b| a + b),
            Operator::Sub => combine(into, other, |a, b| a - b),
            // Adding zero turns -0 into 0, as storing a whole result would.
            Operator::Mul => combine(into, other, |a, b| a * b + 0.0),
            Operator::Div => combine(into, other, |a, b| a / b),
            Operator::Idiv => combine(into, other, |a, b| (a / b).floor()),
            Operator::Mod => combine(into, other, |a, b| a - (a / b).floor() * b),
            Operator::Pow => strictly(into, other, f64::powf),
            Operator::Min => strictly(into, other, f64::min),
            Operator::Max => strictly(into, other, f64::max),
            Operator::Eq => strictly(into, other, |a, b| a == b),
            Operator::Ne => strictly(into, other, |a, b| a != b),
            Operator::Lt => strictly(into, other, |a, b| a < b),
            Operator::Le => strictly(into, other, |a, b| a <= b),
            Operator::And => strictly(into, other, |a, b| (a != 0.0) & (b != 0.0)),
            Operator::Or => strictly(into, other, |a, b| (a != 0.0) | (b != 0.0)),
            Operator::Mask => strictly(into, other, |a, b| if b == 0.0 { f64::NAN } else { a }),
            Operator::Otherwise => combine(into, other, |a, b| if a.is_nan() { b } else { a }),
            Operator::Has => combine(into, other, |a, _| (!a.is_nan()).into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Operator::*;
    use super::*;
    use crate::engine::raster::tests::{any_raster, known, values};
    use proptest::prelude::*;

    fn expected(operator: Operator, a: Option<f64>, b: Option<f64>) -> Option<f64> {
        let truth = |is_true: bool| f64::from(is_true);
        known(match operator {
            Otherwise => a.or(b)?,
            Has => truth(a.is_some()),
            Add => a? + b?,
            Sub => a? - b?,
            Mul => a? * b? + 0.0,
            Div => a? / b?,
            Max => a?.max(b?),
            Lt => truth(a? < b?),
            Or => truth((a? != 0.0) | (b? != 0.0)),
            _ => a.filter(|_| b.is_some_and(|b| b != 0.0))?,
        })
    }

    proptest! {
        #![proptest_config(crate::engine::seeded(500))]

        #[test]
        fn a_chain_of_operators_agrees_with_plain_numbers(
            raster in any_raster(),
            steps in prop::collection::vec((
                prop::sample::select(&[Add, Sub, Mul, Div, Max, Lt, Or, Mask, Otherwise, Has][..]),
                prop::option::of(prop::sample::select(&[0.0, 2.0, 200.0, -1.0, 0.5][..])),
            ), 1..30),
        ) {
            let (source, original) = (Expression::from(raster.clone()), values(&raster));
            let (mut expression, mut plain) = (source.clone(), original.clone());
            for (operator, number) in steps {
                expression = expression.apply(operator, number.map_or(source.clone(), Expression::from));
                for (value, other) in plain.iter_mut().zip(&original) {
                    *value = expected(operator, *value, number.or(*other));
                }
            }
            prop_assert_eq!(values(&expression.evaluate()), plain);
        }
    }
}
