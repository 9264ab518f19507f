//! Which agents are in which cell.
//!
//! An agent holds a seat while it is in a cell. A cell's seats form a list in
//! order of arrival, so entering and leaving take constant time however crowded
//! the cell is.

use serde::{Deserialize, Serialize};

use super::random::Generator;
use super::totals::Totals;

const NONE: u32 = u32::MAX;
/// How many random cells are tried before the empty ones are indexed.
const TRIES: usize = 64;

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
    /// Which population its agent belongs to.
    tag: u32,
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
    /// For each tag that has been asked about, its seats in each cell. Tag zero stands for all.
    #[serde(skip)]
    censuses: Vec<Vec<u32>>,
    /// One for each empty cell, once those have been hard to find.
    #[serde(skip)]
    vacancies: Option<Totals>,
}

/// The seats that some cells held at one moment.
#[derive(Debug, Default)]
pub struct Gathering {
    /// Never shrinks, so only the first `count` are meant.
    seats: Vec<u32>,
    count: usize,
    taken: u64,
}

/// A field of a seat, or `end` for no seat. Whether a cell is shared is too random to branch on.
#[inline(always)]
fn pointer<'a>(
    seats: &'a mut [Seat],
    seat: u32,
    field: fn(&mut Seat) -> &mut u32,
    end: &'a mut u32,
) -> &'a mut u32 {
    let nearest = (seat as usize).min(seats.len() - 1);
    std::hint::select_unpredictable(seat == NONE, end, field(&mut seats[nearest]))
}

impl Occupancy {
    /// Makes room for at least `cells` cells.
    pub fn grow(&mut self, cells: usize) {
        self.cells.resize(cells.max(self.cells.len()), EMPTY);
        (self.censuses, self.vacancies) = (Vec::new(), None);
    }

    /// Keeps what follows from the seats up to date, after a cell has gained or lost one.
    #[inline(always)]
    fn note(&mut self, cell: u32, tag: u32, change: i32) {
        if !self.censuses.is_empty() {
            for tag in std::iter::once(0).chain((tag != 0).then_some(tag as usize)) {
                let count =
                    self.censuses.get_mut(tag).and_then(|census| census.get_mut(cell as usize));
                count.into_iter().for_each(|count| *count = count.wrapping_add_signed(change));
            }
        }
        if let Some(vacancies) = &mut self.vacancies
            && self.cells[cell as usize].count == u32::from(change > 0)
        {
            vacancies.add(cell, -change);
        }
    }

    #[inline(always)]
    fn link(&mut self, seat: u32, index: u32, tag: u32) {
        self.changes += 1;
        let cell = &mut self.cells[index as usize];
        let previous = std::mem::replace(&mut cell.last, seat);
        cell.count += 1;
        *pointer(&mut self.seats, previous, |seat| &mut seat.next, &mut cell.first) = seat;
        self.seats[seat as usize] =
            Seat { cell: index, previous, next: NONE, tag, changed: self.changes };
        self.note(index, tag, 1);
    }

    /// Gives the seat's tag, unless it is free.
    #[inline(always)]
    fn unlink(&mut self, seat: u32) -> Option<u32> {
        let left = self.seats.get_mut(seat as usize).filter(|seat| seat.cell != NONE)?;
        let Seat { cell: index, previous, next, tag, .. } = *left;
        self.changes += 1;
        (left.cell, left.changed) = (NONE, self.changes);

        let cell = &mut self.cells[index as usize];
        *pointer(&mut self.seats, previous, |seat| &mut seat.next, &mut cell.first) = next;
        *pointer(&mut self.seats, next, |seat| &mut seat.previous, &mut cell.last) = previous;
        cell.count -= 1;
        self.note(index, tag, -1);
        Some(tag)
    }

    /// Seats a newcomer last in `cell`.
    #[inline]
    pub fn enter(&mut self, cell: u32, tag: u32) -> Option<u32> {
        self.cells.get(cell as usize)?;
        let seat = self.free.pop().unwrap_or_else(|| {
            self.seats.push(Seat { cell: NONE, previous: NONE, next: NONE, tag, changed: 0 });
            self.seats.len() as u32 - 1
        });
        self.link(seat, cell, tag);
        Some(seat)
    }

    /// Frees a seat.
    #[inline]
    pub fn leave(&mut self, seat: u32) {
        if self.unlink(seat).is_some() {
            self.free.push(seat);
        }
    }

    /// Makes a seat the last of `cell`.
    #[inline(always)]
    pub fn relocate(&mut self, seat: u32, cell: u32) {
        if (cell as usize) < self.cells.len()
            && let Some(tag) = self.unlink(seat)
        {
            self.link(seat, cell, tag);
        }
    }

