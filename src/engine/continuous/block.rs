//! A plane in a snapshot. The order of neighbours depends on the buckets, so they are kept as they are.

use anyhow::{Result, ensure};

use super::{NONE, Plane, Point, Seat};
use crate::engine::block::{Block, Reader, Writer};

impl Block for Plane {
    const TAG: &'static str = "points";

    fn write(&self, into: &mut Writer) -> Result<()> {
        let points = || self.buckets.iter().flatten();
        into.number(self.extent);
        into.number(u8::from(self.wrap));
        into.number(self.shape);
        into.number(self.fold);
        into.number([self.arrivals, self.patience as u64]);
        into.list(&Vec::from_iter(self.buckets.iter().map(|bucket| bucket.len() as u32)));
        into.list(&Vec::from_iter(points().flat_map(|point| point.place)));
        into.list(&Vec::from_iter(points().map(|point| point.seat)));
        into.list(&Vec::from_iter(points().map(|point| point.owner)));
        into.list(&Vec::from_iter(self.seats.iter().map(|seat| seat.arrival)));
        into.list(&self.free);
        Ok(())
    }

    fn read(from: &mut Reader) -> Result<Self> {
        let mut plane = Self::new(from.number()?, from.number::<u8>()? != 0);
        (plane.shape, plane.fold) = (from.number()?, from.number()?);
        (plane.arrivals, plane.patience) = (from.number()?, from.number::<u64>()?.try_into()?);
        let (sizes, places) = (from.list::<u32>()?, from.reals()?);
        let (seats, owners) = (from.list::<u32>()?, from.list::<u32>()?);
        let vacant = |arrival| Seat { bucket: NONE, position: 0, arrival };
        plane.seats = from.list()?.into_iter().map(vacant).collect();
        plane.free = from.list()?;

        let [columns, rows] = plane.shape.map(u64::from);
        let squares = columns.max(rows) * u64::from(plane.fold);
        ensure!(plane.extent.iter().all(|side| (1e-100..=1e100).contains(side)), "a side is wrong");
        ensure!(plane.arrivals < 1 << 53, "too many points have entered");
        ensure!(
            !sizes.is_empty()
                && columns * rows == sizes.len() as u64
                && (1..=u64::from(u32::MAX / 4)).contains(&squares),
            "the buckets do not fit the space"
        );
        ensure!(places.len() == 2 * seats.len() && owners.len() == seats.len(), "a list is short");
        let mut listed = [&seats[..], &plane.free].concat();
        listed.sort_unstable();
        ensure!(listed.into_iter().eq(0..plane.seats.len() as u32), "a seat is not listed once");

        plane.measure();
        plane.buckets = vec![Vec::new(); sizes.len()];
        for ((&place, seat), owner) in places.as_chunks().0.iter().zip(seats).zip(owners) {
            let is_inside = |axis: usize| (0.0..=plane.extent[axis]).contains(&place[axis]);
            ensure!(is_inside(0) && is_inside(1), "a point is outside the space");
            plane.put(Point { place, seat, owner });
        }
        let found = plane.buckets.iter().map(|bucket| bucket.len() as u32);
        ensure!(found.eq(sizes), "a point is in the wrong bucket");
        Ok(plane)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::continuous::Query;
    use proptest::prelude::*;

    fn neighbours(plane: &mut Plane) -> Vec<[f64; 4]> {
        let mut hits = vec![[0.0; 4]; 1000];
        let query = Query { centre: [3.0, 2.0], except: NONE, owner: 1 };
        let count = plane.within(query, 4.0, &mut hits).unwrap();
        hits[..count].to_vec()
    }

    proptest! {
        #![proptest_config(crate::engine::seeded(100))]

        #[test]
        fn goes_on_as_the_original_and_survives_damage(
            steps in prop::collection::vec((0.0..10.0, 0.0..5.0, 0..200u32), 2..300),
            wrap: bool,
            (at, flip) in (any::<usize>(), 1..=255u8),
        ) {
            let apply = |plane: &mut Plane, steps: &[(f64, f64, u32)]| {
                for &(x, y, seat) in steps {
                    plane.enter([x, y], seat % 2);
                    plane.leave(seat);
                }
            };
            let (before, after) = steps.split_at(steps.len() / 2);
            let (mut plane, mut written) = (Plane::new([10.0, 5.0], wrap), Writer::default());
            apply(&mut plane, before);
            plane.write(&mut written).unwrap();
            let mut copy = Plane::read(&mut Reader(&written.0)).unwrap();
            apply(&mut plane, after);
            apply(&mut copy, after);
            prop_assert_eq!(neighbours(&mut copy), neighbours(&mut plane));

            let at = at % written.0.len();
            written.0[at] ^= flip;
            if let Ok(mut damaged) = Plane::read(&mut Reader(&written.0)) {
                apply(&mut damaged, after);
                neighbours(&mut damaged);
            }
        }
    }
}
