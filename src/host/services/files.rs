//! What `File` and `Directory` need from the operating system.

use std::fs::{self, File, FileTimes};
use std::path::{Path, PathBuf, absolute};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::Context;
use mlua::{BString, FromLua, Lua, LuaSerdeExt, Value};
use serde::Serialize;

use super::Services;
use crate::data::atomic::{self, Staged};
use crate::data::rewind::{self, Change};
use crate::host::monitor;
use crate::host::overlay::{self, NewFolder, Sought, Source, Target};

/// The names that LuaFileSystem gives to what it knows of a file.
#[derive(Serialize)]
struct Attributes {
    mode: &'static str,
    size: u64,
    access: f64,
    modification: f64,
}

fn seconds(time: std::io::Result<SystemTime>) -> f64 {
    time.ok()
        .and_then(|time| time.duration_since(UNIX_EPOCH).ok())
        .map_or(0.0, |since| since.as_secs() as f64)
}

fn cannot(action: &str, path: &Path) -> String {
    format!("cannot {action} '{}'", path.display())
}

fn copy(Source(from): Source, Target(to): Target) -> anyhow::Result<()> {
    let mut source = File::open(&from).with_context(|| cannot("read", &from))?;
    Staged::new(&to, |out| Ok(std::io::copy(&mut source, out).map(drop)?))?.commit()
}

/// The services that `lua/language/streams.lua` calls before Lua's own functions use a path.
/// `pathToRead` and `pathToWrite` give the path to open instead, which may be the same.
fn add_opening(services: &Services) -> mlua::Result<()> {
    services.add("pathToRead", |_, Source(path)| Ok(path))?;
    services.add("absolutePath", |_, path: PathBuf| Ok(absolute(path)?))?;
    services.add("pathToWrite", |lua, (path, mode): (Value, BString)| {
        let change = match mode.first() {
            Some(b'a') => Change::Append,
            Some(b'w') => Change::Replace,
            _ => Change::Edit,
        };
        // In an experiment, a run writes to its own file. With "r+" or "a+" it can read that file
        // too, so the file must start as a copy of the shared one.
        if change != Change::Replace
            && mode.contains(&b'+')
            && lua.app_data_ref::<overlay::Overlay>().is_some()
            && Sought::from_lua(path.clone(), lua)?.0.is_file()
        {
            copy(Source::from_lua(path.clone(), lua)?, Target::from_lua(path.clone(), lua)?)?;
        }
        let Target(target) = Target::from_lua(path, lua)?;
        rewind::before(change, &target).map(|()| target)
    })?;
    services.add("beforeRenaming", |_, (from, to): (PathBuf, PathBuf)| {
        rewind::before_removing(&from, Some(&to))
    })
}

pub(super) fn add(services: &Services) -> mlua::Result<()> {
    services.add("currentDir", |_, ()| Ok(std::env::current_dir()?))?;
    services.add("setCurrentDir", |_, Sought(path)| {
        std::env::set_current_dir(&path).with_context(|| cannot("enter", &path))
    })?;
    services.add("createDir", |_, NewFolder(path)| {
        rewind::before_creating(&path)?;
        fs::create_dir_all(&path).with_context(|| cannot("create", &path))
    })?;
    services.add("deleteDir", |lua, path: PathBuf| {
        rewind::before_removing(&path, None)?;
        overlay::delete(lua, &path, |path| fs::remove_dir_all(path))
            .with_context(|| cannot("delete", &path))
    })?;
    services.add("deleteFile", |lua, path: PathBuf| {
        rewind::before(Change::Replace, &path)?;
        overlay::delete(lua, &path, |path| fs::remove_file(path))
            .with_context(|| cannot("delete", &path))
    })?;
    services.add("writeFile", |_, (Target(path), contents): (_, BString)| {
        atomic::write(&path, &contents)
    })?;

    services.add("attributes", |lua: &Lua, Sought(path)| {
        let attributes = fs::metadata(path).ok().map(|found| Attributes {
            mode: if found.is_dir() { "directory" } else { "file" },
            size: found.len(),
            access: seconds(found.accessed()),
            modification: seconds(found.modified()),
        });
        Ok(attributes.map(|attributes| lua.to_value(&attributes)).transpose()?)
    })?;
    add_opening(services)?;
    services.add("flush", |_, ()| {
        monitor::finish_output().context("cannot write the model's output")
    })?;
    services.add("list", |lua, path: PathBuf| {
        overlay::list(lua, &path).with_context(|| cannot("list", &path))
    })?;
    services.add("copyFile", |_, (from, to)| copy(from, to))?;
    services.add("touch", |_, (Target(path), access, modification): (_, u32, u32)| {
        rewind::before(Change::Append, &path)?;
        let moment = |seconds: u32| UNIX_EPOCH + Duration::from_secs(seconds.into());
        let times =
            FileTimes::new().set_accessed(moment(access)).set_modified(moment(modification));
        File::options()
            .write(true)
            .open(&path)
            .and_then(|file| file.set_times(times))
            .with_context(|| cannot("touch", &path))
    })?;
    services.add("temporaryDir", |lua, (NewFolder(parent), prefix): (_, String)| {
        if lua.app_data_ref::<overlay::Overlay>().is_some() {
            fs::create_dir_all(&parent).with_context(|| cannot("create", &parent))?;
        }
        let folder = tempfile::Builder::new()
            .prefix(&prefix)
            .tempdir_in(&parent)
            .with_context(|| cannot("write in", &parent))?;
        let path = folder.path().to_owned();
        monitor::drop_at_exit(folder);
        Ok(path)
    })
}
