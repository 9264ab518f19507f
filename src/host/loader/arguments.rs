//! Tells the API which names a call such as `Event{start = 1}` writes in its table.
//!
//! A loop over the table's keys, to find a misspelt name, would force compiled code to allocate it. So
//!
//! ```lua
//! event:config{period = 2}
//! ```
//!
//! becomes `event:config({period = 2}, announce("period", event, "config"))`. The helper, in
//! `lua/base/literal_options.lua`, gives no value, so any function gets the arguments that were written.

use full_moon::ast::{Call, Expression, Field, FunctionArgs, FunctionCall, Index, Prefix, Suffix};

use super::dialect::text;
use super::edits::{Edits, span};

/// What a call calls, as a variable and up to two keys, and its arguments.
fn parts(call: &FunctionCall) -> Option<(Vec<String>, &FunctionArgs)> {
    let Prefix::Name(root) = call.prefix() else { return None };
    Some(match call.suffixes().collect::<Vec<_>>()[..] {
        [Suffix::Call(Call::AnonymousCall(arguments))] => (vec![text(root)], arguments),
        [Suffix::Call(Call::MethodCall(method))] => {
            (vec![text(root), text(method.name())], method.args())
        }
        [Suffix::Index(Index::Dot { name, .. }), Suffix::Call(Call::MethodCall(method))] => {
            (vec![text(root), text(name), text(method.name())], method.args())
        }
        _ => return None,
    })
}

/// Adds the helper to a call that may be of a function that runs for every event.
pub(super) fn announce(call: &FunctionCall, edits: &mut Edits) -> Option<()> {
    let (path, arguments) = parts(call)?;
    let (table, brackets) = match arguments {
        FunctionArgs::TableConstructor(table) => (&**table, ["(", ")"]),
        FunctionArgs::Parentheses { arguments, .. } => {
            match arguments.iter().collect::<Vec<_>>()[..] {
                [Expression::TableConstructor(table)] => (&**table, ["", ""]),
                _ => return None,
            }
        }
        _ => return None,
    };
    let name = |field: &Field| match field {
        Field::NameKey { key, .. } => Some(text(key)),
        _ => None,
    };
    let names = table.fields().iter().map(name).collect::<Option<Vec<_>>>()?;
    let is_frequent = match path.last()?.as_str() {
        "Event" | "config" => true,
        "add" => names.iter().any(|name| name == "action"),
        _ => false,
    };
    if is_frequent {
        let keys: String = path[1..].iter().map(|key| format!(", {key:?}")).collect();
        let (helper, names, place) = (edits.helper("announce"), names.join(" "), span(table));
        edits.insert(place.start, brackets[0]);
        edits.insert(place.end, format!(", {helper}({names:?}, {}{keys}){}", path[0], brackets[1]));
    }
    Some(())
}
