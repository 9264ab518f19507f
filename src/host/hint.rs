//! Guesses at what a modeller meant, from an error message and the source.

use std::collections::BTreeSet;
use std::ops::Range;

/// Globals of TerraME 1.x, with what replaces them.
const RETIRED: [(&str, &str); 5] = [
    ("Observer", "use Map{target = cs, select = ...} or Chart{target = cell, select = ...}"),
    ("Legend", "give the colours to the Map: Map{target = cs, select = ..., color = ...}"),
    ("Coord", "give x and y as they are: cs:get(x, y)"),
    ("Pair", "give the Event its action: Event{start = 1, action = function(event) ... end}"),
    ("SpatialIterator", "use Trajectory{target = cs, select = ..., greater = ...}"),
];

/// Whether a global is from TerraME 1.x.
pub(super) fn is_retired(name: &str) -> bool {
    RETIRED.iter().any(|(old, _)| *old == name)
}

/// Longer lines hold data, not rules, and would be slow to search.
const LONGEST_LINE: usize = 1000;

/// A word of the faulty line, and advice about it.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Hint<'a> {
    pub word: &'a str,
    pub help: String,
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

/// Advice for one of Lua's own errors.
pub(super) fn explain<'a>(
    message: &'a str,
    line: &'a str,
    source: &str,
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
    if !message.contains("nil") || line.len() >= LONGEST_LINE {
        return None;
    }
    if let Some((word, instead)) = RETIRED.iter().find(|(old, _)| Some(*old) == named) {
        return Some(Hint { word, help: format!("'{word}' is from TerraME 1.x; {instead}") });
    }

    let mut known = defined_words(source);
    known.extend(vocabulary.iter().map(String::as_str));
    // A comparison with nil names nothing, so any word of the line may be at fault.
    let mut suspects: Vec<&str> = words(code(line)).map(|(_, word)| word).collect();
    suspects.sort_by_key(|&word| Some(word) != named);
    suspects.into_iter().filter(|word| !known.contains(word)).find_map(|word| {
        let meant = closest(word, known.iter().copied())?;
        Some(Hint { word, help: format!("did you mean '{meant}'?") })
    })
}

/// Recognises a TerraME 1.x callback, in which `word` came second and was the neighbour.
fn old_callback<'a>(word: &'a str, source: &str) -> Option<Hint<'a>> {
    [("forEachNeighbor", "cell"), ("forEachConnection", "agent")].iter().find_map(
        |(name, owner)| {
            let second = |call: &str| {
                let parameters = call.split_once("function")?.1.split_once(')')?.0;
                Some(parameters.split(',').nth(1)?.trim() == word)
            };
            source.split(name).skip(1).any(|call| second(call) == Some(true)).then(|| Hint {
                word,
                help: format!(
                    "that order of arguments is from TerraME 1.x; \
                 write {name}({owner}, function({word}, weight, {owner}) ... end)"
                ),
            })
        },
    )
}

/// The words that a source declares or gives a value to.
fn defined_words(source: &str) -> BTreeSet<&str> {
    let mut defined = BTreeSet::new();
    for line in source.lines().map(code).filter(|line| line.len() < LONGEST_LINE) {
        for (start, word) in words(line) {
            let (before, after) =
                (line[..start].trim_end(), line[start + word.len()..].trim_start());
            let assigned = after.starts_with('=') && !after.starts_with("==");
            let declared = ["function", "local", "for"].iter().any(|keyword| {
                let between = before.rfind(keyword).map(|at| &before[at..]);
                between.is_some_and(|between| !between.contains(['=', ')']))
            });
            defined.extend((assigned || declared).then_some(word));
        }
    }
    defined
}

/// A line without its comment.
fn code(line: &str) -> &str {
    line.split("--").next().unwrap_or(line)
}

/// The names in a line with their offsets, outside strings and without Lua's keywords.
fn words(line: &str) -> impl Iterator<Item = (usize, &str)> {
    const KEYWORDS: &str = "and break do else elseif end false for function goto if in local nil \
                            not or repeat return then true until while";
    let mut end = 0;
    let mut in_string = false;
    line.split_inclusive(|c| !is_word_part(c)).filter_map(move |piece| {
        let (start, outside) = (end, !in_string);
        end += piece.len();
        in_string ^= piece.ends_with(['"', '\'']);
        let word = piece.trim_end_matches(|c| !is_word_part(c));
        let is_name = word.starts_with(|c: char| !c.is_ascii_digit());
        (outside && is_name && !KEYWORDS.split(' ').any(|k| k == word)).then_some((start, word))
    })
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
        explain(message, source.lines().last()?, source, &vocabulary).map(|hint| hint.help)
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
}
