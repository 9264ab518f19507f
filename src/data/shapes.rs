//! The geometry of features.

use serde::{Deserialize, Serialize};

use geo::{BoundingRect, Geometry, Polygon, Rect};

use super::reference::{Crs, Reference, Transform};
use crate::engine::raster::MAX_CELLS;

/// A shape for each feature that has one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Shapes {
    pub list: Vec<Option<Geometry>>,
    pub crs: Crs,
}

/// Shapes that are the cells of a raster.
pub struct Lattice {
    pub width: usize,
    pub height: usize,
    pub reference: Reference,
    /// The cell of each shape, in rows from the north.
    pub indices: Vec<usize>,
}

impl Lattice {
    /// A square for each of the cells.
    pub fn shapes(&self) -> Shapes {
        let transform = self.reference.transform_for(self.height);
        let square = |&index: &usize| {
            let (column, row) = ((index % self.width) as f64, (index / self.width) as f64);
            let corners = [(0.0, 0.0), (0.0, 1.0), (1.0, 1.0), (1.0, 0.0)]
                .map(|(x, y)| transform.apply(column + x, row + y));
            Some(Polygon::new(corners.to_vec().into(), Vec::new()).into())
        };
        Shapes { list: self.indices.iter().map(square).collect(), crs: self.reference.crs.clone() }
    }
}

impl Shapes {
    pub fn get(&self, index: usize) -> Option<&Geometry> {
        self.list.get(index)?.as_ref()
    }

    /// The raster of which the shapes are cells, if they are rectangles of one size on one grid.
    pub fn lattice(&self) -> Option<Lattice> {
        let rectangle = |shape: &Option<Geometry>| {
            let bounds = shape.as_ref()?.bounding_rect()?;
            (geo::Area::unsigned_area(shape.as_ref()?) > 0.999 * bounds.width() * bounds.height())
                .then_some(bounds)
        };
        let boxes: Vec<Rect> = self.list.iter().map(rectangle).collect::<Option<_>>()?;
        let (west, east) = boxes
            .iter()
            .fold((f64::MAX, f64::MIN), |(a, b), r| (a.min(r.min().x), b.max(r.max().x)));
        let (south, north) = boxes
            .iter()
            .fold((f64::MAX, f64::MIN), |(a, b), r| (a.min(r.min().y), b.max(r.max().y)));
        let (width, height) = (
            ((east - west) / boxes.first()?.width()).round(),
            ((north - south) / boxes[0].height()).round(),
        );
        let size = ((east - west) / width, (north - south) / height);

        let whole = |cells: f64| ((cells - cells.round()).abs() < 1e-3).then_some(cells.round());
        let index = |bounds: &Rect| {
            let is_one =
                whole(bounds.width() / size.0)? == 1.0 && whole(bounds.height() / size.1)? == 1.0;
            is_one.then_some(
                (whole((north - bounds.max().y) / size.1)? * width
                    + whole((bounds.min().x - west) / size.0)?) as usize,
            )
        };
        let reference = Reference {
            transform: Some(Transform::upright(west, north, size)),
            crs: self.crs.clone(),
            nodata: None,
        };
        let indices = boxes
            .iter()
            .map(index)
            .collect::<Option<_>>()
            .filter(|_| width * height <= MAX_CELLS as f64)?;
        Some(Lattice { width: width as usize, height: height as usize, reference, indices })
    }
}
