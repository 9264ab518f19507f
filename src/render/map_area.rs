//! The area that a map covers, and where its places are in its picture.

use std::rc::Rc;

use anyhow::{Context, Result};
use geo::{
    BoundingRect, Centroid, Coord, Distance, Euclidean, Geometry, LineString, Polygon, Rect,
};

use crate::data::shapes::Shapes;

/// The longer side of a map's picture.
const SIDE: f64 = 480.0;

pub enum MapArea {
    /// Places go in rows from the top.
    Lattice {
        width: usize,
        height: usize,
    },
    Shapes(Rc<Shapes>),
}

/// From the area's coordinates, in which y grows upwards, to the picture's.
pub(super) struct View {
    bounds: Rect,
    pub scale: f64,
    /// The width of a typical cell in the picture.
    pub cell: f64,
}

impl View {
    pub fn place(&self, at: Coord) -> [f64; 2] {
        let (x, y) = (at.x - self.bounds.min().x, self.bounds.max().y - at.y);
        [x * self.scale, y * self.scale]
    }

    pub fn size(&self) -> [f64; 2] {
        [self.bounds.width(), self.bounds.height()].map(|side| (side * self.scale).max(1.0))
    }

    fn line(&self, line: &LineString) -> String {
        let step = |(at, &coord)| {
            let [x, y] = self.place(coord);
            format!("{}{x:.1} {y:.1}", if at == 0 { 'M' } else { ' ' })
        };
        line.coords().enumerate().map(step).collect()
    }

    fn area(&self, polygon: &Polygon) -> String {
        polygon.interiors().iter().chain([polygon.exterior()]).map(|ring| self.line(ring)).collect()
    }

    /// A shape's path, and whether it encloses an area.
    pub fn outline(&self, shape: &Geometry) -> (String, bool) {
        match shape {
            Geometry::Polygon(polygon) => (self.area(polygon), true),
            Geometry::MultiPolygon(all) => (all.iter().map(|part| self.area(part)).collect(), true),
            Geometry::LineString(line) => (self.line(line), false),
            Geometry::MultiLineString(all) => {
                (all.iter().map(|part| self.line(part)).collect(), false)
            }
            other => {
                let square = |at| {
                    let [x, y] = self.place(at);
                    format!("M{:.1} {:.1}h4v4h-4z", x - 2.0, y - 2.0)
                };
                (geo::CoordsIter::coords_iter(other).map(square).collect(), true)
            }
        }
    }
}

impl MapArea {
    pub(super) fn view(&self) -> Result<View> {
        let (bounds, places) = match self {
            Self::Lattice { width, height } => {
                (Rect::new((0.0, 0.0), (*width as f64, *height as f64)), width * height)
            }
            Self::Shapes(shapes) => {
                let all = shapes.list.iter().flatten().filter_map(BoundingRect::bounding_rect);
                let corners: LineString = all.flat_map(|rect| [rect.min(), rect.max()]).collect();
                (corners.bounding_rect().context("the cells have no shapes")?, shapes.list.len())
            }
        };
        let scale = SIDE / bounds.width().max(bounds.height()).max(1e-12);
        let cell = (bounds.width() * bounds.height() / places as f64).sqrt() * scale;
        Ok(View { bounds, scale, cell })
    }

    /// The place at a point, given as shares of the width and height from the top left.
    pub fn place_at(&self, at: [f64; 2]) -> Option<usize> {
        let [across, down] =
            Some(at).filter(|at| at.iter().all(|share| (0.0..1.0).contains(share)))?;
        let bounds = self.view().ok()?.bounds;
        let (x, y) = (across * bounds.width(), down * bounds.height());
        match self {
            Self::Lattice { width, .. } => Some(y as usize * width + x as usize),
            Self::Shapes(shapes) => {
                let point = geo::Point::new(bounds.min().x + x, bounds.max().y - y);
                let gaps = shapes.list.iter().enumerate().filter_map(|(place, shape)| {
                    Some((place, Euclidean.distance(&point, shape.as_ref()?)))
                });
                gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(place, _)| place)
            }
        }
    }

    /// The middle of a place, in shares of the width and height from the top left.
    pub fn point_of(&self, place: usize) -> Option<[f64; 2]> {
        let view = self.view().ok()?;
        let ([x, y], [across, down]) = (view.place(self.centre(place)?), view.size());
        Some([x / across, y / down])
    }

    pub(super) fn centre(&self, place: usize) -> Option<Coord> {
        match self {
            Self::Lattice { width, height } => {
                let (column, row) = (place.checked_rem(*width)?, place / width);
                Some((column as f64 + 0.5, *height as f64 - row as f64 - 0.5).into())
            }
            Self::Shapes(shapes) => Some(shapes.list.get(place)?.as_ref()?.centroid()?.0),
        }
    }
}
