//! The tables of a sweep, made from its journals one run at a time.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use anyhow::Result;

use super::journal::{Entry, Index};
use super::plots::{Plots, digits};
use super::statistics::Moments;
use super::study::Study;
use crate::data::atomic::Staged;
use crate::data::csv;
use crate::data::table::{Exact, Value};
use crate::engine::buckets::sortable;

/// The most rows of the summary that the page shows. Its file has them all.
const MAX_SHOWN: usize = 5000;
const RESERVED: [&str; 8] =
    ["run", "replicate", "seed", "status", "error", "time", "runs", "failed"];
const STATISTICS: [&str; 5] = ["n", "mean", "sd", "low", "high"];
const RUN_COLUMNS: [&str; 4] = ["replicate", "seed", "status", "error"];
/// Written in place of `runs.csv` when a study is interrupted.
pub(super) const UNFINISHED: &str = "runs.unfinished.csv";

type Out<'a, 'b> = &'a mut BufWriter<&'b File>;

/// A parameter's value for a table: a number if that is written the same way, and otherwise text.
pub fn cell(text: &str) -> Value {
    match text.parse::<f64>() {
        Ok(number) if number.is_finite() && Exact(number).to_string() == text => number.into(),
        _ => text.parse().map_or_else(|_| text.into(), Value::Boolean),
    }
}

fn count(number: usize) -> Value {
    Value::Number(number as f64)
}

fn statistics(moments: &[Moments]) -> impl Iterator<Item = Value> {
    moments
        .iter()
        .flat_map(|each| [count(each.count)].into_iter().chain(each.summary().map(Value::from)))
}

/// A mean with its interval. If some successful runs gave no value, it also says how many did.
fn mean_in_words(moments: &Moments, runs: usize) -> String {
    let [mean, _, _, high] = moments.summary();
    let reach = (high > mean).then(|| format!("± {}", digits(high - mean, 2)));
    let size = (moments.count != runs).then(|| format!("(n = {})", moments.count));
    let parts = [(moments.count > 0).then(|| digits(mean, 5)), reach, size];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn add_all(moments: &mut [Moments], values: &[Value]) {
    moments.iter_mut().zip(values).for_each(|(each, value)| each.add(value));
}

struct Tables<'a> {
    study: &'a Study,
    index: &'a Index,
    /// The headings of the parameters and of what is recorded, all different.
    parameters: Vec<String>,
    recorded: Vec<String>,
}

impl<'a> Tables<'a> {
    fn new(study: &'a Study, index: &'a Index) -> Self {
        let unless = |is_taken: bool, prefix: &str, name: &str| {
            format!("{}{name}", if is_taken { prefix } else { "" })
        };
        let parameters =
            study.design.names().map(|name| unless(RESERVED.contains(&name), "set_", name));
        let is_taken = |name: &str| {
            RESERVED.into_iter().chain(study.design.names()).any(|other| other == name)
        };
        let recorded = study.record.iter().map(|name| unless(is_taken(name), "recorded_", name));
        Self { study, index, parameters: parameters.collect(), recorded: recorded.collect() }
    }

    fn header(&self, out: Out, before: &[&str], between: &[&str], is_summary: bool) -> Result<()> {
        let expand = |name: &String| match is_summary {
            true => STATISTICS.map(|statistic| format!("{name}_{statistic}")).to_vec(),
            false => vec![name.clone()],
        };
        let recorded: Vec<_> = self.recorded.iter().flat_map(expand).collect();
        let names = before.iter().copied().chain(self.parameters.iter().map(String::as_str));
        let names = names.chain(between.iter().copied()).chain(recorded.iter().map(String::as_str));
        Ok(csv::write_header(out, names, ',')?)
    }

    fn point(&self, point: usize) -> Vec<Value> {
        self.study.design.values(point).map(cell).collect()
    }

    fn entries(&self, point: usize) -> impl Iterator<Item = Result<Entry>> {
        let replicates = self.study.replicates;
        (point * replicates..(point + 1) * replicates).map(|run| self.index.entry(run))
    }

    /// The columns that name a run.
    fn start(&self, run: usize) -> Vec<Value> {
        let Study { replicates, .. } = self.study;
        [vec![count(run + 1)], self.point(run / replicates), vec![count(run % replicates + 1)]]
            .concat()
    }

    /// Writes the row of a run.
    fn run(&self, out: Out, entry: &Entry) -> Result<()> {
        let Entry { run, error, readings, .. } = entry;
        let outcome = [
            Value::Number(self.study.seed_of(*run) as f64),
            if error.is_some() { "failed" } else { "ok" }.into(),
            error.as_deref().map_or(Value::Null, Value::from),
        ];
        let values = readings.values.iter().chain(std::iter::repeat(&Value::Null));
        let start = self.start(*run);
        Ok(csv::write_row(
            out,
            start.iter().chain(&outcome).chain(values.take(self.recorded.len())),
            ',',
        )?)
    }

