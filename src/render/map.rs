//! A map of cells and agents, at one time or at several.

use std::ops::Range;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use geo::{
    BoundingRect, Centroid, Coord, Distance, Euclidean, Geometry, LineString, Polygon, Rect,
};
use serde::Deserialize;

use super::canvas::{Canvas, Color, FAINT, INK, LINE, MARGIN, Svg};
use super::symbol;
use crate::data::shapes::Shapes;

const SIDE: f64 = 480.0;
/// A longer legend shows only some of its entries.
const LEGEND_LINES: usize = 22;

/// One class of cells or agents.
#[derive(Deserialize)]
struct Entry {
    label: String,
    color: Color,
    symbol: Option<String>,
}

#[derive(Deserialize)]
pub struct Look {
    title: String,
    /// Class 1 is the first entry, and class 0 is transparent.
    cells: Vec<Entry>,
    agents: Vec<Entry>,
    background: Option<Color>,
    grid: bool,
    /// The width of an agent, in cells.
    size: f64,
    /// If agents are at points, their places are on a lattice of this side, stretched over the map.
    fine: Option<usize>,
}

/// Where the places of a map are.
pub enum Ground {
    /// Places go in rows from the top.
    Lattice {
        width: usize,
        height: usize,
    },
    Shapes(Rc<Shapes>),
}

pub struct Frame {
    pub caption: String,
    /// The class of each place.
    pub cells: Vec<u8>,
    /// The place and the class of each agent.
    pub agents: Vec<(usize, u8)>,
}

pub struct Map {
    pub look: Look,
    pub ground: Ground,
    pub frames: Vec<Frame>,
}

/// From the ground's coordinates, in which y grows upwards, to the picture's.
struct View {
    bounds: Rect,
    scale: f64,
    top: f64,
    /// The width of a typical cell in the picture.
    cell: f64,
}

impl View {
    fn place(&self, at: Coord) -> [f64; 2] {
        let (x, y) = (at.x - self.bounds.min().x, self.bounds.max().y - at.y);
        [MARGIN + x * self.scale, self.top + y * self.scale]
    }

    fn size(&self) -> [f64; 2] {
        [self.bounds.width(), self.bounds.height()].map(|side| (side * self.scale).max(1.0))
    }

    fn line(&self, line: &LineString) -> String {
        let step = |(at, &coord)| {
            let [x, y] = self.place(coord);
            format!("{}{x:.1} {y:.1}", if at == 0 { 'M' } else { ' ' })
        };
        line.coords().enumerate().map(step).collect()
    }

    fn area(&self, polygon: &Polygon) -> String {
        polygon.interiors().iter().chain([polygon.exterior()]).map(|ring| self.line(ring)).collect()
    }

    /// A shape's path, and whether it encloses an area.
    fn outline(&self, shape: &Geometry) -> (String, bool) {
        match shape {
            Geometry::Polygon(polygon) => (self.area(polygon), true),
            Geometry::MultiPolygon(all) => (all.iter().map(|part| self.area(part)).collect(), true),
            Geometry::LineString(line) => (self.line(line), false),
            Geometry::MultiLineString(all) => {
                (all.iter().map(|part| self.line(part)).collect(), false)
            }
            other => {
                let square = |at| {
                    let [x, y] = self.place(at);
                    format!("M{:.1} {:.1}h4v4h-4z", x - 2.0, y - 2.0)
                };
                (geo::CoordsIter::coords_iter(other).map(square).collect(), true)
            }
        }
    }
}

impl Ground {
    fn view(&self, top: f64) -> Result<View> {
        let (bounds, places) = match self {
            Self::Lattice { width, height } => {
                (Rect::new((0.0, 0.0), (*width as f64, *height as f64)), width * height)
            }
            Self::Shapes(shapes) => {
                let all = shapes.list.iter().flatten().filter_map(BoundingRect::bounding_rect);
                let corners: LineString = all.flat_map(|rect| [rect.min(), rect.max()]).collect();
                (corners.bounding_rect().context("the cells have no shapes")?, shapes.list.len())
            }
        };
        let scale = SIDE / bounds.width().max(bounds.height()).max(1e-12);
        let cell = (bounds.width() * bounds.height() / places as f64).sqrt() * scale;
        Ok(View { bounds, scale, top, cell })
    }

