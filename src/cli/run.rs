//! `terrars run`: runs a model.

use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::Result;

use super::checkpoints::Checkpoints;
use super::explore::explore;
use super::record::Record;
use super::results;
use super::setup::{Setup, find_script};
use crate::host::{Host, Outcome, Request, Settings, monitor};

const EXAMPLES: &str = "\
Examples:
  terrars run sir --params
  terrars run sir --set contact=0.6 --out flu
  terrars run mine.lua --seed 1 --profile
  terrars run mine.lua --checkpoint mine.ck --every 100";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A Lua file, or the name of a built-in model
    #[arg(value_name = "MODEL")]
    script: String,

    /// List the Model's parameters instead of running it
    #[arg(long)]
    params: bool,

    /// Keep the results in this new or empty folder, or nowhere [default: MODEL.out/001, 002, ...]
    #[arg(long, value_name = "DIR|none")]
    out: Option<PathBuf>,

    /// Show no progress, notes or warnings
    #[arg(long, short)]
    quiet: bool,

    /// Watch and steer the run in a browser
    #[arg(long, conflicts_with_all = ["params", "out"])]
    view: bool,

    /// Show the time by event and by line, and what keeps a line from being compiled
    #[arg(long, conflicts_with_all = ["params", "view", "checkpoint", "resume"])]
    profile: bool,

    #[command(flatten)]
    checkpoints: Checkpoints,

    #[command(flatten)]
    setup: Setup,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let script = find_script(&args.script)?;
    let is_kept = !args.params && args.out.as_deref().is_none_or(|out| out != "none");
    // The model may change the working directory.
    let start = std::env::current_dir()?;

    let mut settings = Settings { quiet: args.quiet, record: is_kept, ..args.setup.settings() };
    let view = |settings: &Settings| {
        monitor::start_session();
        explore(Some(&args.script), &args.setup, Settings { record: true, ..settings.clone() })
    };
    if args.view {
        return view(&settings);
    }
    let may_view =
        args.out.is_none() && !args.params && !args.profile && std::io::stdout().is_terminal();
    let mut request =
        Request { describe: args.params, profile: args.profile, may_view, ..args.setup.request() };
    let earlier = args.checkpoints.apply(&mut settings, &mut request)?;
    let claim = |folder| results::claim(folder, earlier.as_deref());
    request.out = args.out.as_deref().filter(|_| is_kept).map(claim).transpose()?;
    monitor::start(args.quiet, (!settings.seed_wins && !args.params).then_some(settings.seed));

    // Never dropped: freeing a large model can take longer than running it.
    let host = Box::leak(Box::new(Host::new(&settings)?));
    let keep = |outcome: &Outcome| {
        let record = Record::new(&args.script, &settings, &request, outcome)?;
        let exhibits = if is_kept { host.exhibits() } else { Vec::new() };
        results::keep(request.out.as_deref(), &start, &script.name, &record, &exhibits)
    };
    let outcome = host.launch(&script, &request).unwrap_or_else(|diagnostic| {
        monitor::say(&diagnostic.error());
        let salvaged = host.salvage().filter(|_| !diagnostic.usage);
        if let Some(Err(error)) = salvaged.as_ref().map(keep) {
            monitor::say(&format!("error: {error:#}"));
        }
        monitor::exit(if diagnostic.usage { 2 } else { 1 })
    });
    if outcome.wants_viewer {
        return view(&settings);
    }
    if args.params {
        list_parameters(&outcome)?;
    }
    keep(&outcome)
}

fn list_parameters(outcome: &Outcome) -> Result<()> {
    let rows = outcome.parameters.iter().map(|p| [p.name.as_str(), &p.value, &p.accepts]);
    let rows: Vec<_> = [["parameter", "value", "accepts"]].into_iter().chain(rows).collect();
    Ok(super::print_table(&rows)?)
}
