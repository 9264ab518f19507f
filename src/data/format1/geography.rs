//! Rasters, shapes, and where they lie on the Earth.

use anyhow::{Result, bail};

use super::output::{Output, Part, Record, block, bytes_of};
use super::owned::{Cells, Crs, Geometry, Line, Owned, Polygon, Reference, Shapes};
use super::value::Old;
use crate::data::snapshot::Node;
use crate::engine::block::Writer;

pub fn raster<'a>(to: &mut Output<'a>, old: Old<'a>) -> Result<Node> {
    let Some(Owned::Raster(raster)) = old.get("grid_").owned() else {
        bail!("a Raster has no cells")
    };
    let cells = block("raster", |into| {
        let mut start = |kind: u8| {
            into.number([raster.width, raster.height]);
            into.number(kind);
            into.number(raster.range);
        };
        match &raster.cells {
            Cells::Byte(cells) => (start(0), into.list(cells)),
            Cells::Int16(cells) => (start(1), into.list(cells)),
            Cells::Int32(cells) => (start(2), into.list(cells)),
            Cells::Float32(cells) => (start(3), into.list(cells)),
            Cells::Float64(cells) => (start(4), into.list(cells)),
        };
        into.list(&raster.missing);
    });
    to.record("Raster")
        .object(old, "grid_ handle_ reference_")
        .field("cells", cells)
        .copy(old, "georeference=reference_")
        .done()
}

fn with_system<'to, 'a>(record: Record<'to, 'a>, crs: &Crs) -> Record<'to, 'a> {
    let record = record.field("epsg", crs.epsg.map(f64::from)).field("wkt", crs.wkt.as_deref());
    let Some((keys, doubles, text)) = &crs.keys else { return record };
    record
        .field("geoKeys", bytes_of(keys))
        .field("geoDoubles", bytes_of(doubles))
        .field("geoText", text.as_str())
}

pub fn reference(to: &mut Output, reference: &Reference) -> Result<Node> {
    let record = to
        .record("Georeference")
        .field("transform", reference.transform.map(|numbers| bytes_of(&numbers)))
        .field("nodata", reference.nodata);
    with_system(record, &reference.crs).done()
}

pub fn shapes(to: &mut Output, shapes: &Shapes) -> Result<Node> {
    let (mut outlines, mut ordinates) = (Writer::default(), Writer::default());
    for shape in &shapes.list {
        match shape {
            Some(shape) => write_shape(shape, &mut outlines),
            None => outlines.number(0_u8),
        }
    }
    shapes.ordinates.iter().for_each(|own| write_line(own, &mut ordinates));
    let record = to
        .record("Shapes")
        .field("outlines", Node::Text(outlines.0))
        .field("ordinates", (!ordinates.0.is_empty()).then_some(Node::Text(ordinates.0)));
    with_system(record, &shapes.crs).done()
}

fn write_line(line: &Line, into: &mut Writer) {
    into.number(line.len() as u32);
    line.iter().for_each(|point| into.number(*point));
}

fn write_rings((outer, holes): &Polygon, into: &mut Writer) {
    into.number(1 + holes.len() as u32);
    std::iter::once(outer).chain(holes).for_each(|ring| write_line(ring, into));
}

/// Well-known binary: a byte for little-endian, a type, and the contents.
fn write_shape(shape: &Geometry, into: &mut Writer) {
    fn start(kind: u32, into: &mut Writer) -> &mut Writer {
        into.number(1_u8);
        into.number(kind);
        into
    }
    fn several<T>(kind: u32, parts: &[T], into: &mut Writer, write: impl Fn(&T, &mut Writer)) {
        start(kind, into).number(parts.len() as u32);
        parts.iter().for_each(|part| write(part, into));
    }
    let point = |point: &[f64; 2], into: &mut Writer| start(1, into).number(*point);
    let line = |line: &Line, into: &mut Writer| write_line(line, start(2, into));
    let polygon = |polygon: &Polygon, into: &mut Writer| write_rings(polygon, start(3, into));
    match shape {
        Geometry::Point(only) => point(only, into),
        Geometry::Line(only) => line(only, into),
        Geometry::Polygon(only) => polygon(only, into),
        Geometry::Points(parts) => several(4, parts, into, point),
        Geometry::Lines(parts) => several(5, parts, into, line),
        Geometry::Polygons(parts) => several(6, parts, into, polygon),
        Geometry::Collection(parts) => several(7, parts, into, write_shape),
    }
}

/// What a space kept of its file. That of a Raster had one of the API's tables in place of a File.
pub fn origin(origin: Old) -> Part {
    Part("Origin", origin, |to, origin| {
        let file = origin.get("file");
        to.record("Origin")
            .field("file", file.is_table().then_some(file))
            .copy(origin, "rows names shapes width height georeference=reference")
            .flag("isScattered", origin.get("isScattered").is_true())
            .done()
    })
}