    /// The place at a point, given as shares of the width and height from the top left.
    pub fn place_at(&self, at: [f64; 2]) -> Option<usize> {
        let [across, down] =
            Some(at).filter(|at| at.iter().all(|share| (0.0..1.0).contains(share)))?;
        let bounds = self.view(0.0).ok()?.bounds;
        let (x, y) = (across * bounds.width(), down * bounds.height());
        match self {
            Self::Lattice { width, .. } => Some(y as usize * width + x as usize),
            Self::Shapes(shapes) => {
                let point = geo::Point::new(bounds.min().x + x, bounds.max().y - y);
                let gaps = shapes.list.iter().enumerate().filter_map(|(place, shape)| {
                    Some((place, Euclidean.distance(&point, shape.as_ref()?)))
                });
                gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(place, _)| place)
            }
        }
    }

    fn centre(&self, place: usize) -> Option<Coord> {
        match self {
            Self::Lattice { width, height } => {
                let (column, row) = (place.checked_rem(*width)?, place / width);
                Some((column as f64 + 0.5, *height as f64 - row as f64 - 0.5).into())
            }
            Self::Shapes(shapes) => Some(shapes.list.get(place)?.as_ref()?.centroid()?.0),
        }
    }
}

fn entry(legend: &[Entry], class: u8) -> Option<&Entry> {
    legend.get(usize::from(class).checked_sub(1)?)
}

