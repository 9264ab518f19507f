//! Paths as services take them from a model: through the run's overlay, if it has one.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use mlua::{FromLua, Lua, Value};

use super::{Aspect, Overlay, names_in};

/// Declares a kind of path, and how an overlay finds it.
macro_rules! path {
    ($(#[$doc:meta])* $name:ident, $find:expr) => {
        $(#[$doc])*
        pub struct $name(pub PathBuf);

        impl FromLua for $name {
            fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
                let find: fn(&mut Overlay, &Path) -> Option<PathBuf> = $find;
                let path = PathBuf::from_lua(value, lua)?;
                let moved = lua.app_data_mut().and_then(|mut overlay| find(&mut overlay, &path));
                Ok(Self(moved.unwrap_or(path)))
            }
        }
    };
}

path!(
    /// A file that a service reads.
    Source,
    |overlay, path| overlay.for_reading(path, Aspect::Contents)
);
path!(
    /// A file or folder that a service looks for, but does not read.
    Sought,
    |overlay, path| overlay.for_reading(path, Aspect::Kind)
);
path!(
    /// A file that a service writes.
    Target,
    Overlay::for_writing
);
path!(
    /// A folder that a service makes, or makes another in.
    NewFolder,
    Overlay::for_creating
);

/// Deletes something with `remove`, as far as the run can tell.
pub fn delete(lua: &Lua, path: &Path, remove: fn(&Path) -> io::Result<()>) -> io::Result<()> {
    lua.app_data_mut::<Overlay>()
        .map_or_else(|| remove(path), |mut overlay| overlay.delete(path, remove))
}

/// The names in a folder, as the run sees it.
pub fn list(lua: &Lua, path: &Path) -> io::Result<Vec<OsString>> {
    lua.app_data_mut::<Overlay>().map_or_else(|| names_in(path), |mut overlay| overlay.list(path))
}
