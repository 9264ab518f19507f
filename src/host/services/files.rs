//! What `File` and `Directory` need from the operating system.

use std::fs::{self, File, FileTimes};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::Context;
use mlua::{BString, Lua, LuaSerdeExt, Value};
use serde::Serialize;

use super::Services;
use crate::data::atomic::{self, Staged};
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

pub(super) fn add(services: &Services) -> mlua::Result<()> {
    services.add("currentDir", |_, ()| Ok(std::env::current_dir()?))?;
    services.add("setCurrentDir", |_, Sought(path)| {
        std::env::set_current_dir(&path).with_context(|| cannot("enter", &path))
    })?;
    services.add("createDir", |_, NewFolder(path)| {
        fs::create_dir_all(&path).with_context(|| cannot("create", &path))
    })?;
    services.add("deleteDir", |lua, path: PathBuf| {
        overlay::delete(lua, &path, |path| fs::remove_dir_all(path))
            .with_context(|| cannot("delete", &path))
    })?;
    services.add("deleteFile", |lua, path: PathBuf| {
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
    services.add("isPlainFile", |_, path: PathBuf| Ok(path.is_file()))?;
    services.add("sourcePath", |_, Source(path)| Ok(path))?;
    services.add("targetPath", |_, Target(path)| Ok(path))?;
    services.add("flush", |_, ()| {
        monitor::finish_output().context("cannot write the model's output")
    })?;
    // In place, since the model may have the file open.
    services.add("rewindFile", |_, (path, then): (PathBuf, Value)| {
        let rewound = match then {
            _ if path.parent().is_some_and(|folder| folder != "" && !folder.exists()) => Ok(()),
            Value::String(contents) => fs::write(&path, contents.as_bytes()),
            Value::Integer(length)
                if path.metadata().is_ok_and(|now| now.len() > length as u64) =>
            {
                File::options().write(true).open(&path).and_then(|file| file.set_len(length as u64))
            }
            _ => Ok(()),
        };
        rewound.with_context(|| cannot("restore", &path))
    })?;
    services.add("list", |lua, path: PathBuf| {
        overlay::list(lua, &path).with_context(|| cannot("list", &path))
    })?;
    services.add("copyFile", |_, (Source(from), Target(to))| {
        let mut source = File::open(&from).with_context(|| cannot("read", &from))?;
        Staged::new(&to, |out| Ok(std::io::copy(&mut source, out).map(drop)?))?.commit()
    })?;
    services.add("touch", |_, (Target(path), access, modification): (_, u32, u32)| {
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
