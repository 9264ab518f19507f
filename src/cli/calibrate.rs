//! `terrars calibrate`: searches for the best values of some parameters.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::experiment::{self, Experiment};
use super::setup::positive;
use super::{Usage, results};
use crate::data::atomic;
use crate::data::table::Exact;
use crate::data::temporary;
use crate::experiment::calibration::{self, Calibration, Step};
use crate::experiment::calibration_report;
use crate::experiment::factor::{Factor, Levels};
use crate::experiment::objective::{Objective, Observations};
use crate::experiment::tables::cell;
use crate::host::{monitor, stop};
use crate::render::Exhibit;
use crate::render::report::Report;

/// The version of the layout of `calibration.json`.
const FORMAT: u32 = 1;

const EXAMPLES: &str = "\
Examples:
  terrars calibrate sir --vary contact=0.1:1 --vary recovery=0.05:0.5 --observed cases.csv
  terrars calibrate mine.lua --vary rate=0:1 --minimize cost --replicates 20 --seed 1";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = clap::ArgGroup::new("goal").required(true))]
pub(super) struct Args {
    /// Search a parameter within LOW:HIGH, or on the steps of LOW:HIGH:STEP; repeat it for several
    #[arg(long, value_name = "NAME=LOW:HIGH", required = true)]
    vary: Vec<Factor>,

    /// Make this attribute or function of the model small at the end of a run
    #[arg(long, value_name = "ATTRIBUTE", group = "goal")]
    minimize: Option<String>,

    /// Make it large
    #[arg(long, value_name = "ATTRIBUTE", group = "goal")]
    maximize: Option<String>,

    /// Fit the series of a CSV file, which has a column of times and one for each attribute
    #[arg(long, value_name = "FILE", group = "goal")]
    observed: Option<PathBuf>,

    /// How many runs judge each candidate [default: 10 if the model draws random numbers, else 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    replicates: Option<u16>,

    /// How many candidates each generation has [default: 12 for each parameter]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(4..=10_000))]
    population: Option<u16>,

    /// The most generations
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    generations: u32,

    /// Stop once the candidates agree within this share of each range
    #[arg(long, value_name = "SHARE", default_value_t = 0.001, value_parser = positive)]
    tolerance: f64,

    #[command(flatten)]
    experiment: Experiment,
}

fn objective(args: &Args) -> Result<Objective> {
    Ok(match (&args.observed, &args.minimize) {
        (Some(path), _) => Objective::Observed(Observations::read(path)?),
        (_, Some(name)) => Objective::Attribute { name: name.clone(), sign: 1.0 },
        _ => Objective::Attribute { name: args.maximize.clone().unwrap_or_default(), sign: -1.0 },
    })
}

fn prepare<'a>(
    args: &Args,
    objective: &'a Objective,
    scratch: &'a Path,
) -> Result<Calibration<'a>> {
    let (mut pool, fixed) =
        (args.experiment.pool(objective.recording())?, args.experiment.setup.request().set);
    let parameters = experiment::describe(&mut pool, fixed.clone())?.parameters;
    let (mut names, mut ranges) = (Vec::new(), Vec::new());
    for mut factor in args.vary.clone() {
        factor.adapt(&parameters);
        let Factor { name, levels: Levels::Range(range) } = factor else {
            bail!(Usage(format!(
                "a calibration needs a range, as in --vary {}=LOW:HIGH",
                factor.name
            )));
        };
        ensure!(
            !names.contains(&name) && !fixed.contains_key(&name),
            Usage(format!("'{name}' is given twice"))
        );
        names.push(name);
        ranges.push(range);
    }
    let (seed, replicates) =
        (args.experiment.setup.settings().seed, args.replicates.map_or(1, usize::from));
    let mut calibration = Calibration {
        pool,
        objective,
        names,
        ranges,
        fixed,
        seed,
        replicates,
        scratch,
        runs: 0,
        failures: Default::default(),
        first_failure: None,
        ledger: Default::default(),
        warnings: Default::default(),
    };
    let ends = [0.0, 1.0]
        .map(|share| calibration.settings(&calibration.values(&vec![share; args.vary.len()])));
    experiment::vet(&mut calibration.pool, ends)?;
    if args.replicates.is_none() {
        calibration.choose_replicates()?;
    }
    Ok(calibration)
}

/// What a search has found so far.
struct Finding {
    script: String,
    /// The folder that the user named.
    named: Option<PathBuf>,
    names: Vec<String>,
    steps: Vec<Step>,
    report: Report,
    json: serde_json::Value,
}

