//! Removes the steps whose results nothing needs.

use crate::compiler::ir::{self, Kernel, Operand, Step};

pub fn prune(kernel: &mut Kernel) {
    loop {
        let mut is_read = vec![false; kernel.variables.len()];
        kernel.carried.iter().for_each(|(variable, _)| is_read[variable.0] = true);
        let steps = ir::all(&kernel.steps);
        for operand in steps.iter().flat_map(|step| step.operands()) {
            if let Operand::Variable(variable) = operand {
                is_read[variable.0] = true;
            }
        }
        let before = steps.len();
        remove_unread(&mut kernel.steps, &is_read);
        if ir::all(&kernel.steps).len() == before {
            return;
        }
    }
}

fn remove_unread(steps: &mut Vec<Step>, is_read: &[bool]) {
    steps.retain_mut(|step| {
        step.bodies_mut().for_each(|body| remove_unread(body, is_read));
        match step {
            Step::Let(variable, operation) => is_read[variable.0] || operation.draws(),
            Step::If(..) | Step::Block(..) | Step::Neighbors(..) => {
                step.bodies().any(|body| !body.is_empty())
            }
            _ => true,
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::{Operation, Slot};
    use crate::engine::column::Kinds;

    #[test]
    fn only_what_leads_to_an_effect_stays() {
        let mut kernel = Kernel::default();
        let [a, b, c, total] = [(); 4].map(|()| kernel.variable(Kinds::NUMBER));
        let needed = [Step::Let(a, Operation::Turn), Step::Let(total, Operation::Copy(a.into()))];
        kernel.carried.push((total, Slot(0)));
        kernel.steps = vec![
            Step::Let(b, Operation::Turn),
            Step::If(b.into(), vec![Step::Let(c, Operation::Turn)], vec![]),
        ];
        kernel.steps.extend(needed.clone());
        prune(&mut kernel);
        assert_eq!(kernel.steps, needed);
    }
}
