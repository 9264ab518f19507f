//! One curve of a plot: its points, and how it is stroked.

use serde::Deserialize;

use super::canvas::Color;
use super::legend::{Key, REACH};
use super::symbol;

/// A place in a picture.
pub type Point = [f64; 2];

/// A line with more points shows none of them.
const MAX_MARKED: usize = 40;

#[derive(Clone, Copy)]
pub struct Sample {
    pub x: f64,
    pub y: f64,
    /// The two ends of the uncertainty in y.
    pub interval: Option<[f64; 2]>,
    /// When it was taken, if x is something else.
    pub time: Option<f64>,
}

impl Sample {
    pub fn is_finite(&self) -> bool {
        self.x.is_finite() && self.y.is_finite()
    }
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    Lines,
    Dots,
    Steps,
    Sticks,
    None,
}

#[derive(Clone, Deserialize)]
pub struct Line {
    pub label: String,
    pub color: Color,
    width: f64,
    /// The lengths of dashes and gaps, in widths.
    dashes: Vec<f64>,
    pub style: Style,
    symbol: String,
    size: f64,
}

pub struct Curve {
    pub line: Line,
    /// Its unbroken runs of points.
    pub runs: Vec<Vec<Sample>>,
}

/// Estimates to plot.
pub struct Trace {
    pub label: String,
    /// Each is x, y, and the ends of y's interval. NaN breaks the line, or the band around it.
    pub points: Vec<[f64; 4]>,
    pub is_joined: bool,
}

impl Curve {
    pub fn of(Trace { label, points, is_joined }: Trace, color: Color) -> Self {
        let symbol = if is_joined && points.len() > MAX_MARKED { "none" } else { "circle" }.into();
        let style = if is_joined { Style::Lines } else { Style::None };
        let sample = |[x, y, low, high]: [f64; 4]| {
            let interval = (low.is_finite() && high.is_finite()).then_some([low, high]);
            Sample { x, y, interval, time: None }
        };
        let samples: Vec<_> = points.into_iter().map(sample).collect();
        let runs = samples.split(|sample| !sample.is_finite()).filter(|run| !run.is_empty());
        Self {
            line: Line { label, color, width: 1.8, dashes: Vec::new(), style, symbol, size: 6.0 },
            runs: runs.map(<[_]>::to_vec).collect(),
        }
    }

    pub fn samples(&self) -> impl Iterator<Item = &Sample> + Clone {
        self.runs.iter().flatten()
    }

    /// Draws all but the symbols. `place` gives the point for an x and a y.
    pub fn strokes(&self, place: impl Fn(f64, f64) -> Point) -> String {
        let (mut drawing, floor) = (String::new(), place(0.0, 0.0)[1]);
        for run in &self.runs {
            for stretch in run.split(|sample| sample.interval.is_none()) {
                let ends = |sample: &Sample| Some(sample.interval?.map(|y| place(sample.x, y)));
                drawing += &self.line.shade(&stretch.iter().filter_map(ends).collect::<Vec<_>>());
            }
            let points = run.iter().map(|sample| place(sample.x, sample.y));
            drawing += &self.line.stroke(self.line.style, points, floor);
        }
        drawing
    }
}

impl Line {
    /// Draws uncertainty: a band around a line, and a bar through each point without one.
    fn shade(&self, intervals: &[[Point; 2]]) -> String {
        let (color, corner) = (self.color, |[x, y]: Point| format!("{x:.1} {y:.1} "));
        if self.style == Style::Lines && intervals.len() > 1 {
            let lows = intervals.iter().map(|ends| ends[0]);
            let path: String =
                lows.chain(intervals.iter().rev().map(|ends| ends[1])).map(corner).collect();
            return format!(
                r#"<path class="band" d="M{path}z" fill="{color}" fill-opacity=".18"/>"#
            );
        }
        let bar = |&[low, high]: &[Point; 2]| {
            format!(r#"<path d="M{}{}" stroke="{color}"/>"#, corner(low), corner(high))
        };
        intervals.iter().map(bar).collect()
    }

    fn stroke(&self, style: Style, points: impl Iterator<Item = Point>, floor: f64) -> String {
        let step = |(at, [x, y]): (usize, Point)| match style {
            Style::None => String::new(),
            Style::Sticks => format!("M{x:.1} {floor:.1}V{y:.1}"),
            Style::Dots => format!("M{x:.1} {y:.1}h.01"),
            _ if at == 0 => format!("M{x:.1} {y:.1}h.01"),
            Style::Steps => format!("H{x:.1}V{y:.1}"),
            Style::Lines => format!("L{x:.1} {y:.1}"),
        };
        let path: String = points.enumerate().map(step).collect();
        let Self { color, width, .. } = self;
        let dashes: String = self.dashes.iter().map(|dash| format!("{} ", dash * width)).collect();
        // A round end would make a wide bar reach past its value, and past zero.
        let end = if style == Style::Sticks && dashes.is_empty() { "butt" } else { "round" };
        format!(
            r#"<path d="{path}" fill="none" stroke="{color}" stroke-width="{width}" stroke-dasharray="{dashes}" stroke-linecap="{end}" stroke-linejoin="round"/>"#
        )
    }

    /// Its symbol at a point, if it has one.
    pub fn mark(&self, point: Point) -> Option<String> {
        (self.symbol != "none")
            .then(|| symbol::draw(&self.symbol, point, self.size / 2.0, self.color))
    }

    pub fn key(&self) -> Option<Key<'_>> {
        let style = if self.style == Style::Sticks { Style::Lines } else { self.style };
        let ends = [[1.0 - REACH, 0.0], [REACH - 1.0, 0.0]].into_iter();
        let sample = self.stroke(style, ends, 0.0) + &self.mark([0.0; 2]).unwrap_or_default();
        (!self.label.is_empty()).then_some(Key { sample, label: &self.label })
    }
}
