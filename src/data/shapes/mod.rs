//! The geometry of features.

mod lattice;
mod stored;

use geo::{BoundingRect, Geometry, Rect};

use super::reference::{Crs, Reference, Transform};
use crate::engine::raster::MAX_CELLS;
pub use lattice::Lattice;

/// A shape for each feature that has one.
#[derive(Clone, Debug, Default)]
pub struct Shapes {
    pub list: Vec<Option<Geometry>>,
    pub crs: Crs,
    /// For each shape, the Z and M of its vertices in order. It may end early, where the
    /// remaining shapes have neither.
    pub ordinates: Vec<Vec<Ordinates>>,
}

/// The height and the measure of a vertex. Each is NaN if it has none.
pub type Ordinates = [f64; 2];

/// X, Y, Z and M.
pub(super) type Vertex = [f64; 4];

/// What a run of vertices is to its shape.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Points,
    Line,
    Shell,
    Hole,
}

/// Twice the area of a closed ring: positive if it runs anticlockwise, and else negative.
pub(super) fn winding(ring: impl Iterator<Item = (f64, f64)>) -> f64 {
    let mut ring = ring.peekable();
    let (x0, y0) = ring.peek().copied().unwrap_or_default();
    let step = |(sum, a, b): (f64, f64, f64), (x, y): (f64, f64)| {
        (sum + a * (y - y0) - b * (x - x0), x - x0, y - y0)
    };
    ring.fold((0.0, 0.0, 0.0), step).0
}

impl Shapes {
    pub fn get(&self, index: usize) -> Option<&Geometry> {
        self.list.get(index)?.as_ref()
    }

    pub(super) fn push(&mut self, shape: Option<Geometry>, ordinates: Vec<Ordinates>) {
        if ordinates.as_flattened().iter().any(|number| !number.is_nan()) {
            self.ordinates.resize(self.list.len(), Vec::new());
            self.ordinates.push(ordinates);
        }
        self.list.push(shape);
    }

    /// The Z and M of each vertex of a shape, and then NaN without end.
    pub(super) fn ordinates_of(&self, index: usize) -> impl Iterator<Item = Ordinates> {
        let own = self.ordinates.get(index).into_iter().flatten().copied();
        own.chain(std::iter::repeat([f64::NAN; 2]))
    }

    /// Whether any vertex has a height, and whether any has a measure.
    pub(super) fn dimensions(&self) -> [bool; 2] {
        [0, 1].map(|axis| self.ordinates.iter().flatten().any(|vertex| !vertex[axis].is_nan()))
    }

    /// Some of the shapes, in a new order.
    pub fn pick(&self, indices: impl Iterator<Item = usize>) -> Self {
        let mut picked = Self { crs: self.crs.clone(), ..Self::default() };
        for index in indices {
            let ordinates = self.ordinates.get(index).cloned().unwrap_or_default();
            picked.push(self.get(index).cloned(), ordinates);
        }
        picked
    }

    /// The raster of which the shapes are cells, if they are rectangles of one size on one grid.
    pub fn lattice(&self) -> Option<(Lattice, Reference)> {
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
        Some((Lattice::listed(width as usize, height as usize, indices), reference))
    }
}
