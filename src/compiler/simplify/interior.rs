//! A kernel for the cells away from the edges, whose neighbours are at the same offsets.

use crate::compiler::ir::{CELL, Kernel, Operation, Slot, Step};

/// The most steps that one unrolled loop may have.
const LONGEST: usize = 1500;

/// The kernel with each loop over the cell's own neighbours unrolled, if it has these links.
pub fn for_interior(kernel: &Kernel, links: Slot, offsets: &[u32]) -> Kernel {
    Kernel { steps: unroll(kernel.steps.clone(), links, offsets), ..kernel.clone() }
}

fn unroll(steps: Vec<Step>, links: Slot, offsets: &[u32]) -> Vec<Step> {
    let mut done = Vec::new();
    for mut step in steps {
        step.bodies_mut().for_each(|body| *body = unroll(std::mem::take(body), links, offsets));
        match step {
            Step::Let(variable, Operation::Count(slot, cell))
                if slot == links && cell == CELL.into() =>
            {
                done.push(Step::Let(variable, Operation::Copy((offsets.len() as f64).into())));
            }
            Step::Neighbors(walk, body)
                if (walk.links, walk.centre, walk.weight) == (links, CELL.into(), None)
                    && crate::compiler::ir::all(&body).len() * offsets.len() <= LONGEST =>
            {
                for &offset in offsets {
                    done.push(Step::Let(walk.neighbor, Operation::Beside(offset as i32)));
                    done.extend_from_slice(&body);
                }
            }
            _ => done.push(step),
        }
    }
    done
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::{Variable, Walk};

    #[test]
    fn only_the_loop_around_the_cell_itself_is_unrolled() {
        let (near, far) = (Variable(1), Variable(2));
        let around = |centre: Variable, neighbor, body| {
            Step::Neighbors(
                Walk { links: Slot(0), centre: centre.into(), neighbor, weight: None },
                body,
            )
        };
        let inner = around(near, far, vec![Step::Exit(0)]);
        let unrolled =
            unroll(vec![around(CELL, near, vec![inner.clone()])], Slot(0), &[u32::MAX, 1]);
        let beside = |offset| Step::Let(near, Operation::Beside(offset));
        assert_eq!(unrolled, [beside(-1), inner.clone(), beside(1), inner]);
    }
}
