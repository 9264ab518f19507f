//! Horizontal positions in a plot, for an image file or for a page.
//!
//! In an image, a plot has a fixed width. On a page it fills the width that there is, so horizontal
//! positions are percentages, and text and symbols keep their size.

use super::canvas::{FAINT, text, text_width};

/// The width in an image.
pub const WIDTH: f64 = 520.0;
/// The least width of a figure on a page.
pub const NARROW: f64 = 300.0;
/// The least width at which `pictures.css` shows the ticks that a narrow figure leaves out.
const WIDE: f64 = 500.0;
/// The height of the axis along the bottom, with its ticks.
pub const FOOT: f64 = 24.0;

/// A share of an axis, and its text.
pub type Tick = (f64, String);

pub fn widest(ticks: &[Tick]) -> f64 {
    ticks.iter().map(|(_, name)| text_width(name)).fold(0.0, f64::max)
}

/// What a plot is drawn for.
#[derive(Clone, Copy, PartialEq)]
pub enum Destination {
    Image,
    Page,
}

impl Destination {
    /// A share of the width, as a length in SVG.
    pub fn across(self, share: f64) -> String {
        match self {
            Self::Image => format!("{:.1}", share * WIDTH),
            Self::Page => format!("{:.2}%", share * 100.0),
        }
    }

    pub fn rule(self, shares: [f64; 2], [y1, y2]: [f64; 2], color: &str) -> String {
        let [x1, x2] = shares.map(|share| self.across(share));
        format!(r#"<line x1="{x1}" y1="{y1:.1}" x2="{x2}" y2="{y2:.1}" stroke="{color}"/>"#)
    }

    /// The axis along the bottom. `sides` is the part of the figure's width that is beside the plot.
    pub fn foot(self, ticks: &[Tick], bottom: f64, sides: f64) -> String {
        let mut drawing = self.rule([0.0, 1.0], [bottom; 2], FAINT);

        // Where numbers would touch, only every second or third is written.
        let gaps = ticks.len().saturating_sub(1) as f64;
        let needed = (widest(ticks) + 8.0) * gaps;
        let every = (needed / (WIDE - sides)).ceil().max(1.0);
        let when_narrow = every * (needed / every / (NARROW - sides).max(1.0)).ceil().max(1.0);
        for (at, (share, name)) in ticks.iter().enumerate() {
            drawing += &self.rule([*share; 2], [bottom, bottom + 5.0], FAINT);
            let label = text(&self.across(*share), bottom + 15.0, "middle", FAINT, name);
            if at as f64 % when_narrow == 0.0 {
                drawing += &label;
            } else if at as f64 % every == 0.0 {
                drawing += &format!(r#"<g class="spare">{label}</g>"#);
            }
        }
        drawing
    }
}
