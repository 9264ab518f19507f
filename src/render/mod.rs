//! Pictures. Each is drawn once, as SVG, and every other form is made from that.

mod axis;
pub mod canvas;
pub mod chart;
pub mod diagram;
pub mod image;
pub mod map;
pub mod palette;
pub mod plot;
pub mod report;
pub mod rows;
pub mod sheet;
pub mod symbol;

use canvas::Svg;

/// Something that a model shows.
pub enum Picture {
    Map(map::Map),
    Chart(chart::Chart),
    Plot(plot::Plot),
    Sheet(sheet::Sheet),
    Diagram(diagram::Diagram),
}

impl Picture {
    /// The picture as it ends.
    pub fn still(&self) -> anyhow::Result<Svg> {
        match self {
            Self::Map(map) => map.draw(map.frames.len().saturating_sub(1)..map.frames.len()),
            Self::Chart(chart) => chart.draw(),
            Self::Plot(plot) => Ok(plot.draw()),
            Self::Sheet(sheet) => Ok(sheet.draw()),
            Self::Diagram(diagram) => Ok(diagram.draw()),
        }
    }
}

/// A picture among the results of a run.
pub struct Exhibit {
    /// The stem of its files.
    pub name: String,
    pub picture: Picture,
}

impl From<plot::Plot> for Exhibit {
    /// Named for its title.
    fn from(plot: plot::Plot) -> Self {
        let name = plot
            .title
            .replace('#', "count-")
            .replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
        Self { name, picture: Picture::Plot(plot) }
    }
}
