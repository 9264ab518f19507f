//! A kernel as operations on sixteen cells at once, each with one byte.
//!
//! That is possible if its turns are independent, it neither loops nor calls nor exits, and each of
//! its values is a code, a boolean or a whole number that provably stays below 256. Both sides of
//! each branch are worked out, and each lane then takes the value from its own side.

use std::collections::BTreeMap;

use super::ir::{Arithmetic, Array, CELL, Comparison, Kernel, Operand, Operation, Slot, Step};
use crate::engine::column::{Kinds, Layout, Value};

/// How many cells one operation serves.
pub const WIDTH: usize = 16;

/// A longer list would be slower than branches that skip most of it.
const LONGEST: usize = 1000;

/// The position of an earlier operation in the list.
pub type Vector = usize;

/// A comparison gives a mask: all bits set where it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lanes {
    /// The bytes of the cells whose rows are so much after those whose turn it is.
    Load(Slot, i32),
    Constant(u8),
    Add(Vector, Vector),
    Compare(Comparison, Vector, Vector),
    /// The mask, and the values where it is set and where it is not.
    Select(Vector, Vector, Vector),
    Store(Slot, Vector),
}

/// What the slots hold in this loop.
pub trait Inputs {
    fn value(&self, slot: Slot) -> Option<Value>;

    /// A number that no row of a column of bytes exceeds during the loop.
    fn highest(&self, slot: Slot) -> u8;
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Held {
    /// A number, and the highest that it may be.
    Byte(Vector, u8),
    /// As in [`Layout::Codes`].
    Code(Vector),
    Mask(Vector),
    Beside(i32),
    /// It holds what lanes cannot, which matters only if it is read.
    Unfit,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Holder {
    Variable(usize),
    /// The cell's own row of the column in a slot. It is stored at the end.
    Column(usize),
}

struct Translator<'a> {
    inputs: &'a dyn Inputs,
    lanes: Vec<Lanes>,
    held: BTreeMap<Holder, Held>,
}

/// The operations for a kernel whose turns are independent.
pub fn translate(kernel: &Kernel, inputs: &dyn Inputs) -> Option<Vec<Lanes>> {
    let held = BTreeMap::from([(Holder::Variable(CELL.0), Held::Beside(0))]);
    let mut this = Translator { inputs, lanes: Vec::new(), held };
    for step in super::ir::all(&kernel.steps) {
        if let Step::Store(array, ..) = step {
            let before = this.load(*array, 0)?;
            this.held.insert(Holder::Column(array.slot.0), before);
        }
    }
    this.steps(&kernel.steps)?;
    for (holder, held) in this.held {
        match (holder, held) {
            (Holder::Column(slot), Held::Byte(bytes, _) | Held::Code(bytes)) => {
                this.lanes.push(Lanes::Store(Slot(slot), bytes))
            }
            (Holder::Column(_), _) => return None,
            _ => {}
        }
    }
    Some(this.lanes)
}

impl Translator<'_> {
    fn add(&mut self, lanes: Lanes) -> Vector {
        self.lanes.push(lanes);
        self.lanes.len() - 1
    }

    fn steps(&mut self, steps: &[Step]) -> Option<()> {
        steps.iter().try_for_each(|step| self.step(step).filter(|()| self.lanes.len() <= LONGEST))
    }

    fn step(&mut self, step: &Step) -> Option<()> {
        let (holder, held) = match *step {
            Step::Let(variable, ref operation) => {
                (Holder::Variable(variable.0), self.operation(operation).unwrap_or(Held::Unfit))
            }
            Step::Store(array, _, value) => {
                let value = self.operand(value)?;
                let stored = if array.layout == Layout::Codes {
                    Held::Code(self.code(value)?)
                } else {
                    value
                };
                (Holder::Column(array.slot.0), stored)
            }
            Step::If(condition, ref then, ref otherwise) => {
                return self.branch(condition, then, otherwise);
            }
            _ => return None,
        };
        self.held.insert(holder, held);
        Some(())
    }

    fn branch(&mut self, condition: Operand, then: &[Step], otherwise: &[Step]) -> Option<()> {
        let (mask, before) = (self.mask(condition)?, self.held.clone());
        self.steps(then)?;
        let after_then = std::mem::replace(&mut self.held, before);
        self.steps(otherwise)?;
        for (holder, first) in after_then {
            let second = self.held.get(&holder).copied().unwrap_or(first);
            let merged = self.select(mask, first, second).unwrap_or(Held::Unfit);
            self.held.insert(holder, merged);
        }
        Some(())
    }

    fn select(&mut self, mask: Vector, a: Held, b: Held) -> Option<Held> {
        Some(match (a, b) {
            _ if a == b => a,
            (Held::Byte(a, first), Held::Byte(b, second)) => {
                Held::Byte(self.add(Lanes::Select(mask, a, b)), first.max(second))
            }
            (Held::Mask(a), Held::Mask(b)) => Held::Mask(self.add(Lanes::Select(mask, a, b))),
            _ => {
                let (a, b) = (self.code(a)?, self.code(b)?);
                Held::Code(self.add(Lanes::Select(mask, a, b)))
            }
        })
    }

    fn constant(&mut self, value: Value) -> Option<Held> {
        let bytes = self.add(Lanes::Constant(Layout::byte(value)));
        match value.code() {
            Some(code) => (code <= 256).then_some(Held::Code(bytes)),
            None => {
                (Kinds::of(value) == Kinds::BYTE).then_some(Held::Byte(bytes, Layout::byte(value)))
            }
        }
    }

