//! `terrars repl` and `terrars run --view`: sessions that read a model again and again.

use std::io::IsTerminal;

use anyhow::Result;

use super::setup::{Setup, find_script};
use crate::host::{Host, Settings, monitor};
use crate::viewer;

#[derive(clap::Args, Default)]
pub(super) struct Args {
    /// A Lua file, or the name of a built-in model, to stop before its first event
    #[arg(value_name = "MODEL")]
    script: Option<String>,

    #[command(flatten)]
    setup: Setup,
}

pub(super) fn repl(args: &Args) -> Result<()> {
    let settings = args.setup.settings();
    monitor::start_session();
    if std::io::stdin().is_terminal() {
        let (version, seed) = (env!("CARGO_PKG_VERSION"), settings.seed);
        monitor::say(&format!("terrars {version}, seed {seed}. Type :help for the commands."));
    }
    explore(args.script.as_deref(), &args.setup, Settings { prompt: true, ..settings })
}

/// Serves the REPL if the settings have a prompt, and else the viewer.
pub(super) fn explore(name: Option<&str>, setup: &Setup, mut settings: Settings) -> Result<()> {
    let (mut request, mut in_viewer) = (setup.request(), !settings.prompt);
    let start = std::env::current_dir()?;
    loop {
        std::env::set_current_dir(&start)?;
        let script = name.map(find_script).transpose()?;
        script.iter().for_each(|script| viewer::begin_reading(start.join(&script.name)));
        monitor::set_time(f64::NAN);

        let ending = Host::new(&settings)?.explore(script.as_ref(), &request, in_viewer)?;
        if !ending.again {
            let has_failed = ending.failed && !std::io::stdin().is_terminal();
            monitor::exit(if settings.prompt { has_failed.into() } else { 130 });
        }
        in_viewer = ending.view;
        request.set.extend(ending.set);
        if let Some(seed) = ending.seed {
            (settings.seed, settings.seed_wins) = (seed, true);
        }
    }
}
