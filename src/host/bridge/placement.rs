//! Agents in cells.

use super::convert::{Index, New};
use super::lists::Indices;
use crate::engine::neighbors::Neighbors;
use crate::engine::occupancy::{Gathering, Occupancy};
use crate::engine::placement;
use crate::engine::random::Generator;

/// Agents and their cells, in turn. Only the order within a cell matters, and going
/// cell by cell spares Lua a cache miss for each.
fn interleave(pairs: Option<Vec<(u32, u32)>>) -> Option<New<Indices>> {
    let mut pairs = pairs?;
    pairs.sort_by_key(|&(_, cell)| cell);
    Some(New(pairs.into_iter().flat_map(<[u32; 2]>::from).collect()))
}

super::natives! {
    fn place_random(rng: &mut Generator, agents: u32, cells: u32, max: u32) -> Option<New<Indices>> {
        interleave(placement::random(agents, cells, max, rng))
    }

    fn place_spread(rng: &mut Generator, agents: u32, cells: u32, max: u32) -> Option<New<Indices>> {
        interleave(placement::spread(agents, cells, max, rng))
    }

    fn place_uniform(agents: u32, cells: u32) -> Option<New<Indices>> {
        interleave(placement::uniform(agents, cells))
    }

    fn occupancy_new() -> New<Occupancy> {
        New(Occupancy::default())
    }

    fn occupancy_grow(occupancy: &mut Occupancy, cells: u32) {
        occupancy.grow(cells as usize);
    }

    fn occupancy_enter(occupancy: &mut Occupancy, cell: Index, tag: u32) -> Option<Index> {
        occupancy.enter(cell.0, tag).map(Index)
    }

    fn occupancy_move(occupancy: &mut Occupancy, seat: Index, cell: Index) {
        occupancy.relocate(seat.0, cell.0);
    }

    /// Moves a seat to a random neighbour of its cell, and gives that.
    fn occupancy_walk(occupancy: &mut Occupancy, around: &Neighbors, rng: &mut Generator, seat: Index) -> Option<Index> {
        let (base, offsets) = Some(around.relative(occupancy.cell_of(seat.0)?)).filter(|row| !row.1.is_empty())?;
        let cell = base.wrapping_add(offsets[rng.index(offsets.len())]);
        occupancy.relocate(seat.0, cell);
        Some(Index(cell))
    }

    fn occupancy_retag(occupancy: &mut Occupancy, seat: Index, tag: u32) {
        occupancy.retag(seat.0, tag);
    }

    fn occupancy_census(occupancy: &mut Occupancy, cell: Index, tag: u32) -> u32 {
        occupancy.census(tag).get(cell.0 as usize).copied().unwrap_or(0)
    }

    fn occupancy_census_around(occupancy: &mut Occupancy, around: &Neighbors, cell: Index, tag: u32) -> u32 {
        around.sum(cell.0, occupancy.census(tag))
    }

    fn occupancy_vacancy(occupancy: &mut Occupancy, rng: &mut Generator) -> Option<Index> {
        occupancy.vacancy(rng).map(Index)
    }

    fn occupancy_leave(occupancy: &mut Occupancy, seat: Index) {
        occupancy.leave(seat.0);
    }

    fn occupancy_count(occupancy: &Occupancy, cell: Index) -> u32 {
        occupancy.count(cell.0)
    }

    fn occupancy_first(occupancy: &Occupancy, cell: Index) -> Option<Index> {
        occupancy.first(cell.0).map(Index)
    }

    fn gathering_new() -> New<Gathering> {
        New(Gathering::default())
    }

    fn gather_cell(into: &mut Gathering, occupancy: &Occupancy, cell: Index) -> u32 {
        occupancy.gather((0, &[cell.0]), into) as u32
    }

    fn gather_around(into: &mut Gathering, occupancy: &Occupancy, around: &Neighbors, cell: Index) -> u32 {
        occupancy.gather(around.relative(cell.0), into) as u32
    }

    fn gathered(gathering: &Gathering, occupancy: &Occupancy, position: Index) -> Option<Index> {
        occupancy.gathered(gathering, position.0).map(Index)
    }
}
