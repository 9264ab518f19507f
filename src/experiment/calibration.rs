//! The search for the parameters that suit an objective best, and its results.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Result, anyhow};

use super::evolution::Evolution;
use super::factor::Range;
use super::failures::{Failed, Failures};
use super::known_inputs::KnownInputs;
use super::objective::{Means, Objective};
use super::plots::digits;
use super::pool::Pool;
use super::progress::Progress;
use super::repeat::Repeat;
use super::study::seed_for;
use super::tables::cell;
use super::warnings::Warnings;
use super::worker::{Failure, Job, Purpose};
use crate::data::atomic::Staged;
use crate::data::csv;
use crate::host::Outcome;
use crate::host::overlay::Claims;
use crate::render::Exhibit;
use crate::render::plot::{Plot, Trace};

/// How many replicates a model gets if it draws random numbers.
const REPLICATES: usize = 10;

pub struct Calibration<'a> {
    pub pool: Pool,
    pub objective: &'a Objective,
    pub names: Vec<String>,
    pub ranges: Vec<Range>,
    pub fixed: BTreeMap<String, String>,
    pub seed: i64,
    pub replicates: usize,
    /// A folder for the files of the runs, which are not kept.
    pub scratch: &'a Path,
    pub runs: usize,
    pub failures: Failures,
    pub first_failure: Option<Failure>,
    pub ledger: KnownInputs,
    pub warnings: Warnings,
}

/// How the search stands after one generation.
#[derive(Clone)]
pub struct Step {
    pub values: Vec<String>,
    pub best: f64,
    median: f64,
    runs: usize,
}

