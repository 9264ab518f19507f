//! The values of a snapshot, one at a time.

use std::cell::RefCell;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::convert::{Index, New, NewAny, Opaque};
use super::exchange;
use super::lists::{Indices, Numbers};
use crate::data::snapshot::{Track, Tracks};
use crate::engine::adjacency::Adjacency;
use crate::engine::continuous::Plane;
use crate::engine::grid::Grid;
use crate::engine::neighborhood::Stencil;
use crate::engine::occupancy::Occupancy;
use crate::engine::queue::Queue;
use crate::engine::random::Generator;
use crate::engine::totals::Totals;

/// A snapshot that is being written or read, by natives and by services.
#[derive(Clone, Default)]
pub struct Tape(pub Rc<RefCell<Tracks>>);

impl Tape {
    #[inline(always)]
    fn on<T>(&self, track: Index, act: impl FnOnce(&mut Track) -> Option<T>) -> Option<T> {
        act(self.0.borrow_mut().get_mut(track.0 as usize)?)
    }
}

#[derive(Serialize, Deserialize)]
enum Word {
    Object(u32),
    Whole(i32),
    Real(f64),
}

/// Gives each kind of engine object its number in the format.
macro_rules! stored {
    ($($tag:literal: $type:ty),*) => {
        fn put_handle(track: &mut Track, handle: &Opaque) -> Option<()> {
            None$(.or_else(|| track.put(&($tag as u8, handle.get::<$type>()?))))*
        }

        fn take_handle(track: &mut Track) -> Option<NewAny> {
            match track.take::<u8>()? {
                $($tag => Some(track.take::<$type>().into()),)*
                _ => None,
            }
        }
    };
}

stored!(1: Queue, 2: Generator, 3: Grid, 4: Adjacency, 5: Occupancy, 6: Totals, 7: Stencil, 8: Numbers, 9: Indices, 10: Plane);

super::natives! {
    fn take_tape() -> Option<New<Tape>> {
        exchange::take()
    }

    fn tape_put_object(tape: &Tape, track: Index, object: u32) {
        tape.on(track, |track| track.put(&Word::Object(object)));
    }

    fn tape_put_number(tape: &Tape, track: Index, number: f64) {
        let is_whole = f64::from(number as i32).to_bits() == number.to_bits();
        let word = if is_whole { Word::Whole(number as i32) } else { Word::Real(number) };
        tape.on(track, |track| track.put(&word));
    }

    /// The next word if it is an object, and else zero, with the number still to be taken.
    fn tape_take_object(tape: &Tape, track: Index) -> u32 {
        let object = |word| if let Word::Object(object) = word { Some(object) } else { None };
        tape.on(track, |track| track.take_if(object)).unwrap_or(0)
    }

    fn tape_take_number(tape: &Tape, track: Index) -> f64 {
        match tape.on(track, Track::take) {
            Some(Word::Whole(number)) => number.into(),
            Some(Word::Real(number)) if !number.is_nan() => number,
            // Lua keeps its own values in other NaNs, so none may come from a file.
            _ => f64::NAN,
        }
    }

    /// Whether the object is of a kind that can be stored.
    fn tape_put_handle(tape: &Tape, track: Index, handle: Opaque) -> bool {
        tape.on(track, |track| put_handle(track, &handle)).is_some()
    }

    fn tape_take_handle(tape: &Tape, track: Index) -> NewAny {
        tape.on(track, take_handle).unwrap_or(None::<()>.into())
    }
}
