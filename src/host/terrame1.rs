//! Recognises what a model has left over from TerraME 1.x, and says what to write instead.

use full_moon::tokenizer::Symbol;
use serde::Serialize;

use super::loader::tokens::{self, Kind, Token};

/// Globals of TerraME 1.x, with what replaces them.
const RETIRED: [(&str, &str); 5] = [
    ("Observer", "use Map{target = cs, select = ...} or Chart{target = cell, select = ...}"),
    ("Legend", "give the colours to the Map: Map{target = cs, select = ..., color = ...}"),
    ("Coord", "give x and y as they are: cs:get(x, y)"),
    ("Pair", "give the Event its action: Event{start = 1, action = function(event) ... end}"),
    ("SpatialIterator", "use Trajectory{target = cs, select = ..., greater = ...}"),
];

/// The loops whose callback got the owner first and the neighbour second, with a name for the owner.
const REORDERED: [(&str, &str); 2] = [("forEachNeighbor", "cell"), ("forEachConnection", "agent")];

/// How the names start that modellers give to a neighbour, in English and in Portuguese.
const NEIGHBOR_NAMES: [&str; 3] = ["neigh", "friend", "viz"];

/// What replaces a global, if it is from TerraME 1.x.
pub(super) fn replacement(global: &str) -> Option<&'static str> {
    RETIRED.iter().find(|(old, _)| *old == global).map(|(_, instead)| *instead)
}

/// A call such as `forEachNeighbor(owner, function(first, second) ...`.
pub(super) struct Callback<'a> {
    function: &'a str,
    owner: &'a str,
    first: &'a str,
    pub second: &'a str,
}

impl<'a> Callback<'a> {
    /// The call that some tokens start with, if it is of a loop whose arguments have been reordered.
    pub fn at(tokens: &[Token], source: &'a str) -> Option<Self> {
        let text = |at: usize| tokens.get(at).map_or("", |token| token.text(source));
        let &(function, usual_owner) = REORDERED.iter().find(|(name, _)| *name == text(0))?;
        let mut depth = 0;
        let is_argument = |token: &&Token| {
            depth += i32::from(token.kind == Kind::Symbol(Symbol::LeftParen));
            depth -= i32::from(token.kind == Kind::Symbol(Symbol::RightParen));
            depth > 0
        };
        let mut arguments = tokens[1..].iter().take_while(is_argument);
        let start = 1 + arguments.position(|token| token.kind == Kind::Symbol(Symbol::Function))?;
        let owner =
            if tokens[2].kind == Kind::Name && text(3) == "," { text(2) } else { usual_owner };
        (text(start + 3) == ",").then(|| Self {
            function,
            owner,
            first: text(start + 2),
            second: text(start + 4),
        })
    }

    /// The call with its callback's arguments in today's order.
    pub fn mended(&self) -> String {
        let Self { function, owner, first, second } = self;
        format!("write {function}({owner}, function({second}, weight, {first}) ... end)")
    }

    /// Whether the names alone show that the arguments are in the old order.
    fn looks_old(&self) -> bool {
        self.first == self.owner
            || NEIGHBOR_NAMES.iter().any(|start| self.second.starts_with(start))
    }
}

/// A call that is written as in TerraME 1.x.
#[derive(Debug, Serialize)]
pub(super) struct OldCall {
    line: usize,
    /// It ends with a line of help.
    message: String,
}

/// The old calls that can be found in a source without running it.
pub(super) fn old_calls(source: &str) -> Vec<OldCall> {
    let tokens = tokens::of(source);
    let old_call = |at: usize| {
        let rest = &tokens[at..];
        let text = |at: usize| rest.get(at).map_or("", |token| token.text(source));
        let (what, help) = match [0, 1, 2, 3].map(text) {
            ["Event", "{", "time", "="] => {
                ("the 'time' of an Event", "write Event{start = ...}".into())
            }
            [":", "execute", "(", _] if rest.get(3)?.kind == Kind::Number => {
                ("'execute' with a final time", "write run(finalTime)".into())
            }
            _ => {
                let callback = Callback::at(rest, source).filter(Callback::looks_old)?;
                ("that order of arguments", callback.mended())
            }
        };
        let message = format!("{what} is from TerraME 1.x\nhelp: {help}");
        Some(OldCall { line: rest[0].line, message })
    };
    (0..tokens.len()).filter_map(old_call).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(source: &str) -> Vec<usize> {
        old_calls(source).iter().map(|call| call.line).collect()
    }

    #[test]
    fn an_old_call_is_found_across_lines() {
        assert_eq!(
            lines("x = 1\nEvent{\ntime = 1}\nforEachNeighbor(c,\nfunction(c, n) end)"),
            [2, 4]
        );
    }

    #[test]
    fn strings_comments_and_other_calls_hold_no_old_call() {
        let source = "print('t:execute(5)') --[=[\nEvent{time = 1} ]=]
            forEachNeighbor(c, rule) f(function(c, neighbor) end)
            forEachNeighbor(c, function(neighbor, weight) end) agent:execute(event) forEachNeighbor(";
        assert!(lines(source).is_empty());
    }
}
