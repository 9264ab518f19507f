//! The page of a calibration.

use super::calibration::{Calibration, Step};
use super::factor::Range;
use super::plots::digits;
use super::repeat::Repeat;
use crate::data::table::Exact;
use crate::render::report::{Report, Section};

/// A best value within this share of an end of its range may have been stopped by it.
const NEAR: f64 = 0.01;

/// The end of its range at which a value is, if it is at one.
fn edge(range: &Range, value: &str) -> Option<&'static str> {
    let [low, high] = [0.0, 1.0].map(|share| range.at(share).parse().unwrap_or(f64::NAN));
    let reach = if range.step.is_some() { 0.0 } else { NEAR * (high - low) };
    let value: f64 = value.parse().ok().filter(|_| low < high)?;
    (value <= low + reach).then_some("lower").or((value >= high - reach).then_some("upper"))
}

/// A sentence for each best value that is at an end of its range.
pub fn edges(calibration: &Calibration, best: &Step) -> Vec<String> {
    let sentence = |((name, range), value): ((&String, &Range), &String)| {
        Some(format!(
            "The best '{name}' is at the {} edge of its range, {} to {}. A better value may lie outside it.",
            edge(range, value)?,
            Exact(range.low),
            Exact(range.high)
        ))
    };
    calibration
        .names
        .iter()
        .zip(&calibration.ranges)
        .zip(&best.values)
        .filter_map(sentence)
        .collect()
}

fn best_values(calibration: &Calibration, best: &Step, repeat: &Repeat) -> Section {
    let row = |((name, range), value): ((&String, &Range), &String)| {
        let step =
            range.step.map(|step| format!(", in steps of {}", Exact(step))).unwrap_or_default();
        let mark = edge(range, value).map(|end| format!(" ({end} edge)")).unwrap_or_default();
        let short =
            value.parse().ok().filter(|_| range.step.is_none()).map(|number| digits(number, 6));
        let searched = format!("{} to {}{step}", Exact(range.low), Exact(range.high));
        vec![name.clone(), short.unwrap_or_else(|| value.clone()) + &mark, searched]
    };
    let found = calibration.names.iter().zip(&calibration.ranges).zip(&best.values).map(row);
    let fixed = calibration
        .fixed
        .iter()
        .map(|(name, value)| vec![name.clone(), value.clone(), "fixed".into()]);
    let heading = ["parameter", "value", "range"].map(str::to_owned).to_vec();
    Section::new("Best values")
        .table(&[heading].into_iter().chain(found).chain(fixed).collect::<Vec<_>>())
        .command("To run them:", &calibration.command(best, repeat))
}

/// `has_converged` is unknown for a search that was interrupted. There must be a step.
pub fn report(
    script: &str,
    calibration: &Calibration,
    steps: &[Step],
    has_converged: Option<bool>,
    repeat: &Repeat,
) -> Report {
    let (Calibration { objective, failures, runs, .. }, count) = (calibration, steps.len());
    let best = &steps[count - 1];
    let mut alerts = Vec::from_iter(match has_converged {
        None => Some(format!(
            "The search was interrupted after generation {count}. These are only the best values so far."
        )),
        Some(false) => Some(format!(
            "The search has not converged: its candidates still differ after generation {count}. --generations allows more."
        )),
        Some(true) => None,
    });
    alerts.extend((failures.count > 0).then(|| {
        format!("{} of {runs} runs failed, and their candidates were passed over. They are listed below by their error.", failures.count)
    }));
    alerts.extend(edges(calibration, best));

    let score = [(objective.name(), digits(best.best, 6))].into_iter().chain(objective.facts());
    let goal = Section::new("Goal").facts(score).text(&objective.meaning());
    let facts = [
        ("generations", count.to_string()),
        ("replicates", calibration.replicates.to_string()),
        ("runs", format!("{runs}, of which {} failed", failures.count)),
        ("seed", calibration.seed.to_string()),
        ("terrars", env!("CARGO_PKG_VERSION").to_owned()),
    ];
    let search =
        Section::new("Search").facts(facts.into_iter().chain(calibration.warnings.facts()));
    let names: Vec<_> = calibration.names.iter().map(String::as_str).collect();
    let mut after = failures.sections(&names, repeat);
    after.push(search.files(&["generations.csv", "calibration.json"]));
    let before = vec![best_values(calibration, best, repeat), goal];
    Report { title: format!("Calibration of {script}"), alerts, before, after }
}
