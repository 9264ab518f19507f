//! Translates a modeller's Lua 5.3 into source that LuaJIT runs, and runs fast.
//!
//! The original bytes are edited in place and no line break is added or removed,
//! so every error keeps its line and text in any encoding keeps its bytes.

mod arguments;
mod dialect;
mod edits;
mod globals;
mod inline;
mod marks;
mod operators;
mod past;
mod scan;
pub mod tokens;

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::hash::BuildHasher;
use std::sync::Arc;

use full_moon::LuaVersion;
use full_moon::ast::Ast;
use full_moon::visitors::Visitor;
use rustc_hash::FxBuildHasher;

use crate::compiler::syntax;
pub use globals::{Global, globals};
pub use marks::{marked_lines, with_marks};
use scan::Scan;
pub use tokens::literals;

/// Room for the parser to recurse as deep as the limits in [`scan`] allow.
const PARSER_STACK: usize = 128 << 20;

/// How many translations a thread keeps.
const REMEMBERED: usize = 256;

/// A chunk that LuaJIT can compile.
#[derive(Clone, Debug)]
pub struct Translation {
    pub plain: Vec<u8>,
    /// The same with callbacks turned into loops and quicker reads of `past`, if there are any. It may have more
    /// locals than a function can hold, and then `plain` serves.
    pub inlined: Option<Vec<u8>>,
    /// Whether the chunk takes the table of helpers and returns the model's function.
    pub wrapped: bool,
}

/// Why a source cannot run.
#[derive(Debug)]
pub struct Refusal {
    pub line: usize,
    pub message: String,
    /// The source in a form that LuaJIT can check. If that finds a syntax error too, its message is
    /// shown instead, since it has the wording that Lua's users know.
    pub second_opinion: Option<Vec<u8>>,
}

/// The source with a check for Ctrl-C in every loop, since compiled code runs no hooks.
/// The check is a method of strings, which any environment can reach.
pub fn with_polls(source: &[u8]) -> Vec<u8> {
    let mut edits = edits::Edits::default();
    for at in Scan::new(source).map(|scan| scan.repeats).unwrap_or_default() {
        edits.insert(at, " ;(''):poll_(); ");
    }
    edits.apply(source)
}

/// Translates one chunk. `vocabulary` names the functions and methods of the API.
pub fn translate(
    source: &[u8],
    inline: bool,
    vocabulary: &BTreeSet<String>,
) -> Result<Translation, Refusal> {
    // The runs of an experiment read the same files, and can be shorter than a parse.
    type Key = (Vec<u8>, bool, u64);
    thread_local!(static KNOWN: RefCell<HashMap<Key, Translation>> = RefCell::default());
    let key = (source.to_vec(), inline, FxBuildHasher.hash_one(vocabulary));
    if let Some(known) = KNOWN.with_borrow(|known| known.get(&key).cloned()) {
        return Ok(known);
    }
    let translation = translate_anew(source, inline, vocabulary)?;
    if KNOWN.with_borrow(HashMap::len) < REMEMBERED && source.len() < 1 << 20 {
        KNOWN.with_borrow_mut(|known| known.insert(key, translation.clone()));
    }
    Ok(translation)
}

fn translate_anew(
    source: &[u8],
    inline: bool,
    vocabulary: &BTreeSet<String>,
) -> Result<Translation, Refusal> {
    let scan = Scan::new(source)?;
    if !scan.needs_parsing() {
        let plain = scan.edits.apply(source);
        return Ok(Translation { plain, inlined: None, wrapped: false });
    }
    with_deep_stack(|| parse(source, &scan, inline, vocabulary)).unwrap_or_else(|| {
        let message = "there is not enough memory to read this file".to_owned();
        Err(Refusal { line: 1, message, second_opinion: None })
    })
}

/// The functions of a source, for the compiler. One that uses `_ENV` has none, since its names may mean anything.
pub fn functions(source: &[u8]) -> Vec<Arc<syntax::Function>> {
    let Some(scan) = Scan::new(source).ok().filter(|scan| !scan.uses_env) else {
        return Vec::new();
    };
    let parse = || full_moon::parse_fallible(&scan.mask, LuaVersion::lua53()).into_result();
    let find = || parse().map(|ast| syntax::functions(&ast, source)).unwrap_or_default();
    with_deep_stack(find).unwrap_or_default()
}

/// Does some work with the parser, unless there is no memory for its stack.
fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Option<T> {
    std::thread::scope(|scope| {
        let parser = std::thread::Builder::new().stack_size(PARSER_STACK);
        parser.spawn_scoped(scope, work).ok()?.join().ok()
    })
}

/// What `read` finds in the syntax tree of a source. A source with a mistake gives the default.
fn inspect<T: Default + Send>(source: &[u8], read: impl FnOnce(&Ast, &Scan) -> T + Send) -> T {
    let parse = || {
        let scan = Scan::new(source).ok()?;
        let ast = full_moon::parse_fallible(&scan.mask, LuaVersion::lua53()).into_result().ok()?;
        Some(read(&ast, &scan))
    };
    with_deep_stack(parse).flatten().unwrap_or_default()
}

