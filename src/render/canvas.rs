//! An SVG being written, with the parts that all pictures share.

use std::fmt::{self, Display, Write};

use serde::Deserialize;

pub const MARGIN: f64 = 20.0;
pub const LINE: f64 = 20.0;
pub const INK: &str = "#2b3138";
pub const FAINT: &str = "#69727c";
pub const RULE: &str = "#e1e5e9";

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
pub struct Color(pub [u8; 3]);

impl Display for Color {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(formatter, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// A user's text, safe inside an element of SVG or HTML.
pub fn escape(text: &str) -> String {
    let is_forbidden = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    html_escape::encode_text(&text.replace(is_forbidden, " ")).into_owned()
}

/// Room enough for some text at the usual size.
pub fn text_width(text: &str) -> f64 {
    text.chars().map(|c| if c.is_uppercase() || !c.is_ascii() { 9.0 } else { 7.2 }).sum()
}

/// A finished picture.
pub struct Svg(pub String);

pub struct Canvas {
    body: String,
    /// The right edge of all that was drawn from a left edge.
    right: f64,
    /// Where the room below the title starts.
    pub top: f64,
}

impl Canvas {
    pub fn new(title: &str) -> Self {
        let right = MARGIN + 1.4 * text_width(title);
        let mut canvas = Self { body: String::new(), right, top: MARGIN };
        if !title.is_empty() {
            let title = escape(title);
            canvas.add(format_args!(r#"<text x="{MARGIN}" y="32" font-size="16">{title}</text>"#));
            canvas.top += 28.0;
        }
        canvas
    }

    pub fn add(&mut self, element: impl Display) {
        // Writing to a string cannot fail.
        let _ = write!(self.body, "{element}");
    }

    /// Text that starts at `x`, with its middle at `y`. The picture widens to hold it.
    pub fn label(&mut self, x: f64, y: f64, color: &str, text: &str) {
        self.right = self.right.max(x + text_width(text));
        self.anchored(x, y, "start", color, text);
    }

    pub fn anchored(&mut self, x: f64, y: f64, anchor: &str, color: &str, text: &str) {
        let (y, text) = (y + 4.0, escape(text));
        self.add(format_args!(
            r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}" fill="{color}">{text}</text>"#
        ));
    }

    pub fn rule(&mut self, from: [f64; 2], to: [f64; 2], color: &str) {
        let ([x1, y1], [x2, y2]) = (from, to);
        self.add(format_args!(r#"<path d="M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}" stroke="{color}"/>"#));
    }

    pub fn finish(self, right: f64, bottom: f64) -> Svg {
        let (width, height) = ((right.max(self.right) + MARGIN).ceil(), (bottom + MARGIN).ceil());
        Svg(format!(
            concat!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" "#,
                r#"font-family="DejaVu Sans, Verdana, sans-serif" font-size="12" fill="{2}">"#,
                r#"<rect width="{0}" height="{1}" fill="white"/>{3}</svg>"#,
            ),
            width, height, INK, self.body
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        assert_eq!(escape("</text><b>&\0"), "&lt;/text&gt;&lt;b&gt;&amp; ");
    }
}
