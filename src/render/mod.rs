//! Pictures. Each is drawn as SVG, from which image files are made. On a page, the same drawing
//! has its title and legend in HTML, so that they fit any screen.

pub mod axis;
pub mod canvas;
pub mod chart;
pub mod classes;
mod curve;
mod destination;
pub mod diagram;
mod hover;
pub mod image;
mod legend;
pub mod map;
pub mod map_area;
pub mod page;
pub mod palette;
pub mod plot;
mod plot_area;
pub mod report;
pub mod rows;
pub mod symbol;
pub mod text_table;

use canvas::Svg;

/// The most bytes in the stem of a file's name.
const MAX_NAME: usize = 200;

/// Something that a model shows.
pub enum Picture {
    Map(map::Map),
    Chart(chart::Chart),
    Plot(plot::Plot),
    TextTable(text_table::TextTable),
    Diagram(diagram::Diagram),
}

impl Picture {
    /// The picture as it ends.
    pub fn still(&self) -> anyhow::Result<Svg> {
        match self {
            Self::Map(map) => map.draw(map.last()?),
            Self::Chart(chart) => Ok(chart.plot()?.draw()),
            Self::Plot(plot) => Ok(plot.draw()),
            Self::TextTable(table) => Ok(table.draw()),
            Self::Diagram(diagram) => Ok(diagram.draw()),
        }
    }

    /// The picture for a page: the content of a `<figure class="picture">`. See [`page`].
    pub fn html(&self) -> anyhow::Result<String> {
        match self {
            Self::Map(map) => map.html(),
            Self::Chart(chart) => Ok(chart.plot()?.html()),
            Self::Plot(plot) => Ok(plot.html()),
            Self::TextTable(table) => Ok(table.html()),
            Self::Diagram(diagram) => Ok(diagram.html()),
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
        let name = name[..name.floor_char_boundary(MAX_NAME)].to_owned();
        Self { name, picture: Picture::Plot(plot) }
    }
}
