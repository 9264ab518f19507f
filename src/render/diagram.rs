//! The diagrams of a simulation that is built from modules.

use serde::Deserialize;

use super::axis::Axis;
use super::canvas::{Canvas, Color, FAINT, INK, LINE, MARGIN, RULE, Svg, text, text_width};
use super::destination::{Destination, FOOT, Tick, WIDTH, widest};
use super::page;

const EVENTS: &str = "Events";
/// The height of a module's name with its bars.
const LANE: f64 = 44.0;
const ROW: f64 = 30.0;
const BOX_ROW: f64 = 56.0;

#[derive(Deserialize)]
struct Module {
    name: String,
    color: Color,
    /// The groups that it is in.
    #[serde(default)]
    parents: Vec<String>,
    /// The start and end of each run of its events.
    #[serde(default)]
    bars: Vec<[f64; 2]>,
}

/// An object on its way between two modules, which are counted from zero.
#[derive(Deserialize)]
struct Link {
    from: usize,
    to: usize,
    label: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Events,
    Objects,
    Modules,
}

#[derive(Deserialize)]
pub struct Diagram {
    kind: Kind,
    modules: Vec<Module>,
    #[serde(default)]
    links: Vec<Link>,
    #[serde(default)]
    unit: String,
}

/// A line whose end, at `tip`, points to the right if `heading` is 1 and to the left if -1.
fn arrow(canvas: &mut Canvas, path: &str, [x, y]: [f64; 2], heading: f64) {
    let back = -8.0 * heading;
    canvas.add(format_args!(
        r#"<path d="{path}" fill="none" stroke="{FAINT}" stroke-width="1.4"/><path d="M{x} {y}l{back} -4v8z" fill="{FAINT}"/>"#
    ));
}

impl Module {
    fn draw_box(&self, canvas: &mut Canvas, [x, y]: [f64; 2], width: f64) {
        let (left, top, color) = (x - width / 2.0, y - ROW / 2.0, self.color);
        canvas.add(format_args!(
            r#"<rect x="{left}" y="{top}" width="{width}" height="{ROW}" rx="6" fill="{color}" fill-opacity=".2" stroke="{color}"/>"#
        ));
        canvas.anchored(x, y, "middle", INK, &self.name);
    }
}

impl Diagram {
    pub fn draw(&self) -> Svg {
        let widest = self.modules.iter().map(|module| text_width(&module.name)).fold(0.0, f64::max);
        match self.kind {
            Kind::Events => self.events(),
            Kind::Objects => self.objects(widest + MARGIN),
            Kind::Modules => self.graph(widest + MARGIN),
        }
    }

