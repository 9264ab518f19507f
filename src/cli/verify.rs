//! `terrars check` and `terrars test`: each takes Lua files, and counts their problems.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::Usage;
use super::setup::{Setup, find_script};
use crate::host::{Host, Settings, monitor};

/// Tests repeat exactly unless they set a seed of their own.
const SEED: i64 = 1;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Lua files, or folders of them
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
}

fn lua_files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = walkdir::WalkDir::new(path).sort_by_file_name().into_iter();
    let mut files = entries.map(|entry| Ok(entry?.into_path())).collect::<Result<Vec<_>>>()?;
    files.retain(|file| {
        file.is_file() && file.extension().is_some_and(|extension| extension == "lua")
    });
    ensure!(!files.is_empty(), Usage(format!("'{}' has no Lua file", path.display())));
    Ok(files)
}

/// `tool` names a module of `lua/verify`. Each file gets a fresh state.
pub(super) fn run(tool: &str, args: &Args) -> Result<()> {
    let settings = Settings { seed: SEED, record: false, ..Setup::default().settings() };
    let start = std::env::current_dir()?;
    monitor::start(false, None);
    let mut problems = 0;
    for path in &args.paths {
        for file in lua_files(path)? {
            problems +=
                Host::new(&settings)?.verify(tool, &find_script(&file.to_string_lossy())?)?;
            std::env::set_current_dir(&start)?;
        }
    }
    ensure!(problems == 0, "{problems} problem{}", if problems == 1 { "" } else { "s" });
    monitor::note("no problems");
    Ok(())
}
