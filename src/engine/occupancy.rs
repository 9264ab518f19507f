//! Which agents are in which cell.
//!
//! An agent holds a seat while it is in a cell. A cell's seats form a ring in order of arrival, so
//! entering and leaving take constant time however crowded the cell is, and a cell takes four bytes.
//! Whether a cell is empty or shared is too random to predict, so the hot paths do not branch on it.

use std::hint::select_unpredictable;

use super::random::Generator;
use super::totals::Totals;

const NONE: u32 = u32::MAX;
/// How many random cells are tried before the empty ones are indexed.
const TRIES: usize = 64;
/// More than any space has.
const MAX_CELLS: u32 = 1 << 28;

/// A cell's first seat, counted from one, and whether it has others. Zero is an empty cell.
type Cell = u32;
const SHARED: Cell = 1 << 31;

/// `NONE` for an empty cell.
#[inline(always)]
fn first_of(cell: Cell) -> u32 {
    (cell & !SHARED).wrapping_sub(1)
}

#[inline(always)]
fn cell_with(first: u32, is_shared: bool) -> Cell {
    (first + 1) | (Cell::from(is_shared) * SHARED)
}

/// The place of one agent in one cell.
#[derive(Clone, Copy, Debug)]
pub struct Seat {
    /// `NONE` while the seat is free.
    pub cell: u32,
    /// The number of the agent's Society, or zero.
    pub owner: u32,
    /// The agent's row in that Society, for an agent that entered without a table of Lua's.
    pub row: u32,
    previous: u32,
    next: u32,
    /// The value of `changes` when this seat last changed.
    changed: u64,
}

/// The occupants of the cells of one space.
#[derive(Debug, Default)]
pub struct Occupancy {
    cells: Vec<Cell>,
    seats: Vec<Seat>,
    free: Vec<u32>,
    changes: u64,
    /// For each owner that has been asked about, its seats in each cell. Owner zero stands for all.
    censuses: Vec<Vec<u32>>,
    /// One for each empty cell, once those have been hard to find.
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

impl Gathering {
    #[inline(always)]
    fn put(&mut self, position: usize, seat: u32) {
        if self.seats.len() <= position {
            self.seats.resize(2 * position + 32, NONE);
        }
        self.seats[position] = seat;
    }
}

impl Occupancy {
    /// Empty cells, which take no memory until agents come near them.
    pub fn new(cells: u32) -> Self {
        Self { cells: vec![0; cells as usize], ..Self::default() }
    }

    /// Makes room for at least `cells` cells. `None` if no space has so many.
    #[inline(always)]
    pub fn grow(&mut self, cells: u32) -> Option<()> {
        if cells as usize > self.cells.len() {
            std::hint::cold_path();
            self.cells.resize((cells <= MAX_CELLS).then_some(cells as usize)?, 0);
            (self.censuses, self.vacancies) = (Vec::new(), None);
        }
        Some(())
    }

    /// Makes room for many newcomers at once.
    pub fn reserve(&mut self, seats: u32) {
        self.seats.reserve(seats as usize);
    }

    /// Keeps the censuses up to date, after a cell has gained or lost a seat.
    #[inline(always)]
    fn recount(&mut self, cell: u32, owner: u32, change: i32) {
        if !self.censuses.is_empty() {
            for owner in std::iter::once(0).chain((owner != 0).then_some(owner as usize)) {
                let count =
                    self.censuses.get_mut(owner).and_then(|census| census.get_mut(cell as usize));
                count.into_iter().for_each(|count| *count = count.wrapping_add_signed(change));
            }
        }
    }

    /// Makes a seat the last of a cell.
    #[inline(always)]
    fn link(&mut self, seat: u32, index: u32) {
        self.changes += 1;
        let cell = &mut self.cells[index as usize];
        let was_empty = *cell == 0;
        let first = select_unpredictable(was_empty, seat, first_of(*cell));
        *cell = cell_with(first, !was_empty);

        // In an empty cell, the seat is its own first and last.
        self.seats[seat as usize].previous = seat;
        let last = std::mem::replace(&mut self.seats[first as usize].previous, seat);
        self.seats[last as usize].next = seat;
        let taken = &mut self.seats[seat as usize];
        (taken.cell, taken.previous, taken.next, taken.changed) =
            (index, last, first, self.changes);

        let owner = taken.owner;
        self.recount(index, owner, 1);
        if let Some(vacancies) = &mut self.vacancies
            && was_empty
        {
            vacancies.add(index, -1);
        }
    }

