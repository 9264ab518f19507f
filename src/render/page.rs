//! What the report and the viewer share to show pictures.
//!
//! A page includes [`STYLE`] and [`SCRIPT`], and puts each picture's HTML in a
//! `<figure class="picture" tabindex="0">`, whose content it may replace at any time.

use super::canvas::escape;
use super::destination::FOOT;

pub const STYLE: &str = include_str!("pictures.css");
pub const SCRIPT: &str = include_str!("pictures.js");

/// An element that holds a user's text, or nothing if there is no text.
pub(super) fn element(tag: &str, class: &str, text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    format!(r#"<{tag} class="{class}">{}</{tag}>"#, escape(text))
}

pub(super) fn heading(title: &str) -> String {
    element("figcaption", "title", title)
}

/// A drawing for [`Destination::Page`](super::destination::Destination), with room around it for its ticks.
pub(super) fn fluid(
    drawing: &str,
    height: f64,
    [left, right]: [f64; 2],
    attributes: &str,
) -> String {
    format!(
        r#"<div class="plot" style="margin:10px {right}px {FOOT}px {left}px" {attributes}><svg role="img" aria-label="Chart" height="{height}">{drawing}</svg></div>"#
    )
}

/// A table whose first row is its heading.
pub(super) fn table(rows: &[Vec<String>]) -> String {
    let row = |(at, cells): (usize, &Vec<String>)| {
        let tag = if at == 0 { "th" } else { "td" };
        let cell = |text: &String| format!("<{tag}>{}</{tag}>", escape(text));
        format!("<tr>{}</tr>", cells.iter().map(cell).collect::<String>())
    };
    format!(
        r#"<table class="text-table">{}</table>"#,
        rows.iter().enumerate().map(row).collect::<String>()
    )
}
