//! Which agents are in which cell.
//!
//! An agent holds a seat while it is in a cell. A cell's seats form a list in
//! order of arrival, so entering and leaving take constant time however crowded
//! the cell is.

use serde::{Deserialize, Serialize};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Cell {
    first: u32,
    last: u32,
    count: u32,
}

const EMPTY: Cell = Cell { first: NONE, last: NONE, count: 0 };

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Seat {
    /// `NONE` while the seat is free.
    cell: u32,
    previous: u32,
    next: u32,
    /// The value of `changes` when this seat last changed.
    changed: u64,
}

/// The occupants of the cells of one space.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Occupancy {
    cells: Vec<Cell>,
    seats: Vec<Seat>,
    free: Vec<u32>,
    changes: u64,
}

/// The seats that some cells held at one moment.
#[derive(Debug, Default)]
pub struct Gathering {
    /// Never shrinks, so only the first `count` are meant.
    seats: Vec<u32>,
    count: usize,
    taken: u64,
}

impl Occupancy {
    /// Makes room for at least `cells` cells.
    pub fn grow(&mut self, cells: usize) {
        self.cells.resize(cells.max(self.cells.len()), EMPTY);
    }

    /// Seats a newcomer last in `cell`.
    #[inline]
    pub fn enter(&mut self, cell: u32) -> Option<u32> {
        let previous = self.cells.get(cell as usize)?.last;
        self.changes += 1;
        let taken = Seat { cell, previous, next: NONE, changed: self.changes };
        let seat = self.free.pop().unwrap_or(self.seats.len() as u32);
        match self.seats.get_mut(seat as usize) {
            Some(reused) => *reused = taken,
            None => self.seats.push(taken),
        }

        let cell = &mut self.cells[cell as usize];
        *self.seats.get_mut(previous as usize).map_or(&mut cell.first, |s| &mut s.next) = seat;
        cell.last = seat;
        cell.count += 1;
        Some(seat)
    }

    /// Frees a seat.
    #[inline]
    pub fn leave(&mut self, seat: u32) {
        let Some(left) = self.seats.get_mut(seat as usize).filter(|seat| seat.cell != NONE) else {
            return;
        };
        let Seat { cell, previous, next, .. } = *left;
        self.changes += 1;
        (left.cell, left.changed) = (NONE, self.changes);
        self.free.push(seat);

        let cell = &mut self.cells[cell as usize];
        *self.seats.get_mut(previous as usize).map_or(&mut cell.first, |s| &mut s.next) = next;
        *self.seats.get_mut(next as usize).map_or(&mut cell.last, |s| &mut s.previous) = previous;
        cell.count -= 1;
    }

    #[inline]
    pub fn count(&self, cell: u32) -> u32 {
        self.cells.get(cell as usize).map_or(0, |cell| cell.count)
    }

    /// The seat of the earliest arrival in `cell`.
    #[inline]
    pub fn first(&self, cell: u32) -> Option<u32> {
        self.cells.get(cell as usize).map(|cell| cell.first).filter(|&seat| seat != NONE)
    }

    /// Records the seats of `cells`, cell after cell, and returns their number.
    pub fn gather(&self, cells: &[u32], into: &mut Gathering) -> usize {
        let mut count = 0;
        for &cell in cells {
            let cell = self.cells.get(cell as usize).unwrap_or(&EMPTY);
            let end = count + cell.count as usize;
            if into.seats.len() <= end {
                into.seats.resize(2 * end + 32, NONE);
            }
            // Written even for an empty cell: whether a cell is empty is too random to branch on.
            into.seats[count] = cell.first;
            for at in count + 1..end {
                into.seats[at] = self.seats[into.seats[at - 1] as usize].next;
            }
            count = end;
        }
        (into.count, into.taken) = (count, self.changes);
        count
    }

    /// One of the gathered seats, unless its agent has moved or left since.
    #[inline]
    pub fn gathered(&self, gathering: &Gathering, position: u32) -> Option<u32> {
        let seat = *gathering.seats[..gathering.count].get(position as usize)?;
        let unchanged = self.changes == gathering.taken
            || self.seats.get(seat as usize)?.changed <= gathering.taken;
        unchanged.then_some(seat)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn seats(occupancy: &Occupancy, cells: &[u32]) -> Vec<u32> {
        let mut gathering = Gathering::default();
        let count = occupancy.gather(cells, &mut gathering) as u32;
        (0..count).filter_map(|at| occupancy.gathered(&gathering, at)).collect()
    }

    #[test]
    fn a_gathering_skips_a_seat_that_changed_hands() {
        let mut occupancy = Occupancy::default();
        occupancy.grow(1);
        let [stays, goes] = [0, 0].map(|cell| occupancy.enter(cell).unwrap());
        let mut gathering = Gathering::default();
        occupancy.gather(&[0], &mut gathering);
        occupancy.leave(goes);
        assert_eq!(occupancy.enter(0), Some(goes));
        assert_eq!(
            [0, 1, 2].map(|at| occupancy.gathered(&gathering, at)),
            [Some(stays), None, None]
        );
    }

    proptest! {
        #![proptest_config(crate::engine::seeded(200))]

        #[test]
        fn agrees_with_a_list_for_each_cell(steps in prop::collection::vec((any::<bool>(), 0..5u32, 0..30u32), 0..150)) {
            let mut occupancy = Occupancy::default();
            occupancy.grow(4);
            let mut lists: [Vec<u32>; 4] = Default::default();
            for (enters, cell, seat) in steps {
                if !enters {
                    occupancy.leave(seat);
                    lists.iter_mut().for_each(|list| list.retain(|&other| other != seat));
                } else if let Some(seat) = occupancy.enter(cell) {
                    lists[cell as usize].push(seat);
                }
                prop_assert_eq!(seats(&occupancy, &[0, 1, 2, 3, 4]), lists.concat());
                prop_assert_eq!(occupancy.first(2), lists[2].first().copied());
                prop_assert_eq!(occupancy.count(1) as usize, lists[1].len());
            }
        }
    }
}
