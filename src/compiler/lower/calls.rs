//! Calls. A Lua function is inlined, and a function of the engine is called as Lua would call it.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::terms::{NIL, Term, UNHOLDABLE};
use super::{Flow, Input, Lowering};
use crate::compiler::ir::{CType, Form, Label, Native, Operand, Operation, Step};
use crate::compiler::syntax::{Function, Local};
use crate::compiler::world::{Callee, Datum, Id};
use crate::engine::column::Kinds;

/// How many calls may be open. This also ends a recursion.
const MAX_DEPTH: usize = 16;

/// One call of a Lua function.
pub(super) struct Frame {
    pub function: Arc<Function>,
    /// The frame in which the rule made the function, if it did.
    pub parent: Option<usize>,
    pub scope: Id,
    pub file: Option<Rc<str>>,
    /// The position of each local among the bindings.
    pub locals: FxHashMap<Local, usize>,
    /// The values of `...`.
    pub rest: Vec<Term>,
    /// The labels of the loops that are open.
    pub loops: Vec<Label>,
    end: Label,
    /// Each `return` so far: the label of an empty block before its `Break`, and its values.
    returns: Vec<(Label, Vec<Term>)>,
}

/// Takes [`Term::Uneven`] off the end of some values, and says whether it was there.
pub(super) fn strip_uneven(values: &mut Vec<Term>) -> bool {
    values.pop_if(|last| matches!(last, Term::Uneven)).is_some()
}

/// The steps of the block with a label.
fn find_block(steps: &mut [Step], label: Label) -> Option<&mut Vec<Step>> {
    steps.iter_mut().find_map(|step| match step {
        Step::Block(found, _) if *found == label => step.bodies_mut().next(),
        _ => step.bodies_mut().find_map(|body| find_block(body, label)),
    })
}

impl Lowering<'_> {
    pub(super) fn frame(&self) -> &Frame {
        &self.frames[self.calls[self.calls.len() - 1]]
    }

    pub(super) fn frame_mut(&mut self) -> &mut Frame {
        &mut self.frames[self.calls[self.calls.len() - 1]]
    }

    /// The first value that a call gives.
    pub(super) fn call_one(&mut self, callee: Term, arguments: Vec<Term>) -> Flow<Term> {
        Ok(self.call(callee, arguments)?.into_iter().next().unwrap_or(NIL))
    }

    pub(super) fn call(&mut self, callee: Term, mut arguments: Vec<Term>) -> Flow<Vec<Term>> {
        const UNEVEN: &str = "passes on a varying number of values";
        let is_uneven = strip_uneven(&mut arguments);
        let (function, parent, scope, file) = match callee {
            Term::Closure(function, frame) => {
                (function, Some(frame), self.frames[frame].scope, self.frames[frame].file.clone())
            }
            Term::Known(Datum::Function(id)) => match self.ask(self.world.callee(id))? {
                Callee::Source { function, scope, file } => (function, None, scope, file),
                _ if is_uneven => return self.exit(UNEVEN),
                Callee::Builtin(name) => return self.builtin(&name, arguments),
                Callee::Native(native) => return Ok(vec![self.native(native, &arguments)?]),
            },
            Term::NextItem if !is_uneven => return self.next_item(&arguments),
            _ => return self.exit("calls something that is not a function"),
        };
        if is_uneven && function.is_variadic {
            return self.exit(UNEVEN);
        }
        if self.calls.len() == MAX_DEPTH {
            return self.exit("has calls that go too deep");
        }
        let rest = arguments.get(function.parameters.len()..).unwrap_or_default().to_vec();
        let (locals, loops, returns, end) =
            (FxHashMap::default(), Vec::new(), Vec::new(), Label(0));
        self.calls.push(self.frames.len());
        self.frames.push(Frame {
            function: function.clone(),
            parent,
            scope,
            file,
            locals,
            rest,
            loops,
            end,
            returns,
        });

        let line = self.line.clone();
        let result = self.block(|this, end| {
            this.frame_mut().end = end;
            this.declare_all(&function.parameters, arguments)?;
            this.statements(&function.body)?;
            this.give_back(Vec::new())
        });
        let returns = std::mem::take(&mut self.frame_mut().returns);
        self.calls.pop();
        if !self.calls.is_empty() {
            self.line = line;
        }
        result.and_then(|()| self.merge(returns))
    }

    pub(super) fn give_back(&mut self, values: Vec<Term>) -> Flow<()> {
        if values.iter().any(|value| matches!(value, Term::Closure(..))) {
            return self.exit("gives back a function that it has made");
        }
        let hole = self.label();
        self.steps.push(Step::Block(hole, Vec::new()));
        self.frame_mut().returns.push((hole, values));
        self.leave(self.frame().end)
    }

    /// The values of the call that is the latest step, whichever `return` gives them.
    fn merge(&mut self, mut returns: Vec<(Label, Vec<Term>)>) -> Flow<Vec<Term>> {
        // The body of a loop may have been lowered several times, and only the last is kept.
        let call = self.steps.len() - 1;
        returns.retain(|(hole, _)| find_block(&mut self.steps[call..], *hole).is_some());
        if let [(_, values)] = &mut returns[..] {
            return Ok(std::mem::take(values));
        }
        let was_uneven = returns
            .iter_mut()
            .map(|(_, values)| strip_uneven(values))
            .fold(false, |any, each| any | each);
        let count = returns.iter().map(|(_, values)| values.len()).max().unwrap_or(0);
        let mut merged = Vec::new();
        for at in 0..count {
            let given: Vec<Term> =
                returns.iter().map(|(_, values)| values.get(at).cloned().unwrap_or(NIL)).collect();
            if given
                .iter()
                .all(|term| matches!((term, &given[0]), (Term::Known(a), Term::Known(b)) if a == b))
            {
                merged.push(given[0].clone());
                continue;
            }
            if given.iter().all(|term| term.kinds() == Kinds::NONE) {
                return self.exit(UNHOLDABLE);
            }
            let result = self.plan.kernel.variable(Kinds::NONE);
            for ((hole, _), term) in returns.iter().zip(&given) {
                let (steps, _) = self.nested(|this| this.put(result, term));
                find_block(&mut self.steps[call..], *hole)
                    .expect("it was found above")
                    .extend(steps);
            }
            merged.push(Term::of_operand(result.into(), self.plan.kernel.variables[result.0]));
        }
        let is_uneven = was_uneven || returns.iter().any(|(_, values)| values.len() < count);
        merged.extend(is_uneven.then_some(Term::Uneven));
        Ok(merged)
    }

    pub(super) fn native(&mut self, native: Native, arguments: &[Term]) -> Flow<Term> {
        const MISFIT: &str = "gives the API an argument that it does not expect";
        if arguments.len() != native.parameters.len() {
            return self.exit(MISFIT);
        }
        let operand = |(argument, kind): (&Term, &CType)| match (argument, kind) {
            (Term::Known(Datum::Handle(id)), CType::Pointer) => {
                Ok(Operand::Input(self.shared_slot(*id, Input::Handle(*id)), Form::Boxed))
            }
            (_, CType::Double | CType::Int) => self.number(argument),
            _ => self.exit(MISFIT),
        };
        let operands =
            arguments.iter().zip(&native.parameters).map(operand).collect::<Flow<_>>()?;
        let kinds = if native.result == CType::Bool { Kinds::BOOLEAN } else { Kinds::NUMBER };
        Ok(self.emit(Operation::Call(native, operands), kinds))
    }
}
