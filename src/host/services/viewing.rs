//! The viewer, as `lua/explore` drives it, and the countdown to a loop's next check for a stop.

use std::sync::Once;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use std::time::Duration;

use mlua::serde::{DeserializeOptions, SerializeOptions};
use mlua::{BString, LightUserData, Lua, LuaSerdeExt, Value};

use super::Services;
use crate::host::monitor;
use crate::render::Picture;
use crate::viewer;

/// The address of the number that `lua/explore/stepper.lua` counts down. A thread sets it to zero
/// many times a second, so a loop with slow turns is checked as often as one with fast turns.
fn countdown() -> LightUserData {
    static TURNS_LEFT: AtomicI32 = AtomicI32::new(0);
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        std::thread::spawn(|| {
            loop {
                std::thread::sleep(Duration::from_millis(50));
                TURNS_LEFT.store(0, Relaxed);
            }
        });
    });
    LightUserData(TURNS_LEFT.as_ptr().cast())
}

fn to_json(lua: &Lua, value: Value) -> mlua::Result<serde_json::Value> {
    lua.from_value_with(value, DeserializeOptions::new().encode_empty_tables_as_array(true))
}

fn to_lua(lua: &Lua, value: impl serde::Serialize) -> anyhow::Result<Value> {
    Ok(lua.to_value_with(&value, SerializeOptions::new().serialize_none_to_null(false))?)
}

/// Adds a service that cannot fail, and that needs nothing but its arguments.
fn add_plain<A: mlua::FromLuaMulti, R: mlua::IntoLuaMulti>(
    services: &Services,
    name: &str,
    serve: impl Fn(A) -> R + 'static,
) -> mlua::Result<()> {
    services.add(name, move |_, arguments| Ok(serve(arguments)))
}

pub(super) fn add(services: &Services) -> mlua::Result<()> {
    add_plain(services, "countdown", |()| countdown())?;
    services.add("openViewer", |_, is_asked: bool| {
        let (address, is_new) = viewer::open()?;
        if is_new || is_asked {
            monitor::say(&viewer::invitation(&address));
        }
        Ok(())
    })?;
    add_plain(services, "leaveViewer", |()| viewer::leave())?;

    services.add("orders", |lua, seconds: f64| {
        to_lua(lua, viewer::orders(Duration::try_from_secs_f64(seconds).unwrap_or_default()))
    })?;
    services.add("interruption", |lua, ()| to_lua(lua, viewer::interruption()))?;
    add_plain(services, "hold", |place: BString| viewer::hold(place.to_string()))?;
    add_plain(services, "halt", |()| viewer::halt())?;

    services
        .add("showParameters", |lua, rows| Ok(to_json(lua, rows).map(viewer::show_parameters)?))?;
    add_plain(services, "typedValues", |()| viewer::typed_values())?;
    add_plain(services, "judgeForm", viewer::judge)?;
    add_plain(services, "forgetValues", |names: Vec<String>| viewer::forget(&names))?;

    add_plain(services, "isWatched", |()| viewer::is_watched())?;
    services.add("publish", |lua, (scene, pictures): (Value, Vec<Picture>)| {
        viewer::publish(to_json(lua, scene)?, &pictures)
    })?;
    add_plain(services, "showPointed", viewer::show_pointed)?;
    add_plain(services, "echo", |text: mlua::LuaString| viewer::echo(&text.as_bytes()))?;
    add_plain(services, "showWarning", |text: BString| viewer::warn(text.to_string()))
}
