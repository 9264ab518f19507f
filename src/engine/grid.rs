//! Where cells are: from coordinates to an index, and back.
//!
//! A grid starts with a full rectangle, which needs no storage, and takes any
//! number of further cells at any coordinates.

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;

use super::block::{Block, Reader, Writer};

/// Whole-number coordinates, x then y.
pub type Point = (i32, i32);

/// The smallest rectangle that holds a grid's cells. Both corners are inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub min: Point,
    pub max: Point,
}

impl Bounds {
    fn including(bounds: Option<Self>, point: Point) -> Option<Self> {
        let Self { min, max } = bounds.unwrap_or(Self { min: point, max: point });
        Some(Self {
            min: (min.0.min(point.0), min.1.min(point.1)),
            max: (max.0.max(point.0), max.1.max(point.1)),
        })
    }

    /// The position of a point among those inside, by y and then x.
    #[inline]
    fn position(&self, (x, y): Point) -> Option<usize> {
        let is_inside =
            (self.min.0..=self.max.0).contains(&x) && (self.min.1..=self.max.1).contains(&y);
        let width = self.max.0.abs_diff(self.min.0) as usize + 1;
        is_inside.then(|| y.abs_diff(self.min.1) as usize * width + x.abs_diff(self.min.0) as usize)
    }
}

const NO_CELL: u32 = u32::MAX;

/// The coordinates of a list of cells.
#[derive(Clone, Debug)]
pub struct Grid {
    width: u32,
    height: u32,
    points: Vec<Point>,
    /// The cell at each point of a block, for cells that fill much of one, as those of a file do.
    dense: Option<(Bounds, Vec<u32>)>,
    /// The cell at any other point outside the rectangle.
    indices: FxHashMap<Point, u32>,
    bounds: Option<Bounds>,
}

impl Grid {
    pub const MAX_CELLS: usize = 100_000_000;
    /// No coordinate is further from zero.
    pub const REACH: i32 = 1 << 30;

    /// A full rectangle from (0, 0), listed by x, then y. It may be empty.
    pub fn rectangle(width: u32, height: u32) -> Self {
        let bounds = (width > 0 && height > 0)
            .then(|| Bounds { min: (0, 0), max: (width as i32 - 1, height as i32 - 1) });
        Self {
            width,
            height,
            points: Vec::new(),
            dense: None,
            indices: FxHashMap::default(),
            bounds,
        }
    }

    /// A rectangle by the width and height in a stored block.
    pub(super) fn read_rectangle(from: &mut Reader) -> Result<Self> {
        let (width, height): (u32, u32) = (from.number()?, from.number()?);
        let cells = width.max(1) as usize * height.max(1) as usize;
        ensure!(cells <= Self::MAX_CELLS, "a space is too large");
        Ok(Self::rectangle(width, height))
    }

    pub fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }

    /// Appends a cell. If the point is taken, `find` keeps giving its first cell.
    pub fn push(&mut self, point: Point) {
        let index = self.count() as u32;
        self.points.push(point);
        self.bounds = Bounds::including(self.bounds, point);
        let place =
            self.dense.as_mut().and_then(|(block, cells)| cells.get_mut(block.position(point)?));
        let first = place.unwrap_or_else(|| self.indices.entry(point).or_insert(index));
        *first = index.min(*first);
    }

    /// The grid with many more cells.
    pub fn with_points(mut self, points: &[Point]) -> Self {
        let block =
            points.iter().copied().fold(None, Bounds::including).filter(|_| self.points.is_empty());
        self.dense = block
            .and_then(|block| {
                let area = block.position(block.max)? + 1;
                (area <= 8 * points.len()).then(|| (block, vec![NO_CELL; area]))
            })
            .or(self.dense);
        self.points.reserve_exact(points.len());
        points.iter().for_each(|&point| self.push(point));
        self
    }

    /// The first cell whose point an earlier one has.
    pub fn first_repeat(&self) -> Option<u32> {
        (0..)
            .zip(self.points())
            .find(|&(index, point)| self.find(point) != Some(index))
            .map(|cell| cell.0)
    }

    /// The index of the cell at a point.
    #[inline]
    pub fn find(&self, (x, y): Point) -> Option<u32> {
        if (x as u32) < self.width && (y as u32) < self.height {
            return Some(x as u32 * self.height + y as u32);
        }
        let place =
            self.dense.as_ref().and_then(|(block, cells)| cells.get(block.position((x, y))?));
        place.or_else(|| self.indices.get(&(x, y))).copied().filter(|&cell| cell != NO_CELL)
    }

    pub fn count(&self) -> usize {
        self.width as usize * self.height as usize + self.points.len()
    }

    /// The width and height, if the grid is a full rectangle and nothing else.
    pub fn as_rectangle(&self) -> Option<(u32, u32)> {
        self.points.is_empty().then_some((self.width, self.height))
    }

    /// The point of one cell.
    #[inline]
    pub fn point(&self, index: u32) -> Option<Point> {
        match index.checked_sub(self.width * self.height) {
            None => Some(((index / self.height) as i32, (index % self.height) as i32)),
            Some(further) => self.points.get(further as usize).copied(),
        }
    }

    /// The point of each cell, in index order.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        let height = self.height as i32;
        let rectangle = (0..self.width as i32).flat_map(move |x| (0..height).map(move |y| (x, y)));
        rectangle.chain(self.points.iter().copied())
    }
}

impl Block for Grid {
    const TAG: &'static str = "grid";

    fn write(&self, into: &mut Writer) -> Result<()> {
        into.number(self.width);
        into.number(self.height);
        into.list(&self.points.iter().flat_map(|&(x, y)| [x, y]).collect::<Vec<_>>());
        Ok(())
    }

    fn read(from: &mut Reader) -> Result<Self> {
        let rectangle = Self::read_rectangle(from)?;
        let coordinates: Vec<i32> = from.list()?;
        let is_near = |coordinate| (-Self::REACH..=Self::REACH).contains(coordinate);
        ensure!(coordinates.iter().all(is_near), "a cell is too far out");
        let points: Vec<_> = coordinates.as_chunks().0.iter().map(|&[x, y]| (x, y)).collect();
        Ok(rectangle.with_points(&points))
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
            let (at_once, singly) = extra.split_at(extra.len() * 2 / 3);
            let mut grid = Grid::rectangle(width, height).with_points(at_once);
            singly.iter().for_each(|&point| grid.push(point));
            let mut written = Writer::default();
            grid.write(&mut written).unwrap();
            let points: Vec<Point> = Grid::read(&mut Reader(&written.0)).unwrap().points().collect();
            prop_assert!((0..).map_while(|index| grid.point(index)).eq(points.iter().copied()));
            let repeat = (0..points.len()).find(|&at| points[..at].contains(&points[at]));
            prop_assert_eq!(grid.first_repeat(), repeat.map(|at| at as u32));
            for point in (-4..7).flat_map(|x| (-4..7).map(move |y| (x, y))) {
                let expected = points.iter().position(|&other| other == point);
                prop_assert_eq!(grid.find(point), expected.map(|index| index as u32));
            }
            prop_assert_eq!(grid.bounds().map(|bounds| bounds.min.0), points.iter().map(|point| point.0).min());
        }
    }
}