impl Map {
    /// The cells of a lattice, as an image with a pixel for each.
    fn lattice(&self, frame: &Frame, width: usize, height: usize) -> Result<String> {
        ensure!(frame.cells.len() == width * height, "the Map's frames differ in size");
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width.try_into()?, height.try_into()?);
        let colors = self.look.cells.iter().flat_map(|entry| entry.color.0);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette([255; 3].into_iter().chain(colors).collect::<Vec<_>>());
        encoder.set_trns(vec![0]);
        encoder.set_compression(png::Compression::Fast);
        encoder.write_header()?.write_image_data(&frame.cells)?;
        Ok(BASE64_STANDARD.encode(bytes))
    }

    fn cells(&self, canvas: &mut Canvas, view: &View, frame: &Frame) -> Result<()> {
        match &self.ground {
            Ground::Lattice { .. } if frame.cells.is_empty() => {}
            &Ground::Lattice { width, height } => {
                let (data, [across, down], top) =
                    (self.lattice(frame, width, height)?, view.size(), view.top);
                canvas.add(format_args!(
                    r#"<image x="{MARGIN}" y="{top}" width="{across:.1}" height="{down:.1}" preserveAspectRatio="none" image-rendering="optimizeSpeed" style="image-rendering:pixelated" href="data:image/png;base64,{data}"/>"#
                ));
            }
            Ground::Shapes(shapes) => {
                for (shape, &class) in shapes.list.iter().zip(&frame.cells) {
                    let Some((shape, entry)) = shape.as_ref().zip(entry(&self.look.cells, class))
                    else {
                        continue;
                    };
                    let ((path, is_area), color) = (view.outline(shape), entry.color.to_string());
                    let (fill, width) = if is_area { (color.as_str(), 0.5) } else { ("none", 1.5) };
                    let stroke = if self.look.grid && is_area { INK } else { &color };
                    canvas.add(format_args!(
                        r#"<path d="{path}" fill="{fill}" fill-rule="evenodd" stroke="{stroke}" stroke-width="{width}"/>"#
                    ));
                }
            }
        }
        Ok(())
    }

    fn grid(&self, canvas: &mut Canvas, view: &View) {
        let (Ground::Lattice { width, height }, true) = (&self.ground, self.look.grid) else {
            return;
        };
        let ([across, down], top, step) = (view.size(), view.top, view.scale);
        let columns =
            (0..=*width).map(|x| format!("M{:.1} {top}v{down:.1}", MARGIN + x as f64 * step));
        let rows =
            (0..=*height).map(|y| format!("M{MARGIN} {:.1}h{across:.1}", top + y as f64 * step));
        let (path, thickness) = (columns.chain(rows).collect::<String>(), (step / 12.0).min(1.0));
        canvas.add(format_args!(
            r#"<path d="{path}" stroke="black" stroke-opacity=".3" stroke-width="{thickness:.2}"/>"#
        ));
    }

    fn agents(&self, canvas: &mut Canvas, view: &View, frame: &Frame) {
        let usual = if self.look.fine.is_some() { 3.5 } else { (0.4 * view.cell).clamp(1.0, 14.0) };
        let (radius, [across, down]) = (usual * self.look.size, view.size());
        let locate = |place: usize| match self.look.fine {
            Some(side) => {
                let share = |line: usize| (line as f64 + 0.5) / side as f64;
                Some([
                    MARGIN + share(place.checked_rem(side)?) * across,
                    view.top + share(place / side) * down,
                ])
            }
            None => self.ground.centre(place).map(|centre| view.place(centre)),
        };
        for &(place, class) in &frame.agents {
            if let Some((centre, entry)) = locate(place).zip(entry(&self.look.agents, class)) {
                let name = entry.symbol.as_deref().unwrap_or_default();
                canvas.add(symbol::draw(name, centre, radius, entry.color));
            }
        }
    }

    /// Draws the legend, and gives its bottom.
    fn legend(&self, canvas: &mut Canvas, x: f64) -> f64 {
        let mut y = canvas.top + 8.0;
        for legend in [&self.look.cells, &self.look.agents] {
            let every = legend.len().div_ceil(LEGEND_LINES);
            let shown = legend.iter().enumerate().filter(|(at, entry)| {
                !entry.label.is_empty() && (at % every == 0 || at + 1 == legend.len())
            });
            for (_, Entry { label, color, symbol }) in shown {
                let name = symbol.as_deref().unwrap_or("square");
                canvas.add(r##"<g stroke="#0005" stroke-width=".1">"##);
                canvas.add(symbol::draw(name, [x + 7.0, y], 8.0, *color) + "</g>");
                canvas.label(x + 22.0, y, INK, label);
                y += LINE;
            }
        }
        y
    }

    /// Draws some frames, one over another, with all but the last hidden.
    pub fn draw(&self, frames: Range<usize>) -> Result<Svg> {
        let mut canvas = Canvas::new(&self.look.title);
        let view = self.ground.view(canvas.top)?;
        let ([across, down], top) = (view.size(), view.top);
        let fill = self.look.background.map_or("none".to_owned(), |color| color.to_string());
        canvas.add(format_args!(
            r##"<rect class="ground" x="{MARGIN}" y="{top}" width="{across:.1}" height="{down:.1}" fill="{fill}" stroke="#c9ced4"/>"##
        ));
        for at in frames.clone() {
            let frame = &self.frames[at];
            let display = if at + 1 == frames.end { "inline" } else { "none" };
            canvas.add(format_args!(r#"<g class="frame" display="{display}">"#));
            self.cells(&mut canvas, &view, frame)?;
            self.grid(&mut canvas, &view);
            self.agents(&mut canvas, &view, frame);
            canvas.anchored(MARGIN, top + down + 14.0, "start", FAINT, &frame.caption);
            canvas.add("</g>");
        }
        let bottom = self.legend(&mut canvas, 2.0 * MARGIN + across);
        Ok(canvas.finish(MARGIN + across, bottom.max(top + down + 14.0)))
    }
}
