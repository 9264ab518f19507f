//! The Lua files that travel inside the binary: the API and the example models.

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};

use include_dir::{Dir, File, include_dir};
use mlua::{Function, Lua};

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

// The function `compiled`, which gives the bytecode that `build.rs` has made of a module.
include!(concat!(env!("OUT_DIR"), "/compiled.rs"));

/// Loads one file of the API, named as `require` names it, if there is such a file.
pub(super) fn module(lua: &Lua, name: &str) -> mlua::Result<Option<Function>> {
    let code: Option<Cow<[u8]>> = match api_folder() {
        Some(folder) => fs::read(folder.join(name.replace('.', "/") + ".lua")).ok().map(Cow::from),
        None => compiled(name).map(Cow::from),
    };
    let load =
        |code: Cow<[u8]>| lua.load(&*code).set_name(format!("={INTERNAL}{name}")).into_function();
    code.map(load).transpose()
}

/// The text of one module.
pub(super) fn source(name: &str) -> Option<Cow<'static, str>> {
    let path = name.replace('.', "/") + ".lua";
    match api_folder() {
        Some(folder) => fs::read_to_string(folder.join(path)).ok().map(Cow::from),
        None => API.get_file(path)?.contents_utf8().map(Cow::from),
    }
}

/// The name and the text of each module in the folders of the API.
pub fn sources() -> anyhow::Result<Vec<(String, String)>> {
    let name = |path: &Path| path.with_extension("").to_string_lossy().replace('/', ".");
    let Some(folder) = api_folder() else {
        let source =
            |file: &File| (name(file.path()), String::from_utf8_lossy(file.contents()).into());
        return Ok(API.dirs().flat_map(Dir::files).map(source).collect());
    };
    let source = |path: &String| Ok((name(path.as_ref()), fs::read_to_string(folder.join(path))?));
    archive::files(&folder)?.iter().filter(|path| path.contains('/')).map(source).collect()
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
