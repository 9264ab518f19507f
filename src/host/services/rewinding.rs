//! What checkpoints need of [`rewind`]: the run's files, and the numbers of its Charts.

use std::path::PathBuf;
use std::rc::Rc;

use anyhow::ensure;
use mlua::{BString, FromLua, Function, IntoLua, Lua, Table, UserDataRef, Value};

use super::Services;
use super::pictures::Numbers;
use crate::data::rewind::{self, LongData, Record, RunFiles};
use crate::render::rows::Rows;

/// A digest as text, since Lua's numbers cannot hold 64 bits.
fn hexadecimal(digest: Option<u64>) -> Option<String> {
    digest.map(|digest| format!("{digest:016x}"))
}

fn digest(text: Option<String>) -> mlua::Result<Option<u64>> {
    text.map(|text| u64::from_str_radix(&text, 16)).transpose().map_err(mlua::Error::external)
}

impl IntoLua for Record {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        let fields = lua.create_table()?;
        fields.set("path", self.path)?;
        fields.set("length", self.length)?;
        fields.set("isFolder", self.is_folder.then_some(true))?;
        fields.set("sample", hexadecimal(self.sample))?;
        fields.set("folderStamp", hexadecimal(self.folder_stamp))?;
        if let Some(copy) = self.copy {
            fields.set("history", hexadecimal(copy.history))?;
            fields.set("bytes", BString::from(copy.bytes))?;
        }
        fields.into_lua(lua)
    }
}

impl FromLua for Record {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        let fields = Table::from_lua(value, lua)?;
        let (history, bytes) =
            (digest(fields.get("history")?)?, fields.get::<Option<BString>>("bytes")?);
        Ok(Self {
            path: fields.get("path")?,
            length: fields.get("length")?,
            is_folder: fields.get("isFolder")?,
            sample: digest(fields.get("sample")?)?,
            copy: bytes.map(|bytes| LongData { history, bytes: bytes.into() }),
            folder_stamp: digest(fields.get("folderStamp")?)?,
        })
    }
}

fn add_numbers(services: &Services) -> mlua::Result<()> {
    services.add("storeNumbers", |_, (numbers, is_checkpoint): (UserDataRef<Numbers>, bool)| {
        let mut rows = numbers.0.borrow_mut();
        let data = match is_checkpoint {
            true => rows.keep_history()?,
            false => {
                LongData { history: None, bytes: bytemuck::cast_slice(&rows.numbers()?).to_owned() }
            }
        };
        Ok((hexadecimal(data.history), BString::from(data.bytes)))
    })?;
    services.add("loadNumbers", |lua, (width, history, bytes): (usize, _, BString)| {
        let (data, mut rows) =
            (LongData { history: digest(history)?, bytes: bytes.into() }, Rows::new(width));
        match data.history {
            Some(_) => rewind::with(|files| files.read(&data, |piece| rows.append_bytes(piece)))?,
            None => rows.append_bytes(&data.bytes)?,
        }
        ensure!(rows.is_whole(), "the numbers of a Chart do not fill its rows");
        let count = rows.count();
        let numbers = lua.create_userdata(Numbers(Rc::new(rows.into())))?;
        Ok((numbers, count))
    })
}

pub(super) fn add(services: &Services) -> mlua::Result<()> {
    add_numbers(services)?;
    services.add("chooseCheckpoint", |_, path: PathBuf| {
        rewind::with(|files| files.choose_checkpoint(&path))
    })?;
    services.add("startNotes", |_, ()| {
        rewind::with(|files| {
            files.start_notes();
            Ok(())
        })
    })?;
    services.add("writtenFiles", |_, ()| rewind::with(RunFiles::records))?;
    services.add("resumeFiles", |_, (records, relocate): (Vec<Record>, Function)| {
        rewind::with(|files| files.resume(records, |path| Ok(relocate.call(path)?)))
    })?;
    services.add("workingFolder", |_, ()| {
        RunFiles::working_folder().map(|(folder, stamp)| (folder, hexadecimal(stamp)))
    })?;
    services.add("enterStoredFolder", |_, (folder, stamp): (PathBuf, _)| {
        rewind::with(|files| files.enter(&folder, digest(stamp)?))
    })?;
    services.add("judgeStoredPath", |_, path: PathBuf| {
        let (places, path) = (rewind::places()?, std::path::absolute(path)?);
        Ok((places.is_ordinary(&path), places.is_allowed(&path), places.how_to_allow(&path)))
    })?;
    services.add("followFile", |_, path: PathBuf| rewind::with(|files| files.follow(&path)))?;
    services
        .add("reclaimFile", |_, (path, header): (PathBuf, BString)| rewind::reclaim(&path, &header))
}
