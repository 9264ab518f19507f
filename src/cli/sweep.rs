//! `terrars sweep`: runs a model over a design, and keeps a table of the runs.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::experiment::{self, Experiment};
use super::setup::positive;
use super::{Usage, results};
use crate::experiment::design::{Block, Design};
use crate::experiment::factor::Factor;
use crate::experiment::journal::{self, Entry, Index, Journal, Shard};
use crate::experiment::known_inputs::KnownInputs;
use crate::experiment::pool::Pool;
use crate::experiment::progress::Progress;
use crate::experiment::repeat::Repeat;
use crate::experiment::sampling::Sampling;
use crate::experiment::slurm::{self, Cluster};
use crate::experiment::study::{self, Study};
use crate::experiment::worker::{Failure, Job, Purpose};
use crate::experiment::{sweep_report, tables};
use crate::host::lock::Lock;
use crate::host::overlay::{Claims, Shared};
use crate::host::{Outcome, Recording, monitor, stop};

/// More failures than this are left to `runs.csv`.
const FAILURES_SHOWN: usize = 3;
/// More rows of the summary than this are not printed.
const ROWS_SHOWN: usize = 100;
const DEFAULT_PARTS: usize = 50;

const EXAMPLES: &str = "\
Examples:
  terrars sweep traffic --vary cars=10:100:10 --vary method=lights,events \\
      --replicates 500 --record meanAge --seed 1 --out study
  terrars sweep sir --vary contact=0.2:1 --vary recovery=0.1:0.5 --sample sobol --samples 256 --record peak
  terrars sweep mine.lua --design rows.csv --record total --out study --slurm -- --time=30";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Vary a parameter over A,B,C or LOW:HIGH:STEP; repeat it to try every combination
    #[arg(long, value_name = "NAME=VALUES")]
    vary: Vec<Factor>,

    /// Sample the ranges together, instead of trying every step
    #[arg(long, value_enum, requires = "samples")]
    sample: Option<Sampling>,

    /// How many samples to take
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    samples: Option<u32>,

    /// Try each row of a CSV file that has a column for each parameter
    #[arg(long, value_name = "FILE", visible_alias = "rows")]
    design: Option<PathBuf>,

    /// How many runs, each with its own seed, for each set of values
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    replicates: u32,

    /// Attributes or functions of the model to record, such as total, herd.energy or '#herd'
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    record: Vec<String>,

    /// Also record them this often, in simulation time
    #[arg(long, value_name = "TIME", requires = "record", value_parser = positive)]
    every: Option<f64>,

    /// Also do again the runs that have failed
    #[arg(long, requires = "out", conflicts_with = "shard")]
    retry: bool,

    #[command(flatten)]
    experiment: Experiment,

    /// Do only the I-th of N parts
    #[arg(long, value_name = "I/N", requires_all = ["out", "seed"], help_heading = "Clusters")]
    shard: Option<Shard>,

    /// Submit the parts to Slurm as a job array, wait, and submit again those that are lost
    #[arg(long, requires = "out", conflicts_with = "shard", help_heading = "Clusters")]
    slurm: bool,

    /// How many parts to submit [default: 50, or one for each run if those are fewer]
    #[arg(long, value_name = "N", requires = "slurm", help_heading = "Clusters")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100_000))]
    parts: Option<u32>,

    /// Submit and leave. The same command later collects the results
    #[arg(long, requires = "slurm", help_heading = "Clusters")]
    detach: bool,

    /// Options for sbatch, after --
    #[arg(
        last = true,
        value_name = "SBATCH_OPTION",
        requires = "slurm",
        help_heading = "Clusters"
    )]
    sbatch: Vec<String>,
}