    fn operand(&mut self, operand: Operand) -> Option<Held> {
        match operand {
            Operand::Variable(variable) => self.held.get(&Holder::Variable(variable.0)).copied(),
            Operand::Constant(value) => self.constant(value),
            Operand::Input(slot, _) => self.constant(self.inputs.value(slot)?),
        }
    }

    fn code(&mut self, held: Held) -> Option<Vector> {
        match held {
            Held::Code(codes) => Some(codes),
            Held::Mask(mask) => {
                let [yes, no] = [Value::TRUE, Value::FALSE]
                    .map(|value| self.add(Lanes::Constant(Layout::byte(value))));
                Some(self.add(Lanes::Select(mask, yes, no)))
            }
            _ => None,
        }
    }

    fn compare_with(&mut self, comparison: Comparison, value: Value, codes: Vector) -> Vector {
        let constant = self.add(Lanes::Constant(Layout::byte(value)));
        self.add(Lanes::Compare(comparison, constant, codes))
    }

    fn mask(&mut self, operand: Operand) -> Option<Vector> {
        match self.operand(operand)? {
            Held::Mask(mask) => Some(mask),
            Held::Code(codes) => Some(self.compare_with(Comparison::Equal, Value::TRUE, codes)),
            _ => None,
        }
    }

    fn load(&mut self, array: Array, offset: i32) -> Option<Held> {
        if let Some(&written) = self.held.get(&Holder::Column(array.slot.0)) {
            return Some(written);
        }
        let bytes = self.add(Lanes::Load(array.slot, offset));
        match array.layout {
            Layout::Codes => Some(Held::Code(bytes)),
            Layout::Bytes => Some(Held::Byte(bytes, self.inputs.highest(array.slot))),
            Layout::Wide => None,
        }
    }

    fn is(&mut self, codes: Vector, kinds: Kinds) -> Vector {
        let tests = [
            (Kinds::NIL, Comparison::Equal, Value::NIL),
            (Kinds::FALSE, Comparison::Equal, Value::FALSE),
            (Kinds::TRUE, Comparison::Equal, Value::TRUE),
            (Kinds::TEXT, Comparison::Less, Value::TRUE),
        ];
        let none = self.add(Lanes::Constant(0));
        tests.into_iter().filter(|(kind, ..)| kind.meets(kinds)).fold(
            none,
            |found, (_, comparison, value)| {
                let mask = self.compare_with(comparison, value, codes);
                self.add(Lanes::Select(mask, mask, found))
            },
        )
    }

    fn operation(&mut self, operation: &Operation) -> Option<Held> {
        let held: Vec<Option<Held>> =
            operation.operands().into_iter().map(|each| self.operand(each)).collect();
        Some(match (operation, &held[..]) {
            (Operation::Copy(_), &[a]) => a?,
            (Operation::Beside(offset), _) => Held::Beside(*offset),
            (Operation::Load(array, _), &[Some(Held::Beside(offset))]) => {
                self.load(*array, offset)?
            }
            (
                Operation::Arithmetic(Arithmetic::Add, ..),
                &[Some(Held::Byte(a, first)), Some(Held::Byte(b, second))],
            ) => Held::Byte(self.add(Lanes::Add(a, b)), first.checked_add(second)?),
            (
                Operation::Compare(comparison, ..),
                &[Some(Held::Byte(a, _)), Some(Held::Byte(b, _))],
            ) => Held::Mask(self.add(Lanes::Compare(*comparison, a, b))),
            (Operation::Same(..), &[a, b]) => {
                let (a, b) = (self.code(a?)?, self.code(b?)?);
                Held::Mask(self.add(Lanes::Compare(Comparison::Equal, a, b)))
            }
            (Operation::Is(_, kinds), &[a]) => {
                let codes = self.code(a?)?;
                Held::Mask(self.is(codes, *kinds))
            }
            (Operation::Not(a), _) => {
                let (mask, none) = (self.mask(*a)?, self.add(Lanes::Constant(0)));
                Held::Mask(self.add(Lanes::Compare(Comparison::Equal, mask, none)))
            }
            (Operation::Select(condition, ..), &[_, a, b]) => {
                let mask = self.mask(*condition)?;
                self.select(mask, a?, b?)?
            }
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Highest(u8);

    impl Inputs for Highest {
        fn value(&self, _: Slot) -> Option<Value> {
            None
        }

        fn highest(&self, _: Slot) -> u8 {
            self.0
        }
    }

    #[test]
    fn a_sum_fits_only_if_it_cannot_pass_a_byte() {
        let mut kernel = Kernel::default();
        let [cell, one, sum, is_high] = [Kinds::CELL, Kinds::BYTE, Kinds::NUMBER, Kinds::BOOLEAN]
            .map(|kinds| kernel.variable(kinds));
        kernel.steps = vec![
            Step::Let(
                one,
                Operation::Load(Array { slot: Slot(0), layout: Layout::Bytes }, cell.into()),
            ),
            Step::Let(sum, Operation::Arithmetic(Arithmetic::Add, one.into(), one.into())),
            Step::Let(is_high, Operation::Compare(Comparison::Less, 9.0.into(), sum.into())),
            Step::Store(
                Array { slot: Slot(1), layout: Layout::Codes },
                cell.into(),
                is_high.into(),
            ),
        ];
        assert!(translate(&kernel, &Highest(127)).is_some());
        assert!(translate(&kernel, &Highest(128)).is_none());
    }
}
