//! Datasets, between files and Lua. A table crosses as `{rows, names, columns, notNumbers}`.

use std::iter::repeat;
use std::rc::Rc;

use anyhow::Context;
use geo::{Area, Distance, Euclidean};
use mlua::{AnyUserData, FromLua, IntoLua, Lua, LuaSerdeExt, UserData, UserDataRef};

use super::Services;
use super::rasters::Grid;
use crate::data::reference::{Crs, Reference, Transform};
use crate::data::shapes::{Lattice, Shapes};
use crate::data::table::{Column, Table, Value};
use crate::data::{self, Dataset, Options, csv, weights};
use crate::engine::borders;
use crate::host::Readings;
use crate::host::bridge::exchange;
use crate::host::overlay::{Source, Target};

/// The shapes of a file, which stay in Rust.
pub(super) struct Geometry(pub Rc<Shapes>);

impl UserData for Geometry {}
impl UserData for Reference {}

impl IntoLua for &Value {
    fn into_lua(self, lua: &Lua) -> mlua::Result<mlua::Value> {
        Ok(match self {
            Value::Null => mlua::Nil,
            Value::Boolean(truth) => mlua::Value::Boolean(*truth),
            Value::Number(number) => mlua::Value::Number(*number),
            Value::Text(text) => mlua::Value::String(lua.create_string(text.as_bytes())?),
        })
    }
}

impl FromLua for Value {
    fn from_lua(value: mlua::Value, _: &Lua) -> mlua::Result<Self> {
        Ok(match value {
            mlua::Value::Boolean(truth) => Self::Boolean(truth),
            mlua::Value::Integer(number) => Self::Number(number as f64),
            mlua::Value::Number(number) => number.into(),
            mlua::Value::String(text) => text.to_string_lossy().as_str().into(),
            _ => Self::Null,
        })
    }
}

impl IntoLua for Table {
    fn into_lua(self, lua: &Lua) -> mlua::Result<mlua::Value> {
        let columns = self.columns.iter().map(|column| lua.create_sequence_from(&column.values));
        let table = lua.create_table()?;
        table.set("rows", self.rows)?;
        table.set(
            "notNumbers",
            lua.create_table_from(self.not_numbers.into_iter().zip(repeat(true)))?,
        )?;
        table.set("columns", columns.collect::<mlua::Result<Vec<_>>>()?)?;
        table
            .set("names", self.columns.into_iter().map(|column| column.name).collect::<Vec<_>>())?;
        Ok(mlua::Value::Table(table))
    }
}

impl FromLua for Table {
    fn from_lua(value: mlua::Value, lua: &Lua) -> mlua::Result<Self> {
        let table = mlua::Table::from_lua(value, lua)?;
        let (rows, names): (usize, Vec<String>) = (table.get("rows")?, table.get("names")?);
        let column = |(name, values): (String, mlua::Table)| {
            let value = |row: usize| match values.raw_get(row)? {
                mlua::Value::String(text) if text.to_str().is_err() => Err(mlua::Error::runtime(
                    format!("row {row} of '{name}' is not UTF-8, so it cannot be saved as text"),
                )),
                value => Value::from_lua(value, lua),
            };
            let values = (1..=rows).map(value).collect::<mlua::Result<_>>()?;
            Ok(Column { name, values })
        };
        let columns = names.into_iter().zip(table.get::<Vec<mlua::Table>>("columns")?).map(column);
        Ok(Self { columns: columns.collect::<mlua::Result<_>>()?, rows, ..Self::default() })
    }
}

/// A lattice crosses as `{width, height, reference, indices}`, with indices from one.
impl FromLua for Lattice {
    fn from_lua(value: mlua::Value, lua: &Lua) -> mlua::Result<Self> {
        let table = mlua::Table::from_lua(value, lua)?;
        let indices = table
            .get::<Vec<usize>>("indices")?
            .into_iter()
            .map(|index| index.saturating_sub(1))
            .collect();
        let reference = reference_or_none(table.get("reference")?);
        Ok(Self {
            width: table.get::<usize>("width")?.max(1),
            height: table.get("height")?,
            reference,
            indices,
        })
    }
}

impl IntoLua for Lattice {
    fn into_lua(self, lua: &Lua) -> mlua::Result<mlua::Value> {
        let table = lua.create_table_from([("width", self.width), ("height", self.height)])?;
        table.set("reference", self.reference)?;
        table.set(
            "indices",
            lua.create_sequence_from(self.indices.iter().map(|index| index + 1))?,
        )?;
        Ok(mlua::Value::Table(table))
    }
}

fn reference_or_none(reference: Option<UserDataRef<Reference>>) -> Reference {
    reference.map(|reference| reference.clone()).unwrap_or_default()
}

fn dataset_to_lua(lua: &Lua, dataset: Dataset) -> mlua::Result<mlua::Table> {
    let result = lua.create_table()?;
    match dataset {
        Dataset::Table(table) => result.set("table", table)?,
        Dataset::Features(table, shapes) => {
            result.set("table", table)?;
            result.set("shapes", Geometry(Rc::new(shapes)))?;
        }
        Dataset::Image(bands, reference) => {
            result.set("bands", bands.into_iter().map(Grid::from).collect::<Vec<_>>())?;
            result.set("reference", reference)?;
        }
    }
    Ok(result)
}

type Shaped = UserDataRef<Geometry>;