impl Finding {
    /// `has_converged` is unknown until the search ends. There must be a step.
    fn new(
        args: &Args,
        calibration: &Calibration,
        steps: &[Step],
        has_converged: Option<bool>,
    ) -> Self {
        let (Experiment { script, out, .. }, last) = (&args.experiment, &steps[steps.len() - 1]);
        let repeat = args.experiment.repeat();
        let report = calibration_report::report(script, calibration, steps, has_converged, &repeat);
        let values = last.values.iter().map(|value| cell(value).into());
        let json = serde_json::json!({
            "format": FORMAT, "terrars": env!("CARGO_PKG_VERSION"), "script": script, "seed": calibration.seed,
            "status": if has_converged.is_some() { "finished" } else { "unfinished" },
            "objective": calibration.objective.name(), "best": last.best,
            "converged": has_converged == Some(true), "generations": steps.len(),
            "parameters": calibration.names.iter().cloned().zip(values).collect::<serde_json::Map<_, _>>(),
            "replicates": calibration.replicates, "runs": calibration.runs, "failed": calibration.failures.count,
            "command": calibration.command(last, &repeat),
        });
        let (names, steps) = (calibration.names.clone(), steps.to_vec());
        Self { script: script.clone(), named: out.clone(), names, steps, report, json }
    }

    /// Writes `calibration.json`, `generations.csv` and the report, and gives their folder.
    fn write(&self, exhibits: impl FnOnce() -> Result<Vec<Exhibit>>) -> Result<PathBuf> {
        let next = || results::next_folder(Path::new(""), &self.script);
        let folder = self.named.clone().map_or_else(next, Ok)?;
        atomic::write(&folder.join("calibration.json"), format!("{:#}\n", self.json).as_bytes())?;
        calibration::write_steps(&folder, &self.names, &self.steps)?;
        self.report.save(&folder, &exhibits()?)?;
        Ok(folder)
    }
}

pub(super) fn run(args: &Args) -> Result<()> {
    let Experiment { out, quiet, .. } = &args.experiment;
    monitor::start_batch(*quiet);
    let (objective, scratch) = (objective(args)?, temporary::Folder::new(&std::env::temp_dir())?);
    let scratch_path = scratch.path().to_owned();
    monitor::drop_at_exit(scratch);
    out.as_deref().map(|folder| results::claim(folder, &[])).transpose()?;
    let mut calibration = prepare(args, &objective, &scratch_path)?;

    let size = args.population.map_or(12 * args.vary.len(), usize::from);
    let keep_when_stopped = |calibration: &Calibration, steps: &[Step]| {
        let finding = Finding::new(args, calibration, steps, None);
        stop::before_exit(move || {
            let folder = finding.write(|| Ok(Vec::new()))?;
            monitor::note(&format!("unfinished results in {}", folder.display()));
            Ok(())
        });
    };
    let (steps, has_converged) = calibration.search(
        size,
        args.generations as usize,
        args.tolerance,
        *quiet,
        keep_when_stopped,
    )?;
    calibration.warnings.show();
    let Some(last) = steps.last() else {
        if let Some(failure) = &calibration.first_failure {
            experiment::give_up(failure);
        }
        bail!("no run gave a number for '{}'", objective.recording().names.join("' and '"));
    };
    let best: Vec<(String, String)> =
        calibration.names.iter().cloned().zip(last.values.iter().cloned()).collect();
    let score = (objective.name().to_owned(), Exact(last.best).to_string());

    let finding = Finding::new(args, &calibration, &steps, Some(has_converged));
    stop::before_exit(|| Ok(()));
    let folder = finding.write(|| calibration.exhibits(&steps))?;

    super::print_table(
        &best.iter().chain([&score]).map(|(name, value)| [name, value]).collect::<Vec<_>>(),
    )?;
    for edge in calibration_report::edges(&calibration, last) {
        monitor::note(&format!("note: {edge}"));
    }
    if !has_converged {
        monitor::note(&format!(
            "note: the candidates still differ after {} generations; --generations allows more",
            steps.len()
        ));
    }
    monitor::note(&format!(
        "seed {}; results in {}",
        calibration.seed,
        folder.join("report.html").display()
    ));
    match calibration.first_failure {
        Some(first) => bail!(
            "{} of {} runs failed, and their candidates were passed over; the first: {}",
            calibration.failures.count,
            calibration.runs,
            first.summary
        ),
        None => Ok(()),
    }
}
