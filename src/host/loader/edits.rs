//! Changes to a source, by byte position.

use std::collections::BTreeSet;
use std::ops::Range;

use full_moon::node::Node;

/// How the names that the loader introduces start.
pub(super) const PREFIX: &str = "terrars_";

/// Text to put in or around tokens. Insertions at one place keep the order in which
/// they were made, so a walk that wraps nodes on its way in and out nests them rightly.
#[derive(Clone, Debug, Default)]
pub(super) struct Edits {
    changes: Vec<(Range<usize>, String)>,
    /// The functions of `lua/language/helpers.lua` that the new text calls.
    helpers: BTreeSet<&'static str>,
    /// Statements to run before the source.
    prelude: String,
}

/// The bytes of a node, without the space and comments around it.
pub(super) fn span(node: &impl Node) -> Range<usize> {
    // The parser's own range of `a[i]` ends before the bracket, so this takes the range of all its tokens.
    let tokens = node.tokens().map(|token| token.token());
    let ranges = tokens.map(|token| token.start_position().bytes()..token.end_position().bytes());
    ranges.reduce(|all, next| all.start.min(next.start)..all.end.max(next.end)).unwrap_or(0..0)
}

impl Edits {
    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    /// The range must not hold a line break.
    pub fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.changes.push((range, text.into()));
    }

    /// The name under which new text can call a helper.
    pub fn helper(&mut self, name: &'static str) -> String {
        self.helpers.insert(name);
        format!("{PREFIX}{name}")
    }

    pub fn begin_with(&mut self, statement: &str) {
        self.prelude.push_str(statement);
    }

    pub fn apply(&self, source: &[u8]) -> Vec<u8> {
        let mut changes: Vec<_> = self.changes.iter().collect();
        changes.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut edited, mut done) = (Vec::with_capacity(source.len()), 0);
        for (range, text) in changes {
            edited.extend(&source[done..range.start]);
            edited.extend(text.as_bytes());
            done = range.end;
        }
        edited.extend(&source[done..]);
        edited
    }

    /// A chunk that takes the table of helpers and returns the edited source as a function.
    pub fn apply_wrapped(&self, source: &[u8]) -> Vec<u8> {
        let local = |name| format!("local {PREFIX}{name} = (...).{name}; ");
        let locals: String = self.helpers.iter().map(local).collect();
        let opening = format!("{locals}return function(...) {}", self.prelude);
        [opening.as_bytes(), &self.apply(source), b"\nend"].concat()
    }
}
