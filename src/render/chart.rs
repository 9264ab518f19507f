//! A chart of some numbers against time, or against another number.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use anyhow::Result;
use serde::Deserialize;

use super::axis::Axis;
use super::canvas::{Canvas, Color, FAINT, INK, LINE, MARGIN, RULE, Svg, escape, text_width};
use super::rows::Rows;
use super::symbol;
use crate::data::atomic::Staged;
use crate::data::csv;
use crate::data::table::Value;

const WIDTH: f64 = 520.0;
const HEIGHT: f64 = 320.0;
/// A longer line is drawn from the lowest and highest point of this many stretches.
const STRETCHES: usize = 2000;

type Point = [f64; 2];

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Style {
    Lines,
    Dots,
    Steps,
    Sticks,
    None,
}

#[derive(Deserialize)]
struct Line {
    label: String,
    color: Color,
    width: f64,
    /// The lengths of dashes and gaps, in widths.
    dashes: Vec<f64>,
    style: Style,
    symbol: String,
    size: f64,
}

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
}

pub struct Chart {
    pub look: Look,
    pub rows: Rc<RefCell<Rows>>,
}

/// Keeps the points of a stretch that decide how it looks, in their order.
fn thin(stretch: &mut Vec<Point>, into: &mut Vec<Point>) {
    let by_height = |&a: &usize, &b: &usize| stretch[a][1].total_cmp(&stretch[b][1]);
    let all = 0..stretch.len();
    let ends = [all.clone().min_by(by_height), all.clone().max_by(by_height), all.last()];
    let kept = (0..stretch.len()).filter(|&at| ends.contains(&Some(at)));
    into.extend(kept.map(|at| stretch[at]));
    stretch.clear();
}

impl Chart {
    /// The unbroken runs of points of a line.
    fn runs(&self, line: usize) -> Result<Vec<Vec<Point>>> {
        let Look { columns, lines, starts, .. } = &self.look;
        let x = if columns.len() > lines.len() + 1 { columns.len() - 1 } else { 0 };
        let mut rows = self.rows.borrow_mut();
        let (first, count) = (starts.first().copied().unwrap_or(0), rows.count());
        let length = count.saturating_sub(first).div_ceil(STRETCHES).max(1);

        let (mut runs, mut run, mut stretch) = (Vec::new(), Vec::new(), Vec::new());
        rows.each(|at, row| {
            let point = [row[x], row[line + 1]];
            if at >= first && point.iter().all(|value| value.is_finite()) {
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

    pub fn draw(&self) -> Result<Svg> {
        let look = &self.look;
        let runs = (0..look.lines.len()).map(|line| self.runs(line)).collect::<Result<Vec<_>>>()?;
        let [xs, ys] = [0, 1].map(|at| Axis::over(runs.iter().flatten().flatten().map(|p| p[at])));

        let mut canvas = Canvas::new(&look.title);
        let widest = ys.ticks().map(|(_, text)| text_width(&text)).fold(0.0, f64::max);
        let left = MARGIN + widest + if look.y_label.is_empty() { 8.0 } else { 30.0 };
        let (top, right, bottom) = (canvas.top + 4.0, left + WIDTH, canvas.top + 4.0 + HEIGHT);
        for (share, text) in ys.ticks() {
            let y = bottom - share * HEIGHT;
            canvas.rule([left, y], [right, y], if share == 0.0 { FAINT } else { RULE });
            canvas.anchored(left - 8.0, y, "end", FAINT, &text);
        }
        for (share, text) in xs.ticks() {
            let x = left + share * WIDTH;
            canvas.rule([x, bottom], [x, bottom + 5.0], FAINT);
            canvas.anchored(x, bottom + 15.0, "middle", FAINT, &text);
        }
        canvas.anchored(left + WIDTH / 2.0, bottom + 38.0, "middle", INK, &look.x_label);
        let (middle, y_label) = (top + HEIGHT / 2.0, escape(&look.y_label));
        canvas.add(format_args!(
            r#"<text transform="translate(30 {middle})rotate(-90)" text-anchor="middle">{y_label}</text>"#
        ));

        let place = |&[x, y]: &Point| [left + xs.share(x) * WIDTH, bottom - ys.share(y) * HEIGHT];
        let floor = bottom - ys.share(0.0).clamp(0.0, 1.0) * HEIGHT;
        let mut y = top + 6.0;
        for (line, runs) in look.lines.iter().zip(&runs) {
            for run in runs {
                line.draw(
                    &mut canvas,
                    line.style,
                    &run.iter().map(place).collect::<Vec<_>>(),
                    floor,
                );
            }
            let style = if let Style::Sticks = line.style { Style::Lines } else { line.style };
            line.draw(&mut canvas, style, &[[right + 20.0, y], [right + 40.0, y]], y);
            canvas.label(right + 50.0, y, INK, &line.label);
            y += LINE;
        }
        Ok(canvas.finish(right, y.max(bottom + 40.0)))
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

impl Line {
    fn draw(&self, canvas: &mut Canvas, style: Style, points: &[Point], floor: f64) {
        let step = |(at, [x, y]): (usize, &Point)| match style {
            Style::None => String::new(),
            Style::Sticks => format!("M{x:.1} {floor:.1}V{y:.1}"),
            Style::Dots => format!("M{x:.1} {y:.1}h.01"),
            _ if at == 0 => format!("M{x:.1} {y:.1}h.01"),
            Style::Steps => format!("H{x:.1}V{y:.1}"),
            Style::Lines => format!("L{x:.1} {y:.1}"),
        };
        let path: String = points.iter().enumerate().map(step).collect();
        let Self { color, width, .. } = self;
        let dashes: String = self.dashes.iter().map(|dash| format!("{} ", dash * width)).collect();
        canvas.add(format_args!(
            r#"<path d="{path}" fill="none" stroke="{color}" stroke-width="{width}" stroke-dasharray="{dashes}" stroke-linecap="round" stroke-linejoin="round"/>"#
        ));
        for &point in points.iter().filter(|_| self.symbol != "none") {
            canvas.add(symbol::draw(&self.symbol, point, self.size / 2.0, *color));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_peaks_and_the_end() {
        let mut kept = Vec::new();
        thin(&mut vec![[0.0, 1.0], [1.0, 9.0], [2.0, 2.0], [3.0, -4.0], [4.0, 0.0]], &mut kept);
        assert_eq!(kept, [[1.0, 9.0], [3.0, -4.0], [4.0, 0.0]]);
    }
}
