//! Curves between two axes, with a legend.

use std::path::Path;

use anyhow::Result;

use super::canvas::{Canvas, Color, INK, LEADING, MARGIN, Svg, attribute, text, wrap};
use super::curve::Curve;
pub use super::curve::Trace;
use super::destination::{Destination, FOOT, WIDTH};
use super::legend::{self, Key};
use super::plot_area::Area;
use super::{hover, page};
use crate::data::atomic::Staged;
use crate::data::csv;
use crate::data::table::Value;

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

pub struct Plot {
    pub title: String,
    /// What follows the title, if the plot shows only a part of what there is.
    pub scope: String,
    pub x_label: String,
    pub y_label: String,
    pub curves: Vec<Curve>,
    /// The names of x = 0, 1 and so on, if x is not a quantity.
    pub categories: Vec<String>,
}

impl Plot {
    pub fn of(title: &str, x_label: &str, y_label: &str, traces: Vec<Trace>) -> Self {
        let [title, x_label, y_label] = [title, x_label, y_label].map(str::to_owned);
        let colored = traces.into_iter().zip(COLORS.into_iter().cycle());
        let curves = colored.map(|(trace, color)| Curve::of(trace, Color(color))).collect();
        Self { title, scope: String::new(), x_label, y_label, curves, categories: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.curves.iter().all(|curve| curve.runs.is_empty())
    }

    fn heading(&self) -> String {
        self.title.clone() + &self.scope
    }

    fn keys(&self) -> Vec<Key<'_>> {
        self.curves.iter().filter_map(|curve| curve.line.key()).collect()
    }

    /// The names of the axes along the bottom and up the side.
    fn labels(&self, area: &Area) -> [&str; 2] {
        if area.is_turned { [&self.y_label, &self.x_label] } else { [&self.x_label, &self.y_label] }
    }

    pub fn draw(&self) -> Svg {
        let (mut canvas, area) = (Canvas::new(&self.heading()), Area::of(self));
        let ([below, beside], [before, after]) = (self.labels(&area), area.sides());
        let (top, mut left) = (canvas.top + 4.0, MARGIN);
        for line in wrap(beside, area.height) {
            let line = text("0", 6.0, "middle", INK, &line);
            let turned = format!(r#"<g transform="rotate(-90)">{line}</g>"#);
            canvas.insert([left, top + area.height / 2.0], &turned);
            left += LEADING;
        }
        left += before + if beside.is_empty() { 0.0 } else { 8.0 };
        canvas.insert([left, top], &area.draw(Destination::Image));

        let mut bottom = top + area.height + FOOT;
        for line in wrap(below, WIDTH) {
            bottom += LEADING;
            canvas.anchored(left + WIDTH / 2.0, bottom, "middle", INK, &line);
        }
        let end = legend::draw(&mut canvas, left + WIDTH + MARGIN, &self.keys());
        canvas.finish(left + WIDTH + after, bottom.max(end))
    }

    /// Writes a row for each point of each curve.
    pub(super) fn write_csv(&self, path: &Path) -> Result<()> {
        let staged = Staged::new(path, |out| {
            let header = ["line", &self.x_label, &self.y_label, "low", "high"];
            csv::write_header(out, header.into_iter(), ',')?;
            for curve in &self.curves {
                for sample in curve.samples() {
                    let category = self.categories.get(sample.x as usize);
                    let x = category.map_or(sample.x.into(), |name| name.as_str().into());
                    let [low, high] = sample.interval.unwrap_or([f64::NAN; 2]).map(Value::from);
                    let row = [curve.line.label.as_str().into(), x, sample.y.into(), low, high];
                    csv::write_row(out, row.iter(), ',')?;
                }
            }
            Ok(())
        });
        staged?.commit()
    }

    pub(super) fn html(&self) -> String {
        let area = Area::of(self);
        let [below, beside] = self.labels(&area);
        let readings = format!("data-readings='{}'", attribute(&hover::json(self, &area)));
        let plot = page::fluid(&area.draw(Destination::Page), area.height, area.sides(), &readings);
        [
            page::heading(&self.heading()),
            page::element("p", "axis", beside),
            plot,
            page::element("p", "axis below", below),
            legend::html(&self.keys()),
        ]
        .concat()
    }
}
