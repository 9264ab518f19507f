//! The command line: one file for each subcommand.
//!
//! Standard output carries only what was asked for. The exit status is 0 when
//! done, 1 when the model or its data failed, 2 for bad usage, and 128 and its number after a signal.

mod calibrate;
mod checkpoints;
mod doc;
mod experiment;
mod explore;
mod models;
mod module;
mod new;
mod record;
mod results;
mod run;
mod setup;
mod sweep;
mod verify;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::host::{bridge::stdio, monitor};

const EXAMPLES: &str = "\
Examples:
  terrars models                         list the models inside the binary
  terrars run traffic --set cars=50      run one of them
  terrars run traffic --view             watch it in a browser
  terrars repl traffic                   step through it
  terrars new mine.lua --from schelling  copy one to change it
  terrars run mine.lua --seed 1          run a file, repeatably
  terrars doc Society                    look a function up
  terrars sweep forest_fire --vary density=0.5:0.7:0.02 --replicates 50 --record crossed

A model is a program, and runs with your rights. Run only those that you trust.";

/// Runs simulation models written in Lua with TerraME's objects
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Run a model
    Run(run::Args),
    /// Explore a model, or Lua, line by line. This is what `terrars` alone does
    Repl(explore::Args),
    /// Run a model over many values of its parameters, here or on a cluster
    Sweep(sweep::Args),
    /// Find the parameters that minimise an attribute, or that fit observations
    Calibrate(calibrate::Args),
    /// Find syntax errors, misspelt globals and TerraME 1.x forms, without running anything
    Check(verify::Args),
    /// Run your own tests: files that return a table of functions of a UnitTest
    Test(verify::Args),
    /// Make, check, pack and fetch modules
    Module(module::Args),
    /// List the models inside the binary
    Models,
    /// Start a model file
    New(new::Args),
    /// Describe a function of the API, or all of them
    Doc(doc::Args),
    /// Print a script that makes a shell complete terrars's commands
    #[command(
        after_help = "Example:\n  terrars completions bash > ~/.local/share/bash-completion/completions/terrars"
    )]
    Completions { shell: clap_complete::Shell },
    #[command(hide = true)]
    Worker,
}

/// A mistake in the command line that only shows once the command has started.
#[derive(Debug)]
struct Usage(String);

impl std::fmt::Display for Usage {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

fn complete(shell: clap_complete::Shell) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "terrars", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}

/// Does what the process's arguments ask.
pub fn main() -> ExitCode {
    stdio::stop_at_closed_pipe();
    let result =
        match Cli::parse().command.unwrap_or_else(|| Command::Repl(explore::Args::default())) {
            Command::Repl(args) => explore::repl(&args),
            Command::Run(args) => run::run(&args),
            Command::Sweep(args) => sweep::run(&args),
            Command::Calibrate(args) => calibrate::run(&args),
            Command::Doc(args) => doc::run(&args),
            Command::Completions { shell } => complete(shell),
            Command::Worker => crate::experiment::worker::serve(),
            Command::Check(args) => verify::run("check", &args),
            Command::Test(args) => verify::run("test", &args),
            Command::Module(args) => module::run(&args),
            Command::Models => models::run(),
            Command::New(args) => new::run(&args),
        };
    let Err(error) = result else { monitor::exit(0) };
    let cause = error.downcast_ref::<std::io::Error>().map(std::io::Error::kind);
    if cause == Some(std::io::ErrorKind::BrokenPipe) && stdio::is_unread() {
        monitor::exit(monitor::CLOSED_PIPE);
    }
    monitor::say(&format!("error: {error:#}"));
    monitor::exit(if error.is::<Usage>() { 2 } else { 1 })
}

/// Prints rows as aligned columns.
fn print_table<Text: AsRef<str>>(rows: &[impl AsRef<[Text]>]) -> std::io::Result<()> {
    let length = |text: &Text| text.as_ref().chars().count();
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.as_ref().get(column)).map(length).max().unwrap_or(0)
    };
    let mut out = std::io::stdout().lock();
    rows.iter().try_for_each(|row| {
        let padded = row
            .as_ref()
            .iter()
            .enumerate()
            .map(|(at, text)| format!("{:1$}  ", text.as_ref(), width(at)));
        writeln!(out, "{}", padded.collect::<String>().trim_end())
    })
}
