//! Loops. A short one is unrolled, which makes its variable known, and so any key that is made from it.

use super::calls::strip_uneven;
use super::terms::{NIL, Term};
use super::{Flow, Left, Lowering};
use crate::compiler::ir::{Arithmetic, Comparison, Operation, Step, Unary};
use crate::compiler::syntax::{Expression, Local, Statement};
use crate::compiler::world::Datum;
use crate::engine::column::Kinds;

/// The most turns of a `for` over numbers that are unrolled, and the most of one over a list.
const SHORT: f64 = 12.0;
const LONGEST_LIST: u32 = 64;

const VARYING: &str = "loops over something that differs from cell to cell";

impl Lowering<'_> {
    /// Lowers the body of a loop, again and again until it gives no outer local anything new.
    pub(super) fn turn(&mut self, mut lower: impl FnMut(&mut Self) -> Flow<()>) -> Vec<Step> {
        let (outer, mut oldest) = (self.bindings.len(), self.oldest_changed);
        loop {
            self.oldest_changed = usize::MAX;
            let (body, _) = self.optional(&mut lower);
            oldest = oldest.min(self.oldest_changed);
            if self.oldest_changed >= outer {
                self.oldest_changed = oldest;
                return body;
            }
        }
    }

    /// Lowers something that `break` leaves.
    fn breakable(&mut self, lower: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<()> {
        self.block(|this, label| {
            this.frame_mut().loops.push(label);
            let result = lower(this);
            this.frame_mut().loops.pop();
            result
        })
    }

    pub(super) fn break_loop(&mut self) -> Flow<()> {
        self.leave(*self.frame().loops.last().expect("Lua has checked that a break is in a loop"))
    }

    pub(super) fn repeat(&mut self, lower: impl FnMut(&mut Self) -> Flow<()>) -> Flow<()> {
        self.breakable(|this| {
            let body = this.turn(lower);
            this.steps.push(Step::Loop(body));
            Err(Left)
        })
    }

    pub(super) fn count(
        &mut self,
        local: Local,
        range: &[Expression; 3],
        body: &[Statement],
    ) -> Flow<()> {
        const FRACTIONS: &str = "counts in fractions, or by a step that differs from cell to cell";
        let (start, limit, step) =
            (self.expression(&range[0])?, self.expression(&range[1])?, self.expression(&range[2])?);
        let Some(by) =
            step.number().filter(|by| by.fract() == 0.0 && (1.0..1e9).contains(&by.abs()))
        else {
            return self.exit(FRACTIONS);
        };
        let (whole, size) = (self.unary(Unary::Floor, &start)?, self.unary(Unary::Abs, &start)?);
        for is_fine in [
            self.compare(Comparison::Equal, &whole, &start)?,
            self.compare(Comparison::Less, &size, &1e15.into())?,
        ] {
            self.branch(is_fine, |_| Ok(()), |this| this.exit(FRACTIONS))?;
        }
        // LuaJIT may count in integers, which have no negative zero.
        let start = self.arithmetic(Arithmetic::Add, &start, &0.0.into())?;

        if let (Some(from), Some(to)) = (start.number(), limit.number())
            && (to - from) / by < SHORT
        {
            let turns = (0..).map(|turn| from + by * f64::from(turn));
            return self.breakable(|this| {
                turns.take_while(|&at| if by > 0.0 { at <= to } else { at >= to }).try_for_each(
                    |at| {
                        this.declare(local, Term::derived(at, &[&start, &step]))?;
                        this.statements(body)
                    },
                )
            });
        }

        let (counter, limit) = (
            self.plan.kernel.variable(Kinds::NUMBER),
            Term::Runtime(self.number(&limit)?, Kinds::NUMBER),
        );
        self.put(counter, &start)?;
        self.repeat(|this| {
            let at = this.emit(Operation::Copy(counter.into()), Kinds::NUMBER);
            let (low, high) = if by > 0.0 { (&at, &limit) } else { (&limit, &at) };
            let goes_on = this.compare(Comparison::LessOrEqual, low, high)?;
            this.branch(goes_on, |_| Ok(()), Self::break_loop)?;
            let next = this.arithmetic(Arithmetic::Add, &at, &step)?;
            this.put(counter, &next)?;
            this.declare(local, at)?;
            this.statements(body)
        })
    }

    pub(super) fn iterate(
        &mut self,
        locals: &[Local],
        values: &[Expression],
        body: &[Statement],
    ) -> Flow<()> {
        let mut values = self.list(values)?;
        strip_uneven(&mut values);
        values.resize(3, NIL);
        let (step, state, mut control) = (values[0].clone(), values[1].clone(), values[2].clone());
        self.breakable(|this| {
            for _ in 0..=LONGEST_LIST {
                let given = this.call(step.clone(), vec![state.clone(), control])?;
                control = given.first().cloned().unwrap_or(NIL);
                match control.kinds() {
                    Kinds::NIL => return Ok(()),
                    kinds if kinds.meets(Kinds::NIL) => return this.exit(VARYING),
                    _ => this.declare_all(locals, given)?,
                }
                this.statements(body)?;
            }
            this.exit("loops over a long list with ipairs. Count its positions with a plain for")
        })
    }

    /// One step of `ipairs`.
    pub(super) fn next_item(&mut self, arguments: &[Term]) -> Flow<Vec<Term>> {
        let [list, before] = arguments else { return self.exit(VARYING) };
        let Some(before) = before.number().filter(|before| before.fract() == 0.0) else {
            return self.exit(VARYING);
        };
        let position = Term::from(before + 1.0);
        match self.read_field(list, &position)? {
            Term::Known(Datum::Nil) => Ok(Vec::new()),
            item if item.kinds().meets(Kinds::NIL) => self.exit(VARYING),
            item => Ok(vec![position, item]),
        }
    }
}