/// The study that the command line describes.
fn plan(args: &Args, pool: &mut Pool, earlier: Option<&Study>) -> Result<Study> {
    let (settings, request) = (args.experiment.setup.settings(), args.experiment.setup.request());
    let seed =
        earlier.filter(|_| !settings.seed_wins).map_or(settings.seed, |earlier| earlier.seed);
    let mut fixed = Vec::from_iter(args.design.as_deref().map(Block::read).transpose()?);
    fixed.extend(request.set.iter().map(|(name, value)| Block::single(name, vec![value.clone()])));
    let sample =
        args.samples.map(|count| (args.sample.unwrap_or(Sampling::Lhs), count as usize, seed));
    let parameters = experiment::describe(pool, request.set)?.parameters;
    let design = Design::new(args.vary.clone(), sample, fixed, &parameters);

    let mut study = Study {
        format: study::FORMAT,
        terrars: env!("CARGO_PKG_VERSION").to_owned(),
        script: args.experiment.script.clone(),
        model: request.model,
        sources: Vec::new(),
        seed,
        rng: settings.rng,
        replicates: args.replicates as usize,
        record: args.record.clone(),
        every: args.every,
        design: design.map_err(|error| Usage(error.to_string()))?,
    };
    ensure!(
        study.runs() <= study::MAX_RUNS,
        Usage("that is more than the limit of 10 million runs".to_owned())
    );
    if let Some((_, name)) =
        args.record.iter().enumerate().find(|(at, name)| args.record[..*at].contains(name))
    {
        return Err(Usage(format!("--record names '{name}' twice")).into());
    }
    study.sources = experiment::vet(pool, [0, study.runs() - 1].map(|run| study.settings_of(run)))?;
    Ok(study)
}

