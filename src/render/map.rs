//! A map of cells and agents, at one time or at several.

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;

use super::canvas::{Canvas, Color, FAINT, INK, MARGIN, Svg, escape};
use super::legend::{self, Key};
use super::map_area::{MapArea, View};
use super::{page, symbol};

const CAPTION_WIDTH: f64 = 160.0;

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

pub struct Frame {
    pub caption: String,
    /// The class of each place.
    pub cells: Vec<u8>,
    /// The place and the class of each agent.
    pub agents: Vec<(usize, u8)>,
}

pub struct Map {
    pub look: Look,
    pub area: MapArea,
    pub frames: Vec<Frame>,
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

    fn cells(&self, view: &View, frame: &Frame) -> Result<String> {
        match &self.area {
            MapArea::Lattice { .. } if frame.cells.is_empty() => Ok(String::new()),
            &MapArea::Lattice { width, height } => {
                let (data, [across, down]) = (self.lattice(frame, width, height)?, view.size());
                Ok(format!(
                    r#"<image width="{across:.1}" height="{down:.1}" preserveAspectRatio="none" image-rendering="optimizeSpeed" style="image-rendering:pixelated" href="data:image/png;base64,{data}"/>"#
                ))
            }
            MapArea::Shapes(shapes) => {
                let draw = |(shape, &class): (&Option<_>, &u8)| {
                    let color = entry(&self.look.cells, class)?.color.to_string();
                    let (path, is_area) = view.outline(shape.as_ref()?);
                    let (fill, width) = if is_area { (color.as_str(), 0.5) } else { ("none", 1.5) };
                    let stroke = if self.look.grid && is_area { INK } else { &color };
                    Some(format!(
                        r#"<path d="{path}" fill="{fill}" fill-rule="evenodd" stroke="{stroke}" stroke-width="{width}"/>"#
                    ))
                };
                Ok(shapes.list.iter().zip(&frame.cells).filter_map(draw).collect())
            }
        }
    }

    fn grid(&self, view: &View) -> String {
        let (MapArea::Lattice { width, height }, true) = (&self.area, self.look.grid) else {
            return String::new();
        };
        let ([across, down], step) = (view.size(), view.scale);
        let columns = (0..=*width).map(|x| format!("M{:.1} 0v{down:.1}", x as f64 * step));
        let rows = (0..=*height).map(|y| format!("M0 {:.1}h{across:.1}", y as f64 * step));
        let (path, thickness) = (columns.chain(rows).collect::<String>(), (step / 12.0).min(1.0));
        format!(
            r#"<path d="{path}" stroke="black" stroke-opacity=".3" stroke-width="{thickness:.2}"/>"#
        )
    }

    fn agents(&self, view: &View, frame: &Frame) -> String {
        let usual = if self.look.fine.is_some() { 3.5 } else { (0.4 * view.cell).clamp(1.0, 14.0) };
        let (radius, [across, down]) = (usual * self.look.size, view.size());
        let locate = |place: usize| match self.look.fine {
            Some(side) => {
                let share = |line: usize| (line as f64 + 0.5) / side as f64;
                Some([share(place.checked_rem(side)?) * across, share(place / side) * down])
            }
            None => self.area.centre(place).map(|centre| view.place(centre)),
        };
        let draw = |&(place, class): &(usize, u8)| {
            let Entry { color, symbol, .. } = entry(&self.look.agents, class)?;
            Some(symbol::draw(
                symbol.as_deref().unwrap_or_default(),
                locate(place)?,
                radius,
                *color,
            ))
        };
        frame.agents.iter().filter_map(draw).collect()
    }

    /// Draws some frames on top of each other, with all but the last hidden.
    fn stack(&self, view: &View, frames: &[Frame]) -> Result<String> {
        let [across, down] = view.size();
        let fill = self.look.background.map_or("none".to_owned(), |color| color.to_string());
        let mut drawing = format!(
            r##"<rect class="ground" width="{across:.1}" height="{down:.1}" fill="{fill}" stroke="#c9ced4"/>"##
        );
        for (at, frame) in frames.iter().enumerate() {
            let display = if at + 1 == frames.len() { "inline" } else { "none" };
            drawing += &format!(
                r#"<g class="frame" display="{display}"><desc>{}</desc>{}{}{}</g>"#,
                escape(&frame.caption),
                self.cells(view, frame)?,
                self.grid(view),
                self.agents(view, frame)
            );
        }
        Ok(drawing)
    }

    fn keys(&self) -> Vec<Key<'_>> {
        let key = |Entry { label, color, symbol }: &Entry| {
            let mark = symbol::draw(symbol.as_deref().unwrap_or("square"), [0.0; 2], 8.0, *color);
            (!label.is_empty())
                .then(|| format!(r##"<g stroke="#0005" stroke-width=".1">{mark}</g>"##))
        };
        let entries = self.look.cells.iter().chain(&self.look.agents);
        entries.filter_map(|entry| Some(Key { sample: key(entry)?, label: &entry.label })).collect()
    }

    pub fn last(&self) -> Result<&Frame> {
        self.frames.last().context("the Map has no frames")
    }

    pub fn draw(&self, frame: &Frame) -> Result<Svg> {
        let (mut canvas, view) = (Canvas::new(&self.look.title), self.area.view()?);
        let ([across, down], top) = (view.size(), canvas.top);
        canvas.insert([MARGIN, top], &self.stack(&view, std::slice::from_ref(frame))?);
        canvas.anchored(MARGIN, top + down + 14.0, "start", FAINT, &frame.caption);
        let bottom = legend::draw(&mut canvas, 2.0 * MARGIN + across, &self.keys());
        // All frames of a film need one size, so a narrow map has room for any caption.
        Ok(canvas.finish(MARGIN + across.max(CAPTION_WIDTH), bottom.max(top + down + 14.0)))
    }

    pub(super) fn html(&self) -> Result<String> {
        let view = self.area.view()?;
        let [across, down] = view.size();
        Ok(format!(
            r#"{}<div class="map" style="--shape:{:.4}"><svg role="img" aria-label="Map" viewBox="0 0 {across:.1} {down:.1}">{}</svg></div><p class="moment">{}</p>{}"#,
            page::heading(&self.look.title),
            across / down,
            self.stack(&view, &self.frames)?,
            escape(&self.last()?.caption),
            legend::html(&self.keys())
        ))
    }
}
