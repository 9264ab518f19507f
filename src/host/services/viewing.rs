//! The viewer, as `lua/explore/viewer.lua` drives it.

use std::time::Duration;

use mlua::serde::{DeserializeOptions, SerializeOptions};
use mlua::{LuaSerdeExt, Value};

use super::Services;
use crate::host::monitor;
use crate::render::Picture;
use crate::viewer;

pub(super) fn add(services: &Services) -> mlua::Result<()> {
    services.add("openViewer", |_, is_asked: bool| {
        let (address, is_new) = viewer::open()?;
        if is_new || is_asked {
            monitor::say(&format!("viewer at {address}\nCtrl-C leaves it"));
        }
        Ok(())
    })?;
    services.add("isWatched", |_, ()| Ok(viewer::is_watched()))?;
    services.add("publish", |lua, (state, pictures): (Value, Vec<Picture>)| {
        let options = DeserializeOptions::new().encode_empty_tables_as_array(true);
        viewer::publish(lua.from_value_with(state, options)?, &pictures)
    })?;
    services.add("nextCommand", |lua, seconds: f64| {
        let command =
            viewer::next_command(Duration::try_from_secs_f64(seconds).unwrap_or_default());
        Ok(lua.to_value_with(&command, SerializeOptions::new().serialize_none_to_null(false))?)
    })?;
    services.add("placeAt", |_, (picture, at): (Picture, [f64; 2])| {
        Ok(if let Picture::Map(map) = picture { map.ground.place_at(at) } else { None })
    })
}
