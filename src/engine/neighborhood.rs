//! Neighbourhoods that follow from coordinates.
//!
//! Neighbours come by dy, then dx. On a wrapped grid smaller than the stencil,
//! several offsets reach one cell; it is listed once, at the first of them.

use super::adjacency::Adjacency;
use super::grid::{Bounds, Grid, Point};
use super::neighbors::{Interior, Neighbors};

/// Which offsets of a window are neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// All of them.
    Box,
    /// Those in the centre's row or column.
    Cross,
    /// Those in neither.
    Corners,
}

impl Shape {
    /// By the numbers that Lua and stored files know them by.
    pub const ALL: [Self; 3] = [Self::Box, Self::Cross, Self::Corners];
}

/// A window around a cell.
#[derive(Clone, Copy, Debug)]
pub struct Stencil {
    pub shape: Shape,
    /// How far the window reaches along x and along y.
    pub reach: (u32, u32),
    /// Whether the centre is a neighbour.
    pub centre: bool,
    /// Whether opposite edges of the target meet.
    pub wrap: bool,
}

impl Stencil {
    /// For each cell of `source`, its neighbours in `target`. `None` if they are too many.
    pub fn connect(&self, source: &Grid, target: &Grid) -> Option<Neighbors> {
        let Some(interior) = Interior::of(source, target, self.reach) else {
            return self.list(source.points(), target).map(Neighbors::from);
        };
        let edges = self.list(interior.edges(), target)?;
        let typical = self.list(std::iter::once(interior.first()), target)?;
        let centre = target.find(interior.first())?;
        let offsets = typical.targets().iter().map(|cell| cell.wrapping_sub(centre)).collect();
        Some(Neighbors::regular(*self, interior, offsets, edges))
    }

    /// A row for each point, with its neighbours in `target`.
    fn list(&self, points: impl Iterator<Item = Point>, target: &Grid) -> Option<Adjacency> {
        let Some(Bounds { min, max }) = target.bounds() else {
            return Some(points.map(|_| []).collect());
        };
        let columns = Axis::new(min.0, max.0, self.reach.0, self.wrap);
        let rows = Axis::new(min.1, max.1, self.reach.1, self.wrap);
        let repeats = self.wrap && (columns.overlaps() || rows.overlaps());
        // For each target, the last row that listed it.
        let mut listed = vec![usize::MAX; if repeats { target.count() } else { 0 }];

        let mut adjacency = Adjacency::default();
        for (row, (x, y)) in points.enumerate() {
            for dy in rows.offsets(y) {
                for dx in columns.offsets(x).filter(|&dx| self.includes(dx, dy)) {
                    let Some(cell) = target.find((columns.shift(x, dx), rows.shift(y, dy))) else {
                        continue;
                    };
                    if !repeats || std::mem::replace(&mut listed[cell as usize], row) != row {
                        adjacency.push(cell);
                    }
                }
            }
            adjacency.end_row();
            if adjacency.targets().len() > Adjacency::MAX_LINKS {
                return None;
            }
        }
        Some(adjacency)
    }

    fn includes(&self, dx: i64, dy: i64) -> bool {
        match self.shape {
            _ if dx == 0 && dy == 0 => self.centre,
            Shape::Box => true,
            Shape::Cross => dx == 0 || dy == 0,
            Shape::Corners => dx != 0 && dy != 0,
        }
    }
}

/// One direction of the target grid.
struct Axis {
    min: i64,
    max: i64,
    reach: i64,
    wrap: bool,
}

impl Axis {
    fn new(min: i32, max: i32, reach: u32, wrap: bool) -> Self {
        Self { min: min.into(), max: max.into(), reach: reach.into(), wrap }
    }

    fn overlaps(&self) -> bool {
        2 * self.reach > self.max - self.min
    }

    /// The offsets that can find a new cell, so that a huge window costs no more than the grid.
    fn offsets(&self, from: i32) -> std::ops::Range<i64> {
        let from = i64::from(from);
        if self.wrap {
            // Two turns, because a shape may leave out the first offset that reaches a cell.
            -self.reach..self.reach.min(2 * (self.max - self.min + 1) - self.reach) + 1
        } else {
            (-self.reach).max(self.min - from)..self.reach.min(self.max - from) + 1
        }
    }

    fn shift(&self, from: i32, offset: i64) -> i32 {
        let to = i64::from(from) + offset;
        if (self.min..=self.max).contains(&to) {
            return to as i32;
        }
        (self.min + (to - self.min).rem_euclid(self.max - self.min + 1)) as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn connect(shape: Shape, wrap: bool, width: u32, height: u32) -> Adjacency {
        let grid = Grid::rectangle(width, height);
        let neighbors =
            Stencil { shape, reach: (1, 1), centre: false, wrap }.connect(&grid, &grid).unwrap();
        (0..width * height).map(|cell| neighbors.of(cell)).collect()
    }

    #[test]
    fn neighbours_come_by_dy_then_dx() {
        assert_eq!(connect(Shape::Box, false, 3, 3).row(4), [0, 3, 6, 1, 7, 2, 5, 8]);
        assert_eq!(connect(Shape::Cross, false, 3, 3).row(4), [3, 1, 7, 5]);
        assert_eq!(connect(Shape::Corners, false, 3, 3).row(4), [0, 6, 2, 8]);
        assert_eq!(connect(Shape::Box, false, 3, 3).row(0), [3, 1, 4]);
    }

    #[test]
    fn a_small_torus_lists_each_neighbour_once() {
        assert_eq!(connect(Shape::Box, true, 2, 2).row(0), [3, 1, 2]);
    }

    proptest! {
        #![proptest_config(crate::engine::seeded(300))]

        #[test]
        fn a_window_holds_the_cells_within_reach(
            width in 1..10u32, height in 1..10u32, reach in prop_oneof![(0..3u32, 0..3u32), (0..9u32, 0..9u32)], wrap: bool,
        ) {
            let grid = Grid::rectangle(width, height);
            let stencil = Stencil { shape: Shape::Box, reach, centre: true, wrap };
            let neighbors = stencil.connect(&grid, &grid).unwrap();
            let gap = |a: i32, b: i32, size: u32| {
                if wrap { a.abs_diff(b).min(size - a.abs_diff(b)) } else { a.abs_diff(b) }
            };
            let listed = stencil.list(grid.points(), &grid).unwrap();
            prop_assert_eq!(neighbors.total(), listed.targets().len());
            for (cell, a) in (0..).zip(grid.points()) {
                let row = listed.row(cell);
                prop_assert_eq!(neighbors.of(cell).collect::<Vec<_>>(), row);
                let near = grid.points().filter(|b| gap(a.0, b.0, width) <= reach.0 && gap(a.1, b.1, height) <= reach.1);
                let mut found = row.to_vec();
                found.sort_unstable();
                prop_assert_eq!(found, near.filter_map(|b| grid.find(b)).collect::<Vec<_>>());
            }
        }
    }
}
