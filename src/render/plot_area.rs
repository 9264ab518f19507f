//! The part of a plot between its axes, with the ticks around it.

use super::axis::Axis;
use super::canvas::{FAINT, LEADING, RULE, text, wrap};
use super::curve::{Curve, Point, Style};
use super::destination::{Destination, NARROW, Tick, WIDTH, widest};
use super::plot::Plot;

const HEIGHT: f64 = 320.0;
/// The room for the name of a category at the side.
const NAME_WIDTH: f64 = 130.0;
/// The most room that the ticks of an upright plot usually take at its sides.
const USUAL_SIDES: f64 = 70.0;

pub struct Area<'a> {
    plot: &'a Plot,
    xs: Axis,
    ys: Axis,
    /// Categories whose names do not fit along the bottom go down the side, and y goes across.
    pub is_turned: bool,
    pub height: f64,
    along_bottom: Vec<Tick>,
    up_side: Vec<Tick>,
}

impl<'a> Area<'a> {
    pub fn of(plot: &'a Plot) -> Self {
        let samples = plot.curves.iter().flat_map(Curve::samples);
        let xs = Axis::over(samples.clone().map(|sample| sample.x));
        let has_bars = plot.curves.iter().any(|curve| curve.line.style == Style::Sticks);
        let heights = samples.flat_map(|sample| sample.interval.unwrap_or([sample.y; 2]));
        let ys = Axis::over(heights.chain(has_bars.then_some(0.0)));

        let count = plot.categories.len() as f64;
        let named = plot.categories.iter().enumerate();
        let mut names: Vec<Tick> =
            named.map(|(at, name)| ((at as f64 + 0.5) / count, name.clone())).collect();
        let is_turned = (widest(&names) + 8.0) * count > NARROW - USUAL_SIDES;
        let (height, along_bottom, up_side) = if is_turned {
            let lines = names.iter().map(|(_, name)| wrap(name, NAME_WIDTH).len()).max();
            names.iter_mut().for_each(|(share, _)| *share = 1.0 - *share);
            let row = lines.unwrap_or(1) as f64 * LEADING + 6.0;
            (HEIGHT.max(count * row), ys.ticks().collect(), names)
        } else {
            (HEIGHT, if count > 0.0 { names } else { xs.ticks().collect() }, ys.ticks().collect())
        };
        Self { plot, xs, ys, is_turned, height, along_bottom, up_side }
    }

    /// The room that the ticks need to the left and to the right.
    pub fn sides(&self) -> [f64; 2] {
        let overhang = widest(&self.along_bottom) / 2.0;
        let most = if self.is_turned { NAME_WIDTH } else { f64::INFINITY };
        [(widest(&self.up_side).min(most) + 8.0).max(overhang), overhang].map(f64::ceil)
    }

    /// Where an x and a y of some curve are, in shares from the top left.
    pub fn place(&self, curve: usize, x: f64, y: f64) -> Point {
        let Plot { categories, curves, .. } = self.plot;
        let along = if categories.is_empty() {
            self.xs.share(x)
        } else {
            // The curves stand side by side in the middle half of a category.
            let beside = (curve as f64 + 0.5) / curves.len() as f64;
            (x + 0.25 + beside / 2.0) / categories.len() as f64
        };
        if self.is_turned { [self.ys.share(y), along] } else { [along, 1.0 - self.ys.share(y)] }
    }

    fn ticks(&self, destination: Destination) -> String {
        let (bottom, mut drawing) = (self.height, String::new());
        for (share, name) in &self.up_side {
            let y = bottom - share * bottom;
            drawing += &destination.rule([0.0, 1.0], [y; 2], RULE);
            let lines = if self.is_turned { wrap(name, NAME_WIDTH) } else { vec![name.clone()] };
            for (at, line) in lines.iter().enumerate() {
                let lower = at as f64 - (lines.len() - 1) as f64 / 2.0;
                drawing += &text("-8", y + lower * LEADING, "end", FAINT, line);
            }
        }
        for &(share, _) in self.along_bottom.iter().filter(|_| self.is_turned) {
            drawing += &destination.rule([share; 2], [0.0, bottom], RULE);
        }
        // Categories stand upright only where they all fit.
        let has_names = !self.is_turned && !self.plot.categories.is_empty();
        let sides = if has_names { 0.0 } else { self.sides().iter().sum() };
        drawing + &destination.foot(&self.along_bottom, bottom, sides)
    }

    /// Draws the ticks and the curves, with the origin at the top left of the area.
    pub fn draw(&self, destination: Destination) -> String {
        let (height, mut strokes, mut marks) = (self.height, String::new(), String::new());
        for (at, curve) in self.plot.curves.iter().enumerate() {
            strokes += &curve.strokes(|x, y| {
                let [across, down] = self.place(at, x, y);
                [across * WIDTH, down * height]
            });
            marks.extend(curve.samples().filter_map(|sample| {
                let [across, down] = self.place(at, sample.x, sample.y);
                if destination == Destination::Image {
                    return curve.line.mark([across * WIDTH, down * height]);
                }
                let mark = curve.line.mark([0.0, down * height])?;
                Some(format!(r#"<svg x="{}">{mark}</svg>"#, destination.across(across)))
            }));
        }
        if destination == Destination::Page {
            strokes = format!(
                r#"<svg class="curves" viewBox="0 0 {WIDTH} {height}" preserveAspectRatio="none">{strokes}</svg>"#
            );
        }
        self.ticks(destination) + &strokes + &marks
    }
}
