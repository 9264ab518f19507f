//! `terrars models`: lists the models inside the binary.

use anyhow::Result;

use super::Usage;
use crate::host::embedded::Model;
use crate::host::hint;

pub(super) fn run() -> Result<()> {
    let rows: Vec<_> = Model::all().map(|model| [model.name, model.summary()]).collect();
    Ok(super::print_table(&rows)?)
}

/// The error for a name that matches no model. `problem` says what was looked for.
pub(super) fn unknown(problem: &str, name: &str) -> Usage {
    Usage(match hint::closest(name, Model::all().map(|model| model.name)) {
        Some(meant) => format!("{problem} '{name}'; did you mean '{meant}'?"),
        None => format!("{problem} '{name}'; 'terrars models' lists the built-in ones"),
    })
}
