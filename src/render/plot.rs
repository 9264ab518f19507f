//! Curves between two axes, with a legend.

use serde::Deserialize;

use super::axis::Axis;
use super::canvas::{Canvas, Color, FAINT, INK, LINE, MARGIN, RULE, Svg, escape, text_width};
use super::symbol;

const WIDTH: f64 = 520.0;
const HEIGHT: f64 = 320.0;

/// Okabe and Ito's colours, which people who are colour-blind can tell apart, with grey for yellow.
pub const COLORS: [[u8; 3]; 8] = [
    [0, 114, 178],
    [213, 94, 0],
    [0, 158, 115],
    [204, 121, 167],
    [230, 159, 0],
    [86, 180, 233],
    [0, 0, 0],
    [153, 153, 153],
];

pub(super) type Point = [f64; 2];

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Style {
    Lines,
    Dots,
    Steps,
    Sticks,
    None,
}

#[derive(Clone, Deserialize)]
pub(super) struct Line {
    label: String,
    color: Color,
    width: f64,
    /// The lengths of dashes and gaps, in widths.
    dashes: Vec<f64>,
    style: Style,
    symbol: String,
    size: f64,
}

pub struct Curve {
    pub(super) line: Line,
    /// Its unbroken runs of points.
    pub(super) runs: Vec<Vec<Point>>,
    /// The two ends of the uncertainty at some points.
    pub(super) intervals: Vec<[Point; 2]>,
}

/// Estimates to plot.
pub struct Trace {
    pub label: String,
    /// Each is x, y, and the ends of y's interval. NaN is left out.
    pub points: Vec<[f64; 4]>,
    pub is_joined: bool,
}

pub struct Plot {
    pub title: String,
    pub x_label: String,
    pub y_label: String,
    pub curves: Vec<Curve>,
    /// The names of x = 0, 1 and so on, if x is not a quantity.
    pub categories: Vec<String>,
}

impl Plot {
    pub fn of(title: &str, x_label: &str, y_label: &str, traces: Vec<Trace>) -> Self {
        let curve = |(Trace { label, points, is_joined }, &color): (Trace, _)| {
            let symbol = if is_joined && points.len() > 40 { "none" } else { "circle" }.to_owned();
            let style = if is_joined { Style::Lines } else { Style::None };
            let bounded = points.iter().filter(|point| point.iter().all(|value| value.is_finite()));
            let runs = points.split(|point| !point[1].is_finite()).filter(|run| !run.is_empty());
            Curve {
                line: Line {
                    label,
                    color: Color(color),
                    width: 1.8,
                    dashes: Vec::new(),
                    style,
                    symbol,
                    size: 6.0,
                },
                runs: runs.map(|run| run.iter().map(|&[x, y, ..]| [x, y]).collect()).collect(),
                intervals: bounded.map(|&[x, _, low, high]| [[x, low], [x, high]]).collect(),
            }
        };
        let [title, x_label, y_label] = [title, x_label, y_label].map(str::to_owned);
        let curves = traces.into_iter().zip(&COLORS).map(curve).collect();
        Self { title, x_label, y_label, curves, categories: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.curves.iter().all(|curve| curve.runs.is_empty())
    }

    pub fn draw(&self) -> Svg {
        let points = self
            .curves
            .iter()
            .flat_map(|curve| curve.runs.iter().flatten().chain(curve.intervals.as_flattened()));
        let [xs, ys] = [0, 1].map(|at| Axis::over(points.clone().map(|point| point[at])));
        let kinds = self.categories.len() as f64;
        let across = |x: f64| if kinds > 0.0 { (x + 0.5) / kinds } else { xs.share(x) };

        let mut canvas = Canvas::new(&self.title);
        let widest = ys.ticks().map(|(_, text)| text_width(&text)).fold(0.0, f64::max);
        let left = MARGIN + widest + if self.y_label.is_empty() { 8.0 } else { 30.0 };
        let (top, right, bottom) = (canvas.top + 4.0, left + WIDTH, canvas.top + 4.0 + HEIGHT);
        for (share, text) in ys.ticks() {
            let y = bottom - share * HEIGHT;
            canvas.rule([left, y], [right, y], if share == 0.0 { FAINT } else { RULE });
            canvas.anchored(left - 8.0, y, "end", FAINT, &text);
        }
        let named = (0..).zip(&self.categories).map(|(at, name)| (across(at.into()), name.clone()));
        for (share, text) in xs.ticks().filter(|_| kinds == 0.0).chain(named) {
            let x = left + share * WIDTH;
            canvas.rule([x, bottom], [x, bottom + 5.0], FAINT);
            canvas.anchored(x, bottom + 15.0, "middle", FAINT, &text);
        }
        canvas.anchored(left + WIDTH / 2.0, bottom + 38.0, "middle", INK, &self.x_label);
        let (middle, y_label) = (top + HEIGHT / 2.0, escape(&self.y_label));
        canvas.add(format_args!(
            r#"<text transform="translate(30 {middle})rotate(-90)" text-anchor="middle">{y_label}</text>"#
        ));

        let place = |&[x, y]: &Point| [left + across(x) * WIDTH, bottom - ys.share(y) * HEIGHT];
        let floor = bottom - ys.share(0.0).clamp(0.0, 1.0) * HEIGHT;
        let mut y = top + 6.0;
        for Curve { line, runs, intervals } in &self.curves {
            line.shade(
                &mut canvas,
                &intervals.iter().map(|ends| ends.each_ref().map(place)).collect::<Vec<_>>(),
            );
            for run in runs {
                line.draw(
                    &mut canvas,
                    line.style,
                    &run.iter().map(place).collect::<Vec<_>>(),
                    floor,
                );
            }
            if !line.label.is_empty() {
                let style = if let Style::Sticks = line.style { Style::Lines } else { line.style };
                line.draw(&mut canvas, style, &[[right + 20.0, y], [right + 40.0, y]], y);
                canvas.label(right + 50.0, y, INK, &line.label);
                y += LINE;
            }
        }
        canvas.finish(right, y.max(bottom + 40.0))
    }
}

impl Line {
    /// Draws uncertainty: a band around a line, and a bar through each point without one.
    fn shade(&self, canvas: &mut Canvas, intervals: &[[Point; 2]]) {
        let (color, corner) = (self.color, |[x, y]: Point| format!("{x:.1} {y:.1} "));
        if matches!(self.style, Style::Lines) && intervals.len() > 1 {
            let outline = intervals
                .iter()
                .map(|ends| ends[0])
                .chain(intervals.iter().rev().map(|ends| ends[1]));
            let path: String = outline.map(corner).collect();
            canvas.add(format_args!(r#"<path d="M{path}z" fill="{color}" fill-opacity=".18"/>"#));
        } else {
            intervals.iter().for_each(|&[low, high]| canvas.rule(low, high, &color.to_string()));
        }
    }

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
