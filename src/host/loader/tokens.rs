//! The first pass over a source: what its tokens alone can tell.
//!
//! The parser wants UTF-8 and refuses a few things that Lua allows. So it reads a
//! mask: ASCII text of the same length, in which every token keeps its position.

use std::collections::HashSet;
use std::ops::Range;

use full_moon::LuaVersion;
use full_moon::tokenizer::{Lexer, LexerResult, Symbol, TokenType};

use super::Refusal;
use super::edits::Edits;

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

struct Token {
    span: Range<usize>,
    line: usize,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Name,
    Number,
    Text,
    Symbol(Symbol),
    Invalid,
}

/// A source, ready to parse.
#[derive(Default)]
pub(super) struct Scan {
    pub mask: String,
    /// What LuaJIT needs changed between tokens.
    pub edits: Edits,
    /// How often `.past` or `"past"` occurs.
    pub pasts: usize,
    pub uses_env: bool,
    /// Where each loop's body starts, and where each `goto` and each tail call does.
    pub repeats: Vec<usize>,
    /// Names that occur other than in a call, and so may not mean what the API means by them.
    rebound: HashSet<String>,
    /// Names of functions and fields that the source gives a value to.
    assigned: HashSet<String>,
    floor_divisions: Vec<Range<usize>>,
    /// Whether there is a function, a loop or an operator that may need translating.
    has_logic: bool,
}

impl Scan {
    pub fn new(source: &[u8]) -> Result<Self, Refusal> {
        let mut scan = Self::default();
        let preamble = preamble(source);
        scan.edits.replace(0..preamble, "");
        let mask: String = (source.iter().enumerate())
            .map(|(at, &byte)| match byte {
                _ if at < preamble => ' ',
                b'\r' if source.get(at + 1) != Some(&b'\n') => '\n',
                b'\x0b' | b'\x0c' => ' ',
                // Lua has no use for a backtick either, and the parser panics at one.
                b'`' => '$',
                0x80.. => '_',
                _ => byte.into(),
            })
            .collect();

        let tokens = lex(&mask);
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
        self.has_logic || self.uses_env || !self.floor_divisions.is_empty() || self.pasts > 0
    }

    /// Edits that leave only the real syntax errors for LuaJIT to find.
    pub fn without_floor_division(&self) -> Edits {
        let mut edits = self.edits.clone();
        self.floor_divisions.iter().for_each(|span| edits.replace(span.clone(), "/"));
        edits
    }

    fn note(&mut self, tokens: &[Token], at: usize, mask: &str) {
        let Token { span, kind, .. } = &tokens[at];
        let text = |offset: isize| {
            let token = at.checked_add_signed(offset).and_then(|at| tokens.get(at));
            token.map_or("", |token| &mask[token.span.clone()])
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
                self.pasts += usize::from(name == "past" && is_field);
                self.uses_env |= name == "_ENV";
            }
            Kind::Text => {
                let content = text(0).trim_matches(['"', '\'', '[', ']', '=']);
                self.pasts += usize::from(content == "past");
                if text(-2) == "_G" {
                    self.rebound.insert(content.to_owned());
                }
            }
            // Lua 5.3 reads `0then` as two tokens.
            Kind::Number if mask[span.end..].starts_with(|c: char| c.is_alphabetic()) => {
                self.edits.insert(span.end, " ");
            }
            // The parser takes these only at the end of a block, or after a statement.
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

/// The length of the byte-order mark and the `#!` line, which Lua skips.
fn preamble(source: &[u8]) -> usize {
    let mark = if source.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    let shebang = source[mark..].iter().take_while(|&&byte| source[mark] == b'#' && byte != b'\n');
    mark + shebang.count()
}

fn lex(mask: &str) -> Vec<Token> {
    let mut lexer = Lexer::new_lazy(mask, LuaVersion::lua53());
    let mut tokens = Vec::new();
    while let Some(result) = lexer.process_next() {
        let (start, end, kind) = match result {
            LexerResult::Ok(token) | LexerResult::Recovered(token, _) => {
                let kind = match token.token_type() {
                    TokenType::Identifier { .. } => Kind::Name,
                    TokenType::Number { .. } => Kind::Number,
                    TokenType::StringLiteral { .. } => Kind::Text,
                    TokenType::Symbol { symbol } => Kind::Symbol(*symbol),
                    _ => continue,
                };
                (token.start_position(), token.end_position(), kind)
            }
            LexerResult::Fatal(errors) => (errors[0].range().0, errors[0].range().1, Kind::Invalid),
        };
        tokens.push(Token { span: start.bytes()..end.bytes(), line: start.line(), kind });
    }
    tokens
}

pub(super) fn literals(source: &str, field: &str) -> Vec<String> {
    let tokens = lex(&source.replace('`', "$"));
    let text = |token: &Token| &source[token.span.clone()];
    let start = tokens.windows(2).position(|pair| text(&pair[0]) == field && text(&pair[1]) == "=");
    let value = tokens.iter().skip(start.map_or(usize::MAX, |start| start + 2));
    (value.take_while(|token| token.kind == Kind::Text || matches!(text(token), "{" | ",")))
        .filter(|token| token.kind == Kind::Text)
        .map(|token| text(token).trim_matches(['"', '\'']).to_owned())
        .collect()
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
/// It soon ends, and a poll would cost more than its body often does.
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
