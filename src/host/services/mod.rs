//! The Rust functions that the API calls seldom enough to go through mlua.
//!
//! `lua/base/host.lua` gives their types.

mod compiler;
mod debugging;
mod files;
mod pictures;
mod process;
mod rasters;
mod rewinding;
mod snapshots;
mod tables;
mod viewing;

use std::cell::RefCell;
use std::io::IsTerminal;
use std::rc::Rc;

use mlua::{BString, FromLuaMulti, Function, IntoLuaMulti, Lua, LuaSerdeExt, Table};

use super::diagnostic::Diagnostic;
use super::{Program, Settings, bridge, embedded, hint, loader, monitor, prompt};
use crate::viewer;

/// The table that `lua/init.lua` receives.
pub(super) fn table(
    lua: &Lua,
    settings: &Settings,
    program: &Rc<RefCell<Program>>,
) -> mlua::Result<Table> {
    let host = lua.create_table()?;
    host.set("settings", lua.to_value(settings)?)?;
    host.set("terminal", std::io::stdout().is_terminal())?;
    host.set("initialDir", std::env::current_dir().unwrap_or_default())?;
    host.set("natives", bridge::table(lua)?)?;
    host.set("module", lua.create_function(|lua, name: String| embedded::module(lua, &name))?)?;
    host.set("hideProgress", action(lua, |()| monitor::hide_progress())?)?;
    host.set("seeded", action(lua, monitor::model_set_seed)?)?;
    host.set("note", action(lua, |text: String| monitor::note(&text))?)?;
    host.set("say", action(lua, |text: BString| monitor::say(&text.to_string()))?)?;
    host.set("suspect", action(lua, |place: BString| bridge::suspect(&place.to_string()))?)?;

    host.set("services", lua.create_function(|lua, ()| Services::all(lua))?)?;

    let closest = |_: &Lua, (word, options): (BString, Vec<BString>)| {
        let options: Vec<String> = options.iter().map(BString::to_string).collect();
        Ok(hint::closest(&word.to_string(), options.iter().map(String::as_str)).map(str::to_owned))
    };
    host.set("isRetired", lua.create_function(|_, name: String| Ok(hint::is_retired(&name)))?)?;
    let sample = |_: &Lua, path: String| Ok(embedded::sample(&path).map(BString::from));
    host.set("sample", lua.create_function(sample)?)?;
    host.set("closest", lua.create_function(closest)?)?;

    let known = program.clone();
    let declare = move |names: Vec<String>| known.borrow_mut().vocabulary.extend(names);
    host.set("declare", action(lua, declare)?)?;

    let known = program.clone();
    let warn = move |incident| monitor::say(&Diagnostic::new(incident, &known.borrow()).warning());
    host.set("warn", action(lua, warn)?)?;

    let known = program.clone();
    let complain = move |_: &Lua, incident| {
        let message = Diagnostic::new(incident, &known.borrow()).error();
        monitor::say(&message);
        Ok(anstream::adapter::strip_str(&message).to_string())
    };
    host.set("complain", lua.create_function(complain)?)?;
    host.set("readLine", lua.create_function(prompt::read_line)?)?;
    host.set(
        "apiSources",
        lua.create_function(|lua, ()| {
            lua.create_table_from(embedded::sources().map_err(mlua::Error::runtime)?)
        })?,
    )?;

    let known = program.clone();
    let line = move |_: &Lua, (path, line): (String, usize)| {
        let known = known.borrow();
        let lines = known.sources.get(&path).map(|source| source.split(|&byte| byte == b'\n'));
        Ok(lines.and_then(|mut lines| lines.nth(line.checked_sub(1)?)).map(BString::from))
    };
    host.set("sourceLine", lua.create_function(line)?)?;

    let (known, inline, marks) = (program.clone(), settings.inline, settings.prompt);
    let polls = settings.prompt || viewer::is_open();
    // Machine code has no polls, and its results have been compared with Lua's on x86-64 alone.
    host.set(
        "canCompile",
        settings.compile && !polls && cfg!(all(target_arch = "x86_64", target_os = "linux")),
    )?;
    let translate = move |lua: &Lua, (source, path): (BString, Option<BString>)| {
        let marked = (marks && path.is_some()).then(|| loader::with_marks(&source));
        let polled = polls.then(|| loader::with_polls(marked.as_deref().unwrap_or(&source)));
        let translated = loader::translate(
            polled.as_deref().unwrap_or(&source),
            inline,
            &known.borrow().vocabulary,
        );
        if let Some(path) = path {
            viewer::watch(&path.to_string());
            known.borrow_mut().sources.insert(path.to_string(), source.into());
        }
        translation_table(lua, translated)
    };
    host.set("translate", lua.create_function(translate)?)?;
    Ok(host)
}

/// The table behind `lua/base/service.lua`. Each function in it gives true and its results, or false
/// and a message, which Lua then raises at the modeller's line.
struct Services<'a> {
    lua: &'a Lua,
    table: Table,
}

impl Services<'_> {
    fn all(lua: &Lua) -> mlua::Result<Table> {
        let services = Services { lua, table: lua.create_table()? };
        [
            compiler::add,
            debugging::add,
            files::add,
            pictures::add,
            process::add,
            rasters::add,
            rewinding::add,
            snapshots::add,
            tables::add,
            viewing::add,
        ]
        .iter()
        .try_for_each(|add| add(&services))?;
        Ok(services.table)
    }

    fn add<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        serve: impl Fn(&Lua, A) -> anyhow::Result<R> + 'static,
    ) -> mlua::Result<()> {
        let function = self.lua.create_function(move |lua, arguments: mlua::MultiValue| {
            let result = A::from_lua_multi(arguments, lua)
                .map_err(Into::into)
                .and_then(|arguments| bridge::serving(lua, || serve(lua, arguments)));
            match result {
                Ok(results) => (true, results).into_lua_multi(lua),
                Err(error) => (false, format!("{error:#}")).into_lua_multi(lua),
            }
        })?;
        self.table.set(name, function)
    }

    /// Adds a service that cannot fail, and that needs nothing but its arguments.
    fn add_plain<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        serve: impl Fn(A) -> R + 'static,
    ) -> mlua::Result<()> {
        self.add(name, move |_, arguments| Ok(serve(arguments)))
    }
}

/// A function that neither fails nor returns anything.
fn action<A: FromLuaMulti>(lua: &Lua, act: impl Fn(A) + 'static) -> mlua::Result<Function> {
    lua.create_function(move |_, arguments| {
        act(arguments);
        Ok(())
    })
}

fn translation_table(
    lua: &Lua,
    translated: Result<loader::Translation, loader::Refusal>,
) -> mlua::Result<Table> {
    let table = lua.create_table()?;
    match translated {
        Ok(translation) => {
            table.set("plain", BString::from(translation.plain))?;
            table.set("inlined", translation.inlined.map(BString::from))?;
            table.set("wrapped", translation.wrapped)?;
        }
        Err(refusal) => {
            table.set("line", refusal.line)?;
            table.set("refusal", refusal.message)?;
            table.set("plain", refusal.second_opinion.map(BString::from))?;
        }
    }
    Ok(table)
}
