//! Replaces short branches by working out both sides and choosing.
//!
//! Which way a rule goes often depends on a random state, which the processor cannot predict. One
//! wrong guess costs as much as twenty operations.

use crate::compiler::ir::{self, Arithmetic, CELL, Kernel, Operand, Operation, Step, Unary};
use crate::engine::column::{Kinds, Layout};

/// The most that both sides together may cost.
const SHORT: usize = 24;

pub fn replace_branches(kernel: &mut Kernel) {
    let mut assignments = vec![0; kernel.variables.len()];
    kernel.carried.iter().for_each(|(variable, _)| assignments[variable.0] += 1);
    for step in ir::all(&kernel.steps) {
        if let Step::Let(variable, _) = step {
            assignments[variable.0] += 1;
        }
    }
    let steps = std::mem::take(&mut kernel.steps);
    kernel.steps = Replacer { kernel, assignments }.replace(steps);
}

/// What it costs to run a step that is not needed; `None` if that could be noticed.
fn cost(step: &Step) -> Option<usize> {
    match step {
        Step::Let(_, Operation::Copy(_) | Operation::Not(_) | Operation::Beside(_)) => Some(0),
        Step::Let(_, Operation::Call(..) | Operation::Count(..)) => None,
        Step::Let(
            _,
            Operation::Arithmetic(Arithmetic::Divide, ..) | Operation::Unary(Unary::Sqrt, _),
        ) => Some(6),
        Step::Let(..) => Some(1),
        Step::Store(_, cell, _) if *cell == CELL.into() => Some(2),
        _ => None,
    }
}

struct Replacer<'a> {
    kernel: &'a mut Kernel,
    /// How many steps assign each variable. One with a single step is read only after that step.
    assignments: Vec<usize>,
}

impl Replacer<'_> {
    fn replace(&mut self, steps: Vec<Step>) -> Vec<Step> {
        let mut done = Vec::new();
        for mut step in steps {
            step.bodies_mut().for_each(|body| *body = self.replace(std::mem::take(body)));
            let total: Option<usize> = step.bodies().flatten().map(cost).sum();
            match step {
                Step::If(condition, then, otherwise)
                    if total.is_some_and(|total| total <= SHORT) =>
                {
                    let condition =
                        self.temporary(Operation::Copy(condition), Kinds::BOOLEAN, &mut done);
                    for (side, steps) in [(true, then), (false, otherwise)] {
                        steps
                            .into_iter()
                            .for_each(|step| self.guard(step, condition, side, &mut done));
                    }
                }
                _ => done.push(step),
            }
        }
        done
    }

    fn temporary(&mut self, operation: Operation, kinds: Kinds, done: &mut Vec<Step>) -> Operand {
        let variable = self.kernel.variable(kinds);
        self.assignments.push(1);
        done.push(Step::Let(variable, operation));
        variable.into()
    }

    /// Adds steps that have the effect of one only if a condition has some value.
    fn guard(&mut self, step: Step, condition: Operand, side: bool, done: &mut Vec<Step>) {
        let choose = |new, old| {
            if side {
                Operation::Select(condition, new, old)
            } else {
                Operation::Select(condition, old, new)
            }
        };
        let guarded = match step {
            Step::Let(variable, operation) if self.assignments[variable.0] > 1 => {
                let new = self.temporary(operation, self.kernel.variables[variable.0], done);
                Step::Let(variable, choose(new, variable.into()))
            }
            Step::Store(array, cell, new) => {
                let kinds = match array.layout {
                    Layout::Bytes => Kinds::BYTE,
                    _ => Kinds::CODED | Kinds::NUMBER,
                };
                let old = self.temporary(Operation::Load(array, cell), kinds, done);
                Step::Store(array, cell, self.temporary(choose(new, old), kinds, done))
            }
            _ => step,
        };
        done.push(guarded);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::Slot;

    fn counting(last: Step) -> Kernel {
        let mut kernel = Kernel::default();
        let [cell, total] = [Kinds::CELL, Kinds::NUMBER].map(|kinds| kernel.variable(kinds));
        let add =
            Step::Let(total, Operation::Arithmetic(Arithmetic::Add, total.into(), 1.0.into()));
        kernel.carried.push((total, Slot(0)));
        kernel.steps = vec![Step::If(cell.into(), vec![add], vec![last])];
        replace_branches(&mut kernel);
        kernel
    }

    #[test]
    fn a_short_branch_goes_and_one_that_exits_stays() {
        let has_branch =
            |kernel: Kernel| kernel.steps.iter().any(|step| matches!(step, Step::If(..)));
        assert!(!has_branch(counting(Step::Let(ir::Variable(1), Operation::Turn))));
        assert!(has_branch(counting(Step::Exit(0))));
    }
}
