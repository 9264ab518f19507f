//! The names that a source gives to the arguments of its calls, as in `Event{start = 1}`.
//!
//! Looking for a misspelt one at each call forces compiled code to build the table. The API
//! can do without that where this list shows that the source has none.

use std::collections::BTreeSet;

use full_moon::ast::{Ast, Call, Expression, Field, FunctionArgs, FunctionCall, Suffix};
use full_moon::visitors::Visitor;

use super::dialect::{callee, text};

/// For each call with a table written in it, the name of the function and then the table's keys.
pub(super) fn named(ast: &Ast) -> BTreeSet<Vec<String>> {
    let mut calls = Calls(BTreeSet::new());
    calls.visit_ast(ast);
    calls.0
}

struct Calls(BTreeSet<Vec<String>>);

fn describe(call: &FunctionCall, suffix: &Suffix) -> Option<Vec<String>> {
    let (name, arguments) = match suffix {
        Suffix::Call(Call::MethodCall(method)) => (text(method.name()), method.args()),
        Suffix::Call(Call::AnonymousCall(arguments)) => match call.prefix() {
            full_moon::ast::Prefix::Name(name) if call.suffixes().next() == Some(suffix) => {
                (text(name), &**arguments)
            }
            _ => (callee(call)?, &**arguments),
        },
        _ => return None,
    };
    let table = match arguments {
        FunctionArgs::TableConstructor(table) => table,
        FunctionArgs::Parentheses { arguments, .. } => match arguments.iter().last()? {
            Expression::TableConstructor(table) => table,
            _ => return None,
        },
        _ => return None,
    };
    let key = |field: &Field| {
        if let Field::NameKey { key, .. } = field { text(key) } else { String::new() }
    };
    Some(
        [name].into_iter().chain(table.fields().iter().map(key).collect::<BTreeSet<_>>()).collect(),
    )
}

impl Visitor for Calls {
    fn visit_function_call(&mut self, call: &FunctionCall) {
        self.0.extend(call.suffixes().filter_map(|suffix| describe(call, suffix)));
    }
}
