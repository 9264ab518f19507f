//! Reads a field of a cell's `past` without handing that table to the model.
//!
//! `synchronize` fills a cell's table again only while the model has never held it. Reading
//! `cell.past` counts as holding it. So, where all that follows is the read of one field,
//!
//! ```lua
//! cell.past.state        (peek(cell) or cell.past).state
//! ant.cell.past.state    pastOf(ant.cell, "cell").state
//! ```
//!
//! the left becomes the right, which means the same whatever `cell` is. Both helpers are in
//! `lua/language/helpers.lua`. Any read that is left alone is only slower.

use full_moon::ast::{Ast, Expression, Index, Prefix, Suffix, Var, VarExpression};
use full_moon::visitors::Visitor;

use super::dialect::text;
use super::edits::{Edits, span};

/// Adds the edits for every such read, and returns their number.
pub(super) fn rewrite(ast: &Ast, edits: &mut Edits) -> usize {
    let mut rewriter = Rewriter { edits, count: 0 };
    rewriter.visit_ast(ast);
    rewriter.count
}

struct Rewriter<'a> {
    edits: &'a mut Edits,
    count: usize,
}

impl Rewriter<'_> {
    fn rewrite(&mut self, path: &VarExpression) -> Option<()> {
        let suffixes: Vec<_> = path.suffixes().collect();
        let at = suffixes.windows(2).position(|pair| {
            field(pair[0]).is_some_and(|name| name == "past") && is_plain_read(pair[1])
        })?;
        let Suffix::Index(Index::Dot { dot, name }) = suffixes[at] else { return None };
        let start = span(path.prefix()).start;
        if let (Prefix::Name(owner), 0) = (path.prefix(), at) {
            let peek = self.edits.helper("peek");
            self.edits.insert(start, format!("({peek}({}) or ", text(owner)));
            self.edits.insert(span(name).end, ")");
        } else {
            let helper = self.edits.helper("pastOf");
            let owner = suffixes[..at].last().and_then(|suffix| field(suffix));
            self.edits.insert(start, format!(" {helper}("));
            self.edits.replace(span(dot), ", ");
            self.edits
                .replace(span(name), owner.map_or("nil)".into(), |name| format!("'{name}')")));
        }
        Some(())
    }
}

impl Visitor for Rewriter<'_> {
    /// What an assignment writes to is no expression, so it is left alone.
    fn visit_expression(&mut self, expression: &Expression) {
        if let Expression::Var(Var::Expression(path)) = expression {
            self.count += usize::from(self.rewrite(path).is_some());
        }
    }
}

/// The name in `.name`.
fn field(suffix: &Suffix) -> Option<String> {
    if let Suffix::Index(Index::Dot { name, .. }) = suffix { Some(text(name)) } else { None }
}

/// Whether a suffix reads a field, with no call in its key that could synchronize meanwhile.
fn is_plain_read(suffix: &Suffix) -> bool {
    match suffix {
        Suffix::Index(Index::Brackets { expression, .. }) => has_no_call(expression),
        other => matches!(other, Suffix::Index(_)),
    }
}

fn has_no_call(key: &Expression) -> bool {
    match key {
        Expression::Number(_) | Expression::String(_) | Expression::Var(Var::Name(_)) => true,
        Expression::Var(Var::Expression(path)) => {
            matches!(path.prefix(), Prefix::Name(_)) && path.suffixes().all(is_plain_read)
        }
        Expression::BinaryOperator { lhs, rhs, .. } => has_no_call(lhs) && has_no_call(rhs),
        _ => false,
    }
}
