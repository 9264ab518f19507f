//! Points in a rectangle, which may wrap, and which of them are near a place.
//!
//! Points are kept in a table of buckets. Where they crowd into a small part of the rectangle,
//! the table is laid over it several times, which makes its squares smaller without making them
//! more. Its shape depends on the points alone and never on queries, so looking at a model cannot
//! change the order in which that finds its neighbours.

mod block;
mod search;
mod tree;

pub use search::{Hit, Query};
use tree::Tree;

/// How many points a bucket holds when they are evenly spread.
const LOAD: f64 = 8.0;
/// The mean company in a bucket past which smaller squares are tried.
const CROWDED: u64 = 48;
const MAX_FOLD: u32 = 1 << 12;
const NONE: u32 = u32::MAX;

pub type Place = [f64; 2];

#[derive(Clone, Copy, Debug)]
struct Point {
    place: Place,
    seat: u32,
    /// The number of its agent's Society, or zero.
    owner: u32,
}

#[derive(Clone, Copy, Debug)]
struct Seat {
    /// `NONE` while the seat is free.
    bucket: u32,
    position: u32,
    /// How many points had ever entered, with this one.
    arrival: u64,
}

#[derive(Debug)]
pub struct Plane {
    extent: Place,
    wrap: bool,
    /// The buckets along each axis, and how often the table repeats along each.
    shape: [u32; 2],
    fold: u32,
    /// The squares in one unit of length.
    density: Place,
    buckets: Vec<Vec<Point>>,
    seats: Vec<Seat>,
    free: Vec<u32>,
    arrivals: u64,
    /// The sum of the squares of the buckets' sizes.
    crowding: u64,
    /// How many more changes go by before the table is reviewed.
    patience: usize,
    /// Made for each owner that a search has needed more than the buckets for.
    trees: Vec<Tree>,
}

