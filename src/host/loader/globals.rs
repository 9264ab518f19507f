//! Finds the names in a source that are globals, by following the scopes of its locals.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use full_moon::ast::{
    Assignment, Ast, Block, FunctionBody, FunctionDeclaration, GenericFor, LocalAssignment,
    LocalFunction, NumericFor, Parameter, Prefix, Repeat, Var,
};
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;

use super::dialect::text;
use super::edits::{Edits, span};

/// One place where a source names a global.
#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Global {
    pub name: String,
    pub span: Range<usize>,
    pub line: usize,
    /// Whether the global itself gets a value there.
    pub is_assigned: bool,
}

/// Every use of a global in a source. A source with a mistake has none, and so has one that names
/// `_ENV`, since its names may be fields of any table.
pub fn globals(source: &[u8]) -> Vec<Global> {
    super::inspect(source, |ast, scan| if scan.uses_env { Vec::new() } else { resolve(ast) })
}

fn resolve(ast: &Ast) -> Vec<Global> {
    let mut resolver = Resolver::default();
    resolver.visit_ast(ast);
    resolver.globals
}

/// Gives `_ENV` its Lua 5.3 meaning, in the rare source that names it: it becomes an ordinary
/// local, and every global becomes one of its fields.
pub(super) fn reach_through_env(ast: &Ast, edits: &mut Edits) {
    let helper = edits.helper("environment");
    edits.begin_with(&format!("local _ENV = {helper}(); "));
    for global in resolve(ast).into_iter().filter(|global| global.name != "_ENV") {
        edits.replace(global.span, format!("_ENV.{}", global.name));
    }
}

#[derive(Default)]
struct Resolver {
    globals: Vec<Global>,
    /// Where the names start that are given a value.
    assigned: HashSet<usize>,
    /// The locals of each open block.
    scopes: Vec<Vec<String>>,
    /// The parameters and loop variables that each block starts with.
    given: HashMap<*const Block, Vec<String>>,
    /// The bodies of `repeat` loops, whose locals last through the condition.
    repeats: Vec<*const Block>,
}

impl Resolver {
    fn resolve(&mut self, name: &TokenReference) {
        let word = text(name);
        if !self.scopes.iter().any(|scope| scope.contains(&word)) {
            let (span, line) = (span(name), name.token().start_position().line());
            let is_assigned = self.assigned.contains(&span.start);
            self.globals.push(Global { name: word, span, line, is_assigned });
        }
    }

    fn declare<'n>(&mut self, names: impl IntoIterator<Item = &'n TokenReference>) {
        if let Some(scope) = self.scopes.last_mut() {
            scope.extend(names.into_iter().map(text));
        }
    }

    /// Notes names that will be locals of a block from its start.
    fn give(&mut self, block: &Block, names: impl IntoIterator<Item = String>) {
        self.given.entry(block).or_default().extend(names);
    }
}

impl Visitor for Resolver {
    fn visit_block(&mut self, block: &Block) {
        self.scopes.push(self.given.remove(&std::ptr::from_ref(block)).unwrap_or_default());
    }

    fn visit_block_end(&mut self, block: &Block) {
        if self.repeats.last() != Some(&std::ptr::from_ref(block)) {
            self.scopes.pop();
        }
    }

    fn visit_repeat(&mut self, repeat: &Repeat) {
        self.repeats.push(repeat.block());
    }

    fn visit_repeat_end(&mut self, _: &Repeat) {
        self.repeats.pop();
        self.scopes.pop();
    }

    fn visit_local_assignment_end(&mut self, local: &LocalAssignment) {
        self.declare(local.names());
    }

    fn visit_local_function(&mut self, function: &LocalFunction) {
        self.declare([function.name()]);
    }

    fn visit_assignment(&mut self, assignment: &Assignment) {
        let names = assignment.variables().iter().filter(|target| matches!(target, Var::Name(_)));
        self.assigned.extend(names.map(|name| span(name).start));
    }

    fn visit_function_declaration(&mut self, function: &FunctionDeclaration) {
        if function.name().names().len() == 1 && function.name().method_name().is_none() {
            self.assigned.insert(span(function.name()).start);
        }
        function.name().names().iter().take(1).for_each(|name| self.resolve(name));
        self.give(
            function.body().block(),
            function.name().method_name().map(|_| "self".to_owned()),
        );
    }

    fn visit_function_body(&mut self, body: &FunctionBody) {
        let name = |parameter: &Parameter| match parameter {
            Parameter::Name(name) => Some(text(name)),
            _ => None,
        };
        self.give(body.block(), body.parameters().iter().filter_map(name));
    }

    fn visit_numeric_for(&mut self, statement: &NumericFor) {
        self.give(statement.block(), [text(statement.index_variable())]);
    }

    fn visit_generic_for(&mut self, statement: &GenericFor) {
        self.give(statement.block(), statement.names().iter().map(text));
    }

    fn visit_var(&mut self, variable: &Var) {
        if let Var::Name(name) = variable {
            self.resolve(name);
        }
    }

    fn visit_prefix(&mut self, prefix: &Prefix) {
        if let Prefix::Name(name) = prefix {
            self.resolve(name);
        }
    }
}
