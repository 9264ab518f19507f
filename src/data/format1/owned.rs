//! The objects that services owned, field by field as postcard wrote them: rasters, places on the
//! Earth, shapes, and the numbers of Charts. Like those of the engine, these copies never change.

use anyhow::{Result, bail, ensure};
use serde::Deserialize;

use super::container::Track;

/// How deep collections of geometries may nest.
const MAX_DEPTH: usize = 128;

#[derive(Debug)]
pub enum Owned {
    Raster(Raster),
    Reference(Reference),
    Shapes(Shapes),
    /// The numbers of a Chart, row after row.
    Rows(Vec<f64>),
}

impl Owned {
    pub fn take(track: &mut Track) -> Result<Self> {
        Ok(match track.take::<u32>()? {
            0 => Self::Raster(track.take()?),
            1 => Self::Reference(track.take()?),
            2 => Self::Shapes(Shapes::take(track)?),
            3 => Self::Rows(track.take::<(u64, _)>()?.1),
            4 => {
                let shapes = Shapes::take(track)?;
                Self::Shapes(Shapes { ordinates: track.take()?, ..shapes })
            }
            tag => bail!("there is no data of the kind {tag}"),
        })
    }
}

#[derive(Debug, Deserialize)]
pub struct Raster {
    pub width: u32,
    pub height: u32,
    /// In rows from the north.
    pub cells: Cells,
    /// One bit for each cell without data; empty if there is none.
    pub missing: Vec<u64>,
    /// Bounds on the values, which need not be tight.
    pub range: [f64; 2],
}

#[derive(Debug, Deserialize)]
pub enum Cells {
    Byte(Vec<u8>),
    Int16(Vec<i16>),
    Int32(Vec<i32>),
    Float32(Vec<f32>),
    Float64(Vec<f64>),
}

#[derive(Debug, Deserialize)]
pub struct Crs {
    pub epsg: Option<u16>,
    pub wkt: Option<String>,
    /// The three tags that a GeoTIFF has for its keys.
    pub keys: Option<(Vec<u16>, Vec<f64>, String)>,
}

#[derive(Debug, Deserialize)]
pub struct Reference {
    /// GDAL's six numbers.
    pub transform: Option<[f64; 6]>,
    pub crs: Crs,
    pub nodata: Option<f64>,
}

#[derive(Debug)]
pub struct Shapes {
    pub list: Vec<Option<Geometry>>,
    pub crs: Crs,
    /// The height and the measure of each vertex of each shape, if the file had any.
    pub ordinates: Vec<Vec<[f64; 2]>>,
}

impl Shapes {
    fn take(track: &mut Track) -> Result<Self> {
        let shape =
            |track: &mut Track| track.take::<bool>()?.then(|| Geometry::take(track, 0)).transpose();
        let list = (0..track.take::<u64>()?).map(|_| shape(track)).collect::<Result<_>>()?;
        Ok(Self { list, crs: track.take()?, ordinates: Vec::new() })
    }
}

pub type Line = Vec<[f64; 2]>;

/// The outer ring, and the holes.
pub type Polygon = (Line, Vec<Line>);

/// The kinds that the readers of Shapefiles and GeoJSON gave.
#[derive(Debug)]
pub enum Geometry {
    Point([f64; 2]),
    Line(Line),
    Polygon(Polygon),
    Points(Line),
    Lines(Vec<Line>),
    Polygons(Vec<Polygon>),
    Collection(Vec<Geometry>),
}

impl Geometry {
    fn take(track: &mut Track, depth: usize) -> Result<Self> {
        ensure!(depth < MAX_DEPTH, "its shapes nest too deep");
        Ok(match track.take::<u32>()? {
            0 => Self::Point(track.take()?),
            2 => Self::Line(track.take()?),
            3 => Self::Polygon(track.take()?),
            4 => Self::Points(track.take()?),
            5 => Self::Lines(track.take()?),
            6 => Self::Polygons(track.take()?),
            7 => {
                let parts = (0..track.take::<u64>()?).map(|_| Self::take(track, depth + 1));
                Self::Collection(parts.collect::<Result<_>>()?)
            }
            tag => bail!("there is no shape of the kind {tag}"),
        })
    }
}
