//! Neighbourhoods of shapes that touch.
//!
//! Sides are compared, not vertices, so a long side that meets two short ones is found,
//! and so are sides that differ by rounding error.

use geo::{Coord, Geometry, Line, LinesIter, Vector2DOps};
use rayon::prelude::*;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::adjacency::Adjacency;

/// Points count as one when they are closer than this share of the largest coordinate.
const TOLERANCE: f64 = 1e-10;

/// For each shape, the others that it touches, in order. Without `corners` they must share a
/// stretch of border; with it, one point is enough.
pub fn touching(shapes: &[Option<Geometry>], corners: bool) -> Adjacency {
    let sides: Vec<Vec<Line>> =
        shapes.iter().map(|shape| shape.as_ref().map_or(Vec::new(), sides_of)).collect();
    let ends = sides.iter().flatten().flat_map(|side| [side.start, side.end]);
    let slack =
        TOLERANCE * ends.fold(0.0, |largest, Coord { x, y }| x.abs().max(y.abs()).max(largest));
    let boxed = |side: &Line| {
        let (a, b) = (side.start, side.end);
        AABB::from_corners(
            [a.x.min(b.x) - slack, a.y.min(b.y) - slack],
            [a.x.max(b.x) + slack, a.y.max(b.y) + slack],
        )
    };
    let entries = (0..).zip(&sides).flat_map(|(shape, sides): (u32, _)| {
        sides
            .iter()
            .map(move |side| GeomWithData::new(Rectangle::from_aabb(boxed(side)), (shape, side)))
    });
    let tree = RTree::bulk_load(entries.collect());

    let row = |(shape, sides): (usize, &Vec<Line>)| {
        let mut others = Vec::new();
        for side in sides {
            for &(other, its) in
                tree.locate_in_envelope_intersecting(boxed(side)).map(|entry| &entry.data)
            {
                if other as usize != shape
                    && others.last() != Some(&other)
                    && meet(side, its, corners, slack)
                {
                    others.push(other);
                }
            }
        }
        others.sort_unstable();
        others.dedup();
        others
    };
    sides.par_iter().enumerate().map(row).collect::<Vec<_>>().into_iter().collect()
}

fn sides_of(shape: &Geometry) -> Vec<Line> {
    let mut sides: Vec<Line> = match shape {
        Geometry::Polygon(polygon) => polygon.lines_iter().collect(),
        Geometry::MultiPolygon(polygons) => polygons.lines_iter().collect(),
        Geometry::LineString(line) => line.lines_iter().collect(),
        Geometry::MultiLineString(lines) => lines.lines_iter().collect(),
        Geometry::GeometryCollection(parts) => parts.iter().flat_map(sides_of).collect(),
        _ => Vec::new(),
    };
    sides.retain(|side| side.delta().is_finite() && side.start != side.end);
    sides
}

fn meet(a: &Line, b: &Line, corners: bool, slack: f64) -> bool {
    let lies_on = |point: Coord, side: &Line| {
        let along = ((point - side.start).dot_product(side.delta())
            / side.delta().magnitude_squared())
        .clamp(0.0, 1.0);
        (point - side.start - side.delta() * along).magnitude() <= slack
    };
    let ends = [(a.start, b), (a.end, b), (b.start, a), (b.end, a)];
    let mut shared =
        ends.into_iter().filter(|(point, side)| lies_on(*point, side)).map(|(point, _)| point);
    shared.next().is_some_and(|first| {
        corners || shared.any(|other| (other - first).magnitude() > 4.0 * slack)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_side_meets_two_short_ones_and_a_corner_is_optional() {
        let boxes = [
            (0.0, 0.0, 1.0, 2.0),
            (1.0, 0.0, 2.0, 1.0),
            (1.0 + 1e-13, 1.0, 2.0, 2.0),
            (2.0, 2.0, 3.0, 3.0),
        ];
        let shapes = boxes
            .map(|(x0, y0, x1, y1)| Some(geo::Rect::new((x0, y0), (x1, y1)).to_polygon().into()));
        assert_eq!(
            touching(&shapes, false).rows().collect::<Vec<_>>(),
            [&[1, 2][..], &[0, 2], &[0, 1], &[]]
        );
        assert_eq!(touching(&shapes, true).row(3), [2]);
    }
}
