//! Marks at which the REPL's debugger can stop a model: one on each line that starts a statement.
//!
//! A mark is a branch, and at a branch LuaJIT keeps every local up to date. So the marks also
//! ensure that the locals shown after an error in compiled code are the true ones.

use std::collections::BTreeMap;

use full_moon::ast::{FunctionBody, LastStmt, Stmt};
use full_moon::node::Node;
use full_moon::tokenizer::Position;
use full_moon::visitors::Visitor;

use super::edits::Edits;

struct Marks<'a> {
    source: &'a [u8],
    /// How many functions and loops are open.
    depth: usize,
    /// For each line, the depth and the position of its mark.
    lines: BTreeMap<usize, (usize, usize)>,
}

fn is_loop(statement: &Stmt) -> bool {
    matches!(
        statement,
        Stmt::While(_) | Stmt::Repeat(_) | Stmt::NumericFor(_) | Stmt::GenericFor(_)
    )
}

impl Marks<'_> {
    /// Gives a statement the mark of its line, unless an earlier one that is as deeply nested has it.
    /// So where a whole loop or function stands on one line, its body gets the mark.
    fn offer(&mut self, statement: &impl Node) {
        // A label gets no mark. The parser sees `break` as a label too, so this looks at the source.
        let is_label = |start: &Position| self.source[start.bytes()] == b':';
        let Some(start) = statement.start_position().filter(|start| !is_label(start)) else {
            return;
        };
        let mark = self.lines.entry(start.line()).or_insert((self.depth, start.bytes()));
        if self.depth > mark.0 {
            *mark = (self.depth, start.bytes());
        }
    }
}

impl Visitor for Marks<'_> {
    fn visit_stmt(&mut self, statement: &Stmt) {
        self.offer(statement);
        self.depth += usize::from(is_loop(statement));
    }

    fn visit_stmt_end(&mut self, statement: &Stmt) {
        self.depth -= usize::from(is_loop(statement));
    }

    fn visit_last_stmt(&mut self, statement: &LastStmt) {
        self.offer(statement);
    }

    fn visit_function_body(&mut self, _: &FunctionBody) {
        self.depth += 1;
    }

    fn visit_function_body_end(&mut self, _: &FunctionBody) {
        self.depth -= 1;
    }
}

/// The position of the mark of each line that has one. Source with a mistake has none.
fn find(source: &[u8]) -> BTreeMap<usize, usize> {
    super::inspect(source, |ast, _| {
        let mut marks = Marks { source, depth: 0, lines: BTreeMap::new() };
        marks.visit_ast(ast);
        marks.lines.into_iter().map(|(line, (_, at))| (line, at)).collect()
    })
}

/// The lines at which a model can be stopped.
pub fn marked_lines(source: &[u8]) -> Vec<usize> {
    find(source).into_keys().collect()
}

/// The source with its marks. Like a poll, each calls a method of strings, if there is one.
pub fn with_marks(source: &[u8]) -> Vec<u8> {
    let mut edits = Edits::default();
    for (line, at) in find(source) {
        edits.insert(at, format!(" if ('').reach_ then ('').reach_({line}) end; "));
    }
    edits.apply(source)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_has_one_mark_in_its_innermost_body() {
        let source =
            b"local t = {\n1}\nfor i = 1, 3 do f(i) g(i) end\n\nwhile t do\nbreak\nend\nreturn t";
        assert_eq!(marked_lines(source), [1, 3, 5, 6, 8]);
        let marked = String::from_utf8(with_marks(source)).unwrap();
        assert!(marked.contains(
            "\nfor i = 1, 3 do  if ('').reach_ then ('').reach_(3) end; f(i) g(i) end\n"
        ));
    }
}
