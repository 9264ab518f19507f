//! Finds the tree of a Lua function in the source that it was loaded from.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::compiler::syntax::Function;
use crate::host::{embedded, loader};

/// How many parsed sources a thread keeps.
const REMEMBERED: usize = 512;

/// What tells a function from the others of its source.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Mark {
    Closure {
        first: usize,
        last: usize,
        parameters: String,
    },
    /// A callback that the loader has made a loop of, by the byte at which its parameters open.
    Inlined {
        start: usize,
    },
}

impl Mark {
    /// The one function that fits.
    fn find(&self, functions: &[Arc<Function>]) -> Option<Arc<Function>> {
        let mut fitting = functions.iter().filter(|function| match self {
            Self::Closure { last, parameters, .. } => {
                function.last_line == *last && function.parameter_names.join(",") == *parameters
            }
            Self::Inlined { start } => function.start == *start,
        });
        fitting.next().filter(|_| fitting.next().is_none()).cloned()
    }
}

fn functions_in(source: &[u8]) -> Rc<[Arc<Function>]> {
    type Parsed = FxHashMap<Vec<u8>, Rc<[Arc<Function>]>>;
    thread_local!(static PARSED: RefCell<Parsed> = RefCell::default());
    PARSED.with_borrow_mut(|parsed| {
        if let Some(functions) = parsed.get(source) {
            return functions.clone();
        }
        if parsed.len() == REMEMBERED {
            parsed.clear();
        }
        parsed.entry(source.to_vec()).or_insert(loader::functions(source).into()).clone()
    })
}

pub fn in_model(source: &[u8], mark: &Mark) -> Option<Arc<Function>> {
    mark.find(&functions_in(source))
}

/// Parses only the function's own lines, since a rule needs a few functions of many files.
pub fn in_api(module: &str, mark: &Mark) -> Option<Arc<Function>> {
    type Found = FxHashMap<(String, usize, usize), Rc<[Arc<Function>]>>;
    thread_local!(static FOUND: RefCell<Found> = RefCell::default());
    let &Mark::Closure { first, last, .. } = mark else { return None };
    let parse = || {
        let source = embedded::source(module)?;
        let lines =
            source.lines().take(last).skip(first.checked_sub(1)?).collect::<Vec<_>>().join("\n");
        let text = lines.get(lines.find("function")?..lines.rfind("end")? + "end".len())?;
        let opening = if text.starts_with("function(") { "return " } else { "" };
        Some(loader::functions(
            ["\n".repeat(first - 1).as_str(), opening, text].concat().as_bytes(),
        ))
    };
    FOUND.with_borrow_mut(|found| {
        mark.find(
            found
                .entry((module.to_owned(), first, last))
                .or_insert_with(|| parse().unwrap_or_default().into()),
        )
    })
}
