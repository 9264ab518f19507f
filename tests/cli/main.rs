//! The `terrars` command, as a user runs it.

mod checkpoints;
mod commands;
mod differential;
mod errors;
mod module;
mod parameters;
mod pictures;
mod repl;
mod seeds;
mod support;
#[cfg(unix)]
mod terminal;
mod verify;
