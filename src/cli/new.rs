//! `terrars new`: starts a model file.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{Usage, models};
use crate::data::atomic::{self, Staged};
use crate::host::embedded::{self, Model};
use crate::host::monitor;

const STARTER: &str = include_str!("../../models/starter/model.lua");
const EDITOR_SETTINGS: &str = include_str!("../../models/starter/luarc.json");

#[derive(clap::Args)]
pub(super) struct Args {
    /// The file to create; ".lua" is added if it has no extension
    file: PathBuf,

    /// Copy this built-in model instead of the small starter
    #[arg(long, value_name = "NAME")]
    from: Option<String>,

    /// Leave out .luarc.json and .terrars, which give editors completion
    #[arg(long)]
    no_editor: bool,
}

/// Gives the Lua language server the annotated API. It leaves the user's own settings alone.
fn set_up_editor(folder: &Path) -> Result<()> {
    let (library, settings) = (folder.join(".terrars"), folder.join(".luarc.json"));
    // These files are made again each time, so they need no atomic write.
    for (name, source) in
        embedded::sources()?.into_iter().chain([(".gitignore".into(), "*\n".into())])
    {
        let path = if name.starts_with('.') {
            library.join(name)
        } else {
            library.join(name.replace('.', "/") + ".lua")
        };
        std::fs::create_dir_all(path.parent().unwrap_or(&library))?;
        std::fs::write(path, source)?;
    }
    if !settings.exists() {
        atomic::write(&settings, EDITOR_SETTINGS.as_bytes())?;
    } else if !std::fs::read(&settings)?.windows(8).any(|text| text == b".terrars") {
        monitor::note(
            "note: for completion, add \".terrars\" to \"workspace.library\" in your .luarc.json",
        );
    }
    Ok(())
}

pub(super) fn run(args: &Args) -> Result<()> {
    let source = match &args.from {
        Some(name) => {
            Model::find(name)
                .ok_or_else(|| models::unknown("there is no model named", name))?
                .source
        }
        None => STARTER,
    };
    let mut path = args.file.clone();
    if path.extension().is_none() {
        path.set_extension("lua");
    }
    let name = path.to_string_lossy();
    ensure!(!path.exists(), Usage(format!("'{name}' already exists; choose another name")));

    Staged::new(&path, |file| Ok(file.write_all(source.as_bytes())?))?.commit_new()?;
    if !args.no_editor {
        set_up_editor(path.parent().unwrap_or(Path::new("")))
            .context("cannot set up completion for editors")?;
    }
    monitor::note(&format!(
        "created {name}; run it with: terrars run {}",
        shlex::try_quote(&name)?
    ));
    Ok(())
}
