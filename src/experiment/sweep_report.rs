//! The page of a sweep.

use std::path::Path;

use anyhow::Result;

use super::failures::{Failed, Failures};
use super::journal::{Index, Shard};
use super::plots::{MAX_PLOTS, Plots, ranges};
use super::repeat::Repeat;
use super::study::Study;
use super::tables::UNFINISHED;
use super::warnings::Warnings;
use crate::render::report::{Report, Section};

/// The parts of the page that a finished and an unfinished study share.
fn outline(study: &Study, index: &Index, warnings: &Warnings, repeat: &Repeat) -> Result<Report> {
    let mut failures = Failures::default();
    for run in index.failed(Shard::ALL) {
        let error = index.entry(run)?.error.unwrap_or_default();
        let (set, seed) = (study.settings_of(run), study.seed_of(run));
        failures.add(Failed { run: Some(run + 1), set, seed, error });
    }
    let alert = format!(
        "{} of {} runs failed, and are listed below by their error. Means are only of the values that runs gave, and a line breaks where there is none.",
        failures.count,
        study.runs()
    );
    let varied = study.design.blocks.iter().filter(|block| block.rows.len() > 1);
    let varied: Vec<_> = varied.flat_map(|block| &block.names).map(String::as_str).collect();

    let facts = [
        ("runs", study.runs().to_string()),
        ("failed", failures.count.to_string()),
        ("replicates", study.replicates.to_string()),
        ("seed", study.seed.to_string()),
        ("terrars", study.terrars.clone()),
    ];
    let runs = Section::new("Runs").facts(facts.into_iter().chain(warnings.facts())).command(
        "This repeats run 1. For another, put in its values and its seed from the table of runs.",
        &repeat.command(&study.settings_of(0), study.seed_of(0)),
    );
    Ok(Report {
        title: format!("Sweep of {}", study.script),
        alerts: Vec::from_iter((failures.count > 0).then_some(alert)),
        before: failures.sections(&varied, repeat),
        after: vec![Section::new("Parameters").facts(ranges(&study.design)), runs],
    })
}

/// Writes the page of a study that misses runs.
pub fn write_unfinished(
    folder: &Path,
    study: &Study,
    index: &Index,
    warnings: &Warnings,
    repeat: &Repeat,
) -> Result<()> {
    let mut report = outline(study, index, warnings, repeat)?;
    let alert = format!(
        "The sweep was interrupted with {} of its {} runs still to do, so it has no means or plots yet. The same command, with this folder as --out, finishes it.",
        index.missing(Shard::ALL).count(),
        study.runs()
    );
    report.alerts.insert(0, alert);
    report.before.insert(0, Section::new("The runs that have ended").files(&[UNFINISHED]));
    report.save(folder, &[])
}

/// Writes the page of a study that misses no run. `means` is the start of its summary, in words.
pub fn write(
    folder: &Path,
    study: &Study,
    index: &Index,
    warnings: &Warnings,
    repeat: &Repeat,
    plots: &Plots,
    means: &[Vec<String>],
) -> Result<()> {
    let mut report = outline(study, index, warnings, repeat)?;
    let mut table = Section::new("Means").text(
        "Each row is one setting, with the number of its runs that did not fail. Here ±, and in the plots a band or a bar, gives the 95% confidence interval of a mean.",
    );
    let (shown, all) = (means.len() - 1, study.design.points());
    if shown < all {
        table =
            table.text(&format!("These are the first {shown} of the {all} rows of summary.csv."));
    }
    let files = ["summary.csv", "runs.csv", "series_summary.csv", "series.csv"];
    let files = &files[..if study.every.is_some() { 4 } else { 2 }];
    report.after.insert(0, table.table(means).files(files));

    let exhibits = plots.draw();
    if exhibits.len() == MAX_PLOTS {
        report.alerts.push(format!(
            "Only the first {MAX_PLOTS} plots are drawn. The tables have everything."
        ));
    }
    report.save(folder, &exhibits)
}
