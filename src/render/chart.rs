//! A chart of some numbers against time, or against another number.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use anyhow::Result;
use serde::Deserialize;

use super::curve::{Curve, Line, Sample};
use super::plot::Plot;
use super::rows::Rows;
use crate::data::atomic::Staged;
use crate::data::csv;
use crate::data::table::Value;

/// A longer line is drawn from the lowest and highest point of this many stretches.
const STRETCHES: usize = 2000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Look {
    title: String,
    x_label: String,
    y_label: String,
    /// The name of each column: time, one for each line, and perhaps one for x.
    columns: Vec<String>,
    lines: Vec<Line>,
    /// The rows at which the lines start afresh. Those before the first are not drawn.
    starts: Vec<usize>,
    /// Whether its first column only counts the rows of a table.
    #[serde(default)]
    is_timeless: bool,
}

pub struct Chart {
    pub look: Look,
    pub rows: Rc<RefCell<Rows>>,
}

/// Thins a stretch of a long line to the few points that decide how it looks, in their order.
fn thin(stretch: &mut Vec<Sample>, into: &mut Vec<Sample>) {
    let by_height = |&a: &usize, &b: &usize| stretch[a].y.total_cmp(&stretch[b].y);
    let all = 0..stretch.len();
    let ends = [all.clone().min_by(by_height), all.clone().max_by(by_height), all.last()];
    let kept = (0..stretch.len()).filter(|&at| ends.contains(&Some(at)));
    into.extend(kept.map(|at| stretch[at]));
    stretch.clear();
}

impl Chart {
    /// The unbroken runs of points of a line.
    fn runs(&self, line: usize) -> Result<Vec<Vec<Sample>>> {
        let Look { columns, lines, starts, .. } = &self.look;
        let x = if columns.len() > lines.len() + 1 { columns.len() - 1 } else { 0 };
        let mut rows = self.rows.borrow_mut();
        let (first, count) = (starts.first().copied().unwrap_or(0), rows.count());
        let length = count.saturating_sub(first).div_ceil(STRETCHES).max(1);

        let (mut runs, mut run, mut stretch) = (Vec::new(), Vec::new(), Vec::new());
        rows.each(|at, row| {
            let time = (x > 0 && !self.look.is_timeless).then_some(row[0]);
            let point = Sample { x: row[x], y: row[line + 1], interval: None, time };
            if at >= first && point.is_finite() {
                stretch.push(point);
            }
            let restarts = at + 1 == count || starts.binary_search(&(at + 1)).is_ok();
            if restarts || at % length == 0 {
                let is_gap = stretch.is_empty();
                thin(&mut stretch, &mut run);
                if (restarts || is_gap) && !run.is_empty() {
                    runs.push(std::mem::take(&mut run));
                }
            }
            Ok(())
        })?;
        Ok(runs)
    }

    pub fn plot(&self) -> Result<Plot> {
        let Look { title, x_label, y_label, lines, .. } = &self.look;
        let curve =
            |(at, line): (usize, &Line)| Ok(Curve { line: line.clone(), runs: self.runs(at)? });
        let curves = lines.iter().enumerate().map(curve).collect::<Result<_>>()?;
        Ok(Plot { curves, ..Plot::of(title, x_label, y_label, Vec::new()) })
    }

    pub fn write_csv(&self, path: &Path) -> Result<()> {
        let mut values: Vec<Value> = Vec::new();
        let staged = Staged::new(path, |out| {
            csv::write_header(out, self.look.columns.iter().map(String::as_str), ',')?;
            self.rows.borrow_mut().each(|_, row| {
                values.splice(.., row.iter().map(|&number| number.into()));
                Ok(csv::write_row(out, values.iter(), ',')?)
            })
        });
        staged?.commit()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_peaks_and_the_end() {
        let mut kept = Vec::new();
        let sample = |y| Sample { x: 0.0, y, interval: None, time: None };
        thin(&mut [1.0, 9.0, 2.0, -4.0, 0.0].map(sample).to_vec(), &mut kept);
        assert_eq!(kept.iter().map(|sample| sample.y).collect::<Vec<_>>(), [9.0, -4.0, 0.0]);
    }
}
