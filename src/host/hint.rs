//! Guesses at what a modeller meant, from an error message and the source.

use std::collections::BTreeSet;
use std::ops::Range;

use full_moon::tokenizer::Symbol;

use super::loader::tokens::{self, Kind, Token};
use super::terrame1::{self, Callback};

/// A line with more tokens than this holds data, not rules, and would be slow to search.
const LONGEST_LINE: usize = 400;

/// A word of the faulty line, and advice about it.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Hint<'a> {
    pub word: &'a str,
    pub help: String,
}

/// Whether a global is from TerraME 1.x.
pub(super) fn is_retired(name: &str) -> bool {
    terrame1::replacement(name).is_some()
}

/// The option that `word` is most likely a misspelling of.
pub fn closest<'a>(word: &str, options: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let lower = word.to_lowercase();
    let allowed = (word.len() + 1) / 3;
    options
        .filter(|&option| option != word && option.len().abs_diff(word.len()) <= allowed)
        .map(|option| (strsim::osa_distance(&lower, &option.to_lowercase()), option))
        .filter(|&(distance, _)| distance <= allowed && distance + 1 < word.len())
        .min()
        .map(|(_, option)| option)
}

/// Advice for one of Lua's own errors, which has happened on a line of a source.
pub(super) fn explain<'a>(
    message: &'a str,
    line: usize,
    source: &'a str,
    vocabulary: &BTreeSet<String>,
) -> Option<Hint<'a>> {
    let named = quoted(message).next();
    if message.starts_with("attempt to index local") && message.ends_with("(a number value)") {
        return named.and_then(|word| old_callback(word, source));
    }
    if message.contains("local 'self' (a nil value)") {
        let help = "call a method with a colon, as in agent:execute(), to give it its 'self'";
        return Some(Hint { word: "self", help: help.to_owned() });
    }
    if !message.contains("nil") {
        return None;
    }
    if let Some((word, instead)) = named.zip(named.and_then(terrame1::replacement)) {
        return Some(Hint { word, help: format!("'{word}' is from TerraME 1.x; {instead}") });
    }

    let mut tokens = tokens::of(source);
    drop_data_lines(&mut tokens);
    let mut known = defined_names(&tokens, source);
    known.extend(vocabulary.iter().map(String::as_str));
    // A comparison with nil names nothing, so any word of the line may be at fault.
    let names = tokens.iter().filter(|token| token.line == line && token.kind == Kind::Name);
    let mut suspects: Vec<&str> = names.map(|token| token.text(source)).collect();
    suspects.sort_by_key(|&word| Some(word) != named);
    suspects.into_iter().filter(|word| !known.contains(word)).find_map(|word| {
        let meant = closest(word, known.iter().copied())?;
        Some(Hint { word, help: format!("did you mean '{meant}'?") })
    })
}

/// Recognises a TerraME 1.x callback, in which `word` came second and was the neighbour.
fn old_callback<'a>(word: &'a str, source: &str) -> Option<Hint<'a>> {
    let tokens = tokens::of(source);
    let mut callbacks = (0..tokens.len()).filter_map(|at| Callback::at(&tokens[at..], source));
    let mended = callbacks.find(|callback| callback.second == word)?.mended();
    Some(Hint { word, help: format!("that order of arguments is from TerraME 1.x; {mended}") })
}

fn drop_data_lines(tokens: &mut Vec<Token>) {
    let lines = tokens.chunk_by(|a, b| a.line == b.line);
    let long: BTreeSet<usize> =
        lines.filter(|line| line.len() > LONGEST_LINE).map(|line| line[0].line).collect();
    tokens.retain(|token| !long.contains(&token.line));
}

/// The names that a source declares or gives a value to.
fn defined_names<'a>(tokens: &[Token], source: &'a str) -> BTreeSet<&'a str> {
    use Symbol::{Colon, Comma, Dot, Equal, For, Function, LeftParen, Local};
    let mut defined = BTreeSet::new();
    // Whether a list of names is being declared, as in `local a, b` or `function a.b(c, d)`.
    let mut is_declaring = false;
    for (at, token) in tokens.iter().enumerate() {
        let next = tokens.get(at + 1).map(|token| token.kind);
        match token.kind {
            Kind::Name => {
                if is_declaring || next == Some(Kind::Symbol(Equal)) {
                    defined.insert(token.text(source));
                }
                is_declaring &= next != Some(Kind::Name);
            }
            Kind::Symbol(Local | For | Function) => is_declaring = true,
            Kind::Symbol(Comma | Dot | Colon | LeftParen) => {}
            _ => is_declaring = false,
        }
    }
    defined
}

fn is_word_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The parts of a message that stand in single quotes.
pub(super) fn quoted(message: &str) -> impl Iterator<Item = &str> {
    message.split('\'').skip(1).step_by(2).filter(|word| !word.is_empty())
}

/// Where `word` stands in a line, other than inside a longer word.
pub(super) fn find_word(line: &str, word: &str) -> Option<Range<usize>> {
    line.match_indices(word).map(|(start, _)| start..start + word.len()).find(|span| {
        let joins = |inner: bool, outer: bool| inner && outer;
        !joins(word.starts_with(is_word_part), line[..span.start].ends_with(is_word_part))
            && !joins(word.ends_with(is_word_part), line[span.end..].starts_with(is_word_part))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn help(message: &str, source: &str) -> Option<String> {
        let vocabulary = BTreeSet::from(["forEachCell".to_owned()]);
        explain(message, source.lines().count(), source, &vocabulary).map(|hint| hint.help)
    }

    #[test]
    fn suggests_only_near_spellings() {
        let options = || ["period", "priority", "x"].into_iter();
        assert_eq!(closest("peroid", options()), Some("period"));
        assert_eq!(closest("PRIORITY", options()), Some("priority"));
        assert_eq!(closest("y", options()), None);
        assert_eq!(closest("action", options()), None);
    }

    #[test]
    fn finds_the_misspelt_word_when_lua_names_none() {
        let source = "a = {energy = 1}\nif a.enrgy > 0 then end";
        assert_eq!(
            help("attempt to compare number with nil", source).unwrap(),
            "did you mean 'energy'?"
        );
    }

    #[test]
    fn a_word_that_is_set_somewhere_is_not_a_misspelling() {
        let source = "a = {cost = 1}\nfunction f() a.costs = 2 end\nprint(a.costs + 1)";
        assert_eq!(
            help("attempt to perform arithmetic on field 'costs' (a nil value)", source),
            None
        );
    }

    #[test]
    fn strings_and_comments_neither_define_nor_misspell_a_name() {
        let source =
            "--[[\nenrgy = 1 ]] a = {energy = 1, [\"it's\"] = 2}\nprint(\"it's -- \", a.enrgy > 0)";
        assert_eq!(
            help("attempt to compare number with nil", source).unwrap(),
            "did you mean 'energy'?"
        );
    }
}