/// Makes the study's folder, unless that holds anything else. Gives it, and what its runs have read.
fn claim(study: &Study, named: Option<&Path>, is_new: bool) -> Result<(PathBuf, KnownInputs)> {
    let folder = named.map_or_else(
        || results::next_folder(Path::new(""), &study.script),
        |named| Ok(named.to_owned()),
    )?;
    results::occupy(&folder, true)?;
    let name = folder.display();
    let is_used = folder
        .read_dir()?
        .flatten()
        .any(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let is_foreign = is_new && is_used && Study::read(&folder)?.is_none();
    ensure!(!is_foreign, results::not_empty(&folder));
    if let Some(what) = study.settle_in(&folder)?.difference(study) {
        return Err(Usage(format!(
            "'{name}' holds a different study: they differ in {what}; choose a new folder for --out"
        ))
        .into());
    }
    let known_inputs = journal::known_inputs(&folder)?;
    let claims = Claims::of(&std::path::absolute(&folder)?);
    if let Some(path) = known_inputs.changed(&Shared { start: std::env::current_dir()?, claims }) {
        return Err(Usage(format!(
            "'{name}' holds a different study: '{path}' has changed since its runs read it; \
             put that back, or choose a new folder for --out"
        ))
        .into());
    }
    Ok((folder, known_inputs))
}

/// Arranges that Ctrl-C writes a table of the runs that have ended, and says how to go on. A shard
/// writes no table, since its journal is all that is needed of it.
fn keep_when_stopped(study: Study, folder: PathBuf, shard: Shard, repeat: Repeat) {
    stop::before_exit(move || {
        let index = Index::read(&folder, study.runs())?;
        if shard == Shard::ALL && index.missing(shard).next().is_some() {
            let warnings = index.warnings(shard)?;
            warnings.show();
            let table = tables::write_unfinished(&folder, &study, &index)?;
            sweep_report::write_unfinished(&folder, &study, &index, &warnings, &repeat)?;
            monitor::note(&format!("the runs that have ended are in {}", table.display()));
        }
        monitor::say(&format!(
            "the same command, with --out {}, finishes the study",
            folder.display()
        ));
        Ok(())
    });
}

/// Does the missing runs of a shard. If the first run of a new study lacks a name to record, that
/// is most likely a typing mistake, so the folder is left free for the corrected command.
fn work(
    study: &Study,
    folder: &Path,
    mut pool: Pool,
    mut known_inputs: KnownInputs,
    shard: Shard,
    is_new: bool,
    quiet: bool,
) -> Result<()> {
    let mut journal = Journal::open(folder, shard)?;
    let (index, home) = (Index::read(folder, study.runs())?, std::path::absolute(folder)?);
    let total = shard.runs(study.runs()).count();
    let (mut done, mut failed, mut slip) =
        (total - index.missing(shard).count(), index.failures(shard), None);
    if done > 0 {
        monitor::note(&format!("{done} of {total} runs are already done"));
    }
    let mut progress = Progress::new(done, total, "runs", quiet);
    let job = |run| {
        (
            run,
            Job {
                set: study.settings_of(run),
                seed: study.seed_of(run),
                folder: study.folder_of(&home, run),
                claims: Claims::of(&home),
                purpose: Purpose::Keep,
            },
        )
    };
    let ended = pool.run(index.missing(shard).map(job), |run, reply| {
        let (entry, inputs) = match reply {
            Ok(Outcome { flaw, readings, warnings, inputs, .. }) => {
                (Entry { run, error: flaw, readings, warnings }, known_inputs.add(inputs)?)
            }
            Err(failure) if failure.usage && is_new && run == 0 && shard == Shard::ALL => {
                slip = Some(failure);
                return Err(anyhow!("a slip"));
            }
            Err(Failure { summary, warnings, .. }) => {
                (Entry { run, error: Some(summary), warnings, ..Entry::default() }, Vec::new())
            }
        };
        if let Some(error) = &entry.error {
            failed += 1;
            if failed <= FAILURES_SHOWN {
                progress.note(&format!("run {} failed: {error}", run + 1));
            }
        }
        done += 1;
        progress.show(done, &if failed > 0 { format!(", {failed} failed") } else { String::new() });
        journal.add(&entry, inputs)
    });
    if let Some(failure) = slip {
        drop((pool, journal));
        study::abandon(folder);
        experiment::give_up(&failure);
    }
    ended
}

fn print_means(study: &Study, means: &[Vec<String>]) -> Result<()> {
    if study.record.is_empty() {
        return Ok(());
    }
    let (all, shown) = (study.design.points(), study.design.points().min(ROWS_SHOWN));
    super::print_table(&means[..=shown])?;
    if shown < all {
        monitor::note(&format!("these are the first {shown} of the {all} rows of summary.csv"));
    }
    Ok(())
}

pub(super) fn run(args: &Args) -> Result<()> {
    let Experiment { out, quiet, jobs, .. } = &args.experiment;
    monitor::start_batch(*quiet);
    let task = std::env::var(slurm::SHARD_VARIABLE)
        .ok()
        .filter(|_| args.slurm)
        .and_then(|text| text.parse().ok());
    let earlier = out.as_deref().map(Study::read).transpose()?.flatten();
    let mut pool = args.experiment.pool(Recording {
        names: args.record.clone(),
        every: args.every,
        times: Vec::new(),
    })?;
    let study = plan(args, &mut pool, earlier.as_ref())?;
    let (folder, known_inputs) = claim(&study, out.as_deref(), earlier.is_none())?;
    if args.retry && task.is_none() {
        journal::forget_failures(&folder)?;
    }

    let shard = args.shard.or(task).unwrap_or(Shard::ALL);
    let repeat = args.experiment.repeat();
    keep_when_stopped(study.clone(), folder.clone(), shard, repeat.clone());
    if args.slurm && task.is_none() {
        drop(pool);
        let logs = folder.join("slurm");
        std::fs::create_dir_all(&logs)?;
        let _lock = Lock::folder(&logs, false).context(journal::BUSY)?;
        let parts = args.parts.map_or(DEFAULT_PARTS, |parts| parts as usize).min(study.runs());
        let (folder, cpus) = (&std::path::absolute(&folder)?, jobs.map_or(1, usize::from));
        Cluster { folder, runs: study.runs(), parts, cpus, options: &args.sbatch, quiet: *quiet }
            .run(args.detach)?;
    } else {
        work(&study, &folder, pool, known_inputs, shard, earlier.is_none(), *quiet)?;
    }

    let index = Index::read(&folder, study.runs())?;
    // Other shards may have read other files meanwhile.
    journal::known_inputs(&folder)?;
    let missing = index.missing(Shard::ALL).count();
    let warnings = index.warnings(if missing == 0 { Shard::ALL } else { shard })?;
    warnings.show();
    match missing {
        0 => {
            let (plots, means) = tables::write(&folder, &study, &index)?;
            sweep_report::write(&folder, &study, &index, &warnings, &repeat, &plots, &means)?;
            monitor::note(&format!(
                "seed {}; results in {}",
                study.seed,
                folder.join("report.html").display()
            ));
            print_means(&study, &means)?;
        }
        missing => monitor::note(&format!(
            "{missing} of {} runs are still to do; the part that ends last writes the tables",
            study.runs()
        )),
    }
    let failures = index.failures(shard);
    ensure!(
        failures == 0,
        "{failures} of {} runs failed; runs.csv says why, and --retry does them again",
        study.runs()
    );
    Ok(())
}