    /// Writes `runs.csv` and `summary.csv`, and gives the summary in words.
    fn finals(&self, runs: Out, summary: Out, plots: &mut Plots) -> Result<Vec<Vec<String>>> {
        self.header(runs, &["run"], &RUN_COLUMNS, false)?;
        self.header(summary, &[], &["runs", "failed"], true)?;
        let mut shown = vec![[&self.parameters[..], &["runs".to_owned()], &self.recorded].concat()];
        for point in 0..self.study.design.points() {
            let (mut moments, mut failed) = (vec![Moments::default(); self.recorded.len()], 0);
            for entry in self.entries(point) {
                let entry = entry?;
                add_all(&mut moments, &entry.readings.values);
                failed += usize::from(entry.error.is_some());
                self.run(runs, &entry)?;
            }
            let mut row = self.point(point);
            row.extend(
                [count(self.study.replicates), count(failed)]
                    .into_iter()
                    .chain(statistics(&moments)),
            );
            csv::write_row(summary, row.iter(), ',')?;
            plots.add_final(&moments);
            if point < MAX_SHOWN {
                let values = self.study.design.values(point).map(str::to_owned);
                let good = self.study.replicates - failed;
                let means = moments.iter().map(|each| mean_in_words(each, good));
                shown.push(values.chain([good.to_string()]).chain(means).collect());
            }
        }
        Ok(shown)
    }

    /// Writes `series.csv` and its summary. In that, a run that has ended keeps its last
    /// values, or the means would be those of the runs that last longest.
    fn series(&self, series: Out, summary: Out, plots: &mut Plots) -> Result<()> {
        self.header(series, &["run"], &["replicate", "time"], false)?;
        self.header(summary, &[], &["time"], true)?;
        let empty = vec![Moments::default(); self.recorded.len()];
        for point in 0..self.study.design.points() {
            // For each time: the runs that go on, and those that end there.
            let mut times = BTreeMap::new();
            for entry in self.entries(point) {
                let Entry { run, readings, .. } = entry?;
                let start = self.start(run);
                for (at, (time, values)) in readings.series.iter().enumerate() {
                    csv::write_row(
                        series,
                        start.iter().chain([&(*time).into()]).chain(values),
                        ',',
                    )?;
                    let (_, moments) = times
                        .entry(sortable(*time))
                        .or_insert_with(|| (*time, [empty.clone(), empty.clone()]));
                    add_all(&mut moments[usize::from(at + 1 == readings.series.len())], values);
                }
            }
            let (mut ended, total) = (empty.clone(), times.len());
            for (at, (time, [mut going, ending])) in times.into_values().enumerate() {
                ended.iter_mut().zip(&ending).for_each(|(each, more)| each.join(more));
                going.iter_mut().zip(&ended).for_each(|(each, more)| each.join(more));
                let row: Vec<_> = self
                    .point(point)
                    .into_iter()
                    .chain([time.into()])
                    .chain(statistics(&going))
                    .collect();
                csv::write_row(summary, row.iter(), ',')?;
                plots.add_moment(point, (at, total), time, &going);
            }
        }
        Ok(())
    }
}

/// Writes two files in one pass.
fn write_both(
    folder: &Path,
    names: [&str; 2],
    write: impl FnOnce(Out, Out) -> Result<()>,
) -> Result<()> {
    let both =
        |first: Out| Staged::new(&folder.join(names[1]), |second| write(first, second))?.commit();
    Staged::new(&folder.join(names[0]), both)?.commit()
}

/// Writes the runs that have ended, of a study that misses some. Gives the file.
pub fn write_unfinished(folder: &Path, study: &Study, index: &Index) -> Result<std::path::PathBuf> {
    let (tables, path) = (Tables::new(study, index), folder.join(UNFINISHED));
    let table = Staged::new(&path, |out| {
        tables.header(out, &["run"], &RUN_COLUMNS, false)?;
        let mut ended = (0..study.runs()).filter(|&run| index.has(run));
        ended.try_for_each(|run| tables.run(out, &index.entry(run)?))
    });
    table?.commit().map(|()| path)
}

/// Writes the tables of a study that misses no run. Gives its plots, and the start of its summary in words.
pub fn write<'a>(
    folder: &Path,
    study: &'a Study,
    index: &Index,
) -> Result<(Plots<'a>, Vec<Vec<String>>)> {
    let (tables, mut plots, mut shown) = (Tables::new(study, index), Plots::new(study), Vec::new());
    write_both(folder, ["runs.csv", "summary.csv"], |runs, summary| {
        tables.finals(runs, summary, &mut plots).map(|rows| shown = rows)
    })?;
    let _ = std::fs::remove_file(folder.join(UNFINISHED));
    if study.every.is_some() {
        write_both(folder, ["series.csv", "series_summary.csv"], |all, summary| {
            tables.series(all, summary, &mut plots)
        })?;
    }
    Ok((plots, shown))
}
