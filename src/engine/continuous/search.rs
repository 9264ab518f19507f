//! Which points are near a place.
//!
//! The buckets answer while what is sought is close by. Where it is rare or far away they would
//! look at every other point first, so a tree of the sought points answers instead. Both give the
//! same hits in the same order.

use super::{LOAD, Place, Plane, Tree};

/// How often a search for the nearest points doubles its radius before it turns to a tree.
const DOUBLINGS: usize = 3;
/// A search for one owner in more buckets than this asks whether that owner is rare.
const MANY_BUCKETS: usize = 64;

/// Which points a query is after.
#[derive(Clone, Copy, Debug)]
pub struct Query {
    /// It may lie outside a rectangle that does not wrap.
    pub centre: Place,
    /// A seat to leave out.
    pub except: u32,
    /// Only points with this owner, unless it is zero.
    pub owner: u32,
}

/// A point that was found: its seat counted from one, its offset, and the square of its distance.
pub type Hit = [f64; 4];

/// Some lines of buckets. The second range has those that lie around the edge.
type Lines = [std::ops::Range<usize>; 2];

/// Writes some hits and gives their number, unless they are too many.
fn fill(hits: &mut [Hit], mut found: impl Iterator<Item = Hit>) -> Option<usize> {
    found.try_fold(0, |count, hit| {
        *hits.get_mut(count)? = hit;
        Some(count + 1)
    })
}

impl Plane {
    /// The lines of buckets that lie within `radius` along an axis.
    #[inline]
    fn lines(&self, axis: usize, centre: f64, radius: f64) -> Lines {
        let (count, squares) = (self.shape[axis] as usize, i64::from(self.shape[axis] * self.fold));
        // Counted from one turn earlier, so that truncation rounds down. The margin covers rounding.
        let square = |at: f64, margin: f64| {
            (at * self.density[axis] + (squares as f64 + margin)) as i64 - squares
        };
        let side = self.extent[axis];
        let (low, high) = if self.wrap {
            (centre - radius.min(side), centre + radius.min(side))
        } else {
            ((centre - radius).clamp(0.0, side), (centre + radius).clamp(0.0, side))
        };
        let (mut first, mut last) = (square(low, -1e-5), square(high, 1e-5));
        if !self.wrap {
            (first, last) = (first.clamp(0, squares - 1), last.clamp(0, squares - 1));
        }
        let start = ((first + squares) as u32 % count as u32) as usize;
        let end = start + ((last - first + 1).max(0) as usize).min(count);
        [start..end.min(count), 0..end.saturating_sub(count)]
    }

    /// The lines of buckets around a place, along each axis.
    #[inline]
    fn square_around(&self, centre: Place, radius: f64) -> [Lines; 2] {
        [self.lines(0, centre[0], radius), self.lines(1, centre[1], radius)]
    }

    fn hit(&self, centre: Place, seat: u32, place: Place) -> Hit {
        let [dx, dy] = [0, 1].map(|axis| self.shorten(axis, place[axis] - centre[axis]));
        [f64::from(seat + 1), dx, dy, dx * dx + dy * dy]
    }

    /// The position in `trees` of the one for an owner.
    fn tree_for(&mut self, owner: u32) -> usize {
        self.trees.iter().position(|tree| tree.owner == owner).unwrap_or_else(|| {
            self.trees.push(Tree::new(owner, self.buckets.iter().flatten()));
            self.trees.len() - 1
        })
    }

    /// Writes the points within `radius`, its edge included. `None` means that `hits` may be too short.
    #[inline]
    pub fn within(&mut self, query: Query, radius: f64, hits: &mut [Hit]) -> Option<usize> {
        let square = self.square_around(query.centre, radius);
        let buckets: usize = square.iter().map(|lines| lines[0].len() + lines[1].len()).product();
        if query.owner != 0 && buckets > MANY_BUCKETS {
            let tree = self.tree_for(query.owner);
            if self.trees[tree].count() < buckets {
                return self.scan_tree(&self.trees[tree], square, query, radius, hits);
            }
        }
        self.scan_buckets(square, query, radius, hits)
    }

    /// Looks at each point of a tree, and puts the hits in the order of the buckets.
    fn scan_tree(
        &self,
        tree: &Tree,
        square: [Lines; 2],
        query: Query,
        radius: f64,
        hits: &mut [Hit],
    ) -> Option<usize> {
        let others = tree.points().filter(|&(seat, _)| seat != query.except);
        let found = others.map(|(seat, place)| self.hit(query.centre, seat, place));
        let count = fill(hits, found.filter(|hit| hit[3] <= radius * radius))?;
        let [columns, rows] = self.shape.map(|count| count as usize);
        hits[..count].sort_unstable_by_key(|hit| {
            let seat = self.seats[hit[0] as usize - 1];
            let (column, row) = (seat.bucket as usize / rows, seat.bucket as usize % rows);
            let column = (column + columns - square[0][0].start) % columns;
            (column, (row + rows - square[1][0].start) % rows, seat.position)
        });
        Some(count)
    }

