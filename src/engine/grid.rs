//! Where cells are: from coordinates to an index, and back.
//!
//! A grid starts with a full rectangle, which needs no storage, and takes any
//! number of further cells at any coordinates.

use serde::{Deserialize, Serialize};

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

/// Whole-number coordinates, x then y.
pub type Point = (i32, i32);

/// The smallest rectangle that holds a grid's cells. Both corners are inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bounds {
    pub min: Point,
    pub max: Point,
}

/// The coordinates of a list of cells.
#[derive(Debug, Serialize, Deserialize)]
pub struct Grid {
    width: u32,
    height: u32,
    points: Vec<Point>,
    indices: FxHashMap<Point, u32>,
    bounds: Option<Bounds>,
}

impl Grid {
    /// A full rectangle from (0, 0), listed by x, then y. It may be empty.
    pub fn rectangle(width: u32, height: u32) -> Self {
        let bounds = (width > 0 && height > 0)
            .then(|| Bounds { min: (0, 0), max: (width as i32 - 1, height as i32 - 1) });
        Self { width, height, points: Vec::new(), indices: FxHashMap::default(), bounds }
    }

    pub fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }

    /// Appends a cell. If the point is taken, `find` keeps giving its first cell.
    pub fn push(&mut self, point: Point) {
        let index = self.width * self.height + self.points.len() as u32;
        self.points.push(point);
        if let Entry::Vacant(entry) = self.indices.entry(point) {
            entry.insert(index);
        }
        let Bounds { min, max } = self.bounds.unwrap_or(Bounds { min: point, max: point });
        self.bounds = Some(Bounds {
            min: (min.0.min(point.0), min.1.min(point.1)),
            max: (max.0.max(point.0), max.1.max(point.1)),
        });
    }

    /// The index of the cell at a point.
    #[inline]
    pub fn find(&self, (x, y): Point) -> Option<u32> {
        if (x as u32) < self.width && (y as u32) < self.height {
            return Some(x as u32 * self.height + y as u32);
        }
        self.indices.get(&(x, y)).copied()
    }

    /// The point of each cell, in index order.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        let height = self.height as i32;
        let rectangle = (0..self.width as i32).flat_map(move |x| (0..height).map(move |y| (x, y)));
        rectangle.chain(self.points.iter().copied())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_rectangle_lists_its_cells_by_x_then_y() {
        let grid = Grid::rectangle(2, 3);
        assert_eq!(grid.points().collect::<Vec<_>>()[2..4], [(0, 2), (1, 0)]);
        assert_eq!([(1, 2), (2, 0), (-1, 0)].map(|point| grid.find(point)), [Some(5), None, None]);
    }

    proptest! {
        #![proptest_config(crate::engine::seeded(100))]

        #[test]
        fn finds_the_first_cell_at_each_point(
            width in 0..4u32, height in 0..4u32, extra in prop::collection::vec((-3..6, -3..6), 1..30),
        ) {
            let mut grid = Grid::rectangle(width, height);
            extra.iter().for_each(|&point| grid.push(point));
            let points: Vec<Point> = grid.points().collect();
            for point in (-4..7).flat_map(|x| (-4..7).map(move |y| (x, y))) {
                let expected = points.iter().position(|&other| other == point);
                prop_assert_eq!(grid.find(point), expected.map(|index| index as u32));
            }
            prop_assert_eq!(grid.bounds().map(|bounds| bounds.min.0), points.iter().map(|point| point.0).min());
        }
    }
}
