//! The operators that LuaJIT lacks, or treats differently from Lua 5.3, as calls of helpers.

use full_moon::ast::{BinOp, Expression, Index, Suffix, UnOp, Var};
use full_moon::tokenizer::TokenReference;

use super::dialect::text;
use super::edits::{Edits, span};

/// Starts a call in place of an expression's operator, if it needs one. The text that it
/// returns goes after the expression.
pub(super) fn open_call(expression: &Expression, edits: &mut Edits) -> Option<String> {
    let (opening, closing) = match expression {
        Expression::UnaryOperator { unop: UnOp::Tilde(token), expression } => {
            edits.replace(span(token), "");
            (edits.helper("bnot"), format!(", {:?}", describe(expression)))
        }
        Expression::BinaryOperator { binop: BinOp::TwoDots(_), .. } => {
            let mut names = Vec::new();
            separate_pieces(expression, edits, &mut names);
            let helper = format!("{}[{}]", edits.helper("concat"), names.len());
            (helper, format!(", {:?}", names.join(",")))
        }
        Expression::BinaryOperator { lhs, binop, rhs } => {
            let helper = edits.helper(helper_for(lhs, binop, rhs)?);
            edits.replace(span(binop), ",");
            match binop {
                BinOp::TwoEqual(_) => (helper, String::new()),
                BinOp::TildeEqual(_) => (format!("not {helper}"), String::new()),
                _ => (helper, format!(", \"{},{}\"", describe(lhs), describe(rhs))),
            }
        }
        _ => return None,
    };
    edits.insert(span(expression).start, format!("({opening}("));
    Some(closing + "))")
}

pub(super) fn is_concatenation(expression: &Expression) -> bool {
    matches!(expression, Expression::BinaryOperator { binop: BinOp::TwoDots(_), .. })
}

/// Puts commas between the operands of a chain of `..`, and lists their names.
fn separate_pieces(expression: &Expression, edits: &mut Edits, names: &mut Vec<String>) {
    if let Expression::BinaryOperator { lhs, binop: BinOp::TwoDots(token), rhs } = expression {
        separate_pieces(lhs, edits, names);
        edits.replace(span(token), ",");
        separate_pieces(rhs, edits, names);
    } else {
        names.push(describe(expression));
    }
}

fn helper_for(left: &Expression, operator: &BinOp, right: &Expression) -> Option<&'static str> {
    Some(match operator {
        BinOp::DoubleSlash(_) => "idiv",
        BinOp::Ampersand(_) => "band",
        BinOp::Pipe(_) => "bor",
        BinOp::Tilde(_) => "bxor",
        BinOp::DoubleLessThan(_) => "shl",
        BinOp::DoubleGreaterThan(_) => "shr",
        // LuaJIT's own `%` is exact where the divisor is a power of two.
        BinOp::Percent(_) if !is_power_of_two(right) => "mod",
        BinOp::TwoEqual(_) | BinOp::TildeEqual(_) if may_be_table(left) && may_be_table(right) => {
            "equal"
        }
        _ => return None,
    })
}

/// The value of a decimal numeral, with its sign if it has one.
pub(super) fn numeral(expression: &Expression) -> Option<f64> {
    match expression {
        Expression::Number(token) => text(token).parse().ok(),
        Expression::UnaryOperator { unop: UnOp::Minus(_), expression } => {
            numeral(expression).map(|value| -value)
        }
        _ => None,
    }
}

fn is_power_of_two(expression: &Expression) -> bool {
    numeral(expression).is_some_and(|value| value % 1.0 == 0.0 && (value as u64).is_power_of_two())
}

fn may_be_table(expression: &Expression) -> bool {
    match expression {
        Expression::Symbol(symbol) => text(symbol) == "...",
        Expression::Number(_) | Expression::String(_) | Expression::Function(_) => false,
        Expression::UnaryOperator { unop: UnOp::Not(_), .. } => false,
        Expression::UnaryOperator { expression, .. }
        | Expression::Parentheses { expression, .. } => may_be_table(expression),
        _ => true,
    }
}

/// How an error message would name a value, if it can.
fn describe(expression: &Expression) -> String {
    let named = |kind: &str, name: &TokenReference| format!("{kind} '{}'", text(name));
    match expression {
        Expression::Var(Var::Name(name)) => named("variable", name),
        Expression::Var(Var::Expression(path)) => match path.suffixes().last() {
            Some(Suffix::Index(Index::Dot { name, .. })) => named("field", name),
            _ => String::new(),
        },
        _ => String::new(),
    }
}