    /// Takes a seat out of its cell. `None` if it is free.
    #[inline(always)]
    fn unlink(&mut self, seat: u32) -> Option<()> {
        let left = self.seats.get_mut(seat as usize).filter(|seat| seat.cell != NONE)?;
        let Seat { cell: index, previous, next, owner, .. } = *left;
        self.changes += 1;
        (left.cell, left.changed) = (NONE, self.changes);

        self.seats[previous as usize].next = next;
        self.seats[next as usize].previous = previous;
        let (cell, was_alone) = (&mut self.cells[index as usize], next == seat);
        let first = select_unpredictable(first_of(*cell) == seat, next, first_of(*cell));
        *cell = select_unpredictable(was_alone, 0, cell_with(first, previous != next));

        self.recount(index, owner, -1);
        if let Some(vacancies) = &mut self.vacancies
            && was_alone
        {
            vacancies.add(index, 1);
        }
        Some(())
    }

    /// Seats a newcomer last in `cell`.
    #[inline]
    pub fn enter(&mut self, cell: u32, owner: u32, row: u32) -> Option<u32> {
        self.grow(cell.saturating_add(1))?;
        let taken = Seat { cell: NONE, owner, row, previous: NONE, next: NONE, changed: 0 };
        let seat = self.free.pop().unwrap_or(self.seats.len() as u32);
        match self.seats.get_mut(seat as usize) {
            Some(reused) => *reused = taken,
            None => self.seats.push(taken),
        }
        self.link(seat, cell);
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
        if self.grow(cell.saturating_add(1)).is_some() && self.unlink(seat).is_some() {
            self.link(seat, cell);
        }
    }

    pub fn set_owner(&mut self, seat: u32, owner: u32) {
        let Some(held) = self.seats.get_mut(seat as usize).filter(|seat| seat.cell != NONE) else {
            return;
        };
        let (cell, old) = (held.cell, std::mem::replace(&mut held.owner, owner));
        self.recount(cell, old, -1);
        self.recount(cell, owner, 1);
    }

    /// How many seats with an owner each cell has. It is empty for an owner that was never used.
    #[inline]
    pub fn census(&mut self, owner: u32) -> &[u32] {
        if self.censuses.get(owner as usize).is_none_or(Vec::is_empty) && owner < 1 << 24 {
            self.take_census(owner);
        }
        self.censuses.get(owner as usize).map_or(&[], |census| census)
    }

    #[cold]
    fn take_census(&mut self, owner: u32) {
        let mut census = vec![0; self.cells.len()];
        for seat in self
            .seats
            .iter()
            .filter(|seat| seat.cell != NONE && (owner == 0 || seat.owner == owner))
        {
            census[seat.cell as usize] += 1;
        }
        self.censuses.resize(self.censuses.len().max(owner as usize + 1), Vec::new());
        self.censuses[owner as usize] = census;
    }

    /// One of the empty cells, each as likely as any other.
    pub fn vacancy(&mut self, rng: &mut Generator) -> Option<u32> {
        let cells = &self.cells;
        let mut tries = (0..TRIES).map(|_| rng.index(cells.len()));
        if let Some(cell) = tries.find(|&cell| cells.get(cell) == Some(&0)) {
            return Some(cell as u32);
        }
        let vacancies = self.vacancies.get_or_insert_with(|| {
            let mut totals = Totals::default();
            cells.iter().for_each(|&cell| totals.push((cell == 0).into()));
            totals
        });
        vacancies.find(rng.index(vacancies.total().max(1) as usize) as u32)
    }

    /// How many seats there are, held or free.
    pub fn seat_count(&self) -> usize {
        self.seats.len()
    }

    /// A seat, unless it is free.
    #[inline]
    pub fn seat(&self, seat: u32) -> Option<&Seat> {
        self.seats.get(seat as usize).filter(|seat| seat.cell != NONE)
    }

    /// The seat of the earliest arrival in `cell`.
    #[inline]
    pub fn first(&self, cell: u32) -> Option<u32> {
        self.cells.get(cell as usize).map(|&cell| first_of(cell)).filter(|&seat| seat != NONE)
    }

