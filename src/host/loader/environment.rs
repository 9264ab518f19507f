//! Gives `_ENV` its Lua 5.3 meaning, in the rare source that names it.
//!
//! `_ENV` becomes an ordinary local, and every global becomes one of its fields.

use std::collections::HashMap;

use full_moon::ast::{
    Block, FunctionBody, FunctionDeclaration, GenericFor, LocalAssignment, LocalFunction,
    NumericFor, Parameter, Prefix, Repeat, Var,
};
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;

use super::dialect::text;
use super::edits::{Edits, span};

pub(super) struct Environment<'a> {
    edits: &'a mut Edits,
    /// The locals of each open block.
    scopes: Vec<Vec<String>>,
    /// The parameters and loop variables that each block starts with.
    given: HashMap<*const Block, Vec<String>>,
    /// The bodies of `repeat` loops, whose locals last through the condition.
    repeats: Vec<*const Block>,
}

impl<'a> Environment<'a> {
    pub fn new(edits: &'a mut Edits) -> Self {
        let helper = edits.helper("environment");
        edits.begin_with(&format!("local _ENV = {helper}(); "));
        let scopes = vec![vec!["_ENV".to_owned()]];
        Self { edits, scopes, given: HashMap::new(), repeats: Vec::new() }
    }

    fn resolve(&mut self, name: &TokenReference) {
        let word = text(name);
        if !self.scopes.iter().any(|scope| scope.contains(&word)) {
            self.edits.replace(span(name), format!("_ENV.{word}"));
        }
    }

    fn declare<'n>(&mut self, names: impl IntoIterator<Item = &'n TokenReference>) {
        if let Some(scope) = self.scopes.last_mut() {
            scope.extend(names.into_iter().map(text));
        }
    }

    fn give(&mut self, block: &Block, names: impl IntoIterator<Item = String>) {
        self.given.entry(block).or_default().extend(names);
    }
}

impl Visitor for Environment<'_> {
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

    fn visit_function_declaration(&mut self, function: &FunctionDeclaration) {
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
