//! Removes the blocks and breaks that inlining leaves, so that an early `return` becomes a plain `if`.

use crate::compiler::ir::{self, Label, Step};

pub fn flatten(steps: Vec<Step>) -> Vec<Step> {
    let mut flat = Vec::new();
    for mut step in steps {
        step.bodies_mut().for_each(|body| *body = flatten(std::mem::take(body)));
        match step {
            Step::Block(label, body) => {
                let body = drop_breaks(body, label);
                if ir::breaks(&body, label) {
                    flat.push(Step::Block(label, body))
                } else {
                    flat.extend(body)
                }
            }
            _ => flat.push(step),
        }
        if !ir::goes_on(&flat) {
            break;
        }
    }
    flat
}

/// Takes the breaks out of some steps that end the block with a label, where that copies nothing.
fn drop_breaks(mut steps: Vec<Step>, label: Label) -> Vec<Step> {
    let Some(first) = (0..steps.len()).find(|&at| ir::breaks(&steps[at..=at], label)) else {
        return steps;
    };
    let mut rest = steps.split_off(first + 1);
    match steps.pop() {
        Some(Step::Break(_)) => return steps,
        Some(Step::If(condition, mut then, mut otherwise))
            if rest.is_empty() || !ir::goes_on(&then) || !ir::goes_on(&otherwise) =>
        {
            if ir::goes_on(&then) { &mut then } else { &mut otherwise }.append(&mut rest);
            steps.push(Step::If(
                condition,
                drop_breaks(then, label),
                drop_breaks(otherwise, label),
            ));
        }
        other => steps.extend(other.into_iter().chain(drop_breaks(rest, label))),
    }
    steps
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::{CELL, Operation, Variable};

    fn set(number: usize) -> Step {
        Step::Let(Variable(number), Operation::Turn)
    }

    #[test]
    fn what_follows_an_early_return_becomes_the_other_side() {
        let early = Step::If(CELL.into(), vec![set(1), Step::Break(Label(1))], vec![]);
        let call = Step::Block(Label(1), vec![early, set(2), Step::Break(Label(1))]);
        assert_eq!(
            flatten(vec![call, set(3)]),
            [Step::If(CELL.into(), vec![set(1)], vec![set(2)]), set(3)]
        );
    }

    #[test]
    fn a_break_out_of_a_loop_stays() {
        let block = Step::Block(Label(1), vec![Step::Loop(vec![Step::Break(Label(1))])]);
        assert_eq!(flatten(vec![block.clone()]), [block]);
    }
}
