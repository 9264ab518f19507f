//! Grids, and the neighbourhoods that follow from them.

use super::convert::{Index, New};
use crate::engine::adjacency::Adjacency;
use crate::engine::grid::Grid;
use crate::engine::neighborhood::{Shape, Stencil};

/// One for each cell that has some value, and zero for the others.
type Marks = Vec<u8>;

super::natives! {
    fn grid_new(width: u32, height: u32) -> New<Grid> {
        New(Grid::rectangle(width, height))
    }

    fn grid_push(grid: &mut Grid, x: i32, y: i32) {
        grid.push((x, y));
    }

    fn grid_find(grid: &Grid, x: i32, y: i32) -> Option<Index> {
        grid.find((x, y)).map(Index)
    }

    fn marks_new(cells: u32) -> New<Marks> {
        New(vec![0; cells as usize])
    }

    fn marks_set(marks: &mut Marks, cell: Index) {
        marks.get_mut(cell.0 as usize).into_iter().for_each(|mark| *mark = 1);
    }

    fn marks_around(marks: &Marks, around: &Adjacency, cell: Index) -> u32 {
        around.sum(cell.0, marks)
    }

    /// `shape` is 0 for a box, 1 for a cross and 2 for corners.
    fn stencil_new(shape: u32, reach_x: u32, reach_y: u32, centre: bool, wrap: bool) -> Option<New<Stencil>> {
        let shape = *[Shape::Box, Shape::Cross, Shape::Corners].get(shape as usize)?;
        Some(New(Stencil { shape, reach: (reach_x, reach_y), centre, wrap }))
    }

    fn stencil_connect(stencil: &Stencil, source: &Grid, target: &Grid) -> Option<New<Adjacency>> {
        stencil.connect(source, target).map(New)
    }
}
