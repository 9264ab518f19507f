//! Statements, and the order in which the parts of an expression are worked out.

use super::calls::strip_uneven;
use super::terms::{NIL, Term};
use super::{Flow, Lowering};
use crate::compiler::ir::Unary;
use crate::compiler::syntax::{Action, Expression, Statement};
use crate::compiler::world::{Datum, Place};

/// The left side of an assignment, worked out.
enum Target {
    Local(usize),
    Place(Place),
    Field(Term, Term),
}

impl Lowering<'_> {
    pub(super) fn statements(&mut self, statements: &[Statement]) -> Flow<()> {
        for statement in statements {
            self.burn_fuel()?;
            if let Some(file) = self.frame().file.clone() {
                self.line = (file, statement.line);
            }
            self.action(&statement.action)?;
        }
        Ok(())
    }

    fn action(&mut self, action: &Action) -> Flow<()> {
        match action {
            Action::Declare(locals, values) => {
                let values = self.list(values)?;
                self.declare_all(locals, values)
            }
            Action::Assign(targets, values) => self.assign(targets, values),
            Action::Call(call) => self.values(call).map(drop),
            Action::Do(body) => self.statements(body),
            Action::If(condition, then, otherwise) => {
                let condition = self.expression(condition)?;
                self.branch(
                    condition,
                    |this| this.statements(then),
                    |this| this.statements(otherwise),
                )
            }
            Action::While(condition, body) => self.repeat(|this| {
                let goes_on = this.expression(condition)?;
                this.branch(goes_on, |this| this.statements(body), Self::break_loop)
            }),
            Action::Repeat(body, condition) => self.repeat(|this| {
                this.statements(body)?;
                let is_done = this.expression(condition)?;
                this.branch(is_done, Self::break_loop, |_| Ok(()))
            }),
            Action::Count(local, range, body) => self.count(*local, range, body),
            Action::Iterate(locals, values, body) => self.iterate(locals, values, body),
            Action::Return(values) => {
                let values = self.list(values)?;
                self.give_back(values)
            }
            Action::Break => self.break_loop(),
            Action::Unsupported(reason) => self.unsupported(reason),
        }
    }

    /// A modeller cannot change what the API does, and so is told only that it is the API.
    fn unsupported<T>(&mut self, reason: &str) -> Flow<T> {
        self.exit(if self.frame().file.is_some() {
            reason
        } else {
            "calls a function that is not compiled"
        })
    }

    pub(super) fn declare_all(&mut self, locals: &[usize], mut values: Vec<Term>) -> Flow<()> {
        strip_uneven(&mut values);
        let values = values.into_iter().chain(std::iter::repeat(NIL));
        locals.iter().zip(values).try_for_each(|(&local, value)| self.declare(local, value))
    }

    /// Like Lua, this works out the targets, then the values, and then stores from right to left.
    fn assign(&mut self, targets: &[Expression], values: &[Expression]) -> Flow<()> {
        let mut parts = Vec::new();
        for target in targets {
            if let Expression::Index(pair) = target {
                parts.extend(pair.iter());
            }
        }
        let (targets, mut values) = self.watching(&parts, |this| {
            let targets: Vec<Target> =
                targets.iter().map(|target| this.target(target)).collect::<Flow<_>>()?;
            Ok((targets, this.list(values)?))
        })?;
        strip_uneven(&mut values);
        values.resize(targets.len(), NIL);
        targets.into_iter().zip(values).rev().try_for_each(|(target, value)| match target {
            Target::Local(local) => self.write_local(local, value),
            Target::Place(place) => self.write_place(place, &value),
            Target::Field(owner, key) => self.write_field(&owner, &key, &value),
        })
    }

    fn target(&mut self, target: &Expression) -> Flow<Target> {
        match target {
            Expression::Local(local) => Ok(Target::Local(*local)),
            Expression::Outer(name) => {
                self.ask(self.world.variable(self.frame().scope, name)).map(Target::Place)
            }
            Expression::Index(parts) => {
                self.pair(parts).map(|(owner, key)| Target::Field(owner, key))
            }
            _ => self.exit("is nested too deeply"),
        }
    }

    /// Lowers something, and exits if it assigns one of some operands that are just a variable. In
    /// `n + f()`, Lua reads a local `n` after the call and an upvalue before it.
    fn watching<T>(
        &mut self,
        operands: &[&Expression],
        lower: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<T> {
        let before = self.assigned.len();
        let result = lower(self)?;
        if self.assigned.len() > before
            && operands.iter().any(|operand| self.is_assigned_since(operand, before))
        {
            return self.exit("uses a variable beside a call that changes it");
        }
        Ok(result)
    }

    /// The two operands of an operator, or a table and its key.
    pub(super) fn pair(&mut self, parts: &[Expression; 2]) -> Flow<(Term, Term)> {
        let first = self.expression(&parts[0])?;
        let second = self.watching(&[&parts[0]], |this| this.expression(&parts[1]))?;
        Ok((first, second))
    }

    /// A list of expressions, of which the last may give several values.
    pub(super) fn list(&mut self, expressions: &[Expression]) -> Flow<Vec<Term>> {
        let Some((last, others)) = expressions.split_last() else { return Ok(Vec::new()) };
        let mut values: Vec<Term> =
            others.iter().map(|each| self.expression(each)).collect::<Flow<_>>()?;
        values.extend(self.values(last)?);
        Ok(values)
    }

    fn values(&mut self, expression: &Expression) -> Flow<Vec<Term>> {
        match expression {
            Expression::Rest => Ok(self.frame().rest.clone()),
            Expression::Call(callee, method, arguments) => {
                let (mut callee, mut values) = (self.expression(callee)?, Vec::new());
                if let Some(name) = method {
                    values.push(callee);
                    callee =
                        self.read_field(&values[0], &Term::Known(Datum::Text(name.clone())))?;
                }
                values.extend(self.list(arguments)?);
                self.call(callee, values)
            }
            _ => Ok(vec![self.expression(expression)?]),
        }
    }

    pub(super) fn expression(&mut self, expression: &Expression) -> Flow<Term> {
        self.burn_fuel()?;
        Ok(match expression {
            Expression::Nil => NIL,
            Expression::Boolean(is_true) => (*is_true).into(),
            Expression::Number(number) => (*number).into(),
            Expression::Text(text) => Term::Known(Datum::Text(text.clone())),
            Expression::Local(local) => self.read_local(*local),
            Expression::Outer(name) => {
                let place = self.ask(self.world.variable(self.frame().scope, name))?;
                self.read_place(place)?
            }
            Expression::Index(parts) => {
                let (owner, key) = self.pair(parts)?;
                self.read_field(&owner, &key)?
            }
            Expression::Rest | Expression::Call(..) => {
                self.values(expression)?.into_iter().next().unwrap_or(NIL)
            }
            Expression::First(inner) => self.expression(inner)?,
            Expression::Function(function) => {
                Term::Closure(function.clone(), self.calls[self.calls.len() - 1])
            }
            Expression::Table(fields) => self.make_record(fields)?,
            Expression::Not(inner) => {
                let inner = self.expression(inner)?;
                self.not(&inner)
            }
            Expression::Negate(inner) => {
                let inner = self.expression(inner)?;
                self.unary(Unary::Negate, &inner)?
            }
            Expression::Length(inner) => {
                let inner = self.expression(inner)?;
                self.length(&inner)?
            }
            Expression::Binary(operator, parts) => self.binary(*operator, parts)?,
            Expression::Unsupported(reason) => self.unsupported(reason)?,
        })
    }
}
