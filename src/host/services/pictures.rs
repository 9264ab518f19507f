//! Pictures, from the tables in which `lua/observe` describes them.

use std::cell::RefCell;
use std::rc::Rc;

use mlua::{BString, FromLua, Lua, LuaSerdeExt, Table, UserData, UserDataRef, Value};

use super::Services;
use super::tables::Geometry;
use crate::host::overlay::Target;
use crate::render::chart::Chart;
use crate::render::ground::Ground;
use crate::render::map::{Frame, Map};
use crate::render::rows::Rows;
use crate::render::{Exhibit, Picture, image, palette};

pub(super) struct Numbers(pub Rc<RefCell<Rows>>);

impl UserData for Numbers {}

impl FromLua for Frame {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        let frame = Table::from_lua(value, lua)?;
        let marks: Vec<usize> = frame.get("agents")?;
        Ok(Self {
            caption: frame.get("caption")?,
            cells: frame.get::<BString>("cells")?.into(),
            agents: marks.into_iter().map(|mark| (mark / 256, mark as u8)).collect(),
        })
    }
}

impl FromLua for Ground {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        let table = Table::from_lua(value, lua)?;
        Ok(match table.get::<Option<UserDataRef<Geometry>>>("shapes")? {
            Some(shapes) => Self::Shapes(shapes.0.clone()),
            None => Self::Lattice { width: table.get("width")?, height: table.get("height")? },
        })
    }
}

impl FromLua for Picture {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        let table = Table::from_lua(value, lua)?;
        if let Some(diagram) = table.get::<Option<Value>>("diagram")? {
            return Ok(Self::Diagram(lua.from_value(diagram)?));
        }
        let look = table.get("look")?;
        if let Some(numbers) = table.get::<Option<UserDataRef<Numbers>>>("numbers")? {
            return Ok(Self::Chart(Chart { look: lua.from_value(look)?, rows: numbers.0.clone() }));
        }
        let Some(frames) = table.get("frames")? else {
            return Ok(Self::Sheet(lua.from_value(look)?));
        };
        let ground = Ground::from_lua(Value::Table(table), lua)?;
        Ok(Self::Map(Map { look: lua.from_value(look)?, ground, frames }))
    }
}

pub(super) fn add(services: &Services) -> mlua::Result<()> {
    services.add("palette", |_, (name, count): (BString, u32)| {
        let colors = palette::brewer(&name.to_string(), count);
        Ok(colors.map(|colors| colors.iter().map(|color| color.0).collect::<Vec<_>>()))
    })?;
    services.add("validText", |_, text: BString| Ok(text.to_string()))?;
    services.add("newNumbers", |_, width| Ok(Numbers(Rc::new(Rows::new(width).into()))))?;
    services.add("appendNumbers", |_, (numbers, more): (UserDataRef<Numbers>, Vec<f64>)| {
        numbers.0.borrow_mut().append(&more)
    })?;
    services
        .add("readNumbers", |_, numbers: UserDataRef<Numbers>| numbers.0.borrow_mut().numbers())?;
    services.add("placeAtPoint", |_, (ground, at): (Ground, [f64; 2])| Ok(ground.place_at(at)))?;
    services.add("pointOfPlace", |_, (ground, place): (Ground, _)| Ok(ground.point_of(place)))?;
    services.add("savePicture", |_, (picture, Target(path)): (Picture, _)| {
        image::save(&picture, &path)
    })?;
    services.add("exhibit", |lua, (name, picture)| {
        let mut exhibits: Vec<Exhibit> = lua.remove_app_data().unwrap_or_default();
        exhibits.push(Exhibit { name, picture });
        lua.set_app_data(exhibits);
        Ok(())
    })
}