    /// The seats of a ring after its first.
    #[inline(always)]
    fn followers(&self, first: u32) -> impl Iterator<Item = u32> {
        let next = |seat: &u32| Some(self.seats[*seat as usize].next);
        std::iter::successors(next(&first), next).take_while(move |&seat| seat != first)
    }

    /// All the seats that are held, cell after cell, in order of arrival.
    pub fn held(&self) -> Vec<u32> {
        let mut seats = Vec::with_capacity(self.seats.len() - self.free.len());
        for &cell in self.cells.iter().filter(|&&cell| cell != 0) {
            seats.push(first_of(cell));
            seats.extend(self.followers(first_of(cell)));
        }
        seats
    }

    /// Records the seats of the cells at some offsets, cell after cell, and returns their number.
    #[inline]
    pub fn gather(&self, (base, offsets): (u32, &[u32]), into: &mut Gathering) -> usize {
        let mut count = 0;
        for &offset in offsets {
            let cell = self.cells.get(base.wrapping_add(offset) as usize).copied().unwrap_or(0);
            // Written even for an empty cell, and then not counted.
            into.put(count, first_of(cell));
            count += usize::from(cell != 0);
            if cell & SHARED != 0 {
                for seat in self.followers(first_of(cell)) {
                    into.put(count, seat);
                    count += 1;
                }
            }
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
        let mut occupancy = Occupancy::new(1);
        let [stays, goes] = [0, 0].map(|cell| occupancy.enter(cell, 0, 0).unwrap());
        let mut gathering = Gathering::default();
        occupancy.gather((0, &[0]), &mut gathering);
        occupancy.leave(goes);
        assert_eq!(occupancy.enter(0, 0, 0), Some(goes));
        assert_eq!(
            [0, 1, 2].map(|at| occupancy.gathered(&gathering, at)),
            [Some(stays), None, None]
        );
    }

    #[test]
    fn grows_for_a_cell_past_its_end() {
        let mut occupancy = Occupancy::new(1);
        let seat = occupancy.enter(1, 0, 0).unwrap();
        assert_eq!(occupancy.census(0), [0, 1]);
        occupancy.relocate(seat, 2);
        assert_eq!(occupancy.census(0), [0, 0, 1]);
        assert_eq!(occupancy.enter(NONE, 0, 0), None);
    }

    proptest! {
        #![proptest_config(crate::engine::seeded(200))]

        #[test]
        fn agrees_with_a_list_for_each_cell(steps in prop::collection::vec((any::<bool>(), 0..4u32, 0..30u32), 0..150)) {
            let mut occupancy = Occupancy::new(4);
            let mut lists: [Vec<u32>; 4] = Default::default();
            for (enters, cell, seat) in steps {
                if !enters {
                    occupancy.leave(seat);
                    lists.iter_mut().for_each(|list| list.retain(|&other| other != seat));
                } else if lists.concat().contains(&seat) {
                    occupancy.relocate(seat, cell);
                    lists.iter_mut().for_each(|list| list.retain(|&other| other != seat));
                    lists[cell as usize].push(seat);
                } else if let Some(seat) = occupancy.enter(cell, 7, cell) {
                    prop_assert_eq!(occupancy.seat(seat).map(|seat| seat.row), Some(cell));
                    occupancy.set_owner(seat, seat % 3);
                    lists[cell as usize].push(seat);
                }
                let tagged = lists.each_ref().map(|list| list.iter().filter(|&seat| seat % 3 == 1).count() as u32);
                prop_assert_eq!(occupancy.census(1), tagged);
                prop_assert_eq!(occupancy.census(0), lists.each_ref().map(|list| list.len() as u32));
                let vacancy = occupancy.vacancy(&mut Generator::new(seat.into()));
                prop_assert_eq!(vacancy.map(|cell| lists[cell as usize].len()), lists.iter().map(Vec::len).find(|&count| count == 0));
                prop_assert_eq!(seats(&occupancy, &[0, 1, 2, 3, 4]), lists.concat());
                prop_assert_eq!(occupancy.first(2), lists[2].first().copied());
                prop_assert_eq!(occupancy.held(), lists.concat());
            }
        }
    }
}
