//! Pictures, from the tables in which `lua/observe` describes them.

mod frames;

use std::cell::RefCell;
use std::rc::Rc;

use mlua::{BString, FromLua, Lua, LuaSerdeExt, Table, UserData, UserDataRef, Value};

use super::Services;
use super::tables::SharedShapes;
use crate::host::overlay::Target;
use crate::render::chart::Chart;
use crate::render::map::{Frame, Map};
use crate::render::map_area::MapArea;
use crate::render::rows::Rows;
use crate::render::{Exhibit, Picture, image, palette};

pub(super) struct Numbers(pub Rc<RefCell<Rows>>);

impl UserData for Numbers {}

impl FromLua for Frame {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        let frame = Table::from_lua(value, lua)?;
        let bytes = |marks: &str, field: &str| -> mlua::Result<Vec<u8>> {
            let Some(marks) = frame.get::<Option<Table>>(marks)? else { return Ok(Vec::new()) };
            Ok(marks.get::<Option<BString>>(field)?.unwrap_or_default().into())
        };
        let places = bytes("agents", "places")?;
        let places = frames::unpacked::<u32>(&places).map(|place| place as usize);
        Ok(Self {
            caption: frame.get("caption")?,
            cells: bytes("cells", "classes")?,
            agents: places.zip(bytes("agents", "classes")?).collect(),
        })
    }
}

impl FromLua for MapArea {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        let table = Table::from_lua(value, lua)?;
        Ok(match table.get::<Option<UserDataRef<SharedShapes>>>("shapes")? {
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
            return Ok(Self::TextTable(lua.from_value(look)?));
        };
        let area = MapArea::from_lua(Value::Table(table), lua)?;
        Ok(Self::Map(Map { look: lua.from_value(look)?, area, frames }))
    }
}

pub(super) fn add(services: &Services) -> mlua::Result<()> {
    frames::add(services)?;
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
    services.add("placeAtPoint", |_, (area, at): (MapArea, [f64; 2])| Ok(area.place_at(at)))?;
    services.add("pointOfPlace", |_, (area, place): (MapArea, _)| Ok(area.point_of(place)))?;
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
