//! The cost that a calibration minimises.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::statistics::{Moments, number};
use crate::data::table::{Column, Exact, Value};
use crate::data::{self, Options, csv};
use crate::host::{Readings, Recording};
use crate::render::plot::{Plot, Trace};

pub enum Objective {
    /// The mean of a final value, times `sign`.
    Attribute { name: String, sign: f64 },
    /// The distance of the mean series from observed ones.
    Observed(Observations),
}

pub struct Observations {
    file: String,
    /// In order, each once.
    times: Vec<f64>,
    names: Vec<String>,
    /// For each name, its values with the positions of their times.
    series: Vec<Vec<(usize, f64)>>,
}

/// Whether a value is a number, even if a stray word has made its column one of text.
fn is_numeric(value: &Value) -> bool {
    match value {
        Value::Text(text) => text.trim().replace(',', ".").parse().is_ok_and(f64::is_finite),
        _ => number(value).is_some_and(f64::is_finite),
    }
}

fn numbers(column: &Column) -> Result<Vec<Option<f64>>> {
    let find = |is_bad: fn(&Value) -> bool| {
        column.values.iter().position(|value| *value != Value::Null && is_bad(value))
    };
    if let Some(row) = find(|value| !is_numeric(value)).or(find(|value| number(value).is_none())) {
        bail!(
            "row {} of column '{}' is '{}', not a number",
            row + 1,
            column.name,
            column.values[row]
        );
    }
    Ok(column.values.iter().map(number).collect())
}

impl Observations {
    /// A table with a column named `time`, or else times in its first, and series in the others.
    pub fn read(path: &Path) -> Result<Self> {
        data::reading(path, || {
            let mut columns = csv::read(path, &Options::default())?.columns;
            ensure!(!columns.is_empty(), "it has no columns");
            let clock = columns.iter().position(|column| column.name.eq_ignore_ascii_case("time"));
            let stamps = numbers(&columns.remove(clock.unwrap_or(0)))?;
            let is_remark = |column: &Column| {
                let has = |test: fn(&Value) -> bool| column.values.iter().any(test);
                has(|value| matches!(value, Value::Text(_))) && !has(is_numeric)
            };
            columns.retain(|column| !is_remark(column));
            ensure!(
                !columns.is_empty(),
                "it needs a column of times, and one for each observed attribute"
            );
            if let Some(row) = stamps.iter().position(Option::is_none) {
                bail!("row {} has no time", row + 1);
            }
            let stamps: Vec<f64> = stamps.into_iter().flatten().collect();
            let mut times = stamps.clone();
            times.sort_by(f64::total_cmp);
            times.dedup();

            let series = |column: &Column| {
                let place = |(stamp, value): (&f64, Option<f64>)| {
                    Some((times.partition_point(|time| time < stamp), value?))
                };
                let values: Vec<_> =
                    stamps.iter().zip(numbers(column)?).filter_map(place).collect();
                ensure!(!values.is_empty(), "column '{}' has no values", column.name);
                Ok(values)
            };
            let series = columns.iter().map(series).collect::<Result<_>>()?;
            Ok(Self {
                file: path.display().to_string(),
                times,
                names: columns.into_iter().map(|column| column.name).collect(),
                series,
            })
        })
    }

    /// The root mean square error. Several series each count in units of their own size.
    fn distance(&self, means: &Means) -> f64 {
        let error = |(column, values): (usize, &Vec<(usize, f64)>)| {
            let gap = |&(at, value): &(usize, f64)| {
                (means.0[at * self.names.len() + column].summary()[0] - value).powi(2)
            };
            let size: f64 = values.iter().map(|(_, value)| value * value).sum();
            let is_scaled = self.names.len() > 1 && size > 0.0;
            values.iter().map(gap).sum::<f64>() / if is_scaled { size } else { values.len() as f64 }
        };
        (self.series.iter().enumerate().map(error).sum::<f64>() / self.names.len() as f64).sqrt()
    }

