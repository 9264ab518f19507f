//! `terrars new`: starts a model file.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{Usage, models};
use crate::data::atomic::Staged;
use crate::host::embedded::Model;
use crate::host::monitor;

const STARTER: &str = include_str!("../../models/starter/model.lua");

#[derive(clap::Args)]
pub(super) struct Args {
    /// The file to create; ".lua" is added if it has no extension
    file: PathBuf,

    /// Copy this built-in model instead of the small starter
    #[arg(long, value_name = "NAME")]
    from: Option<String>,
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
    monitor::note(&format!(
        "created {name}; run it with: terrars run {}",
        shlex::try_quote(&name)?
    ));
    Ok(())
}
