//! The first pass over a source: what its tokens alone can tell.
//!
//! This refuses source that is too deeply nested for the parser, and finds out whether the source
//! needs parsing at all. The parser refuses a few things that Lua allows, so this also replaces
//! those in the [mask](tokens::mask) that the parser reads.

use std::collections::HashSet;
use std::ops::Range;

use full_moon::tokenizer::Symbol;

use super::Refusal;
use super::edits::Edits;
use super::tokens::{self, Kind, Token};

/// How deep blocks and brackets may nest, which is also Lua's own limit.
const MAX_NESTING: usize = 200;
/// How many operators one expression may chain.
const MAX_OPERATORS: usize = 5000;

/// Operators of other languages, some of which LuaJIT would accept, with Lua's spelling.
const FOREIGN: [(&str, &str); 8] = [
    ("!=", "write ~= for 'not equal'"),
    ("!", "write 'not'"),
    ("&&", "write 'and'"),
    ("||", "write 'or'"),
    ("+=", "write x = x + 1"),
    ("-=", "write x = x - 1"),
    ("*=", "write x = x * 2"),
    ("/=", "write x = x / 2"),
];

/// A source, ready to parse.
#[derive(Default)]
pub(super) struct Scan {
    /// The text for the parser.
    pub mask: String,
    /// What LuaJIT needs changed between tokens.
    pub edits: Edits,
    pub uses_env: bool,
    /// Where code may run again and again, and so needs a check for Ctrl-C: at the start of each
    /// loop's body, and before each `goto` and each tail call.
    pub repeats: Vec<usize>,
    /// Globals that occur other than in a call, and so may have been given another meaning.
    rebound: HashSet<String>,
    /// Names of functions and fields that the source gives a value to.
    assigned: HashSet<String>,
    floor_divisions: Vec<Range<usize>>,
    /// Whether there is a function, a loop, an operator or a `.past` that may need translating.
    has_logic: bool,
}

impl Scan {
    pub fn new(source: &[u8]) -> Result<Self, Refusal> {
        let mut scan = Self::default();
        scan.edits.replace(0..tokens::preamble(source), "");
        let mask = tokens::mask(source);
        let tokens = tokens::lex(&mask);
        check_limits(&tokens)?;
        scan.mask.clone_from(&mask);
        for at in 0..tokens.len() {
            refuse_foreign_operator(&tokens[at], &mask)?;
            scan.note(&tokens, at, &mask);
            match tokens[at].kind {
                Kind::Symbol(Symbol::Do) if ends_short_for(&tokens[..at]) => {}
                Kind::Symbol(Symbol::Do | Symbol::Repeat) => scan.repeats.push(tokens[at].span.end),
                Kind::Symbol(Symbol::Goto) => scan.repeats.push(tokens[at].span.start),
                Kind::Symbol(Symbol::Return) if starts_call(&tokens[at + 1..]) => {
                    scan.repeats.push(tokens[at].span.start)
                }
                _ => {}
            }
        }
        Ok(scan)
    }

    /// Whether a call of this global surely reaches the API, as far as this source goes.
    pub fn is_builtin(&self, name: &str) -> bool {
        !self.rebound.contains(name)
    }

    pub fn assigns(&self, name: &str) -> bool {
        self.assigned.contains(name)
    }

    /// False for a file of plain data, which can be large.
    pub fn needs_parsing(&self) -> bool {
        self.has_logic || self.uses_env || !self.floor_divisions.is_empty()
    }

    /// Edits that leave only the real syntax errors for LuaJIT to find.
    pub fn without_floor_division(&self) -> Edits {
        let mut edits = self.edits.clone();
        self.floor_divisions.iter().for_each(|span| edits.replace(span.clone(), "/"));
        edits
    }

    /// Notes what the token at a position tells of the source.
    fn note(&mut self, tokens: &[Token], at: usize, mask: &str) {
        let Token { span, kind, .. } = &tokens[at];
        let text = |offset: isize| {
            let token = at.checked_add_signed(offset).and_then(|at| tokens.get(at));
            token.map_or("", |token| token.text(mask))
        };
        match kind {
            Kind::Name => {
                let (name, is_field) = (text(0), matches!(text(-1), "." | ":"));
                let is_declared = text(-1) == "function";
                let is_alias = [0, -2].iter().any(|&first| {
                    [-1, 0, 1, 2].map(|offset| text(first + offset)) == ["local", name, "=", name]
                });
                let is_global = !is_field || text(-2) == "_G";
                if is_global && !is_alias && (is_declared || is_field || text(1) != "(") {
                    self.rebound.insert(name.to_owned());
                }
                if is_declared || text(1) == "=" || (is_field && text(-3) == "function") {
                    self.assigned.insert(name.to_owned());
                }
                self.has_logic |= name == "past" && is_field;
                self.uses_env |= name == "_ENV";
            }
            Kind::Text if text(-2) == "_G" => {
                let content = text(0).trim_matches(['"', '\'', '[', ']', '=']);
                self.rebound.insert(content.to_owned());
            }
            // Lua 5.3 reads `0then` as two tokens.
            Kind::Number if mask[span.end..].starts_with(|c: char| c.is_alphabetic()) => {
                self.edits.insert(span.end, " ");
            }
            // The parser takes `break` only at the end of a block, so it gets a label of the same
            // length. It also refuses an empty statement.
            Kind::Symbol(Symbol::Break) => self.mask.replace_range(span.clone(), "::b::"),
            Kind::Symbol(Symbol::Semicolon) if starts_statement(&tokens[..at]) => {
                self.mask.replace_range(span.clone(), " ");
            }
            Kind::Symbol(Symbol::DoubleSlash) => self.floor_divisions.push(span.clone()),
            Kind::Symbol(
                Symbol::Ampersand
                | Symbol::Pipe
                | Symbol::Tilde
                | Symbol::DoubleLessThan
                | Symbol::DoubleGreaterThan
                | Symbol::Function
                | Symbol::While
                | Symbol::For
                | Symbol::TwoDots
                | Symbol::Percent
                | Symbol::TwoEqual
                | Symbol::TildeEqual,
            ) => self.has_logic = true,
            _ => {}
        }
    }
}

