//! Paths as services take them from a model: through the run's overlay, if it has one, and
//! after a resume through the stand-ins of [`rewind`].

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use mlua::{FromLua, Lua, Value};

use super::{Aspect, Overlay, names_in};
use crate::data::rewind::{self, RunFiles};

/// Declares a kind of path, and how an overlay and a resumed run find it.
macro_rules! path {
    ($(#[$doc:meta])* $name:ident, $find:expr, $stand_in:expr) => {
        $(#[$doc])*
        pub struct $name(pub PathBuf);

        impl FromLua for $name {
            fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
                let find: fn(&mut Overlay, &Path) -> Option<PathBuf> = $find;
                let path = PathBuf::from_lua(value, lua)?;
                let moved = match lua.app_data_mut() {
                    Some(mut overlay) => find(&mut overlay, &path),
                    None => rewind::with(|files| $stand_in(files, &path))
                        .map_err(|error| mlua::Error::external(format!("{error:#}")))?,
                };
                Ok(Self(moved.unwrap_or(path)))
            }
        }
    };
}

path!(
    /// A file that a service reads.
    Source,
    |overlay, path| overlay.for_reading(path, Aspect::Contents),
    RunFiles::for_reading
);
path!(
    /// A file or folder that a service looks for, but does not read.
    Sought,
    |overlay, path| overlay.for_reading(path, Aspect::Kind),
    RunFiles::for_seeking
);
path!(
    /// A file that a service writes.
    Target,
    Overlay::for_writing,
    |_, _| Ok(None)
);
path!(
    /// A folder that a service makes, or makes another in.
    NewFolder,
    Overlay::for_creating,
    |_, _| Ok(None)
);

/// Deletes something with `remove`, as far as the run can tell.
pub fn delete(lua: &Lua, path: &Path, remove: fn(&Path) -> io::Result<()>) -> io::Result<()> {
    lua.app_data_mut::<Overlay>()
        .map_or_else(|| remove(path), |mut overlay| overlay.delete(path, remove))
}

/// The names in a folder, as the run sees it.
pub fn list(lua: &Lua, path: &Path) -> anyhow::Result<Vec<OsString>> {
    if let Some(mut overlay) = lua.app_data_mut::<Overlay>() {
        return Ok(overlay.list(path)?);
    }
    let mut names = names_in(path)?;
    rewind::with(|files| {
        files.correct_names(path, &mut names);
        Ok(())
    })?;
    Ok(names)
}
