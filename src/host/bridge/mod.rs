//! The calls from Lua into the engine that are too frequent for mlua.
//!
//! LuaJIT compiles a call through its FFI into the trace, for about 2 ns. Each
//! function is declared once, in safe Rust, with [`natives!`]; its C signature and
//! its checks follow from its types. This folder holds all the crate's `unsafe`, but
//! for the compiler's calls of machine code.

#![allow(unsafe_code)]

mod agents;
mod blocks;
mod columns;
mod continuous;
mod convert;
pub mod exchange;
pub(super) mod interrupt;
mod language;
mod lists;
mod memory;
mod networks;
mod placement;
mod random;
mod snapshots;
mod space;
pub mod stdio;
mod time;

use std::ffi::{c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

use mlua::ffi::{lua_CFunction, lua_State};
use mlua::{LightUserData, Lua, LuaOptions, StdLib, Table};

pub use memory::{serving, suspect};
pub use snapshots::Nodes;

use super::monitor;
use crate::compiler::ir::{self, CType};

/// One function, as `lua/base/native.lua` needs to know it.
struct Native {
    name: &'static str,
    address: *const c_void,
    result: &'static str,
    parameters: &'static [&'static str],
    /// Whether the result is a new object, which Lua must free.
    creates: bool,
}

/// Declares functions for Lua, and a `NATIVES` that lists them.
macro_rules! natives {
    ($($(#[$doc:meta])* fn $name:ident($($arg:ident: $type:ty),* $(,)?) $(-> $result:ty)? $body:block)*) => {
        $($(#[$doc])* #[inline(always)] fn $name($($arg: $type),*) $(-> $result)? $body)*

        pub(super) const NATIVES: &[super::Native] = &[$({
            #[allow(unused_imports)]
            use super::convert::{Argument, Output};
            #[allow(unused_parens)]
            type Result = ($($result)?);
            #[allow(unused_unsafe)]
            unsafe extern "C" fn call($($arg: <$type as Argument>::Raw),*) -> <Result as Output>::Raw {
                // SAFETY: LuaJIT calls this with the C types of `parameters`. No function takes
                // two handles of one type unless it only reads them.
                super::guard(|| $name($(unsafe { <$type as Argument>::from_raw($arg) }),*).into_raw())
            }
            super::Native {
                name: stringify!($name),
                address: call as *const std::ffi::c_void,
                result: <Result as Output>::C,
                parameters: &[$(<$type as Argument>::C),*],
                creates: <Result as Output>::CREATES,
            }
        }),*];
    };
}
use natives;

/// Keeps a panic from unwinding into compiled Lua.
#[inline(always)]
fn guard<T>(body: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|_| monitor::exit(1))
}

/// LuaJIT on x86-64 reads all 64 bits of the `int` that a C function returns, and Rust may leave
/// rubbish in the upper half. This sends calls through a wrapper that clears it.
fn widen_results(lua: &Lua) -> mlua::Result<()> {
    const WRAP_C_FUNCTIONS: c_int = 0x110;
    unsafe extern "C" {
        fn luaJIT_setmode(state: *mut lua_State, index: c_int, mode: c_int) -> c_int;
    }
    unsafe extern "C-unwind" fn widened(state: *mut lua_State, function: lua_CFunction) -> isize {
        // SAFETY: LuaJIT was about to make this call.
        unsafe { function(state) as isize }
    }
    // SAFETY: the wrapper is on top of the stack, and takes what LuaJIT gives it.
    unsafe {
        lua.exec_raw(LightUserData(widened as *mut c_void), |state| {
            luaJIT_setmode(state, -1, WRAP_C_FUNCTIONS);
        })
    }
}

/// A state with the FFI, which `lua/language/globals.lua` hides before any model runs.
pub(super) fn new_state() -> mlua::Result<Lua> {
    // SAFETY: only the embedded API ever sees `ffi`, `debug` and the loading of bytecode.
    let lua = unsafe { Lua::unsafe_new_with(StdLib::ALL, LuaOptions::default()) };
    widen_results(&lua)?;
    // A clone skips the two collections that dropping the original costs, just before all is freed.
    memory::adopt(&lua).map(|()| lua.clone())
}

/// A native function as compiled rules call it. They may call those that draw from a generator, and
/// a few that change nothing and are safe on any thread.
pub(super) fn for_compiled_code(name: &str) -> Option<ir::Native> {
    const PURE: [&str; 4] = ["grid_find", "grid_x", "grid_y", "number_remainder"];
    let natives = [random::NATIVES, space::NATIVES, language::NATIVES].into_iter().flatten();
    let native = natives.filter(|native| !native.creates).find(|native| native.name == name)?;
    let kind = |name: &&str| match *name {
        "double" => Some(CType::Double),
        "int" => Some(CType::Int),
        "bool" => Some(CType::Bool),
        convert::HANDLE => Some(CType::Pointer),
        _ => None,
    };
    let (parameters, result) =
        (native.parameters.iter().map(kind).collect::<Option<_>>()?, kind(&native.result)?);
    let draws = name.starts_with("random_");
    (draws || PURE.contains(&name)).then_some(ir::Native {
        address: native.address as usize,
        parameters,
        result,
        draws,
    })
}

/// Describes every native function to Lua.
pub(super) fn table(lua: &Lua) -> mlua::Result<Table> {
    let table = lua.create_table()?;
    let topics = [
        agents::NATIVES,
        columns::NATIVES,
        continuous::NATIVES,
        exchange::NATIVES,
        language::NATIVES,
        lists::NATIVES,
        memory::NATIVES,
        networks::NATIVES,
        placement::NATIVES,
        random::NATIVES,
        snapshots::NATIVES,
        space::NATIVES,
        time::NATIVES,
    ];
    for native in topics.into_iter().flatten().chain([&convert::FREE]) {
        let entry = lua.create_table()?;
        entry
            .set("signature", format!("{} (*)({})", native.result, native.parameters.join(", ")))?;
        entry.set("address", LightUserData(native.address.cast_mut()))?;
        entry.set("creates", native.creates)?;
        table.set(native.name, entry)?;
    }
    Ok(table)
}
