//! Points in a rectangle, which may wrap, and which of them are near a place.
//!
//! Points are kept in a table of buckets. Where they crowd into a small part of the rectangle,
//! the table is laid over it several times, which makes its squares smaller without making them
//! more. Its shape depends on the points alone and never on queries, so looking at a model cannot
//! change the order in which that finds its neighbours.

use serde::{Deserialize, Serialize};

/// How many points a bucket holds when they are evenly spread.
const LOAD: f64 = 8.0;
/// The mean company in a bucket past which smaller squares are tried.
const CROWDED: u64 = 48;
const MAX_FOLD: u32 = 1 << 12;
const NONE: u32 = u32::MAX;

pub type Place = [f64; 2];

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Point {
    place: Place,
    seat: u32,
    tag: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Seat {
    /// `NONE` while the seat is free.
    bucket: u32,
    position: u32,
    /// How many points had ever entered, with this one.
    arrival: u64,
}

/// Which points a query is after.
#[derive(Clone, Copy, Debug)]
pub struct Query {
    pub centre: Place,
    /// A seat to leave out.
    pub except: u32,
    /// Only points with this tag, unless it is zero.
    pub tag: u32,
}

/// A point that was found: its seat counted from one, its offset, and the square of its distance.
pub type Hit = [f64; 4];

#[derive(Debug, Serialize, Deserialize)]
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
        }
    }

    pub fn count(&self) -> usize {
        self.seats.len() - self.free.len()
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

    fn lay_out(&mut self, fold: u32) {
        let points: Vec<Point> = std::mem::take(&mut self.buckets).into_iter().flatten().collect();
        let wanted = (points.len() as f64 / LOAD).clamp(1.0, 1e8);
        let columns = (wanted * self.extent[0] / self.extent[1]).sqrt().clamp(1.0, wanted).round();
        self.shape = [columns as u32, (wanted / columns).ceil() as u32];
        self.fold = fold.min(u32::MAX / 4 / self.shape[0].max(self.shape[1]));
        self.density =
            [0, 1].map(|axis| f64::from(self.shape[axis] * self.fold) / self.extent[axis]);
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

    pub fn enter(&mut self, place: Place, tag: u32) -> u32 {
        self.arrivals += 1;
        let taken = Seat { bucket: NONE, position: 0, arrival: self.arrivals };
        let seat = self.free.pop().unwrap_or(self.seats.len() as u32);
        match self.seats.get_mut(seat as usize) {
            Some(reused) => *reused = taken,
            None => self.seats.push(taken),
        }
        self.put(Point { place, seat, tag });
        self.review(8);
        seat
    }

    pub fn leave(&mut self, seat: u32) {
        if self.take(seat).is_some() {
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
        if self.bucket_of(place) != self.seats[seat as usize].bucket as usize
            && let Some(point) = self.take(seat)
        {
            self.put(point);
        }
        self.review(1);
    }

    pub fn retag(&mut self, seat: u32, tag: u32) {
        self.point_mut(seat).into_iter().for_each(|point| point.tag = tag);
    }

    /// Whether a seat is held by one of the first `arrivals` points to have entered.
    #[inline]
    pub fn is_held_since(&self, seat: u32, arrivals: u64) -> bool {
        self.seats
            .get(seat as usize)
            .is_some_and(|seat| seat.bucket != NONE && seat.arrival <= arrivals)
    }

    /// The lines of buckets that lie within `radius` along an axis, as two ranges.
    #[inline]
    fn lines(&self, axis: usize, centre: f64, radius: f64) -> [std::ops::Range<usize>; 2] {
        let (count, squares) = (self.shape[axis] as usize, i64::from(self.shape[axis] * self.fold));
        // Counted from one turn earlier, so that truncation rounds down. The margin covers rounding.
        let square = |at: f64, margin: f64| {
            (at * self.density[axis] + (squares as f64 + margin)) as i64 - squares
        };
        let radius = radius.min(self.extent[axis]);
        let (mut first, mut last) = (square(centre - radius, -1e-5), square(centre + radius, 1e-5));
        if !self.wrap {
            (first, last) = (first.clamp(0, squares - 1), last.clamp(0, squares - 1));
        }
        let start = ((first + squares) as u32 % count as u32) as usize;
        let end = start + ((last - first + 1).max(0) as usize).min(count);
        [start..end.min(count), 0..end.saturating_sub(count)]
    }

    /// Writes the points within `radius`, its edge included. `None` means that `hits` may be too short.
    pub fn within(&self, query: Query, radius: f64, hits: &mut [Hit]) -> Option<usize> {
        let ([x, y], mut count, limit) = (query.centre, 0, radius * radius);
        let (rows, any) = (self.lines(1, y, radius), query.tag == 0);
        // Away from the edges no way leads around, and the loop need not look for one.
        let is_inland = |axis: usize| {
            query.centre[axis] > radius && query.centre[axis] + radius < self.extent[axis]
        };
        let wraps = [0, 1].map(|axis| self.wrap && !is_inland(axis));
        for column in self.lines(0, x, radius).into_iter().flatten() {
            let buckets = &self.buckets[column * self.shape[1] as usize..];
            for bucket in rows.iter().flat_map(|rows| &buckets[rows.clone()]) {
                let (room, mut found) = (hits.get_mut(count..count + bucket.len())?, 0);
                for point in bucket {
                    let (mut dx, mut dy) = (point.place[0] - x, point.place[1] - y);
                    if wraps[0] {
                        dx = self.shorten(0, dx);
                    }
                    if wraps[1] {
                        dy = self.shorten(1, dy);
                    }
                    let square = dx * dx + dy * dy;
                    // Written either way: whether a point is near enough is too random to branch on.
                    room[found] = [f64::from(point.seat + 1), dx, dy, square];
                    found += usize::from(
                        (square <= limit)
                            & (point.seat != query.except)
                            & (any | (point.tag == query.tag)),
                    );
                }
                count += found;
            }
        }
        Some(count)
    }

    /// Writes the `wanted` nearest points, nearest first, and of equals the earliest to have entered.
    pub fn nearest(&self, query: Query, wanted: usize, hits: &mut [Hit]) -> Option<usize> {
        let mut radius = (wanted as f64 / LOAD / self.density[0] / self.density[1])
            .sqrt()
            .max(f64::MIN_POSITIVE);
        let mut count = self.within(query, radius, hits)?;
        while count < wanted && radius < self.extent[0] + self.extent[1] {
            radius *= 2.0;
            count = self.within(query, radius, hits)?;
        }
        let arrival = |hit: &Hit| self.seats[hit[0] as usize - 1].arrival;
        let nearer =
            |a: &Hit, b: &Hit| a[3].total_cmp(&b[3]).then_with(|| arrival(a).cmp(&arrival(b)));
        if count > wanted {
            hits[..count].select_nth_unstable_by(wanted, nearer);
        }
        hits[..count.min(wanted)].sort_unstable_by(nearer);
        Some(count.min(wanted))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::engine::seeded(60))]

        #[test]
        fn agrees_with_a_search_of_every_point(
            extent in [1.0..50.0f64, 1.0..50.0f64], wrap: bool, scale in prop::sample::select(vec![1e-3, 1.0, 70.0]),
            steps in prop::collection::vec((0..6, 0..400u32, [-1.0..1.0f64, -1.0..1.0f64], 0.0..1.0f64), 0..600),
        ) {
            let (mut plane, mut points) = (Plane::new(extent, wrap), std::collections::BTreeMap::new());
            let mut hits = vec![[0.0; 4]; 600];
            for (operation, seat, place, share) in steps {
                let centre = [0, 1].map(|axis| plane.confine(axis, place[axis] * scale));
                match operation {
                    0 => {
                        plane.leave(seat);
                        points.remove(&seat);
                    }
                    1 => {
                        plane.relocate(seat, centre);
                        points.entry(seat).and_modify(|old| *old = centre);
                    }
                    _ => _ = points.insert(plane.enter(centre, 1), centre),
                }
                let gap = |a: f64, b: f64, side: f64| if wrap { (a - b).abs().min(side - (a - b).abs()) } else { a - b };
                let square = |at: &Place| gap(at[0], centre[0], extent[0]).powi(2) + gap(at[1], centre[1], extent[1]).powi(2);
                let mut squares: Vec<f64> = points.iter().filter(|point| *point.0 != seat).map(|point| square(point.1)).collect();
                squares.sort_by(f64::total_cmp);

                let (query, radius) = (Query { centre, except: seat, tag: 0 }, share * share * scale);
                let count = plane.within(query, radius, &mut hits).unwrap();
                prop_assert_eq!(count, squares.partition_point(|&square| square <= radius * radius));
                let count = plane.nearest(query, 3, &mut hits).unwrap();
                prop_assert!(hits[..count].iter().map(|hit| hit[3]).eq(squares.into_iter().take(3)));
            }
        }
    }
}
