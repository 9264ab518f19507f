//! `terrars repl` and `terrars run --view`. Each `:reload` or Reset starts a new *reading*: a fresh
//! Lua state with the model loaded in it.

use std::io::IsTerminal;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use anyhow::{Context, Result};

use super::setup::{Setup, find_script};
use crate::data::rewind;
use crate::host::{Ending, Host, Settings, monitor, stop};
use crate::viewer;

const CTRL_C_CHECKS: Duration = Duration::from_millis(50);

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
    let path = name.map(find_script).transpose()?.map(|script| start.join(script.name));
    // Before the first reading, which may never end.
    if in_viewer {
        monitor::say(&viewer::invitation(&viewer::open()?.0));
    }
    let mut uses_form = false;
    loop {
        let given = (!uses_form).then(|| request.set.clone());
        let wishes = viewer::begin_reading(path.as_deref(), given);
        request.set = wishes.set;
        if let Some(seed) = wishes.seed {
            (settings.seed, settings.seed_wins) = (seed, true);
        }

        let read = || {
            std::env::set_current_dir(&start).context("cannot enter the working folder")?;
            let script = name.map(find_script).transpose()?;
            monitor::set_time(f64::NAN);
            rewind::start(&[], monitor::note)?;
            Host::new(&settings)?.explore(script.as_ref(), &request, in_viewer)
        };
        let ending = if in_viewer { outlive(read) } else { read()? };
        if !ending.again {
            let has_failed = ending.failed && !std::io::stdin().is_terminal();
            monitor::exit(if settings.prompt { has_failed.into() } else { 130 });
        }
        (in_viewer, uses_form) = (ending.view, ending.view);
    }
}

/// Serves one reading in the viewer. If it breaks down, the page says why and waits for a Reset.
fn outlive(read: impl FnOnce() -> Result<Ending>) -> Ending {
    let error = match catch_unwind(AssertUnwindSafe(read)) {
        Ok(Ok(ending)) => return ending,
        Ok(Err(error)) => format!("error: {error:#}"),
        Err(_) => "error: terrars itself has failed; the terminal says where".to_owned(),
    };
    monitor::say(&error);
    viewer::show_failure(error);
    while stop::interrupted() == 0.0 {
        if viewer::orders(CTRL_C_CHECKS).reset.is_some() && viewer::judge(Default::default()) {
            return Ending { again: true, view: true, ..Ending::default() };
        }
    }
    Ending::default()
}
