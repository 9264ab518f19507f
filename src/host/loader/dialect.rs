//! Rewrites the expressions that LuaJIT would treat differently from Lua 5.3.

use std::collections::BTreeSet;

use full_moon::ast::{
    BinOp, Call, Expression, FunctionCall, If, Index, Prefix, Return, Suffix, UnOp, Var, While,
};
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;

use super::edits::{Edits, span};
use super::inline;
use super::tokens::Scan;

pub(super) struct Dialect<'a> {
    edits: &'a mut Edits,
    scan: &'a Scan,
    vocabulary: &'a BTreeSet<String>,
    /// Whether the inliner will rewrite calls of `forEach` functions too.
    inline: bool,
    /// For each open expression, the text that follows it and whether it is a concatenation.
    open: Vec<(String, bool)>,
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

    /// `next` has to search for the first key in our fixed order. A test for emptiness need not.
    fn test_emptiness(&mut self, tested: &Expression) {
        if let Expression::FunctionCall(call) = tested
            && let Some((name, arguments)) = inline::global_call(call)
            && text(name) == "next"
            && arguments.len() == 1
            && self.scan.is_builtin("next")
            && !self.scan.uses_env
        {
            let helper = self.edits.helper("anyKey");
            self.edits.replace(span(name), helper);
        }
    }

    /// A tail call erases its caller's frame, and with it the line that an error should show.
    /// Calls of the API can do without, as it never recurses through the model.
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
        let is_concatenation =
            matches!(expression, Expression::BinaryOperator { binop: BinOp::TwoDots(_), .. });
        let (mut before, mut after) = (String::new(), String::new());

        // LuaJIT would write 10^15 as 1e+15 and a negated zero as -0.
        let is_operand = self.open.last().is_some_and(|open| open.1);
        if is_operand && !is_concatenation && !matches!(expression, Expression::String(_)) {
            before = format!(" {}(", self.edits.helper("operand"));
            after = format!(
                ", {})",
                describe(expression).map_or("nil".to_owned(), |name| format!("{name:?}"))
            );
        }
        if let Some((operator, helper)) = wide_operator(expression) {
            before += &format!("({}(", self.edits.helper(helper));
            after.insert_str(0, "))");
            let is_binary = matches!(expression, Expression::BinaryOperator { .. });
            self.edits.replace(span(operator), if is_binary { "," } else { "" });
        }
        if !before.is_empty() {
            self.edits.insert(span(expression).start, before);
        }
        self.open.push((after, is_concatenation));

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
        if let Some((after, _)) = self.open.pop().filter(|open| !open.0.is_empty()) {
            self.edits.insert(span(expression).end, after);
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

/// The operators that LuaJIT lacks or limits to 32 bits, with the helper for each.
fn wide_operator(expression: &Expression) -> Option<(&TokenReference, &'static str)> {
    Some(match expression {
        Expression::UnaryOperator { unop: UnOp::Tilde(token), .. } => (token, "bnot"),
        Expression::BinaryOperator { binop, .. } => match binop {
            BinOp::DoubleSlash(token) => (token, "idiv"),
            BinOp::Ampersand(token) => (token, "band"),
            BinOp::Pipe(token) => (token, "bor"),
            BinOp::Tilde(token) => (token, "bxor"),
            BinOp::DoubleLessThan(token) => (token, "shl"),
            BinOp::DoubleGreaterThan(token) => (token, "shr"),
            _ => return None,
        },
        _ => return None,
    })
}

/// How an error message would name a value.
fn describe(expression: &Expression) -> Option<String> {
    match expression {
        Expression::Var(Var::Name(name)) => Some(format!("variable '{}'", text(name))),
        Expression::Var(Var::Expression(path)) => match path.suffixes().last()? {
            Suffix::Index(Index::Dot { name, .. }) => Some(format!("field '{}'", text(name))),
            _ => None,
        },
        _ => None,
    }
}

/// The last name in what a call calls.
pub(super) fn callee(call: &FunctionCall) -> Option<String> {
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