fn parse(
    source: &[u8],
    scan: &Scan,
    inline: bool,
    vocabulary: &BTreeSet<String>,
) -> Result<Translation, Refusal> {
    let ast = match full_moon::parse_fallible(&scan.mask, LuaVersion::lua53()).into_result() {
        Ok(ast) => ast,
        Err(errors) => {
            return Err(Refusal {
                line: errors[0].range().0.line(),
                message: errors[0].error_message().into_owned(),
                second_opinion: Some(scan.without_floor_division().apply(source)),
            });
        }
    };

    let translate = |inline: bool| {
        let mut edits = scan.edits.clone();
        dialect::Dialect::new(&mut edits, scan, vocabulary, inline).visit_ast(&ast);
        let mut changes = 0;
        if scan.uses_env {
            globals::reach_through_env(&ast, &mut edits);
        } else if inline {
            changes = inline::rewrite(&ast, scan, &mut edits) + past::rewrite(&ast, &mut edits);
        }
        (edits.apply_wrapped(source), changes)
    };
    Ok(Translation {
        plain: translate(false).0,
        inlined: (inline && !scan.uses_env)
            .then(|| translate(true))
            .filter(|(_, changes)| *changes > 0)
            .map(|(code, _)| code),
        wrapped: true,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn translated(source: &str) -> Translation {
        translate(source.as_bytes(), true, &BTreeSet::new()).unwrap()
    }

    #[test]
    fn an_inlined_callback_leaves_no_closure() {
        let source =
            "forEachCell(cs, function(c) return forEachNeighbor(c, 'a', function(n) end) end)";
        let inlined = String::from_utf8(translated(source).inlined.unwrap()).unwrap();
        assert_eq!(inlined.matches("function").count(), 1, "only the chunk's own: {inlined}");
    }

    #[test]
    fn a_doubtful_call_is_left_alone() {
        for source in [
            "forEachCell(cs, function(...) end)",
            "if forEachCell(cs, function() end) then end",
            "forEachCell(cs, function() end) forEachCell = nil",
            "local function f(forEachCell) forEachCell(cs, function() end) end",
            "_G['forEachCell'] = f; forEachCell(cs, function() end)",
        ] {
            assert!(translated(source).inlined.is_none(), "{source}");
        }
        assert!(
            translated("local forEachCell = forEachCell forEachCell(cs, function() end)")
                .inlined
                .is_some()
        );
    }

    #[test]
    fn only_the_read_of_one_field_spares_a_past() {
        for (source, is_rewritten) in [
            ("x = c.past.a", true),
            ("x = f().c.past[names[i] .. 'a']", true),
            ("x = c.past", false),
            ("x = c.past[step()]", false),
            ("x, c.past.a = 1, 2", false),
            ("x = c.past:copy().a", false),
        ] {
            assert_eq!(translated(source).inlined.is_some(), is_rewritten, "{source}");
        }
    }

    #[test]
    fn a_tail_call_is_polled_and_can_still_be_a_loop() {
        let source =
            b"local function f() return forEachCell(cs, function(c) x = 1; return c:go() end) end";
        let polled = String::from_utf8(with_polls(source)).unwrap();
        assert_eq!(polled.matches("poll_").count(), 2);
        assert!(translated(&polled).inlined.is_some());
    }

    #[test]
    fn only_a_loop_between_two_digits_has_no_poll() {
        for (head, is_polled) in [
            ("for i = -1, 1", false),
            ("for i = 1, 10", true),
            ("for i = 1, n - 1", true),
            ("for i = 0, 1, 0", true),
            ("for i = 1, 1 / 0", true),
            ("while 1", true),
        ] {
            let source = format!("{head} do end").into_bytes();
            assert_eq!(with_polls(&source) != source, is_polled, "{head}");
        }
    }

    const PIECES: &str = "forEachCell(cs,|function(c)|end)|end|return|local x =|x|(|)|..|//|%|==|for i =|do|Event{a =|~|1|0then|if|;|\n|--|[[|]]|'é'|\"|{|}|,|break|_ENV|.past|next(x)|not|`|\\|\r";

    proptest! {
        #![proptest_config(crate::engine::seeded(3000))]

        #[test]
        fn any_text_keeps_its_lines_or_is_refused(pieces in prop::collection::vec(prop::sample::select(PIECES.split('|').collect::<Vec<_>>()), 0..12)) {
            let source = pieces.join(" ");
            let breaks = |code: &[u8]| code.iter().filter(|&&byte| byte == b'\n').count();
            match translate(source.as_bytes(), true, &BTreeSet::new()) {
                Ok(done) => for code in done.inlined.iter().chain([&done.plain]) {
                    prop_assert_eq!(breaks(code), breaks(source.as_bytes()) + usize::from(done.wrapped));
                },
                Err(refusal) => prop_assert!(!refusal.message.contains("memory"), "the parser panicked"),
            }
        }
    }
}