    pub(super) fn html(&self) -> String {
        if !matches!(self.kind, Kind::Events) {
            return format!(r#"<div class="diagram">{}</div>"#, self.draw().0);
        }
        let (drawing, height, side) = self.lanes(Destination::Page);
        page::heading(EVENTS)
            + &page::fluid(&drawing, height, [side; 2], "")
            + &page::element("p", "axis below", &self.unit)
    }

    /// A row of bars for each module. Gives the drawing, its height, and the room that it needs at a side.
    fn lanes(&self, destination: Destination) -> (String, f64, f64) {
        let times = Axis::over(self.modules.iter().flat_map(|module| module.bars.concat()));
        let (ticks, height): (Vec<Tick>, _) =
            (times.ticks().collect(), LANE * self.modules.len() as f64);
        let mut drawing: String = ticks
            .iter()
            .map(|&(share, _)| destination.rule([share; 2], [0.0, height], RULE))
            .collect();
        for (row, Module { name, color, bars, .. }) in self.modules.iter().enumerate() {
            let y = LANE * row as f64 + LINE;
            drawing += &text("4", y - LINE / 2.0, "start", INK, name);
            for bar in bars {
                let [from, to] = bar.map(|time| times.share(time));
                let [x, width] = [from, (to - from - 1.0 / WIDTH).max(2.0 / WIDTH)]
                    .map(|share| destination.across(share));
                drawing += &format!(
                    r#"<rect x="{x}" y="{y}" width="{width}" height="{LINE}" fill="{color}"/>"#
                );
            }
        }
        (
            drawing + &destination.foot(&ticks, height, widest(&ticks)),
            height,
            (widest(&ticks) / 2.0).ceil(),
        )
    }

    fn events(&self) -> Svg {
        let (mut canvas, (drawing, height, side)) =
            (Canvas::new(EVENTS), self.lanes(Destination::Image));
        let (left, bottom) = (MARGIN + side, canvas.top + height + FOOT + LINE / 2.0);
        canvas.insert([left, canvas.top], &drawing);
        canvas.anchored(left + WIDTH / 2.0, bottom, "middle", INK, &self.unit);
        canvas.finish(left + WIDTH + side, bottom)
    }

    /// A column for each module, and a row for each object that one passes to another.
    fn objects(&self, width: f64) -> Svg {
        let mut canvas = Canvas::new("Objects passed between modules");
        let longest = self.links.iter().map(|link| text_width(&link.label)).fold(width, f64::max);
        let column = |at: usize| MARGIN + width / 2.0 + (longest + MARGIN) * at as f64;
        let top = canvas.top + ROW;
        let bottom = top + (ROW + 4.0) * (self.links.len() as f64 + 0.5);
        for (at, module) in self.modules.iter().enumerate() {
            module.draw_box(&mut canvas, [column(at), top - ROW / 2.0], width);
            canvas.rule([column(at), top], [column(at), bottom], RULE);
        }
        for (row, link) in self.links.iter().enumerate() {
            let (from, to, y) =
                (column(link.from), column(link.to), top + (ROW + 4.0) * (row + 1) as f64);
            if from == to {
                arrow(
                    &mut canvas,
                    &format!("M{from} {}h16a5 5 0 0 1 0 10h-12", y - 10.0),
                    [to, y],
                    -1.0,
                );
                canvas.label(from + 28.0, y - 5.0, INK, &link.label);
            } else {
                arrow(&mut canvas, &format!("M{from} {y}H{to}"), [to, y], (to - from).signum());
                canvas.label(from.min(to) + 12.0, y - 11.0, INK, &link.label);
            }
        }
        canvas.finish(column(self.modules.len().saturating_sub(1)) + width / 2.0, bottom)
    }

    /// The modules from top to bottom. Links down bend to the right, and links up to the left.
    fn graph(&self, width: f64) -> Svg {
        let mut canvas = Canvas::new("Modules, in load order");
        let bend = |link: &Link| 20.0 + 26.0 * link.from.abs_diff(link.to) as f64;
        let room = |is_up: bool| {
            let links = self.links.iter().filter(|link| (link.to < link.from) == is_up);
            links.map(bend).fold(0.0, f64::max)
        };
        let (left, top) = (MARGIN + room(true), canvas.top);
        let row = |at: usize| top + ROW / 2.0 + BOX_ROW * at as f64;
        for (at, module) in self.modules.iter().enumerate() {
            module.draw_box(&mut canvas, [left + width / 2.0, row(at)], width);
            if !module.parents.is_empty() {
                let groups = format!("in {}", module.parents.join(", "));
                canvas.label(left + width + room(false) + 8.0, row(at), FAINT, &groups);
            }
        }
        for link in &self.links {
            let (x, side) = if link.to < link.from { (left, -1.0) } else { (left + width, 1.0) };
            let (from, to, far) =
                (row(link.from) + 6.0 * side, row(link.to) - 6.0 * side, x + side * bend(link));
            let path = format!("M{x} {from}C{far} {from} {far} {to} {} {to}", x + 6.0 * side);
            arrow(&mut canvas, &path, [x, to], -side);
        }
        canvas.finish(
            left + width + room(false),
            row(self.modules.len().saturating_sub(1)) + ROW / 2.0,
        )
    }
}
