//! The Lua files that travel inside the binary: the API and the example models.

use std::borrow::Cow;
use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use mlua::{Function, Lua};
use rustc_hash::FxHashMap;

use super::Script;
use crate::data::archive;

static API: Dir = include_dir!("$CARGO_MANIFEST_DIR/lua");
static MODELS: Dir = include_dir!("$CARGO_MANIFEST_DIR/models");

/// How the chunk names of API files start. Messages never show such a file.
pub(super) const INTERNAL: &str = "terrars:";

/// A folder to read in place of the embedded API, so that whoever works on the API needs no build
/// after an edit.
fn api_folder() -> Option<PathBuf> {
    std::env::var_os("TERRARS_API").map(PathBuf::from)
}

/// The text of a file of the API.
fn api_file(path: &Path) -> io::Result<Cow<'static, [u8]>> {
    match api_folder() {
        Some(folder) => Ok(std::fs::read(folder.join(path))?.into()),
        None => Ok(API.get_file(path).ok_or(io::ErrorKind::NotFound)?.contents().into()),
    }
}

/// Compiles one file of the API, named as `require` names it. A thread's later states
/// load the bytecode that its first has made.
pub(super) fn module(lua: &Lua, name: &str) -> mlua::Result<Function> {
    thread_local!(static COMPILED: RefCell<FxHashMap<String, Vec<u8>>> = RefCell::default());
    if let Some(loaded) =
        COMPILED.with_borrow(|known| Some(lua.load(known.get(name)?).into_function()))
    {
        return loaded;
    }
    let path = format!("{}.lua", name.replace('.', "/"));
    let text = api_file(path.as_ref())
        .map_err(|cause| mlua::Error::runtime(format!("{path}: {cause}")))?;
    let function = lua.load(&*text).set_name(format!("={INTERNAL}{name}")).into_function()?;
    COMPILED.with_borrow_mut(|known| known.insert(name.to_owned(), function.dump(false)));
    Ok(function)
}

/// The name and the text of each module in the folders of the API.
pub fn sources() -> anyhow::Result<Vec<(String, String)>> {
    let paths: Vec<PathBuf> = match api_folder() {
        Some(folder) => archive::files(&folder)?.iter().map(PathBuf::from).collect(),
        None => API.dirs().flat_map(Dir::files).map(|file| file.path().to_owned()).collect(),
    };
    let source = |path: &PathBuf| {
        let name = path.with_extension("").to_string_lossy().replace('/', ".");
        Ok((name, String::from_utf8(api_file(path)?.into_owned())?))
    };
    paths.iter().filter(|path| path.components().count() == 2).map(source).collect()
}

/// A file of the sample modules, by its path below their folder.
pub(super) fn sample(path: &str) -> Option<&'static [u8]> {
    Some(MODELS.get_file(format!("modules/{path}"))?.contents())
}

/// The files below a folder of `models`, by their paths from it.
pub fn files(folder: &str) -> Vec<(&'static Path, &'static str)> {
    let (mut open, mut found) = (Vec::from_iter(MODELS.get_dir(folder)), Vec::new());
    while let Some(dir) = open.pop() {
        open.extend(dir.dirs());
        found.extend(dir.files().filter_map(|file| {
            Some((file.path().strip_prefix(folder).ok()?, file.contents_utf8()?))
        }));
    }
    found
}

/// An example model.
#[derive(Clone, Copy, Debug)]
pub struct Model {
    pub name: &'static str,
    pub source: &'static str,
}

impl Model {
    /// The example models, by name.
    pub fn all() -> impl Iterator<Item = Self> {
        MODELS.files().filter_map(|file| {
            let name = file.path().to_str()?.strip_suffix(".lua")?;
            Some(Self { name, source: file.contents_utf8()? })
        })
    }

    pub fn find(name: &str) -> Option<Self> {
        Self::all().find(|model| model.name == name)
    }

    /// The question that the model asks, which is its first line.
    pub fn summary(&self) -> &'static str {
        self.source.lines().next().unwrap_or_default().trim_start_matches(['-', ' '])
    }

    pub fn script(&self) -> Script {
        Script { name: format!("{}.lua", self.name), source: self.source.into() }
    }
}
