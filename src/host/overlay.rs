//! A folder of its own for each run of an experiment.
//!
//! The model sees the folder in which the experiment started, as it would under `terrars run`.
//! What it writes there goes to the run's folder instead, and it reads that back from there.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use mlua::{FromLua, Lua, Value};

pub struct Overlay {
    start: PathBuf,
    folder: PathBuf,
    /// What the run has deleted, which other runs still see.
    hidden: HashSet<PathBuf>,
}

impl Overlay {
    /// Both paths are absolute.
    pub fn new(start: PathBuf, folder: PathBuf) -> Self {
        Self { start, folder, hidden: HashSet::new() }
    }

    /// The run's own version of a path, if that is below the starting folder.
    fn own(&self, path: &Path) -> Option<PathBuf> {
        let mut whole = PathBuf::new();
        for part in std::path::absolute(path).ok()?.components() {
            match part {
                Component::ParentDir => _ = whole.pop(),
                _ => whole.push(part),
            }
        }
        let is_device = whole.exists() && !whole.is_file() && !whole.is_dir();
        let below = whole.strip_prefix(&self.start).ok();
        below
            .filter(|_| !is_device && !whole.starts_with(&self.folder))
            .map(|below| self.folder.join(below))
    }

    fn is_hidden(&self, own: &Path) -> bool {
        own.ancestors().any(|above| self.hidden.contains(above))
    }

    fn for_reading(&self, path: &Path) -> Option<PathBuf> {
        self.own(path).filter(|own| self.is_hidden(own) || own.exists() && !path.is_dir())
    }

    fn for_writing(&self, path: &Path) -> Option<PathBuf> {
        let own = self.own(path)?;
        // A folder that is missing for the model stays missing. The write reports any failure.
        if std::path::absolute(path).ok()?.parent()?.is_dir() {
            let _ = std::fs::create_dir_all(own.parent()?);
        }
        Some(own)
    }
}

/// A path that a service reads.
pub(super) struct Source(pub PathBuf);

/// A path that a service writes.
pub(super) struct Target(pub PathBuf);

fn resolve(
    value: Value,
    lua: &Lua,
    find: fn(&Overlay, &Path) -> Option<PathBuf>,
) -> mlua::Result<PathBuf> {
    let path = PathBuf::from_lua(value, lua)?;
    Ok(lua.app_data_ref().and_then(|overlay| find(&overlay, &path)).unwrap_or(path))
}

impl FromLua for Source {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        resolve(value, lua, Overlay::for_reading).map(Self)
    }
}

impl FromLua for Target {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        resolve(value, lua, Overlay::for_writing).map(Self)
    }
}

/// Deletes something with `remove`, or only hides it if other runs share it.
pub(super) fn delete(
    lua: &Lua,
    path: &Path,
    remove: fn(&Path) -> std::io::Result<()>,
) -> std::io::Result<()> {
    let mut overlay = lua.app_data_mut::<Overlay>();
    let Some((own, overlay)) =
        overlay.as_mut().and_then(|overlay| Some((overlay.own(path)?, overlay)))
    else {
        return remove(path);
    };
    let is_shared = path.exists() && !overlay.is_hidden(&own);
    overlay.hidden.insert(own.clone());
    if is_shared && !own.exists() { Ok(()) } else { remove(&own) }
}

/// The names in a folder, as the run sees it.
pub(super) fn list(lua: &Lua, path: &Path) -> std::io::Result<Vec<std::ffi::OsString>> {
    let names = |folder: &Path| {
        folder.read_dir()?.map(|entry| Ok(entry?.file_name())).collect::<std::io::Result<Vec<_>>>()
    };
    let overlay = lua.app_data_ref::<Overlay>();
    let Some((own, overlay)) =
        overlay.as_ref().and_then(|overlay| Some((overlay.own(path)?, overlay)))
    else {
        return names(path);
    };
    let mut all = names(path).or_else(|_| names(&own))?;
    all.retain(|name| !overlay.is_hidden(&own.join(name)));
    all.extend(names(&own).unwrap_or_default());
    all.sort();
    all.dedup();
    Ok(all)
}
