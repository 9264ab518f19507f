//! Sorts the rings of a Shapefile's polygon, which come in any order, into shells and their holes.

use geo::coordinate_position::{CoordPos, coord_pos_relative_to_ring};
use geo::{Coord, LineString};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, Envelope, RTree};

use crate::data::shapes::{Vertex, winding};

/// An anticlockwise ring within the bounds of just one shell is its hole, without a test of a
/// shell with more vertices than this. A lake with a thousand islands would be slow otherwise.
const LONG_SHELL: usize = 1000;

/// Each shell followed by its holes.
///
/// The format winds shells clockwise and holes anticlockwise, but some programs do not. So a ring
/// is a hole if the smallest ring around it is a shell, unless both are wound as shells.
pub(super) fn nest(mut rings: Vec<&[Vertex]>) -> Vec<Vec<&[Vertex]>> {
    rings.retain(|ring| !ring.is_empty());
    if rings.len() == 1 {
        return vec![rings];
    }
    let close = |ring: &&[Vertex]| ring.iter().chain(&ring[..1]).map(|it| (it[0], it[1])).collect();
    let lines: Vec<LineString> = rings.iter().map(close).collect();
    let areas: Vec<f64> = lines.iter().map(|line| winding(line.coords().map(Coord::x_y))).collect();
    let bound = |ring: &&[Vertex]| {
        let corners = ring.iter().map(|it| AABB::from_point([it[0], it[1]]));
        corners.fold(AABB::new_empty(), |all, corner| all.merged(&corner))
    };
    let bounds: Vec<AABB<[f64; 2]>> = rings.iter().map(bound).collect();
    let boxes =
        bounds.iter().zip(0..).map(|(it, at)| GeomWithData::new(Rectangle::from_aabb(*it), at));
    let tree = RTree::<GeomWithData<_, usize>>::bulk_load(boxes.collect());

    let by_size = |a: &usize, b: &usize| areas[*a].abs().total_cmp(&areas[*b].abs());
    let mut order: Vec<usize> = (0..rings.len()).collect();
    order.sort_by(by_size);
    let mut shell_of: Vec<Option<usize>> = vec![None; rings.len()];
    for &ring in order.iter().rev() {
        let near = tree.locate_in_envelope_intersecting(AABB::from_point(bounds[ring].center()));
        let is_around = |other: &usize| {
            by_size(other, &ring).is_gt() && bounds[*other].contains_envelope(&bounds[ring])
        };
        let mut around: Vec<usize> = near.map(|entry| entry.data).filter(is_around).collect();
        around.sort_by(by_size);
        let may_hold =
            |&other: &usize| shell_of[other].is_none() && (areas[ring] > 0.0 || areas[other] > 0.0);
        shell_of[ring] = match around[..] {
            _ if !around.iter().any(may_hold) => None,
            [only] if areas[only] < 0.0 && rings[only].len() > LONG_SHELL => Some(only),
            _ => (around.into_iter())
                .find(|&other| is_inside(&lines[ring], &lines[other]))
                .filter(may_hold),
        };
    }

    let shell =
        |(ring, shell): (&_, &Option<usize>)| Vec::from_iter(shell.is_none().then_some(*ring));
    let mut polygons: Vec<Vec<&[Vertex]>> = rings.iter().zip(&shell_of).map(shell).collect();
    for (ring, shell) in rings.iter().zip(shell_of) {
        shell.inspect(|&shell| polygons[shell].push(ring));
    }
    polygons.retain(|polygon| !polygon.is_empty());
    polygons
}

/// Rings may touch but not cross, so the first point that is not on the other ring decides.
fn is_inside(ring: &LineString, other: &LineString) -> bool {
    let middles = ring.lines().map(|side| (side.start + side.end) / 2.0);
    let mut places =
        ring.coords().copied().chain(middles).map(|point| coord_pos_relative_to_ring(point, other));
    places.find(|place| *place != CoordPos::OnBoundary) != Some(CoordPos::Outside)
}
