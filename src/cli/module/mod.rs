//! `terrars module`: makes, checks, packs and fetches modules.

mod data;
mod repository;
mod skeleton;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::setup::Setup;
use super::{Usage, verify};
use crate::host::{Host, Metadata, hint, monitor};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The folder that holds the modules
    #[arg(long, value_name = "DIR", default_value = "modules", global = true)]
    path: PathBuf,

    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Start a module that already runs
    New {
        #[arg(value_parser = name)]
        name: String,
        /// Make it a group of these modules
        #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = name)]
        children: Vec<String>,
    },
    /// Open a module in $VISUAL or $EDITOR
    Open { name: String },
    /// Copy the sample modules into a folder
    Samples { dir: PathBuf },
    /// Check what a module declares, and that it has its documents
    Check { name: String },
    /// Run the files in a module's tests folder
    Test { name: String },
    /// Compare a module's data with its CHECKSUMS.txt
    Checksums {
        name: String,
        /// List the files as they are now instead
        #[arg(long)]
        write: bool,
    },
    /// Fetch the data that a module's inputs name in sourceURL
    Data { name: String },
    /// Pack a module as NAME_x.y.z.zip, in its folder
    Zip {
        name: String,
        /// Pack its data too
        #[arg(long)]
        data: bool,
    },
    /// Fetch a module and its children
    Download {
        #[arg(value_name = "NAME[@VERSION]")]
        name: String,
        /// A URL or folder that has modules/NAME/NAME_x.y.z.zip
        #[arg(long, value_name = "R")]
        repo: String,
    },
}

/// A name goes into paths, addresses and Lua source as it is.
fn name(text: &str) -> Result<String, String> {
    let is_valid = text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    (is_valid.then(|| text.to_owned()))
        .ok_or(format!("'{text}' cannot name a module: use a letter, then letters, digits or _"))
}

/// A module on disk.
struct Module {
    name: String,
    folder: PathBuf,
}

impl Module {
    /// Takes a name inside `home`, or the path of a module's folder.
    fn find(home: &Path, wanted: &str) -> Result<Self> {
        for folder in [home.join(wanted), wanted.into()] {
            let Ok(whole) = folder.canonicalize() else { continue };
            let name = whole.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let module = Self { name, folder };
            if module.main().is_file() {
                return Ok(module);
            }
        }
        let others = home.read_dir().into_iter().flatten().flatten();
        let others: Vec<_> =
            others.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        let help = hint::closest(
            wanted,
            others.iter().map(String::as_str).filter(|other| *other != wanted),
        )
        .map_or("--path names another folder".into(), |meant| format!("did you mean '{meant}'?"));
        bail!(Usage(format!(
            "there is no '{}'; {help}",
            home.join(wanted).join(format!("{wanted}.lua")).display()
        )))
    }

    fn main(&self) -> PathBuf {
        self.folder.join(format!("{}.lua", self.name))
    }

    fn metadata(&self) -> Result<Metadata> {
        Ok(Host::new(&Setup::default().settings())?.metadata(&self.main()).unwrap_or_else(
            |problem| {
                monitor::say(&problem.error());
                monitor::exit(1)
            },
        ))
    }

    fn open(&self) -> Result<()> {
        let editor = ["VISUAL", "EDITOR"].into_iter().find_map(|name| std::env::var(name).ok());
        let words = editor.as_deref().and_then(shlex::split).unwrap_or_default();
        let Some((program, options)) = words.split_first() else {
            bail!(Usage(format!("EDITOR is not set; the file is {}", self.main().display())));
        };
        let status = std::process::Command::new(program).args(options).arg(self.main()).status();
        ensure!(
            status.with_context(|| format!("cannot start '{program}'"))?.success(),
            "'{program}' failed"
        );
        Ok(())
    }

    fn check(&self) -> Result<()> {
        self.metadata()?;
        let missing = skeleton::missing(self);
        ensure!(missing.is_empty(), "module '{}' lacks {}", self.name, missing.join(", "));
        crate::data::checksums::read(&self.folder.join("data"))?;
        verify::run("check", &verify::Args { paths: vec![self.main()] })
    }
}

pub(super) fn run(Args { path, command }: &Args) -> Result<()> {
    let find = |name| Module::find(path, name);
    match command {
        Command::New { name, children } => skeleton::new(path, name, children),
        Command::Open { name } => find(name)?.open(),
        Command::Samples { dir } => skeleton::samples(dir),
        Command::Check { name } => find(name)?.check(),
        Command::Test { name } => {
            verify::run("test", &verify::Args { paths: vec![find(name)?.folder.join("tests")] })
        }
        Command::Checksums { name, write: true } => data::list(&find(name)?),
        Command::Checksums { name, write: false } => data::verify(&find(name)?),
        Command::Data { name } => data::fetch(&find(name)?),
        Command::Zip { name, data } => repository::pack(&find(name)?, *data),
        Command::Download { name, repo } => repository::download(path, name, repo),
    }
}