/// Whether no statement is open after these tokens, so that a `;` would be an empty one.
fn starts_statement(tokens: &[Token]) -> bool {
    use Symbol::{
        Colon, Comma, Do, Dot, Ellipsis, Else, Function, LeftParen, Repeat, RightParen, Semicolon,
        Then,
    };
    let mut kinds = tokens.iter().rev().map(|token| token.kind);
    match kinds.next() {
        None | Some(Kind::Symbol(Semicolon | Do | Then | Else | Repeat)) => true,
        Some(Kind::Symbol(RightParen)) => {
            let mut before = kinds
                .skip_while(|kind| matches!(kind, Kind::Name | Kind::Symbol(Comma | Ellipsis)));
            before.next() == Some(Kind::Symbol(LeftParen))
                && before.find(|kind| !matches!(kind, Kind::Name | Kind::Symbol(Dot | Colon)))
                    == Some(Kind::Symbol(Function))
        }
        _ => false,
    }
}

/// Whether these tokens start with a call of a name, or of a field or method of one.
fn starts_call(tokens: &[Token]) -> bool {
    let is_path =
        |kind: &Kind| matches!(kind, Kind::Name | Kind::Symbol(Symbol::Dot | Symbol::Colon));
    let mut kinds = tokens.iter().map(|token| token.kind);
    kinds.next() == Some(Kind::Name)
        && kinds.find(|kind| !is_path(kind)) == Some(Kind::Symbol(Symbol::LeftParen))
}

/// Whether these tokens end with the head of a loop between two digits, as in `for dx = -1, 1`.
/// Such a loop soon ends, and a check for Ctrl-C would often cost more than its body.
fn ends_short_for(tokens: &[Token]) -> bool {
    let mut back = tokens.iter().rev().filter(|token| token.kind != Kind::Symbol(Symbol::Minus));
    let [comma, equal, start] = [Symbol::Comma, Symbol::Equal, Symbol::For].map(Kind::Symbol);
    [Kind::Number, comma, Kind::Number, equal, Kind::Name, start].into_iter().all(|kind| {
        back.next().is_some_and(|token| {
            token.kind == kind && (kind != Kind::Number || token.span.len() == 1)
        })
    })
}

fn refuse_foreign_operator(token: &Token, mask: &str) -> Result<(), Refusal> {
    let rest = &mask[token.span.start..];
    match FOREIGN.iter().find(|(operator, _)| rest.starts_with(operator)) {
        Some((operator, help)) => {
            Err(refusal(token, format!("Lua has no operator '{operator}'\nhelp: {help}")))
        }
        None => Ok(()),
    }
}

/// Refuses source that would make the parser recurse without bound.
fn check_limits(tokens: &[Token]) -> Result<(), Refusal> {
    use Symbol::*;
    // For each open block or bracket, the operators that its expression had so far.
    let mut outer = Vec::new();
    let mut operators = 0;
    for token in tokens {
        let Kind::Symbol(symbol) = token.kind else { continue };
        match symbol {
            LeftParen | LeftBrace | LeftBracket | Function | If | Do | Repeat => {
                outer.push(operators)
            }
            RightParen | RightBrace | RightBracket | End | Until => {
                operators = outer.pop().unwrap_or(0)
            }
            Comma | Semicolon | Equal | Local | Return | Then | Else | ElseIf | While | For => {
                operators = outer.last().copied().unwrap_or(0);
            }
            Dot | Colon | TwoColons | Nil | True | False | Ellipsis | Break | Goto | In => {}
            _ => operators += 1,
        }
        if outer.len() > MAX_NESTING {
            return Err(refusal(
                token,
                format!("blocks and brackets nest more than {MAX_NESTING} deep"),
            ));
        }
        if operators > MAX_OPERATORS {
            return Err(refusal(
                token,
                format!("an expression has more than {MAX_OPERATORS} operators"),
            ));
        }
    }
    Ok(())
}

fn refusal(token: &Token, message: String) -> Refusal {
    Refusal { line: token.line, message, second_opinion: None }
}
