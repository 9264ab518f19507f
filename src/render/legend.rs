//! The list that says what the colours and marks of a picture mean.

use super::canvas::{Canvas, INK, LEADING, LINE, MARGIN, escape, text_width, wrap};

/// A longer legend in an image goes on in another column.
const COLUMN_HEIGHT: f64 = 480.0;
const LABEL_WIDTH: f64 = 320.0;
/// How far a sample may reach from its middle.
pub const REACH: f64 = 10.0;

pub struct Key<'a> {
    /// A small drawing around the origin.
    pub sample: String,
    pub label: &'a str,
}

/// Draws a legend from some left edge, and gives its bottom.
pub fn draw(canvas: &mut Canvas, mut left: f64, keys: &[Key]) -> f64 {
    let top = canvas.top + 8.0;
    let (mut y, mut right, mut bottom) = (top, left, top);
    for Key { sample, label } in keys {
        if y >= top + COLUMN_HEIGHT {
            (left, y) = (right + MARGIN, top);
        }
        canvas.insert([left + REACH, y], sample);
        let x = left + 2.0 * REACH + 8.0;
        for line in wrap(label, LABEL_WIDTH) {
            canvas.label(x, y, INK, &line);
            right = right.max(x + text_width(&line));
            y += LEADING;
        }
        y += LINE - LEADING;
        bottom = bottom.max(y);
    }
    bottom
}

pub fn html(keys: &[Key]) -> String {
    let item = |Key { sample, label }: &Key| {
        let (side, label) = (2.0 * REACH, escape(label));
        format!(
            r#"<li><svg aria-hidden="true" viewBox="-{REACH} -{REACH} {side} {side}">{sample}</svg>{label}</li>"#
        )
    };
    format!(r#"<ul class="legend">{}</ul>"#, keys.iter().map(item).collect::<String>())
}
