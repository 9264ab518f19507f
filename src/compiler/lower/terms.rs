//! What lowering knows of a value, and how a value becomes an operand.

use std::sync::Arc;

use super::{Flow, Input, Lowering};
use crate::compiler::ir::{Form, Operand, Operation, Step, Variable};
use crate::compiler::syntax::Function;
use crate::compiler::world::{Datum, Neighborhood};
use crate::engine::column::{Kinds, Value};

#[derive(Clone, Debug)]
pub(super) enum Term {
    Known(Datum),
    /// A number that is known for this loop. It stays out of the code, since the next may have another.
    Parameter(f64),
    /// An operand that nothing assigns again while the term is in use.
    Runtime(Operand, Kinds),
    /// A function that the rule has made, and the frame that it was made in.
    Closure(Arc<Function>, usize),
    /// The `past` of a cell.
    Past(Operand),
    Neighborhood(Operand, Neighborhood),
    /// A table that the rule has made, by its position among the records.
    Record(usize),
    /// The function that `ipairs` gives.
    NextItem,
    /// It follows the values of a call whose `return`s differ in length, and were filled up with nil.
    Uneven,
}

pub(super) const NIL: Term = Term::Known(Datum::Nil);

impl From<bool> for Term {
    fn from(is_true: bool) -> Self {
        Self::Known(Datum::Boolean(is_true))
    }
}

impl From<f64> for Term {
    fn from(number: f64) -> Self {
        Self::Known(Datum::Number(number.into()))
    }
}

impl From<&str> for Term {
    fn from(text: &str) -> Self {
        Self::Known(Datum::Text(text.as_bytes().into()))
    }
}

impl Term {
    pub fn of_world(datum: Datum) -> Self {
        let term = Self::Known(datum);
        term.number().map_or(term, Self::Parameter)
    }

    pub fn of_operand(operand: Operand, kinds: Kinds) -> Self {
        match kinds {
            Kinds::NIL => NIL,
            Kinds::FALSE => false.into(),
            Kinds::TRUE => true.into(),
            _ => Self::Runtime(operand, kinds),
        }
    }

    /// A number that was worked out from some terms, and is as lasting as the least of them.
    pub fn derived(number: f64, from: &[&Self]) -> Self {
        let is_fixed = from.iter().all(|term| matches!(term, Self::Known(_)));
        if is_fixed { number.into() } else { Self::Parameter(number) }
    }

    pub fn datum(&self) -> Option<Datum> {
        match self {
            Self::Known(datum) => Some(datum.clone()),
            Self::Parameter(number) => Some(Datum::Number((*number).into())),
            _ => None,
        }
    }

    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Known(Datum::Number(value)) => value.number(),
            Self::Parameter(number) => Some(*number),
            _ => None,
        }
    }

    /// No kinds at all, for a table or a function, which compiled code cannot hold.
    pub fn kinds(&self) -> Kinds {
        match self {
            Self::Known(Datum::Nil) => Kinds::NIL,
            Self::Known(Datum::Boolean(false)) => Kinds::FALSE,
            Self::Known(Datum::Boolean(true)) => Kinds::TRUE,
            Self::Known(Datum::Text(_)) => Kinds::TEXT,
            Self::Known(Datum::Cell(_)) => Kinds::CELL,
            Self::Runtime(_, kinds) => *kinds,
            _ => self.number().map_or(Kinds::NONE, |number| Kinds::of(number.into())),
        }
    }
}

pub(super) const UNHOLDABLE: &str = "chooses between tables or functions, or stores one";

impl Lowering<'_> {
    /// Adds an operation whose result has some kinds.
    pub(super) fn emit(&mut self, operation: Operation, kinds: Kinds) -> Term {
        Term::of_operand(self.temporary(operation, kinds), kinds)
    }

    pub(super) fn temporary(&mut self, operation: Operation, kinds: Kinds) -> Operand {
        let variable = self.plan.kernel.variable(kinds);
        self.steps.push(Step::Let(variable, operation));
        variable.into()
    }

    /// Gives a variable a value, and makes it wide enough for that.
    pub(super) fn put(&mut self, variable: Variable, term: &Term) -> Flow<()> {
        let operand = self.operand(term)?;
        let kinds = &mut self.plan.kernel.variables[variable.0];
        *kinds = *kinds | term.kinds();
        self.steps.push(Step::Let(variable, Operation::Copy(operand)));
        Ok(())
    }

    /// A known value as a column would hold it.
    pub(super) fn value(&mut self, datum: &Datum) -> Flow<Value> {
        match datum {
            Datum::Nil => Ok(Value::NIL),
            Datum::Boolean(is_true) => Ok(if *is_true { Value::TRUE } else { Value::FALSE }),
            Datum::Number(value) => Ok(*value),
            Datum::Text(text) => self.ask(self.world.encode(text)),
            _ => self.exit(UNHOLDABLE),
        }
    }

    pub(super) fn operand(&mut self, term: &Term) -> Flow<Operand> {
        match term {
            Term::Known(Datum::Cell(row)) => {
                Ok(Operand::Input(self.slot(Input::Row(*row)), Form::Row))
            }
            Term::Known(datum) => self.value(datum).map(Operand::Constant),
            Term::Parameter(number) => {
                Ok(Operand::Input(self.slot(Input::Value((*number).into())), Form::Number))
            }
            Term::Runtime(operand, _) => Ok(*operand),
            _ => self.exit(UNHOLDABLE),
        }
    }

    /// Whether a value has one of some kinds.
    pub(super) fn is(&mut self, term: &Term, wanted: Kinds) -> Term {
        match *term {
            Term::Runtime(operand, kinds) if kinds.meets(wanted) && !kinds.is_within(wanted) => {
                self.emit(Operation::Is(operand, kinds & wanted), Kinds::BOOLEAN)
            }
            _ => term.kinds().meets(wanted).into(),
        }
    }

    pub(super) fn not(&mut self, term: &Term) -> Term {
        match *term {
            Term::Runtime(operand, Kinds::BOOLEAN) => {
                self.emit(Operation::Not(operand), Kinds::BOOLEAN)
            }
            _ => self.is(term, Kinds::FALSY),
        }
    }

    /// A value as a condition: true, false, or an operand with one of the two.
    pub(super) fn truth(&mut self, term: &Term) -> Term {
        if term.kinds() == Kinds::BOOLEAN {
            return term.clone();
        }
        let is_false = self.not(term);
        self.not(&is_false)
    }

    /// Exits unless a value has one of some kinds.
    pub(super) fn narrow(&mut self, term: &Term, wanted: Kinds, reason: &str) -> Flow<Term> {
        let fits = self.is(term, wanted);
        self.branch(fits, |_| Ok(()), |this| this.exit(reason))?;
        Ok(match *term {
            Term::Runtime(operand, kinds) => Term::of_operand(operand, kinds & wanted),
            _ => term.clone(),
        })
    }

    pub(super) fn number(&mut self, term: &Term) -> Flow<Operand> {
        let number =
            self.narrow(term, Kinds::NUMBER, "computes with something that is not a number")?;
        self.operand(&number)
    }

    /// One of two values, both of which have been worked out.
    pub(super) fn select(&mut self, condition: Term, then: &Term, otherwise: &Term) -> Flow<Term> {
        let Term::Runtime(condition, _) = condition else {
            return Ok(if condition.kinds() == Kinds::TRUE { then } else { otherwise }.clone());
        };
        let choice = Operation::Select(condition, self.operand(then)?, self.operand(otherwise)?);
        Ok(self.emit(choice, then.kinds() | otherwise.kinds()))
    }
}
