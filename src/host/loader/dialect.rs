//! Rewrites the expressions and statements that LuaJIT would treat differently from Lua 5.3.

use std::collections::BTreeSet;

use full_moon::ast::{
    BinOp, Call, Expression, FunctionCall, If, Index, NumericFor, Prefix, Return, Stmt, Suffix,
    UnOp, While,
};
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;

use super::edits::{Edits, span};
use super::operators::{is_concatenation, numeral, open_call};
use super::scan::Scan;
use super::{arguments, inline};

pub(super) struct Dialect<'a> {
    edits: &'a mut Edits,
    scan: &'a Scan,
    vocabulary: &'a BTreeSet<String>,
    /// Whether the inliner will rewrite calls of `forEach` functions too.
    inline: bool,
    /// For each open expression, the text that follows it and whether it is a concatenation.
    open: Vec<(Option<String>, bool)>,
}

impl<'a> Dialect<'a> {
    pub fn new(
        edits: &'a mut Edits,
        scan: &'a Scan,
        vocabulary: &'a BTreeSet<String>,
        inline: bool,
    ) -> Self {
        Self { edits, scan, vocabulary, inline, open: Vec::new() }
    }

    /// Rewrites `next(t)` where it only tests whether `t` is empty. Any key will do there, which saves
    /// the search for the first key in the fixed order.
    fn test_emptiness(&mut self, tested: &Expression) {
        if let Expression::FunctionCall(call) = tested
            && let Some((name, parentheses, arguments)) = inline::global_call(call)
            && text(name) == "next"
            && arguments.len() == 1
        {
            let helper = self.edits.helper("anyKey");
            self.edits.insert(span(name).start, format!(" {helper}("));
            self.edits.replace(span(parentheses.tokens().0), ", ");
        }
    }

    /// The call in `return f(...)`, if `f` is of the API. A tail call erases its caller's frame, and
    /// with it the line that an error should show, so it is made an ordinary call. That cannot
    /// overflow the stack, since the API does not recurse through the model.
    fn hides_its_line<'r>(&self, statement: &'r Return) -> Option<&'r FunctionCall> {
        let [Expression::FunctionCall(call)] = statement.returns().iter().collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let name = callee(call)?;
        let is_api = self.vocabulary.contains(&name) && !self.scan.assigns(&name);
        (is_api && !(self.inline && inline::is_loop(call, self.scan))).then_some(call)
    }
}

impl Visitor for Dialect<'_> {
    fn visit_expression(&mut self, expression: &Expression) {
        let is_chained = is_concatenation(expression);
        let continues_chain = is_chained && self.open.last().is_some_and(|open| open.1);
        let after = if continues_chain { None } else { open_call(expression, self.edits) };
        self.open.push((after, is_chained));

        match expression {
            Expression::UnaryOperator { unop: UnOp::Not(_), expression } => {
                self.test_emptiness(expression)
            }
            Expression::BinaryOperator {
                lhs,
                binop: BinOp::TwoEqual(_) | BinOp::TildeEqual(_),
                rhs,
            } if matches!(&**rhs, Expression::Symbol(symbol) if text(symbol) == "nil") => {
                self.test_emptiness(lhs);
            }
            _ => {}
        }
    }

    fn visit_expression_end(&mut self, expression: &Expression) {
        if let Some((Some(after), _)) = self.open.pop() {
            self.edits.insert(span(expression).end, after);
        }
    }

    fn visit_function_call(&mut self, call: &FunctionCall) {
        if !self.scan.uses_env {
            arguments::announce(call, self.edits);
        }
    }

    /// Puts a `;` before a statement that starts with `(`. An edit may have made the statement before
    /// end in a bracket, and Lua would then read the two as one call.
    fn visit_stmt(&mut self, statement: &Stmt) {
        let start = match statement {
            Stmt::FunctionCall(call) => span(call.prefix()).start,
            Stmt::Assignment(assignment) => span(assignment.variables()).start,
            _ => return,
        };
        if self.scan.mask[start..].starts_with('(') {
            self.edits.insert(start, ";");
        }
    }

    fn visit_numeric_for(&mut self, statement: &NumericFor) {
        let start = span(statement.start()).start;
        match Stepping::of(statement) {
            Stepping::Whole => {}
            Stepping::By(_) => self.edits.insert(start, "("),
            Stepping::Computed(_) => {
                let range = self.edits.helper("range");
                self.edits.insert(start, format!(" {range}.first("));
            }
        }
    }

    fn visit_numeric_for_end(&mut self, statement: &NumericFor) {
        match Stepping::of(statement) {
            Stepping::Whole => {}
            Stepping::By(step) => {
                self.edits.insert(span(statement.start()).end, format!(") - {step:?} + {step:?}"))
            }
            Stepping::Computed(step) => {
                let range = self.edits.helper("range");
                self.edits.insert(span(step).end, format!("), {range}.last, {range}.step "));
            }
        }
    }

    fn visit_if(&mut self, statement: &If) {
        self.test_emptiness(statement.condition());
    }

    fn visit_while(&mut self, statement: &While) {
        self.test_emptiness(statement.condition());
    }

    fn visit_return(&mut self, statement: &Return) {
        if let Some(call) = self.hides_its_line(statement) {
            let helper = self.edits.helper("pass");
            self.edits.insert(span(call).start, format!(" {helper}("));
        }
    }

    fn visit_return_end(&mut self, statement: &Return) {
        if let Some(call) = self.hides_its_line(statement) {
            self.edits.insert(span(call).end, ")");
        }
    }
}

/// How a numeric `for` steps. Lua 5.3 takes a step back from the start and then one forward,
/// which can round a fraction, and so change every value and the number of turns.
enum Stepping<'a> {
    /// From a whole numeral, by a whole numeral.
    Whole,
    By(f64),
    Computed(&'a Expression),
}

impl<'a> Stepping<'a> {
    fn of(statement: &'a NumericFor) -> Self {
        let step = match statement.step().map(|step| (step, numeral(step))) {
            None => 1.0,
            Some((_, Some(step))) if step.is_normal() => step,
            Some((step, _)) => return Self::Computed(step),
        };
        let is_whole = |value: f64| value % 1.0 == 0.0;
        if is_whole(step) && numeral(statement.start()).is_some_and(is_whole) {
            Self::Whole
        } else {
            Self::By(step)
        }
    }
}

/// The last name in what a call calls.
fn callee(call: &FunctionCall) -> Option<String> {
    match (call.prefix(), &call.suffixes().collect::<Vec<_>>()[..]) {
        (_, [.., Suffix::Call(Call::MethodCall(method))]) => Some(text(method.name())),
        (_, [.., Suffix::Index(Index::Dot { name, .. }), _]) | (Prefix::Name(name), [_]) => {
            Some(text(name))
        }
        _ => None,
    }
}

pub(super) fn text(token: &TokenReference) -> String {
    token.token().to_string()
}
