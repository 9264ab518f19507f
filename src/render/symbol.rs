//! The marks that stand for agents and for the points of a chart.

use super::canvas::Color;

/// Outlines, within one unit of the origin.
const OUTLINES: [(&str, &str); 18] = [
    ("circle", "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0z"),
    ("square", "M-.85-.85h1.7v1.7h-1.7z"),
    ("diamond", "M0-1L1 0 0 1-1 0z"),
    ("triangle", "M0-1L1 .8H-1z"),
    ("dtriangle", "M0 1L1-.8H-1z"),
    ("ltriangle", "M-1 0L.8 1V-1z"),
    ("rtriangle", "M1 0L-.8 1V-1z"),
    ("north", "M0-1L.8 1 0 .5-.8 1z"),
    ("south", "M0 1L.8-1 0-.5-.8-1z"),
    ("east", "M1 0L-1 .8-.5 0-1-.8z"),
    ("west", "M-1 0L1 .8 .5 0 1-.8z"),
    ("hexagon", "M0-1L.87-.5V.5L0 1-.87 .5V-.5z"),
    ("star", "M0-1L.24-.31H.95L.38 .12 .59 .81 0 .4-.59 .81-.38 .12-.95-.31H-.24z"),
    ("cross", "M-1-.7L-.7-1 0-.3 .7-1 1-.7 .3 0 1 .7 .7 1 0 .3-.7 1-1 .7-.3 0z"),
    ("vcross", "M-.2-1h.4v.8h.8v.4h-.8v.8h-.4v-.8h-.8v-.4h.8z"),
    (
        "asterisk",
        "M-.15-1h.3v2h-.3zM-.8-.63L.94 .37 .8 .63-.94-.37zM.94-.37L-.8 .63-.94 .37 .8-.63z",
    ),
    ("hline", "M-1-.2h2v.4h-2z"),
    ("vline", "M-.2-1h.4v2h-.4z"),
];

/// A mark of some radius. A name without an outline, such as one of TerraME's pictograms, is a disc.
pub fn draw(name: &str, [x, y]: [f64; 2], radius: f64, color: Color) -> String {
    let (_, outline) = OUTLINES.iter().find(|(known, _)| *known == name).unwrap_or(&OUTLINES[0]);
    format!(
        r#"<path transform="translate({x:.1} {y:.1})scale({radius:.2})" d="{outline}" fill="{color}"/>"#
    )
}
