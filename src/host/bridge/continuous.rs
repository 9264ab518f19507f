//! Agents in continuous space.

use super::convert::{Buffer, Index, New};
use crate::engine::continuous::{Plane, Query};

fn query(plane: &Plane, x: f64, y: f64, except: Index, owner: u32) -> Query {
    Query { centre: [plane.wrapped(0, x), plane.wrapped(1, y)], except: except.0, owner }
}

super::natives! {
    fn plane_new(width: f64, height: f64, wrap: bool) -> New<Plane> {
        New(Plane::new([width, height], wrap))
    }

    fn plane_count(plane: &Plane) -> u32 {
        plane.count() as u32
    }

    fn plane_arrivals(plane: &Plane) -> f64 {
        plane.arrivals() as f64
    }

    fn plane_confine(plane: &Plane, is_y: bool, value: f64) -> f64 {
        plane.confine(is_y.into(), value)
    }

    fn plane_wrapped(plane: &Plane, is_y: bool, value: f64) -> f64 {
        plane.wrapped(is_y.into(), value)
    }

    fn plane_shorten(plane: &Plane, is_y: bool, gap: f64) -> f64 {
        plane.shorten(is_y.into(), gap)
    }

    fn plane_enter(plane: &mut Plane, x: f64, y: f64, owner: u32) -> Index {
        Index(plane.enter([x, y], owner))
    }

    fn plane_leave(plane: &mut Plane, seat: Index) {
        plane.leave(seat.0);
    }

    fn plane_move(plane: &mut Plane, seat: Index, x: f64, y: f64) {
        plane.relocate(seat.0, [x, y]);
    }

    fn plane_set_owner(plane: &mut Plane, seat: Index, owner: u32) {
        plane.set_owner(seat.0, owner);
    }

    fn plane_is_held_since(plane: &Plane, seat: Index, arrivals: f64) -> bool {
        plane.is_held_since(seat.0, arrivals as u64)
    }

    /// The number of hits, or -1 if the buffer must grow.
    fn plane_within(plane: &mut Plane, hits: Buffer, x: f64, y: f64, except: Index, owner: u32, radius: f64) -> i32 {
        plane.within(query(plane, x, y, except, owner), radius, hits.0.as_chunks_mut().0).map_or(-1, |count| count as i32)
    }

    fn plane_nearest(plane: &mut Plane, hits: Buffer, x: f64, y: f64, except: Index, owner: u32, wanted: f64) -> i32 {
        let found = plane.nearest(query(plane, x, y, except, owner), wanted as usize, hits.0.as_chunks_mut().0);
        found.map_or(-1, |count| count as i32)
    }
}