    /// Each series as observed, and as the model gives it.
    pub fn plots(&self, means: &Means) -> Vec<Plot> {
        let plot = |(column, name): (usize, &String)| {
            let values = &self.series[column];
            let observed = values
                .iter()
                .map(|&(at, value)| [self.times[at], value, f64::NAN, f64::NAN])
                .collect();
            let estimate =
                |(at, &time): (usize, &f64)| means.0[at * self.names.len() + column].estimate(time);
            let traces = vec![
                Trace {
                    label: "model".to_owned(),
                    points: self.times.iter().enumerate().map(estimate).collect(),
                    is_joined: true,
                },
                Trace { label: "observed".to_owned(), points: observed, is_joined: false },
            ];
            Plot::of(&format!("Fit of {name}"), "time", name, traces)
        };
        self.names.iter().enumerate().map(plot).collect()
    }
}

/// The means over the replicates of one candidate, for each time and name.
#[derive(Clone, Default)]
pub struct Means(Vec<Moments>);

impl Objective {
    pub fn recording(&self) -> Recording {
        match self {
            Self::Attribute { name, .. } => {
                Recording { names: vec![name.clone()], ..Recording::default() }
            }
            Self::Observed(Observations { names, times, .. }) => {
                Recording { names: names.clone(), every: None, times: times.clone() }
            }
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Attribute { name, .. } => name,
            Self::Observed(_) => "error",
        }
    }

    /// What was observed, as rows for a report.
    pub fn facts(&self) -> Vec<(&str, String)> {
        let Self::Observed(Observations { file, times, names, series }) = self else {
            return Vec::new();
        };
        let extent = |values: &Vec<(usize, f64)>| {
            let places = values.iter().map(|&(at, _)| at);
            let [first, last] =
                [places.clone().min(), places.max()].map(|at| Exact(times[at.unwrap_or(0)]));
            format!("{} observed, from time {first} to {last}", values.len())
        };
        let each = names.iter().map(String::as_str).zip(series.iter().map(extent));
        [("observed file", file.clone())].into_iter().chain(each).collect()
    }

    /// A sentence that tells a reader what the cost is.
    pub fn meaning(&self) -> String {
        const ERROR: &str = "the root mean square of the differences between the observed values and the model's mean at the same times";
        match self {
            Self::Attribute { name, sign } => format!(
                "The search makes '{name}' as {} as it can: its value at the end of a run, as a mean of the replicates.",
                if *sign > 0.0 { "small" } else { "large" }
            ),
            Self::Observed(Observations { names, .. }) if names.len() == 1 => {
                format!(
                    "The error is {ERROR}, in the unit of '{}'. Zero is a perfect fit.",
                    names[0]
                )
            }
            Self::Observed(_) => format!(
                "Each series has as its own error {ERROR}, divided by the root mean square of its observed values unless all are zero. The error is the root mean square of those, and has no unit: 0 is a perfect fit, and 0.1 is off by about a tenth."
            ),
        }
    }

    /// The values by which a run is judged, and how many there should be.
    fn judged<'a>(&self, readings: &'a Readings) -> (Vec<&'a Value>, usize) {
        match self {
            Self::Attribute { .. } => (readings.values.iter().collect(), 1),
            Self::Observed(observed) => (
                readings.series.iter().flat_map(|(_, values)| values).collect(),
                observed.times.len() * observed.names.len(),
            ),
        }
    }

    /// A warning, if a run lacks a number by which it is judged.
    pub fn gap(&self, readings: &Readings) -> Option<String> {
        let at = self.judged(readings).0.into_iter().position(|value| number(value).is_none())?;
        let names = self.recording().names;
        Some(format!(
            "'{}' had no number, so its mean is of fewer replicates",
            names[at % names.len()]
        ))
    }

    /// Adds a run to the means of its candidate.
    pub fn count(&self, means: &mut Means, readings: &Readings) {
        let (values, size) = self.judged(readings);
        means.0.resize(size, Moments::default());
        means.0.iter_mut().zip(values).for_each(|(moments, value)| moments.add(value));
    }

    /// Infinite if the model gave no number.
    pub fn cost(&self, means: &Means) -> f64 {
        let cost = match self {
            Self::Attribute { sign, .. } => sign * means.0[0].summary()[0],
            Self::Observed(observed) => observed.distance(means),
        };
        if cost.is_nan() { f64::INFINITY } else { cost }
    }

    /// A cost as reports show it. That of an attribute to maximise gets its own sign back.
    pub fn shown(&self, cost: f64) -> f64 {
        if let Self::Attribute { sign, .. } = self { sign * cost } else { cost }
    }
}
