//! A table of text as a picture.

use serde::Deserialize;

use super::canvas::{Canvas, FAINT, INK, LINE, MARGIN, RULE, Svg, text_width};
use super::page;

#[derive(Deserialize)]
pub struct TextTable {
    pub title: String,
    /// The first is the heading.
    pub rows: Vec<Vec<String>>,
}

impl TextTable {
    pub(super) fn html(&self) -> String {
        page::heading(&self.title) + &page::table(&self.rows)
    }

    pub fn draw(&self) -> Svg {
        let mut canvas = Canvas::new(&self.title);
        let (top, mut x) = (canvas.top, MARGIN);
        for column in 0..self.rows.first().map_or(0, Vec::len) {
            let mut widest = 0.0;
            for (at, text) in self.rows.iter().filter_map(|row| row.get(column)).enumerate() {
                let y = top + LINE * (at as f64 + 0.5);
                canvas.label(x, y, if at == 0 { FAINT } else { INK }, text);
                widest = text_width(text).max(widest);
            }
            x += widest + MARGIN;
        }
        canvas.rule([MARGIN, top + LINE], [x, top + LINE], RULE);
        canvas.finish(x, top + LINE * self.rows.len() as f64)
    }
}
