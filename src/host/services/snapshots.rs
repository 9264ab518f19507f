//! Snapshots: their files, their texts, and the objects that services own.

use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use mlua::{
    AnyUserData, BString, Lua, LuaSerdeExt, LuaString, ObjectLike, Table, UserData, UserDataRef,
    Value,
};
use serde::{Deserialize, Serialize};

use super::Services;
use super::pictures::Numbers;
use super::rasters::Grid;
use super::tables::Geometry;
use crate::data::reference::Reference;
use crate::data::shapes::{Ordinates, Shapes};
use crate::data::{checksums, snapshot};
use crate::engine::raster::Raster;
use crate::host::Host;
use crate::host::bridge::{Tape, exchange};
use crate::host::overlay::{Source, Target};
use crate::render::rows::Rows;

const SHAPES: usize = 0;
const TEXTS: usize = 2;

impl UserData for Tape {}

#[derive(Serialize, Deserialize)]
enum Owned {
    Raster(Arc<Raster>),
    Reference(Reference),
    Shapes(Rc<Shapes>),
    Rows { width: usize, numbers: Vec<f64> },
    ShapesWithOrdinates(Rc<Shapes>, Vec<Vec<Ordinates>>),
}

impl Owned {
    fn of(object: &AnyUserData) -> Result<Option<Self>> {
        Ok(Some(if let Ok(grid) = object.borrow::<Grid>() {
            Self::Raster(grid.raster())
        } else if let Ok(reference) = object.borrow::<Reference>() {
            Self::Reference(reference.clone())
        } else if let Ok(shapes) = object.borrow::<Geometry>() {
            match &shapes.0.ordinates[..] {
                [] => Self::Shapes(shapes.0.clone()),
                ordinates => Self::ShapesWithOrdinates(shapes.0.clone(), ordinates.to_vec()),
            }
        } else if let Ok(numbers) = object.borrow::<Numbers>() {
            let mut rows = numbers.0.borrow_mut();
            Self::Rows { width: rows.width(), numbers: rows.numbers()? }
        } else {
            return Ok(None);
        }))
    }

    fn restore(self, lua: &Lua) -> Result<AnyUserData> {
        Ok(match self {
            Self::Raster(raster) => lua.create_userdata(Grid::from(raster))?,
            Self::Reference(reference) => lua.create_userdata(reference)?,
            Self::Shapes(shapes) => lua.create_userdata(Geometry(shapes))?,
            Self::ShapesWithOrdinates(shapes, ordinates) => {
                let shapes = Shapes { ordinates, ..Rc::unwrap_or_clone(shapes) };
                lua.create_userdata(Geometry(Rc::new(shapes)))?
            }
            Self::Rows { width, numbers } => {
                let mut rows = Rows::new(width);
                rows.append(&numbers)?;
                lua.create_userdata(Numbers(Rc::new(rows.into())))?
            }
        })
    }
}

fn plain(lua: &Lua, json: &serde_json::Value) -> mlua::Result<Value> {
    lua.to_value_with(json, mlua::serde::SerializeOptions::new().set_array_metatable(false))
}

/// Each tape is also lent, to become a handle.
fn lent(tape: Tape) -> Tape {
    exchange::lend(tape.clone());
    tape
}

pub(super) fn add(services: &Services) -> mlua::Result<()> {
    services.add("digest", |_, source: BString| Ok(checksums::digest(&source[..])?))?;
    services.add("newTape", |_, ()| Ok(lent(Tape::default())))?;
    services.add("putOwned", |_, (tape, object): (UserDataRef<Tape>, AnyUserData)| {
        Ok(Owned::of(&object)?.and_then(|owned| tape.0.borrow_mut()[SHAPES].put(&owned)).is_some())
    })?;
    services.add("takeOwned", |lua, tape: UserDataRef<Tape>| {
        let owned: Option<Owned> = tape.0.borrow_mut()[SHAPES].take();
        owned.context("the file is damaged")?.restore(lua)
    })?;
    services.add(
        "writeTape",
        |lua, (tape, Target(path), header, texts): (UserDataRef<Tape>, _, Value, Table)| {
            let mut tracks = tape.0.take();
            for text in texts.sequence_values::<LuaString>() {
                tracks[TEXTS].put(&&*text?.as_bytes());
            }
            snapshot::write(&path, &lua.from_value(header)?, &tracks)
        },
    )?;
    services.add("readHeader", |lua, Source(path)| Ok(plain(lua, &snapshot::header(&path)?)?))?;
    services.add("readTape", |lua, Source(path)| {
        let ((header, mut tracks), texts) = (snapshot::read(&path)?, lua.create_table()?);
        while let Some(text) = tracks[TEXTS].take::<Vec<u8>>() {
            texts.raw_push(lua.create_string(text)?)?;
        }
        Ok((plain(lua, &header)?, texts, lent(Tape(Rc::new(tracks.into())))))
    })?;
    // Only a state that no model has touched can tell the API's own objects from a model's.
    services.add("surveyApi", |lua, settings: Value| {
        let fresh = Host::new(&lua.from_value(settings)?)?;
        let survey =
            fresh.entries.call_function("survey", ()).map_err(|error| anyhow!("{error}"))?;
        Ok(plain(lua, &fresh.lua.from_value(survey)?)?)
    })
}