impl Plane {
    /// A rectangle from (0, 0), with positive and finite sides.
    pub fn new(extent: Place, wrap: bool) -> Self {
        let (buckets, seats, free) = (vec![Vec::new()], Vec::new(), Vec::new());
        let density = extent.map(f64::recip);
        Self {
            extent,
            wrap,
            shape: [1, 1],
            fold: 1,
            density,
            buckets,
            seats,
            free,
            arrivals: 0,
            crowding: 0,
            patience: 16,
            trees: Vec::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.seats.len() - self.free.len()
    }

    /// How many points have ever entered.
    pub fn arrivals(&self) -> u64 {
        self.arrivals
    }

    /// Where a coordinate ends up: around the other side, or at the edge.
    #[inline]
    pub fn confine(&self, axis: usize, value: f64) -> f64 {
        let side = self.extent[axis];
        if (0.0..side).contains(&value) {
            return value;
        }
        let wrapped = value.rem_euclid(side);
        if !self.wrap {
            value.max(0.0).min(side)
        } else if wrapped < side {
            wrapped
        } else {
            0.0
        }
    }

    /// The coordinate of a mere place, which wraps but may lie beyond an edge.
    #[inline]
    pub fn wrapped(&self, axis: usize, value: f64) -> f64 {
        if self.wrap { self.confine(axis, value) } else { value }
    }

    /// The shorter way along an axis, for a difference of two confined coordinates.
    #[inline(always)]
    pub fn shorten(&self, axis: usize, gap: f64) -> f64 {
        let side = self.extent[axis];
        let around = gap - side.copysign(gap);
        std::hint::select_unpredictable(self.wrap & (gap.abs() > side / 2.0), around, gap)
    }

    #[inline]
    fn bucket_of(&self, place: Place) -> usize {
        let line = |axis: usize| {
            let square =
                ((place[axis] * self.density[axis]) as u32).min(self.shape[axis] * self.fold - 1);
            if self.fold == 1 { square } else { square % self.shape[axis] }
        };
        line(0) as usize * self.shape[1] as usize + line(1) as usize
    }

    fn put(&mut self, point: Point) {
        let index = self.bucket_of(point.place);
        let (bucket, seat) = (&mut self.buckets[index], &mut self.seats[point.seat as usize]);
        (seat.bucket, seat.position) = (index as u32, bucket.len() as u32);
        self.crowding += 2 * bucket.len() as u64 + 1;
        bucket.push(point);
    }

    fn take(&mut self, seat: u32) -> Option<Point> {
        let Seat { bucket, position, .. } = *self.seats.get(seat as usize)?;
        let bucket = self.buckets.get_mut(bucket as usize)?;
        let point = bucket.swap_remove(position as usize);
        self.crowding -= 2 * bucket.len() as u64 + 1;
        if let Some(moved) = bucket.get(position as usize) {
            self.seats[moved.seat as usize].position = position;
        }
        self.seats[seat as usize].bucket = NONE;
        Some(point)
    }

    /// Works out `density` for the present shape.
    fn measure(&mut self) {
        self.density =
            [0, 1].map(|axis| f64::from(self.shape[axis] * self.fold) / self.extent[axis]);
    }

    fn lay_out(&mut self, fold: u32) {
        let points: Vec<Point> = std::mem::take(&mut self.buckets).into_iter().flatten().collect();
        let wanted = (points.len() as f64 / LOAD).clamp(1.0, 1e8);
        let columns = (wanted * self.extent[0] / self.extent[1]).sqrt().clamp(1.0, wanted).round();
        self.shape = [columns as u32, (wanted / columns).ceil() as u32];
        self.fold = fold.min(u32::MAX / 4 / self.shape[0].max(self.shape[1]));
        self.measure();
        (self.buckets, self.crowding) =
            (vec![Vec::new(); self.shape[0] as usize * self.shape[1] as usize], 0);
        points.into_iter().for_each(|point| self.put(point));
    }

    /// Lays the table out anew if it no longer suits the points. That is rare enough to cost little.
    #[inline]
    fn review(&mut self, changes: usize) {
        self.patience = self.patience.saturating_sub(changes);
        if self.patience > 0 {
            return;
        }
        let (count, room) = (self.count(), self.buckets.len() as f64 * LOAD);
        let is_crowded = |plane: &Self| plane.crowding > CROWDED * count as u64;
        if self.fold > 1 || is_crowded(self) || !(room / 3.0..room * 1.5).contains(&(count as f64))
        {
            self.lay_out(1);
            let mut fold = 1;
            while is_crowded(self) && fold < MAX_FOLD {
                fold *= 4;
                self.lay_out(fold);
            }
        }
        self.patience = 8 * count + 16;
    }

    /// Tells the trees of a point's new place, or that it has gone.
    #[inline]
    fn tell(&mut self, Point { seat, owner, .. }: Point, place: Option<Place>) {
        for tree in self.trees.iter_mut().filter(|tree| tree.takes(owner)) {
            tree.note(seat, place);
        }
    }

    pub fn enter(&mut self, place: Place, owner: u32) -> u32 {
        self.arrivals += 1;
        let taken = Seat { bucket: NONE, position: 0, arrival: self.arrivals };
        let seat = self.free.pop().unwrap_or(self.seats.len() as u32);
        match self.seats.get_mut(seat as usize) {
            Some(reused) => *reused = taken,
            None => self.seats.push(taken),
        }
        let point = Point { place, seat, owner };
        self.put(point);
        self.tell(point, Some(place));
        self.review(8);
        seat
    }

    pub fn leave(&mut self, seat: u32) {
        if let Some(point) = self.take(seat) {
            self.tell(point, None);
            self.free.push(seat);
            self.review(16);
        }
    }

    #[inline]
    fn point_mut(&mut self, seat: u32) -> Option<&mut Point> {
        let Seat { bucket, position, .. } = *self.seats.get(seat as usize)?;
        self.buckets.get_mut(bucket as usize)?.get_mut(position as usize)
    }

    #[inline]
    pub fn relocate(&mut self, seat: u32, place: Place) {
        let Some(point) = self.point_mut(seat) else { return };
        point.place = place;
        let moved = *point;
        self.tell(moved, Some(place));
        if self.bucket_of(place) != self.seats[seat as usize].bucket as usize
            && let Some(point) = self.take(seat)
        {
            self.put(point);
        }
        self.review(1);
    }

    pub fn set_owner(&mut self, seat: u32, owner: u32) {
        let Some(point) = self.point_mut(seat) else { return };
        let old = std::mem::replace(point, Point { owner, ..*point });
        self.tell(old, None);
        self.tell(Point { owner, ..old }, Some(old.place));
    }

    /// Whether a seat is held by one of the first `arrivals` points to have entered.
    #[inline]
    pub fn is_held_since(&self, seat: u32, arrivals: u64) -> bool {
        self.seats
            .get(seat as usize)
            .is_some_and(|seat| seat.bucket != NONE && seat.arrival <= arrivals)
    }
}
