//! Where the rows of a space lie in a raster.
//!
//! Saving, Maps and conversions to a Raster all need this. The two usual orders take no memory.

use geo::Polygon;

use super::{Reference, Shapes};
use crate::engine::grid::Point;

/// A raster's size, and the cell of it that each row of a space is. Cells go in lines from the north.
pub struct Lattice {
    pub width: usize,
    pub height: usize,
    order: Order,
}

enum Order {
    /// That of the raster itself.
    Lines,
    /// Column by column from the west, each from the south, as in a space without a file.
    Columns,
    Listed(Vec<usize>),
}

impl Lattice {
    /// With a row for each cell, in the raster's own order.
    pub fn whole(width: usize, height: usize) -> Self {
        Self { width, height, order: Order::Lines }
    }

    /// With a row for each cell, in the order of a space without a file.
    pub fn by_columns(width: usize, height: usize) -> Self {
        Self { width, height, order: Order::Columns }
    }

    pub fn listed(width: usize, height: usize, cells: Vec<usize>) -> Self {
        Self { width, height, order: Order::Listed(cells) }
    }

    /// For rows at some points, which lie between two corners.
    pub fn of_points(
        points: impl Iterator<Item = Point>,
        [min, max]: [Point; 2],
        is_top_down: bool,
    ) -> Self {
        let gap = |low: i32, high: i32| high.abs_diff(low) as usize;
        let (width, height) = (gap(min.0, max.0) + 1, gap(min.1, max.1) + 1);
        let line = |y| if is_top_down { gap(min.1, y) } else { gap(y, max.1) };
        Self::listed(width, height, points.map(|(x, y)| line(y) * width + gap(min.0, x)).collect())
    }

    /// The number of rows that have a cell. They are the first of the space.
    pub fn rows(&self) -> usize {
        match &self.order {
            Order::Listed(cells) => cells.len(),
            _ => self.width * self.height,
        }
    }

    #[inline]
    pub fn cell_of(&self, row: usize) -> Option<usize> {
        match &self.order {
            Order::Listed(cells) => cells.get(row).copied(),
            _ if row >= self.rows() => None,
            Order::Lines => Some(row),
            Order::Columns => {
                Some((self.height - 1 - row % self.height) * self.width + row / self.height)
            }
        }
    }

    /// The rows whose cells are in every `step`-th line and column, in order.
    pub fn sample(&self, step: usize) -> Vec<u32> {
        let (lines, columns) = ((0..self.height).step_by(step), (0..self.width).step_by(step));
        let rows: Box<dyn Iterator<Item = usize>> = match &self.order {
            Order::Lines => {
                Box::new(lines.flat_map(|y| columns.clone().map(move |x| y * self.width + x)))
            }
            Order::Columns => Box::new(
                columns
                    .flat_map(|x| lines.clone().rev().map(move |y| (x + 1) * self.height - 1 - y)),
            ),
            Order::Listed(cells) => Box::new((0..cells.len()).filter(|&row| {
                (cells[row] / self.width).is_multiple_of(step)
                    && (cells[row] % self.width).is_multiple_of(step)
            })),
        };
        rows.map(|row| row as u32).collect()
    }

    /// Puts the value of each row in its cell. `rows` names those that `values` has; without it,
    /// they are the first rows in order. Of two rows in one cell, the later stays.
    pub fn arrange<T: Copy>(&self, values: Vec<T>, rows: Option<&[u32]>, blank: T) -> Vec<T> {
        let is_whole = rows.is_none() && values.len() == self.rows();
        if is_whole && matches!(self.order, Order::Lines) {
            return values;
        }
        let mut cells = vec![blank; self.width * self.height];
        if is_whole && matches!(self.order, Order::Columns) {
            self.transpose(&values, &mut cells);
            return cells;
        }
        for (at, value) in values.into_iter().enumerate() {
            let row = rows.map_or(Some(at), |rows| rows.get(at).map(|&row| row as usize));
            if let Some(cell) = row.and_then(|row| self.cell_of(row)) {
                cells[cell] = value;
            }
        }
        cells
    }

    /// Takes a strip of columns at a time, so that what it reads stays in the cache.
    fn transpose<T: Copy>(&self, values: &[T], cells: &mut [T]) {
        const STRIP: usize = 64;
        for (number, strip) in values.chunks(STRIP * self.height).enumerate() {
            for (y, line) in cells.chunks_mut(self.width).rev().enumerate() {
                let sources = strip.chunks_exact(self.height).map(|column| &column[y]);
                line[number * STRIP..]
                    .iter_mut()
                    .zip(sources)
                    .for_each(|(cell, value)| *cell = *value);
            }
        }
    }

    /// A square for the cell of each of some rows.
    pub fn squares(&self, reference: &Reference, rows: impl Iterator<Item = usize>) -> Shapes {
        let transform = reference.transform_for(self.height);
        let square = |cell: usize| {
            let (column, line) = ((cell % self.width) as f64, (cell / self.width) as f64);
            let corners = [(0.0, 0.0), (0.0, 1.0), (1.0, 1.0), (1.0, 0.0)]
                .map(|(x, y)| transform.apply(column + x, line + y));
            Polygon::new(corners.to_vec().into(), Vec::new()).into()
        };
        let list = rows.map(|row| self.cell_of(row).map(square)).collect();
        Shapes { list, crs: reference.crs.clone(), ordinates: Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::engine::seeded(100))]

        #[test]
        fn every_order_agrees_with_the_coordinates(
            width in 1..150, height in 1..6, step in 1..4usize, cut in 0..2usize, is_top_down: bool,
        ) {
            let mut points: Vec<Point> = (0..width).flat_map(|x| (0..height).map(move |y| (x - 3, y + 2))).collect();
            points.truncate(points.len() - cut);
            let corners = [(-3, 2), (width - 4, height + 1)];
            let lattice = if cut == 0 && !is_top_down {
                Lattice::by_columns(width as usize, height as usize)
            } else {
                Lattice::of_points(points.iter().copied(), corners, is_top_down)
            };
            let at = |row: usize| {
                let (x, y) = points[row];
                ((x + 3) as usize, if is_top_down { y - 2 } else { height + 1 - y } as usize)
            };

            let mut expected = vec![None; (width * height) as usize];
            for row in 0..points.len() {
                let cell = at(row).1 * width as usize + at(row).0;
                prop_assert_eq!(lattice.cell_of(row), Some(cell));
                expected[cell] = Some(row);
            }
            prop_assert_eq!(lattice.cell_of(points.len()), None);
            prop_assert_eq!(lattice.arrange((0..points.len()).map(Some).collect(), None, None), expected);
            let sampled = (0..points.len()).filter(|&row| at(row).0 % step == 0 && at(row).1 % step == 0);
            prop_assert!(lattice.sample(step).into_iter().eq(sampled.map(|row| row as u32)));
        }
    }
}