impl Calibration<'_> {
    /// The values of the parameters at some shares of their ranges.
    pub fn values(&self, shares: &[f64]) -> Vec<String> {
        self.ranges.iter().zip(shares).map(|(range, &share)| range.at(share)).collect()
    }

    /// All parameters by name, as `--set` takes them: a candidate's values, and the fixed ones.
    pub fn settings(&self, values: &[String]) -> BTreeMap<String, String> {
        self.fixed
            .clone()
            .into_iter()
            .chain(self.names.iter().cloned().zip(values.iter().cloned()))
            .collect()
    }

    /// Every candidate runs with the same seeds, so that luck does not decide between two.
    pub fn seed_of(&self, replicate: usize) -> i64 {
        seed_for(self.seed, "", replicate + 1)
    }

    /// The command that repeats the first replicate of a step's best candidate.
    pub fn command(&self, step: &Step, repeat: &Repeat) -> String {
        repeat.command(&self.settings(&step.values), self.seed_of(0))
    }

    /// One replicate of a candidate, as the `at`-th run of a batch.
    fn job(&self, values: &[String], replicate: usize, at: usize) -> Job {
        Job {
            set: self.settings(values),
            seed: self.seed_of(replicate),
            folder: self.scratch.join(at.to_string()),
            claims: Claims::of(self.scratch),
            purpose: Purpose::Measure,
        }
    }

    /// Runs all replicates of some candidates. A candidate with a failed run gets no means.
    fn run_candidates(&mut self, candidates: &[Vec<String>]) -> Result<Vec<Option<Means>>> {
        let job = |at: usize| self.job(&candidates[at / self.replicates], at % self.replicates, at);
        let jobs: Vec<_> = (0..candidates.len() * self.replicates).map(job).collect();
        self.runs += jobs.len();
        let mut all_means = vec![Some(Means::default()); candidates.len()];
        for (at, reply) in self.pool.collect(jobs.into_iter())?.into_iter().enumerate() {
            let means = &mut all_means[at / self.replicates];
            let failure = match reply {
                Ok(Outcome { flaw, readings, warnings, inputs, .. }) => {
                    self.ledger.add(inputs)?;
                    self.warnings.add(warnings);
                    self.warnings.add(self.objective.gap(&readings).filter(|_| flaw.is_none()));
                    means.iter_mut().for_each(|means| self.objective.count(means, &readings));
                    flaw.map(Failure::new)
                }
                Err(failure) => Some(failure),
            };
            if let Some(mut failure) = failure {
                self.warnings.add(std::mem::take(&mut failure.warnings));
                *means = None;
                let Job { set, seed, .. } =
                    self.job(&candidates[at / self.replicates], at % self.replicates, at);
                self.failures.add(Failed { run: None, set, seed, error: failure.summary.clone() });
                self.first_failure.get_or_insert(failure);
            }
        }
        Ok(all_means)
    }

    fn costs(&mut self, candidates: &[Vec<String>]) -> Result<Vec<f64>> {
        let (objective, all_means) = (self.objective, self.run_candidates(candidates)?);
        Ok(all_means
            .iter()
            .map(|means| means.as_ref().map_or(f64::INFINITY, |means| objective.cost(means)))
            .collect())
    }

    /// Gives the model replicates if it draws random numbers.
    pub fn choose_replicates(&mut self) -> Result<()> {
        let job = |(at, share)| self.job(&self.values(&vec![share; self.ranges.len()]), 0, at);
        let jobs = [(0, 0.25), (1, 0.75)].map(job);
        let replies = self.pool.collect(jobs.into_iter())?;
        let is_random =
            replies.iter().any(|reply| reply.as_ref().ok().is_none_or(|outcome| outcome.is_random));
        self.replicates = if is_random { REPLICATES } else { 1 };
        Ok(())
    }

    /// Searches until the members differ by at most `tolerance` of each range, and tells whether they
    /// got there. It gives up at once if every candidate of the first generation fails. It calls
    /// `reached` after each generation.
    pub fn search(
        &mut self,
        size: usize,
        generations: usize,
        tolerance: f64,
        quiet: bool,
        reached: impl Fn(&Self, &[Step]),
    ) -> Result<(Vec<Step>, bool)> {
        let mut evolution = Evolution::new(size, self.ranges.len(), self.seed);
        let mut progress = Progress::new(0, generations, "generations at most", quiet);
        let (mut steps, mut known) = (Vec::new(), HashMap::new());
        while steps.len() < generations {
            evolution.advance(|all| {
                let candidates: Vec<_> = all.iter().map(|shares| self.values(shares)).collect();
                // Parameters with steps bring the same candidates again and again.
                let is_new = |values: &&Vec<String>| {
                    !known.contains_key(*values)
                        && known.insert((*values).clone(), f64::NAN).is_none()
                };
                let new: Vec<_> = candidates.iter().filter(is_new).cloned().collect();
                let costs = self.costs(&new)?;
                known.extend(new.into_iter().zip(costs));
                Ok(candidates.iter().map(|values| known[values]).collect())
            })?;
            let mut costs: Vec<f64> = evolution.members.iter().map(|member| member.cost).collect();
            costs.sort_by(f64::total_cmp);
            if costs[0] == f64::INFINITY {
                return Ok((steps, false));
            }
            let values = self.values(&evolution.best().shares);
            let agree =
                evolution.members.iter().all(|member| self.values(&member.shares) == values);
            let [best, median] = [0, size / 2].map(|at| self.objective.shown(costs[at]));
            steps.push(Step { values, best, median, runs: self.runs });
            reached(self, &steps);
            progress.show(steps.len(), &format!(", {} {}", self.objective.name(), digits(best, 5)));
            if agree || evolution.spread() <= tolerance {
                return Ok((steps, true));
            }
        }
        Ok((steps, false))
    }

    /// The plots of the convergence, and of how the best candidate fits the observations.
    pub fn exhibits(&mut self, steps: &[Step]) -> Result<Vec<Exhibit>> {
        let (name, last) = (self.objective.name(), &steps[steps.len() - 1]);
        let is_log =
            steps.iter().all(|step| step.best > 0.0) && steps[0].median > 100.0 * last.best;
        let trace = |label: &str, value: fn(&Step) -> f64| {
            let height = |step| if is_log { value(step).log10() } else { value(step) };
            let points =
                (1..).zip(steps).map(|(at, step)| [at.into(), height(step), f64::NAN, f64::NAN]);
            Trace { label: label.to_owned(), points: points.collect(), is_joined: true }
        };
        let traces = vec![trace("best", |step| step.best), trace("median", |step| step.median)];
        let y_label = if is_log { format!("log10 of {name}") } else { name.to_owned() };
        let mut plots = vec![Plot::of("Convergence", "generation", &y_label, traces)];
        if let Objective::Observed(observed) = self.objective {
            let means = self.run_candidates(std::slice::from_ref(&last.values))?.remove(0);
            plots.extend(observed.plots(
                &means.ok_or_else(|| anyhow!("the best candidate failed when it ran again"))?,
            ));
        }
        Ok(plots.into_iter().map(Exhibit::from).collect())
    }
}

/// Writes `generations.csv`, for the parameters of these names.
pub fn write_steps(folder: &Path, names: &[String], steps: &[Step]) -> Result<()> {
    let table = Staged::new(&folder.join("generations.csv"), |out| {
        let names = names.iter().map(String::as_str);
        csv::write_header(
            out,
            ["generation", "runs", "best", "median"].into_iter().chain(names),
            ',',
        )?;
        for (at, step) in steps.iter().enumerate() {
            let numbers =
                [at as f64 + 1.0, step.runs as f64, step.best, step.median].map(Into::into);
            let row: Vec<_> =
                numbers.into_iter().chain(step.values.iter().map(|value| cell(value))).collect();
            csv::write_row(out, row.iter(), ',')?;
        }
        Ok(())
    });
    table?.commit()
}
