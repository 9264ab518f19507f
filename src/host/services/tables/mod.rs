//! Datasets, between files and Lua.

mod columns;
mod geometry;
mod stored;

use std::rc::Rc;

use mlua::{FromLua, IntoLua, Lua, LuaSerdeExt, UserDataRef};

use super::Services;
use crate::data::reference::Reference;
use crate::data::table::{Table, Value};
use crate::data::{self, Dataset, Options, csv, sidecars, weights};
use crate::host::Readings;
use crate::host::bridge::exchange::{self, Parcel, SharedRaster};
use crate::host::overlay::{Source, Target};
use geometry::reference_or_none;
pub(super) use geometry::{SharedLattice, SharedShapes};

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

fn dataset_to_lua(lua: &Lua, dataset: Dataset) -> mlua::Result<mlua::Table> {
    let result = lua.create_table()?;
    match dataset {
        Dataset::Table(table) => result.set("table", table)?,
        Dataset::Features(table, shapes) => {
            result.set("table", table)?;
            result.set("shapes", SharedShapes(Rc::new(shapes)))?;
        }
        Dataset::Image(bands, reference) => {
            result.set("bands", bands.into_iter().map(SharedRaster::from).collect::<Vec<_>>())?;
            result.set("reference", reference)?;
        }
    }
    Ok(result)
}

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
    services.add(
        "writeFeatures",
        |_, (Target(path), table, shapes): (_, Table, UserDataRef<SharedShapes>)| {
            anyhow::ensure!(shapes.0.list.len() == table.rows, "each row needs a shape");
            data::write(&path, &Dataset::Features(table, (*shapes.0).clone()))
        },
    )?;
    services.add(
        "writeImage",
        |_,
         (Target(path), bands, reference): (
            _,
            Vec<SharedRaster>,
            Option<UserDataRef<Reference>>,
        )| {
            let bands = bands.iter().map(SharedRaster::raster).collect();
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
    // `flat` holds the readings one after another. Each is a time, and then a value for each name.
    services.add("keepReadings", |lua, (values, flat): (Vec<Value>, Vec<Value>)| {
        let reading = |row: &[Value]| match row[0] {
            Value::Number(time) => Some((time, row[1..].to_vec())),
            _ => None,
        };
        let series = flat.chunks_exact(values.len() + 1).filter_map(reading).collect();
        lua.set_app_data(Readings { values, series });
        Ok(())
    })?;
    // For each sidecar that a file may have: its ending, and the other formats that share it.
    services.add("sidecars", |lua, path: std::path::PathBuf| {
        Ok(lua.create_table_from(
            sidecars::of(&path)
                .all()
                .map(|ending| (ending, sidecars::sharers(&path, ending).to_vec())),
        )?)
    })?;
    services.add("lendParcel", |_, mut parcel: mlua::UserDataRefMut<Parcel>| {
        exchange::lend_parcel(&mut parcel);
        Ok(())
    })?;
    columns::add(services)?;
    geometry::add(services)?;
    stored::add(services)
}