    pub fn retag(&mut self, seat: u32, tag: u32) {
        let Some(held) = self.seats.get_mut(seat as usize).filter(|seat| seat.cell != NONE) else {
            return;
        };
        let (cell, old) = (held.cell, std::mem::replace(&mut held.tag, tag));
        let vacancies = self.vacancies.take();
        self.note(cell, old, -1);
        self.note(cell, tag, 1);
        self.vacancies = vacancies;
    }

    /// How many seats with a tag each cell has. It is empty for a tag that was never used.
    #[inline]
    pub fn census(&mut self, tag: u32) -> &[u32] {
        if self.censuses.get(tag as usize).is_none_or(Vec::is_empty) && tag < 1 << 24 {
            self.take_census(tag);
        }
        self.censuses.get(tag as usize).map_or(&[], |census| census)
    }

    #[cold]
    fn take_census(&mut self, tag: u32) {
        let mut census = vec![0; self.cells.len()];
        for seat in
            self.seats.iter().filter(|seat| seat.cell != NONE && (tag == 0 || seat.tag == tag))
        {
            census[seat.cell as usize] += 1;
        }
        self.censuses.resize(self.censuses.len().max(tag as usize + 1), Vec::new());
        self.censuses[tag as usize] = census;
    }

    /// One of the empty cells, each as likely as any other.
    pub fn vacancy(&mut self, rng: &mut Generator) -> Option<u32> {
        let cells = &self.cells;
        let mut tries = (0..TRIES).map(|_| rng.index(cells.len()));
        if let Some(cell) = tries.find(|&cell| cells.get(cell).is_some_and(|cell| cell.count == 0))
        {
            return Some(cell as u32);
        }
        let vacancies = self.vacancies.get_or_insert_with(|| {
            let mut totals = Totals::default();
            cells.iter().for_each(|cell| totals.push((cell.count == 0).into()));
            totals
        });
        vacancies.find(rng.index(vacancies.total().max(1) as usize) as u32)
    }

    #[inline]
    pub fn count(&self, cell: u32) -> u32 {
        self.cells.get(cell as usize).map_or(0, |cell| cell.count)
    }

    #[inline]
    pub fn cell_of(&self, seat: u32) -> Option<u32> {
        self.seats.get(seat as usize).map(|seat| seat.cell).filter(|&cell| cell != NONE)
    }

    /// The seat of the earliest arrival in `cell`.
    #[inline]
    pub fn first(&self, cell: u32) -> Option<u32> {
        self.cells.get(cell as usize).map(|cell| cell.first).filter(|&seat| seat != NONE)
    }

    /// Records the seats of the cells at some offsets, cell after cell, and returns their number.
    #[inline]
    pub fn gather(&self, (base, offsets): (u32, &[u32]), into: &mut Gathering) -> usize {
        let mut count = 0;
        for &offset in offsets {
            let cell = self.cells.get(base.wrapping_add(offset) as usize).unwrap_or(&EMPTY);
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
        let count = occupancy.gather((0, cells), &mut gathering) as u32;
        (0..count).filter_map(|at| occupancy.gathered(&gathering, at)).collect()
    }

    #[test]
    fn a_gathering_skips_a_seat_that_changed_hands() {
        let mut occupancy = Occupancy::default();
        occupancy.grow(1);
        let [stays, goes] = [0, 0].map(|cell| occupancy.enter(cell, 0).unwrap());
        let mut gathering = Gathering::default();
        occupancy.gather((0, &[0]), &mut gathering);
        occupancy.leave(goes);
        assert_eq!(occupancy.enter(0, 0), Some(goes));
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
                } else if cell < 4 && lists.concat().contains(&seat) {
                    occupancy.relocate(seat, cell);
                    lists.iter_mut().for_each(|list| list.retain(|&other| other != seat));
                    lists[cell as usize].push(seat);
                } else if let Some(seat) = occupancy.enter(cell, 7) {
                    occupancy.retag(seat, seat % 3);
                    lists[cell as usize].push(seat);
                }
                let tagged = lists.each_ref().map(|list| list.iter().filter(|&seat| seat % 3 == 1).count() as u32);
                prop_assert_eq!(occupancy.census(1), tagged);
                prop_assert_eq!(occupancy.census(0), lists.each_ref().map(|list| list.len() as u32));
                let vacancy = occupancy.vacancy(&mut Generator::new(seat.into()));
                prop_assert_eq!(vacancy.map(|cell| lists[cell as usize].len()), lists.iter().map(Vec::len).find(|&count| count == 0));
                prop_assert_eq!(seats(&occupancy, &[0, 1, 2, 3, 4]), lists.concat());
                prop_assert_eq!(occupancy.first(2), lists[2].first().copied());
                prop_assert_eq!(occupancy.count(1) as usize, lists[1].len());
            }
        }
    }
}
