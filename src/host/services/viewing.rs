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

pub(super) fn add(services: &Services) -> mlua::Result<()> {
    services.add_plain("countdown", |()| countdown())?;
    services.add("openViewer", |_, is_asked: bool| {
        let (address, is_new) = viewer::open()?;
        if is_new || is_asked {
            monitor::say(&viewer::invitation(&address));
        }
        Ok(())
    })?;
    services.add_plain("leaveViewer", |()| viewer::leave())?;

    services.add("orders", |lua, seconds: f64| {
        to_lua(lua, viewer::orders(Duration::try_from_secs_f64(seconds).unwrap_or_default()))
    })?;
    services.add("interruption", |lua, ()| to_lua(lua, viewer::interruption()))?;
    services.add_plain("hold", |place: BString| viewer::hold(place.to_string()))?;
    services.add_plain("halt", |()| viewer::halt())?;

    services
        .add("showParameters", |lua, rows| Ok(to_json(lua, rows).map(viewer::show_parameters)?))?;
    services.add_plain("typedValues", |()| viewer::typed_values())?;
    services.add_plain("judgeForm", viewer::judge)?;
    services.add_plain("forgetValues", |names: Vec<String>| viewer::forget(&names))?;

    services.add_plain("isWatched", |()| viewer::is_watched())?;
    services.add("publish", |lua, (scene, pictures): (Value, Vec<Picture>)| {
        viewer::publish(to_json(lua, scene)?, &pictures)
    })?;
    services.add_plain("showPointed", viewer::show_pointed)?;
    services.add_plain("echo", |text: mlua::LuaString| viewer::echo(&text.as_bytes()))?;
    services.add_plain("showWarning", |text: BString| viewer::warn(text.to_string()))
}
