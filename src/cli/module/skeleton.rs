//! The files of a new module, and of the samples.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{Module, Usage};
use crate::data::atomic;
use crate::host::{embedded, monitor};

const TEMPLATE: &str = "starter/module";
const GROUP: &str = include_str!("../../../models/starter/group.lua");
/// What stands for the module's name in the template.
const NAME: &str = "NAME";

/// Writes files below `home`, unless any of their top folders is already there.
fn write(home: &Path, files: &[(PathBuf, String)]) -> Result<()> {
    for top in files.iter().filter_map(|(path, _)| Some(home.join(path.iter().next()?))) {
        ensure!(!top.exists(), Usage(format!("'{}' already exists", top.display())));
    }
    for (path, text) in files {
        let path = home.join(path);
        let folder = path.parent().unwrap_or(home);
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot create '{}'", folder.display()))?;
        atomic::write(&path, text.as_bytes())?;
    }
    Ok(())
}

fn path_for(template: &Path, name: &str) -> String {
    template.to_string_lossy().replace(NAME, name)
}

pub(super) fn new(home: &Path, name: &str, children: &[String]) -> Result<()> {
    let fill = |(path, text): (&Path, &str)| {
        let is_group = !children.is_empty() && path == Path::new("NAME.lua");
        let text = if is_group { GROUP } else { text }.replace(NAME, name);
        let text = text.replace("\"CHILDREN\"", &format!("\"{}\"", children.join("\", \"")));
        (Path::new(name).join(path_for(path, name)), text)
    };
    write(home, &embedded::files(TEMPLATE).into_iter().map(fill).collect::<Vec<_>>())?;
    let folder = home.join(name);
    fs::create_dir(folder.join("lua"))?;
    monitor::note(&format!("created {}; try it with: terrars module test {0}", folder.display()));
    Ok(())
}

pub(super) fn samples(home: &Path) -> Result<()> {
    let files = embedded::files("modules").into_iter();
    write(home, &files.map(|(path, text)| (path.into(), text.into())).collect::<Vec<_>>())?;
    monitor::note(&format!("copied the sample modules to {}", home.display()));
    Ok(())
}

/// The documents that a new module has and this one does not.
pub(super) fn missing(module: &Module) -> Vec<String> {
    let documents =
        embedded::files(TEMPLATE).into_iter().filter(|(path, _)| path.iter().count() == 1);
    let names = documents.map(|(path, _)| path_for(path, &module.name));
    names.filter(|name| !module.folder.join(name).is_file()).collect()
}
