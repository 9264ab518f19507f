//! An SVG being written, with the parts that all pictures share.

use std::fmt::{self, Display, Write};

use serde::Deserialize;

pub const MARGIN: f64 = 20.0;
pub const LINE: f64 = 20.0;
/// The distance between the lines of one label.
pub const LEADING: f64 = 15.0;
const TITLE_WIDTH: f64 = 720.0;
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

/// A user's text, safe inside an attribute between single quotes.
pub fn attribute(text: &str) -> String {
    html_escape::encode_single_quoted_attribute(text).into_owned()
}

/// Room enough for some text at the usual size.
pub fn text_width(text: &str) -> f64 {
    let width = |c: char| match c {
        ' ' | 'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ';' => 4.1,
        'f' | 'r' | 't' | '-' | '(' | ')' => 5.0,
        'm' | 'w' | 'M' | 'W' | '@' | '%' => 12.0,
        'a'..='z' | '0'..='9' | '_' => 7.7,
        _ if c.is_ascii() => 10.1,
        _ => 12.0,
    };
    text.chars().map(width).sum()
}

/// Breaks text into lines of some width, between words where it can.
pub fn wrap(text: &str, width: f64) -> Vec<String> {
    let (mut lines, mut line) = (Vec::new(), String::new());
    for c in text.chars() {
        line.push(c);
        if c != ' ' && text_width(&line) > width {
            let rest = line.rfind(' ').map_or(line.len() - c.len_utf8(), |space| space + 1);
            let next = line.split_off(rest);
            lines.push(std::mem::replace(&mut line, next).trim_end().to_owned());
        }
    }
    lines.push(line);
    lines.retain(|line| !line.is_empty());
    lines
}

/// One line of text, with its middle at `y`.
pub fn text(x: &str, y: f64, anchor: &str, color: &str, text: &str) -> String {
    let (y, text) = (y + 4.0, escape(text));
    format!(r#"<text x="{x}" y="{y:.1}" text-anchor="{anchor}" fill="{color}">{text}</text>"#)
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
        const LARGER: f64 = 16.0 / 12.0;
        let mut canvas = Self { body: String::new(), right: MARGIN, top: MARGIN };
        for line in wrap(title, TITLE_WIDTH / LARGER) {
            canvas.right = canvas.right.max(MARGIN + LARGER * text_width(&line));
            let (y, line) = (canvas.top + 12.0, escape(&line));
            canvas.add(format_args!(r#"<text x="{MARGIN}" y="{y}" font-size="16">{line}</text>"#));
            canvas.top += LINE;
        }
        canvas.top += if title.is_empty() { 0.0 } else { 8.0 };
        canvas
    }

    pub fn add(&mut self, element: impl Display) {
        // Writing to a string cannot fail.
        let _ = write!(self.body, "{element}");
    }

    /// Adds a drawing that has its own origin.
    pub fn insert(&mut self, [x, y]: [f64; 2], drawing: &str) {
        self.add(format_args!(r#"<g transform="translate({x:.1} {y:.1})">{drawing}</g>"#));
    }

    /// Text that starts at `x`, with its middle at `y`. The picture widens to hold it.
    pub fn label(&mut self, x: f64, y: f64, color: &str, text: &str) {
        self.right = self.right.max(x + text_width(text));
        self.anchored(x, y, "start", color, text);
    }

    pub fn anchored(&mut self, x: f64, y: f64, anchor: &str, color: &str, words: &str) {
        self.add(text(&format!("{x:.1}"), y, anchor, color, words));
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

    #[test]
    fn text_breaks_between_words_and_loses_nothing() {
        assert_eq!(wrap("one two 1234567890", 55.0), ["one two", "1234567", "890"]);
        assert!(wrap("", 55.0).is_empty());
    }
}
