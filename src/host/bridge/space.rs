//! Grids, and the neighbourhoods that follow from them.

use super::convert::{Buffer, Index, New};
use crate::engine::adjacency::Adjacency;
use crate::engine::column::{Column, Value};
use crate::engine::grid::Grid;
use crate::engine::neighborhood::{Shape, Stencil};
use crate::engine::neighbors::{Interior, Neighbors};

/// One for each cell that has some value, and zero for the others.
type Marks = Vec<u8>;

super::natives! {
    fn grid_new(width: u32, height: u32) -> New<Grid> {
        New(Grid::rectangle(width, height))
    }

    /// Cells at the coordinates in two columns. Nil if one is too far out, or no whole number.
    fn grid_of(xs: &Column, ys: &Column) -> Option<New<Grid>> {
        let whole = |value: Value| {
            value.number().filter(|number| number.fract() == 0.0 && number.abs() <= Grid::REACH.into()).map(|number| number as i32)
        };
        let points: Option<Vec<_>> = xs.iter().zip(ys.iter()).map(|(x, y)| whole(x).zip(whole(y))).collect();
        Some(New(Grid::rectangle(0, 0).with_points(&points?)))
    }

    fn grid_count(grid: &Grid) -> u32 {
        grid.count() as u32
    }

    fn grid_first_repeat(grid: &Grid) -> Option<Index> {
        grid.first_repeat().map(Index)
    }

    /// The least and the greatest x, and then y.
    fn grid_bounds(grid: &Grid, into: Buffer) {
        let corners = grid.bounds().into_iter().flat_map(|bounds| [bounds.min.0, bounds.max.0, bounds.min.1, bounds.max.1]);
        into.0.iter_mut().zip(corners).for_each(|(place, corner)| *place = corner.into());
    }

    fn grid_push(grid: &mut Grid, x: i32, y: i32) {
        grid.push((x, y));
    }

    fn grid_find(grid: &Grid, x: i32, y: i32) -> Option<Index> {
        grid.find((x, y)).map(Index)
    }

    fn grid_x(grid: &Grid, cell: Index) -> i32 {
        grid.point(cell.0).map_or(0, |point| point.0)
    }

    fn grid_y(grid: &Grid, cell: Index) -> i32 {
        grid.point(cell.0).map_or(0, |point| point.1)
    }

    /// The x of every cell, or its y.
    fn grid_column(grid: &Grid, is_y: bool) -> New<Column> {
        New(grid.points().map(|(x, y)| Value::from(f64::from(if is_y { y } else { x }))).collect())
    }

    fn marks_new(cells: u32) -> New<Marks> {
        New(vec![0; cells as usize])
    }

    fn marks_set(marks: &mut Marks, cell: Index) {
        marks.get_mut(cell.0 as usize).into_iter().for_each(|mark| *mark = 1);
    }

    fn marks_around(marks: &Marks, around: &Neighbors, cell: Index) -> u32 {
        around.sum(cell.0, marks)
    }

    /// `shape` is 0 for a box, 1 for a cross and 2 for corners. Nil if the links are too many.
    fn neighbors_within(source: &Grid, target: &Grid, shape: u32, reach_x: u32, reach_y: u32, centre: bool, wrap: bool) -> Option<New<Neighbors>> {
        let shape = *Shape::ALL.get(shape as usize)?;
        Stencil { shape, reach: (reach_x, reach_y), centre, wrap }.connect(source, target).map(New)
    }

    /// The most memory that `neighbors_within` can take.
    fn neighbors_bytes(source: &Grid, target: &Grid, reach_x: u32, reach_y: u32) -> f64 {
        let inner = Interior::of(source, target, (reach_x, reach_y)).map_or(0, |interior| interior.count());
        let window = (2.0 * f64::from(reach_x) + 1.0) * (2.0 * f64::from(reach_y) + 1.0);
        let links = (source.count() - inner) as f64 * window.min(target.count() as f64);
        8.0 * links.min(Adjacency::MAX_LINKS as f64)
    }

    /// Takes the rows out of an adjacency.
    fn neighbors_listed(rows: &mut Adjacency) -> New<Neighbors> {
        New(std::mem::take(rows).into())
    }

    fn neighbors_rows(neighbors: &Neighbors) -> u32 {
        neighbors.rows() as u32
    }

    fn neighbors_total(neighbors: &Neighbors) -> f64 {
        neighbors.total() as f64
    }

    fn neighbors_count(neighbors: &Neighbors, cell: Index) -> u32 {
        neighbors.of(cell.0).len() as u32
    }

    fn neighbors_get(neighbors: &Neighbors, cell: Index, position: Index) -> Option<Index> {
        let (base, offsets) = neighbors.relative(cell.0);
        Some(Index(base.wrapping_add(*offsets.get(position.0 as usize)?)))
    }

    /// The position of a cell's first link among all that are listed.
    fn neighbors_start(neighbors: &Neighbors, cell: Index) -> Option<Index> {
        neighbors.start(cell.0).map(|start| Index(start as u32))
    }
}
