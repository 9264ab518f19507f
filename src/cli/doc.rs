//! `terrars doc`: the reference of the API.

use std::io::Write;

use anyhow::Result;

use super::Usage;
use super::setup::Setup;
use crate::host::Host;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A function, a type or a method, such as Society or Agent:walk [default: all, as Markdown]
    name: Option<String>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let (host, name) =
        (Host::new(&Setup::default().settings())?, args.name.as_deref().unwrap_or_default());
    let text = host.doc(args.name.as_deref())?.ok_or_else(|| {
        let hint = host
            .closest(name.rsplit([':', '.']).next().unwrap_or(name))
            .map(|meant| format!("; did you mean '{meant}'?"));
        Usage(format!("the API has no '{name}'{}", hint.unwrap_or_default()))
    })?;
    Ok(writeln!(std::io::stdout(), "{}", text.trim_end())?)
}