pub(super) fn add(services: &Services) -> mlua::Result<()> {
    services.add("read", |lua, (Source(path), options): (_, mlua::Value)| {
        Ok(dataset_to_lua(lua, data::read(&path, &lua.from_value(options)?)?)?)
    })?;
    services.add("readCsv", |lua, (Source(path), options): (_, mlua::Value)| {
        let options: Options = lua.from_value(options)?;
        data::reading(&path, || csv::read(&path, &options))
    })?;
    services.add("readWeights", |lua, Source(path)| {
        let options = mlua::serde::SerializeOptions::new()
            .serialize_none_to_null(false)
            .set_array_metatable(false);
        Ok(lua.to_value_with(&weights::read(&path)?, options)?)
    })?;
    services.add("splitCsv", |_, (line, separator): (mlua::LuaString, char)| {
        csv::split(&line.to_string_lossy(), separator)
    })?;
    services.add("csvHeader", |_, (names, separator): (Vec<String>, char)| {
        let mut line = Vec::new();
        csv::write_header(&mut line, names.iter().map(String::as_str), separator)?;
        Ok(mlua::BString::from(line))
    })?;
    services.add("csvRow", |_, (values, separator): (Vec<Value>, char)| {
        let mut line = Vec::new();
        csv::write_row(&mut line, values.iter(), separator)?;
        Ok(mlua::BString::from(line))
    })?;
    services.add("writeCsv", |_, (Target(path), table, separator): (_, Table, char)| {
        csv::write(&path, &table, separator)
    })?;
    services.add("writeFeatures", |_, (Target(path), table, shapes): (_, Table, Shaped)| {
        anyhow::ensure!(shapes.0.list.len() == table.rows, "each row needs a shape");
        data::write(&path, &Dataset::Features(table, (*shapes.0).clone()))
    })?;
    services.add(
        "writeImage",
        |_, (Target(path), bands, reference): (_, Vec<Grid>, Option<UserDataRef<Reference>>)| {
            let bands = bands.iter().map(Grid::raster).collect();
            data::write(&path, &Dataset::Image(bands, reference_or_none(reference)))
        },
    )?;
    services.add("readJson", |lua, Source(path)| {
        let json: serde_json::Value =
            data::reading(&path, || Ok(serde_json::from_slice(&std::fs::read(&path)?)?))?;
        Ok(lua.to_value(&json)?)
    })?;
    services.add("json", |_, value: mlua::Value| {
        Ok(serde_json::to_string_pretty(&value.to_serializable().sort_keys(true))?)
    })?;
    // `flat` is a time and a value for each name, again and again.
    services.add("keepReadings", |lua, (values, flat): (Vec<Value>, Vec<Value>)| {
        let reading = |row: &[Value]| match row[0] {
            Value::Number(time) => Some((time, row[1..].to_vec())),
            _ => None,
        };
        let series = flat.chunks_exact(values.len() + 1).filter_map(reading).collect();
        lua.set_app_data(Readings { values, series });
        Ok(())
    })?;
    add_geometry(services)
}

fn add_geometry(services: &Services) -> mlua::Result<()> {
    fn shape(shapes: &Shaped, index: usize) -> anyhow::Result<&geo::Geometry> {
        shapes.0.get(index.wrapping_sub(1)).context("the cell has no geometry")
    }
    services.add("area", |_, (shapes, index): (Shaped, usize)| {
        Ok(shape(&shapes, index)?.unsigned_area())
    })?;
    services.add("shapeDistance", |_, (a, first, b, second): (Shaped, usize, Shaped, usize)| {
        Ok(Euclidean.distance(shape(&a, first)?, shape(&b, second)?))
    })?;
    // Each of the two is the shapes of a vector file or the reference of a raster.
    services.add("checkSystems", |_, (a, b): (AnyUserData, AnyUserData)| {
        let system = |place: &AnyUserData| match place.borrow::<Geometry>() {
            Ok(shapes) => Ok(shapes.0.crs.clone()),
            Err(_) => place.borrow::<Reference>().map(|reference| reference.crs.clone()),
        };
        system(&a)?.check_agrees(&system(&b)?)
    })?;
    services.add("pickShapes", |_, (shapes, indices): (Shaped, Vec<usize>)| {
        Ok(Geometry(Rc::new(shapes.0.pick(indices.iter().map(|index| index.wrapping_sub(1))))))
    })?;
    services.add("lattice", |_, shapes: Shaped| Ok(shapes.0.lattice()))?;
    services.add("squares", |_, lattice: Lattice| Ok(Geometry(Rc::new(lattice.shapes()))))?;
    services.add("borders", |_, (shapes, corners): (Shaped, bool)| {
        exchange::lend(borders::touching(&shapes.0.list, corners));
        Ok(())
    })?;

    services.add(
        "reference",
        |_, (west, north, size, crs, nodata): (f64, f64, [f64; 2], Option<String>, Option<f64>)| {
            let crs = Crs::named(&crs.unwrap_or_default());
            Ok(Reference {
                transform: Some(Transform::upright(west, north, size.into())),
                crs,
                nodata,
            })
        },
    )?;
    services.add("describeReference", |_, reference: UserDataRef<Reference>| {
        let size = reference.transform.map(|transform| <[f64; 2]>::from(transform.cell_size()));
        Ok((
            reference.transform.map(|transform| transform.0),
            size,
            reference.crs.name(),
            reference.nodata,
        ))
    })
}
