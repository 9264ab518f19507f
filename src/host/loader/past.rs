//! Decides whether a source can tell that `synchronize` reuses `past` tables.
//!
//! It cannot if it only ever reads a field straight out of one, as in
//! `cell.past.state`. Any other use might keep the table or change it.

use full_moon::ast::{Assignment, Ast, FunctionCall, Index, Suffix, Var, VarExpression};
use full_moon::visitors::Visitor;

use super::dialect::text;

/// The number of places that read a field straight out of a `past`.
pub(super) fn reads(ast: &Ast) -> usize {
    let mut counter = Counter::default();
    counter.visit_ast(ast);
    counter.indexed - counter.written
}

#[derive(Default)]
struct Counter {
    indexed: usize,
    written: usize,
}

/// For each pair of neighbouring suffixes, whether it is `.past` and a field of it.
fn fields_of_past<'a>(suffixes: impl Iterator<Item = &'a Suffix>) -> Vec<bool> {
    let is_field = |pair: &[&Suffix]| matches!(pair, [Suffix::Index(Index::Dot { name, .. }), Suffix::Index(_)] if text(name) == "past");
    suffixes.collect::<Vec<_>>().windows(2).map(is_field).collect()
}

impl Visitor for Counter {
    fn visit_var_expression(&mut self, path: &VarExpression) {
        self.indexed += fields_of_past(path.suffixes()).into_iter().filter(|&found| found).count();
    }

    fn visit_function_call(&mut self, call: &FunctionCall) {
        self.indexed += fields_of_past(call.suffixes()).into_iter().filter(|&found| found).count();
    }

    fn visit_assignment(&mut self, assignment: &Assignment) {
        for variable in assignment.variables() {
            if let Var::Expression(path) = variable {
                self.written += usize::from(fields_of_past(path.suffixes()).last() == Some(&true));
            }
        }
    }
}
