//! Agents in cells.

use super::convert::{Index, New};
use super::lists::Indices;
use crate::engine::column::{Column, Value};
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

    fn occupancy_new(cells: u32) -> New<Occupancy> {
        New(Occupancy::new(cells))
    }

    fn occupancy_reserve(occupancy: &mut Occupancy, seats: u32) {
        occupancy.reserve(seats);
    }

    fn occupancy_enter(occupancy: &mut Occupancy, cell: Index, owner: u32, row: Index) -> Option<Index> {
        occupancy.enter(cell.0, owner, row.0).map(Index)
    }

    fn occupancy_move(occupancy: &mut Occupancy, seat: Index, cell: Index) {
        occupancy.relocate(seat.0, cell.0);
    }

    /// Moves a seat to a random neighbour of its cell, and gives that.
    fn occupancy_walk(occupancy: &mut Occupancy, around: &Neighbors, rng: &mut Generator, seat: Index) -> Option<Index> {
        let (base, offsets) = Some(around.relative(occupancy.seat(seat.0)?.cell)).filter(|row| !row.1.is_empty())?;
        let cell = base.wrapping_add(offsets[rng.index(offsets.len())]);
        occupancy.relocate(seat.0, cell);
        Some(Index(cell))
    }

    fn occupancy_set_owner(occupancy: &mut Occupancy, seat: Index, owner: u32) {
        occupancy.set_owner(seat.0, owner);
    }

    fn occupancy_census(occupancy: &mut Occupancy, cell: Index, owner: u32) -> u32 {
        occupancy.census(owner).get(cell.0 as usize).copied().unwrap_or(0)
    }

    fn occupancy_census_around(occupancy: &mut Occupancy, around: &Neighbors, cell: Index, owner: u32) -> u32 {
        around.sum(cell.0, occupancy.census(owner))
    }

    fn occupancy_vacancy(occupancy: &mut Occupancy, rng: &mut Generator, cells: u32) -> Option<Index> {
        occupancy.grow(cells)?;
        occupancy.vacancy(rng).map(Index)
    }

    fn occupancy_leave(occupancy: &mut Occupancy, seat: Index) {
        occupancy.leave(seat.0);
    }

    /// How many seats there are, held or free.
    fn occupancy_seats(occupancy: &Occupancy) -> u32 {
        occupancy.seat_count() as u32
    }

    fn occupancy_held(occupancy: &Occupancy) -> New<Indices> {
        New(occupancy.held())
    }

    /// Whether each cell holds an agent.
    fn occupancy_column(occupancy: &Occupancy, cells: u32) -> New<Column> {
        let answer = |cell| if occupancy.first(cell).is_some() { Value::TRUE } else { Value::FALSE };
        New((0..cells).map(answer).collect())
    }

    fn seat_cell(occupancy: &Occupancy, seat: Index) -> Option<Index> {
        occupancy.seat(seat.0).map(|seat| Index(seat.cell))
    }

    fn seat_owner(occupancy: &Occupancy, seat: Index) -> u32 {
        occupancy.seat(seat.0).map_or(0, |seat| seat.owner)
    }

    fn seat_row(occupancy: &Occupancy, seat: Index) -> Option<Index> {
        occupancy.seat(seat.0).map(|seat| Index(seat.row))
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
