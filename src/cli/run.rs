//! `terrars run`: runs a model.

use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::Result;

use super::checkpoints::Checkpoints;
use super::explore::explore;
use super::record::Record;
use super::results;
use super::setup::{Setup, find_script};
use crate::data::rewind;
use crate::host::{Host, Outcome, Request, Settings, monitor, stop};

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
    let earlier = args.checkpoints.apply(args.setup.rng, &mut settings, &mut request)?;
    let claim = |folder| results::claim(folder, &earlier);
    request.out = args.out.as_deref().filter(|_| is_kept).map(claim).transpose()?;
    args.checkpoints.start()?;
    monitor::start(args.quiet, (!settings.seed_wins && !args.params).then_some(settings.seed));

    // Never dropped: freeing a large model can take longer than running it.
    let host = Host::new(&settings)?;
    let (given, name) = (args.script.clone(), script.name.clone());
    let run: &Run =
        Box::leak(Box::new(Run { host, settings, request, given, name, start, is_kept }));
    run.host.on_stop(move |cause| {
        cause.announce();
        if run.salvage(cause.reason()) { cause.exit() } else { monitor::exit(1) }
    })?;
    let outcome = run.host.launch(&script, &run.request).unwrap_or_else(|diagnostic| {
        monitor::say(&diagnostic.error());
        if !diagnostic.usage {
            run.salvage(Some(format!("failed: {}", diagnostic.summary())));
        }
        monitor::exit(if diagnostic.usage { 2 } else { 1 })
    });
    if outcome.wants_viewer {
        return view(&run.settings);
    }
    if args.params {
        list_parameters(&outcome)?;
    }
    run.keep(&outcome, None)
}

/// A run, with what it takes to keep its results however it ends.
struct Run {
    host: Host,
    settings: Settings,
    request: Request,
    /// The model as the command line names it, and as messages do.
    given: String,
    name: String,
    start: PathBuf,
    is_kept: bool,
}

impl Run {
    fn keep(&self, outcome: &Outcome, unfinished: Option<String>) -> Result<()> {
        stop::writing_results();
        for path in rewind::finish().iter().filter(|_| unfinished.is_none()) {
            monitor::note(&format!(
                "warning: '{}' is not as it was at the checkpoint; \
                 the resumed run has not written it, and so has left it alone",
                path.display()
            ));
        }
        let record = Record::new(&self.given, &self.settings, &self.request, outcome, unfinished);
        let exhibits = if self.is_kept { self.host.exhibits() } else { Vec::new() };
        results::keep(self.request.out.as_deref(), &self.start, &self.name, &record, &exhibits)
    }

    /// Keeps the results of a script that did not reach its end. False if they cannot be written.
    fn salvage(&self, unfinished: Option<String>) -> bool {
        let kept = self.host.salvage().map_or(Ok(()), |outcome| self.keep(&outcome, unfinished));
        kept.inspect_err(|error| monitor::say(&format!("error: {error:#}"))).is_ok()
    }
}

fn list_parameters(outcome: &Outcome) -> Result<()> {
    let rows = outcome.parameters.iter().map(|p| [p.name.as_str(), &p.value, &p.accepts]);
    let rows: Vec<_> = [["parameter", "value", "accepts"]].into_iter().chain(rows).collect();
    Ok(super::print_table(&rows)?)
}
