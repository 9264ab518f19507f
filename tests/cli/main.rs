//! The `terrars` command, as a user runs it.

mod abuse;
mod agents;
mod arguments;
mod calibrate;
mod checkpoints;
mod commands;
mod compiler;
mod differential;
mod docs;
mod errors;
mod limits;
mod module;
mod parameters;
mod pictures;
mod repl;
mod reports;
mod resuming;
mod seeds;
#[cfg(unix)]
mod slurm;
mod snapshots;
#[cfg(unix)]
mod stopping;
mod stored;
#[cfg(unix)]
mod studies;
mod support;
#[cfg(unix)]
mod sweep;
mod terminal;
mod terrame;
mod verify;
#[cfg(unix)]
mod writing;
