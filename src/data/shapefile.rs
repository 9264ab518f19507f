//! ESRI Shapefiles. Heights and measures are read past, and not written.

use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use geo::Geometry;
use shapefile::{Shape, ShapeReader, ShapeWriter};

use super::atomic::Batch;
use super::reference::Crs;
use super::shapes::Shapes;
use super::table::Table;
use super::{Dataset, Options, dbf, sibling};

pub(super) fn read(path: &Path, options: &Options) -> Result<Dataset> {
    let bytes = std::fs::read(path)?;
    let length = bytes.len();
    let mut reader = ShapeReader::new(Cursor::new(bytes)).context("it is not a whole Shapefile")?;
    let claimed = 2 * i64::from(reader.header().file_length);
    ensure!(claimed <= length as i64, "it is cut short: it has {length} of {claimed} bytes");
    let (mut table, deleted) = dbf::read(&sibling(path, "dbf"), options.encoding.as_deref())?;

    let geometry = |(number, shape): (usize, Result<Shape, _>)| match shape {
        Ok(Shape::NullShape) => Ok(None),
        Ok(shape) => to_geometry(shape).map(Some),
        Err(error) => Err(anyhow!("shape {} is corrupt: {error}", number + 1)),
    };
    let mut list: Vec<_> = reader.iter_shapes().enumerate().map(geometry).collect::<Result<_>>()?;
    ensure!(
        list.len() == table.rows,
        "it has {} shapes, but its .dbf has {} rows",
        list.len(),
        table.rows
    );

    fn drop_deleted<T>(items: &mut Vec<T>, deleted: &[bool]) {
        let mut deleted = deleted.iter();
        items.retain(|_| deleted.next() != Some(&true));
    }
    drop_deleted(&mut list, &deleted);
    table.columns.iter_mut().for_each(|column| drop_deleted(&mut column.values, &deleted));
    table.rows = list.len();
    Ok(Dataset::Features(table, Shapes { list, crs: Crs::beside(path)? }))
}

fn to_geometry(shape: Shape) -> Result<Geometry> {
    // Some programs wind an outer ring like a hole. A first ring can only be an outer one.
    let shape = match shape {
        Shape::Polygon(polygon)
            if matches!(polygon.rings().first(), Some(shapefile::PolygonRing::Inner(_))) =>
        {
            let turn = |ring| match ring {
                shapefile::PolygonRing::Inner(points) => shapefile::PolygonRing::Outer(points),
                shapefile::PolygonRing::Outer(points) => shapefile::PolygonRing::Inner(points),
            };
            shapefile::Polygon::with_rings(polygon.into_inner().into_iter().map(turn).collect())
                .into()
        }
        other => other,
    };
    Ok(match Geometry::try_from(shape).map_err(|error| anyhow!("a shape is invalid: {error}"))? {
        Geometry::MultiPolygon(mut parts) if parts.0.len() == 1 => parts.0.remove(0).into(),
        Geometry::MultiLineString(mut parts) if parts.0.len() == 1 => parts.0.remove(0).into(),
        other => other,
    })
}

pub(super) fn stage(
    path: &Path,
    table: &Table,
    shapes: &Shapes,
    warnings: &mut Vec<String>,
) -> Result<Batch> {
    let (mut main, mut index) = (Cursor::new(Vec::new()), Cursor::new(Vec::new()));
    let mut writer = ShapeWriter::with_shx(&mut main, &mut index);
    for (number, geometry) in shapes.list.iter().enumerate() {
        let usable = geometry.clone().filter(|shape| geo::CoordsIter::coords_count(shape) > 0);
        match usable.and_then(|shape| Shape::try_from(shape).ok()) {
            Some(Shape::Polygon(shape)) => writer.write_shape(&shape),
            Some(Shape::Polyline(shape)) => writer.write_shape(&shape),
            Some(Shape::Point(shape)) => writer.write_shape(&shape),
            Some(Shape::Multipoint(shape)) => writer.write_shape(&shape),
            _ => {
                bail!("cell {} has no geometry that a Shapefile can hold; GeoJSON can", number + 1)
            }
        }?;
    }
    writer.finalize()?;
    drop(writer);

    let mut batch = Batch::default();
    batch.add(&sibling(path, "dbf"), |out| dbf::write(out, table, warnings))?;
    batch.add(path, |out| Ok(out.write_all(main.get_ref())?))?;
    batch.add(&sibling(path, "shx"), |out| Ok(out.write_all(index.get_ref())?))?;
    batch.add_text(sibling(path, "cpg"), Some("UTF-8"))?;
    // Spatial indices of the old shapes.
    ["qix", "sbn", "sbx"]
        .iter()
        .try_for_each(|extension| batch.add_text(sibling(path, extension), None))?;
    shapes.crs.stage_beside(path, &mut batch, warnings)?;
    Ok(batch)
}
