//! Splits Lua source into tokens, with the lexer of the parser. Whatever reads a model's source
//! without parsing it, such as a hint for an error, goes through here.

use std::ops::Range;

use full_moon::LuaVersion;
use full_moon::tokenizer::{Lexer, LexerResult, Symbol, TokenType};

/// A token other than a space or a comment.
pub struct Token {
    /// Its bytes in the source.
    pub span: Range<usize>,
    pub line: usize,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Name,
    Number,
    Text,
    /// An operator, a bracket or a keyword.
    Symbol(Symbol),
    Invalid,
}

impl Token {
    /// The token as it is written in a source, or in the mask of that source.
    pub fn text<'a>(&self, source: &'a str) -> &'a str {
        source.get(self.span.clone()).unwrap_or_default()
    }
}

/// The length of the byte-order mark and the `#!` line, which Lua skips.
pub(super) fn preamble(source: &[u8]) -> usize {
    let mark = if source.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    let shebang = source[mark..].iter().take_while(|&&byte| source[mark] == b'#' && byte != b'\n');
    mark + shebang.count()
}

/// A source as ASCII text of the same length, in which every token keeps its position. A source
/// may be in any encoding, but the lexer takes only UTF-8.
pub(super) fn mask(source: &[u8]) -> String {
    let preamble = preamble(source);
    let masked = |(at, &byte): (usize, &u8)| match byte {
        _ if at < preamble => ' ',
        b'\r' if source.get(at + 1) != Some(&b'\n') => '\n',
        b'\x0b' | b'\x0c' => ' ',
        // Lua has no use for a backtick, and the lexer panics at one.
        b'`' => '$',
        0x80.. => '_',
        _ => byte.into(),
    };
    source.iter().enumerate().map(masked).collect()
}

/// The tokens of a mask.
pub(super) fn lex(mask: &str) -> Vec<Token> {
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

/// The tokens of a source, which may have syntax errors.
pub fn of(source: &str) -> Vec<Token> {
    lex(&mask(source.as_bytes()))
}

/// The strings that a source gives to a field, as in `name = "a"` or `name = {"a", "b"}`,
/// found without running it.
pub fn literals(source: &[u8], field: &str) -> Vec<String> {
    let source = String::from_utf8_lossy(source);
    let (tokens, text) = (of(&source), |token: &Token| token.text(&source));
    let start = tokens.windows(2).position(|pair| text(&pair[0]) == field && text(&pair[1]) == "=");
    let value = tokens.iter().skip(start.map_or(usize::MAX, |start| start + 2));
    (value.take_while(|token| token.kind == Kind::Text || matches!(text(token), "{" | ",")))
        .filter(|token| token.kind == Kind::Text)
        .map(|token| text(token).trim_matches(['"', '\'']).to_owned())
        .collect()
}
