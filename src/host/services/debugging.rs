//! What the REPL's debugger needs from outside its Lua state.

use std::cell::RefCell;

use mlua::BString;

use super::Services;
use crate::host::loader;

thread_local! {
    /// The breakpoints as they were typed. They outlive each reading of the model.
    static BREAKPOINTS: RefCell<Vec<BString>> = RefCell::default();
}

pub(super) fn add(services: &Services) -> mlua::Result<()> {
    services.add("markedLines", |_, source: BString| Ok(loader::marked_lines(&source)))?;
    services.add("keptBreakpoints", |_, ()| Ok(BREAKPOINTS.with_borrow(Clone::clone)))?;
    services.add("keepBreakpoints", |_, typed| {
        BREAKPOINTS.set(typed);
        Ok(())
    })
}
