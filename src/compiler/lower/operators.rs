//! Lua's operators. Known operands give a known result, by the same arithmetic as at run time.

use super::terms::Term;
use super::{Flow, Lowering};
use crate::compiler::ir::{Arithmetic, Comparison, Operation, Unary};
use crate::compiler::syntax::{Expression, Operator};
use crate::compiler::world::Datum;
use crate::engine::column::Kinds;

impl Lowering<'_> {
    pub(super) fn binary(&mut self, operator: Operator, parts: &[Expression; 2]) -> Flow<Term> {
        if matches!(operator, Operator::And | Operator::Or) {
            return self.logical(operator == Operator::And, parts);
        }
        let (a, b) = self.pair(parts)?;
        match operator {
            Operator::Add => self.arithmetic(Arithmetic::Add, &a, &b),
            Operator::Subtract => self.arithmetic(Arithmetic::Subtract, &a, &b),
            Operator::Multiply => self.arithmetic(Arithmetic::Multiply, &a, &b),
            Operator::Divide => self.arithmetic(Arithmetic::Divide, &a, &b),
            Operator::Power => self.math("pow", &[a, b]),
            Operator::FloorDivide => self.translated("idiv", a, b),
            Operator::Modulo if self.frame().file.is_some() => self.translated("mod", a, b),
            Operator::Modulo => {
                let quotient = self.arithmetic(Arithmetic::Divide, &a, &b)?;
                let times = self.unary(Unary::Floor, &quotient)?;
                let whole = self.arithmetic(Arithmetic::Multiply, &times, &b)?;
                self.arithmetic(Arithmetic::Subtract, &a, &whole)
            }
            Operator::Concatenate => match (a, b) {
                (Term::Known(Datum::Text(a)), Term::Known(Datum::Text(b))) => {
                    Ok(Term::Known(Datum::Text([a, b].concat().into())))
                }
                _ => self.exit("makes a new text"),
            },
            Operator::Equal => self.equal(&a, &b),
            Operator::Unequal => self.equal(&a, &b).map(|is_equal| self.not(&is_equal)),
            Operator::Less => self.compare(Comparison::Less, &a, &b),
            Operator::LessOrEqual => self.compare(Comparison::LessOrEqual, &a, &b),
            Operator::Greater => self.compare(Comparison::Less, &b, &a),
            Operator::GreaterOrEqual => self.compare(Comparison::LessOrEqual, &b, &a),
            Operator::And | Operator::Or => unreachable!(),
        }
    }

    /// An operator for which the loader writes a call of the API.
    fn translated(&mut self, name: &'static str, a: Term, b: Term) -> Flow<Term> {
        let function = self.ask(self.world.helper(name))?;
        self.call_one(Term::Known(function), vec![a, b])
    }

    fn logical(&mut self, is_and: bool, parts: &[Expression; 2]) -> Flow<Term> {
        let first = self.expression(&parts[0])?;
        let is_true = self.truth(&first);
        let Term::Runtime(operand, kinds) = first else {
            return if (is_true.kinds() == Kinds::TRUE) == is_and {
                self.expression(&parts[1])
            } else {
                Ok(first)
            };
        };
        let kept = if is_and { kinds & Kinds::FALSY } else { kinds - Kinds::FALSY };
        if kept == Kinds::NONE {
            return self.expression(&parts[1]);
        }
        let result = self.plan.kernel.variable(Kinds::NONE);
        let needs_second = if is_and { is_true } else { self.not(&is_true) };
        self.branch(
            needs_second,
            |this| this.expression(&parts[1]).and_then(|second| this.put(result, &second)),
            |this| this.put(result, &Term::of_operand(operand, kept)),
        )?;
        Ok(Term::of_operand(result.into(), self.plan.kernel.variables[result.0]))
    }

    pub(super) fn arithmetic(&mut self, operator: Arithmetic, a: &Term, b: &Term) -> Flow<Term> {
        if let (Some(x), Some(y)) = (a.number(), b.number()) {
            let result = match operator {
                Arithmetic::Add => x + y,
                Arithmetic::Subtract => x - y,
                Arithmetic::Multiply => x * y,
                Arithmetic::Divide => x / y,
            };
            return Ok(Term::derived(result, &[a, b]));
        }
        let operation = Operation::Arithmetic(operator, self.number(a)?, self.number(b)?);
        Ok(self.emit(operation, Kinds::NUMBER))
    }

    pub(super) fn unary(&mut self, operator: Unary, a: &Term) -> Flow<Term> {
        if let Some(x) = a.number() {
            let result = match operator {
                Unary::Negate => -x,
                Unary::Floor => x.floor(),
                Unary::Ceil => x.ceil(),
                Unary::Abs => x.abs(),
                Unary::Sqrt => x.sqrt(),
            };
            return Ok(Term::derived(result, &[a]));
        }
        let operation = Operation::Unary(operator, self.number(a)?);
        Ok(self.emit(operation, Kinds::NUMBER))
    }

    pub(super) fn compare(&mut self, comparison: Comparison, a: &Term, b: &Term) -> Flow<Term> {
        if let (Some(x), Some(y)) = (a.number(), b.number()) {
            return Ok(Term::from(match comparison {
                Comparison::Equal => x == y,
                Comparison::Less => x < y,
                Comparison::LessOrEqual => x <= y,
            }));
        }
        let operation = Operation::Compare(comparison, self.number(a)?, self.number(b)?);
        Ok(self.emit(operation, Kinds::BOOLEAN))
    }

    pub(super) fn equal(&mut self, a: &Term, b: &Term) -> Flow<Term> {
        let is_object = |term: &Term| term.kinds().is_within(Kinds::CELL);
        let is_plain = |term: &Term| !term.kinds().meets(Kinds::CELL) && !is_object(term);
        let has_no_kinds = a.kinds() == Kinds::NONE || b.kinds() == Kinds::NONE;
        match (a.datum(), b.datum()) {
            (Some(Datum::Number(_)), Some(Datum::Number(_))) => {
                return self.compare(Comparison::Equal, a, b);
            }
            (Some(x), Some(y)) if x == y => return Ok(true.into()),
            // Two tables may be equal by their `__eq`.
            _ if has_no_kinds && !is_plain(a) && !is_plain(b) => {
                return self.exit("compares tables or functions");
            }
            (Some(_), Some(_)) => return Ok(false.into()),
            _ => {}
        }
        let common = a.kinds() & b.kinds();
        if common == Kinds::NONE {
            return Ok(false.into());
        }
        let (x, y) = (self.operand(a)?, self.operand(b)?);
        if !common.meets(Kinds::NUMBER) {
            return Ok(self.emit(Operation::Same(x, y), Kinds::BOOLEAN));
        }
        // Taken as a number, any other value is a NaN, and so equal to nothing.
        let as_numbers = self.emit(Operation::Compare(Comparison::Equal, x, y), Kinds::BOOLEAN);
        if common.is_within(Kinds::NUMBER) {
            return Ok(as_numbers);
        }
        let (is_number, as_others) =
            (self.is(a, Kinds::NUMBER), self.emit(Operation::Same(x, y), Kinds::BOOLEAN));
        self.select(is_number, &as_numbers, &as_others)
    }
}
