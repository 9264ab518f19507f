//! What the REPL's debugger and `terrars check` need to know about a model's source.

use std::cell::RefCell;

use mlua::{BString, LuaSerdeExt};

use super::Services;
use crate::host::{loader, terrame1};

thread_local! {
    /// The breakpoints as they were typed. They outlive each reading of the model.
    static BREAKPOINTS: RefCell<Vec<BString>> = RefCell::default();
}

pub(super) fn add(services: &Services) -> mlua::Result<()> {
    services.add("oldCalls", |lua, source: BString| {
        Ok(lua.to_value(&terrame1::old_calls(&String::from_utf8_lossy(&source)))?)
    })?;
    services
        .add("globalsOf", |lua, source: BString| Ok(lua.to_value(&loader::globals(&source))?))?;
    services.add_plain("markedLines", |source: BString| loader::marked_lines(&source))?;
    services.add_plain("keptBreakpoints", |()| BREAKPOINTS.with_borrow(Clone::clone))?;
    services.add_plain("keepBreakpoints", |typed| BREAKPOINTS.set(typed))
}