    fn scan_buckets(
        &self,
        [columns, rows]: [Lines; 2],
        query: Query,
        radius: f64,
        hits: &mut [Hit],
    ) -> Option<usize> {
        let ([x, y], mut count, limit, any) = (query.centre, 0, radius * radius, query.owner == 0);
        // Away from the edges no way leads around, and the loop need not look for one.
        let is_inland = |axis: usize| {
            query.centre[axis] > radius && query.centre[axis] + radius < self.extent[axis]
        };
        let wraps = [0, 1].map(|axis| self.wrap && !is_inland(axis));
        for column in columns.into_iter().flatten() {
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
                            & (any | (point.owner == query.owner)),
                    );
                }
                count += found;
            }
        }
        Some(count)
    }

    /// Writes some points, among which are the `wanted` nearest.
    fn candidates(&mut self, query: Query, wanted: usize, hits: &mut [Hit]) -> Option<usize> {
        let is_rare =
            |tree: &Tree| tree.owner == query.owner && tree.count() < self.buckets.len() / 4;
        if !self.trees.iter().any(is_rare) {
            let mut radius = (wanted as f64 / LOAD / self.density[0] / self.density[1]).sqrt();
            for _ in 0..=DOUBLINGS {
                let count = self.scan_buckets(
                    self.square_around(query.centre, radius),
                    query,
                    radius,
                    hits,
                )?;
                if count >= wanted {
                    return Some(count);
                }
                radius *= 2.0;
            }
        }

        // The shortest way to a point is a straight one from the centre or from one of its images
        // beyond the nearer edges.
        let images = [0, 1].map(|axis| {
            let (at, side) = (query.centre[axis], self.extent[axis]);
            [Some(at), self.wrap.then_some(at + side.copysign(side / 2.0 - at))]
                .into_iter()
                .flatten()
        });
        let [xs, ys] = images;
        let centres = xs.flat_map(|x| ys.clone().map(move |y| [x, y]));
        let (tree, margin) =
            (self.tree_for(query.owner), 1e-12 * (self.extent[0] + self.extent[1]));
        let found = self.trees[tree].nearest(centres, query.except, wanted, margin);
        fill(hits, found.into_iter().map(|(seat, place)| self.hit(query.centre, seat, place)))
    }

    /// Writes the `wanted` nearest points, nearest first, and of equals the earliest to have entered.
    pub fn nearest(&mut self, query: Query, wanted: usize, hits: &mut [Hit]) -> Option<usize> {
        let count = if wanted == 0 { 0 } else { self.candidates(query, wanted, hits)? };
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
        #![proptest_config(crate::engine::seeded(30))]

        #[test]
        fn agrees_with_a_search_of_every_point(
            extent in [1.0..50.0f64, 1.0..50.0f64], wrap: bool, scale in prop::sample::select(vec![1e-3, 1.0, 70.0]),
            steps in prop::collection::vec((0..9, 0..400u32, [-1.0..1.0f64, -1.0..1.0f64], 0.0..1.0f64), 0..1500),
        ) {
            let (mut plane, mut points) = (Plane::new(extent, wrap), std::collections::BTreeMap::new());
            let (mut hits, mut scanned) = (vec![[0.0; 4]; 1500], vec![[0.0; 4]; 1500]);
            for (operation, seat, place, share) in steps {
                let inside = [0, 1].map(|axis| plane.confine(axis, place[axis] * scale));
                // One point in thirty has the rare owner.
                let owner = if seat % 30 == 0 { 2 } else { 1 };
                match operation {
                    0 => {
                        plane.leave(seat);
                        points.remove(&seat);
                    }
                    1 => {
                        plane.relocate(seat, inside);
                        points.entry(seat).and_modify(|old: &mut (Place, u32)| old.0 = inside);
                    }
                    2 => {
                        plane.set_owner(seat / 7, owner);
                        points.entry(seat / 7).and_modify(|old| old.1 = owner);
                    }
                    _ => _ = points.insert(plane.enter(inside, owner), (inside, owner)),
                }
                let centre = place.map(|at| at * 70.0);
                let centre = if wrap { [0, 1].map(|axis| plane.confine(axis, centre[axis])) } else { centre };
                let query = Query { centre: if share < 0.5 { inside } else { centre }, except: seat, owner: seat % 4 };
                let gap = |a: f64, b: f64, side: f64| if wrap { (a - b).abs().min(side - (a - b).abs()) } else { a - b };
                let square = |at: Place| [0, 1].map(|axis| gap(at[axis], query.centre[axis], extent[axis]).powi(2));
                let sought = points.iter().filter(|(other, point)| **other != seat && [0, point.1].contains(&query.owner));
                let mut squares: Vec<f64> = sought.map(|(_, point)| square(point.0).iter().sum()).collect();
                squares.sort_by(f64::total_cmp);

                let radius = share * share * scale;
                let count = plane.within(query, radius, &mut hits).unwrap();
                prop_assert_eq!(count, squares.partition_point(|&square| square <= radius * radius));
                plane.scan_buckets(plane.square_around(query.centre, radius), query, radius, &mut scanned);
                prop_assert_eq!(&hits[..count], &scanned[..count]);
                let count = plane.nearest(query, 3, &mut hits).unwrap();
                prop_assert!(hits[..count].iter().map(|hit| hit[3]).eq(squares.into_iter().take(3)));
            }
        }
    }
}
