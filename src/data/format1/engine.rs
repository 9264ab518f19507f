//! The engine's objects, field by field as postcard wrote them.
//!
//! These are copies of the structs of version 0.1.0, and must never follow the live ones. A field
//! that starts with an underscore is read only to get past it.

use anyhow::{Result, bail};
use serde::Deserialize;

use super::container::Track;

/// No seat.
const NONE: u32 = u32::MAX;

#[derive(Debug)]
pub enum Engine {
    Queue(Queue),
    Generator(Generator),
    Grid(Grid),
    Adjacency(Adjacency),
    Occupancy(Occupancy),
    Stencil(Stencil),
    Numbers(Vec<f64>),
    Plane(Plane),
    /// An index that follows from other objects.
    Derived,
}

impl Engine {
    pub fn take(track: &mut Track) -> Result<Self> {
        Ok(match track.take::<u8>()? {
            1 => Self::Queue(track.take()?),
            2 => Self::Generator(track.take()?),
            3 => Self::Grid(track.take()?),
            4 => Self::Adjacency(track.take()?),
            5 => Self::Occupancy(track.take()?),
            6 | 9 => track.take::<Vec<u32>>().map(|_| Self::Derived)?,
            7 => Self::Stencil(track.take()?),
            8 => Self::Numbers(track.take()?),
            10 => Self::Plane(track.take()?),
            tag => bail!("there is no engine object of the kind {tag}"),
        })
    }
}

#[derive(Debug, Deserialize)]
pub struct Queue {
    entries: Vec<Entry>,
    pub slots: Vec<Slot>,
    pub free: Vec<u32>,
    _inserted: u64,
    _pending: u64,
}

/// The time and the priority are integers that sort as the numbers do.
#[derive(Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    time: u64,
    priority: u64,
    sequence: u64,
    pub slot: u32,
}

impl Entry {
    pub fn priority(&self) -> f64 {
        const SIGN: u64 = 1 << 63;
        f64::from_bits(if self.priority >= SIGN { self.priority ^ SIGN } else { !self.priority })
    }
}

#[derive(Debug, Deserialize)]
pub struct Slot {
    pub time: f64,
    /// An entry for this slot with another number was cancelled.
    sequence: u64,
    /// The start, the period, the repeats and the latest time of a periodic event.
    pub series: [f64; 4],
}

impl Queue {
    /// The entries that were not cancelled, in firing order.
    pub fn waiting(&self) -> Vec<&Entry> {
        let is_current = |entry: &&Entry| {
            self.slots.get(entry.slot as usize).is_some_and(|slot| slot.sequence == entry.sequence)
        };
        let mut entries: Vec<_> = self.entries.iter().filter(is_current).collect();
        entries.sort_unstable();
        entries
    }
}

#[derive(Debug, Deserialize)]
pub enum Generator {
    Xoshiro([u64; 4]),
    /// The next 624 outputs of a stream, and of the master that it was copied from.
    Twister {
        stream: Vec<u32>,
        master: Option<Vec<u32>>,
    },
}

pub type Point = (i32, i32);

/// A rectangle from (0, 0), listed by x and then y, and further cells at any points.
#[derive(Debug, Deserialize)]
pub struct Grid {
    pub width: u32,
    pub height: u32,
    pub points: Vec<Point>,
    _indices: Vec<(Point, u32)>,
    _bounds: Option<(Point, Point)>,
}

/// Where each row starts among the targets, and where the last one ends. All count from zero.
#[derive(Debug, Deserialize)]
pub struct Adjacency {
    pub starts: Vec<u32>,
    pub targets: Vec<u32>,
}

#[derive(Debug, Deserialize)]
pub struct Occupancy {
    /// The first seat of each cell, its last, and their number.
    cells: Vec<[u32; 3]>,
    seats: Vec<Seat>,
    _free: Vec<u32>,
    _changes: u64,
}

#[derive(Debug, Deserialize)]
struct Seat {
    _cell: u32,
    _previous: u32,
    next: u32,
    _tag: u32,
    _changed: u64,
}

impl Occupancy {
    /// Each taken seat with its cell, both from one: cell after cell, in order of arrival.
    pub fn taken(&self) -> impl Iterator<Item = (u32, u32)> {
        let next = |&seat: &u32| Some(self.seats.get(seat as usize)?.next);
        let seats_of = move |(&[first, ..], cell): (&[u32; 3], u32)| {
            let chain = std::iter::successors(Some(first), next);
            chain.take_while(|&seat| seat != NONE).map(move |seat| (cell, seat + 1))
        };
        // The limit ends a chain that a damaged file has made circular.
        self.cells.iter().zip(1..).flat_map(seats_of).take(self.seats.len())
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub enum Shape {
    Box,
    Cross,
    Corners,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Stencil {
    pub shape: Shape,
    pub reach: (u32, u32),
    pub centre: bool,
    pub wrap: bool,
}

#[derive(Debug, Deserialize)]
pub struct Plane {
    pub extent: [f64; 2],
    pub wrap: bool,
    pub shape: [u32; 2],
    pub fold: u32,
    _density: [f64; 2],
    pub buckets: Vec<Vec<PlanePoint>>,
    pub seats: Vec<PlaneSeat>,
    pub free: Vec<u32>,
    pub arrivals: u64,
    _crowding: u64,
    pub patience: u64,
}

#[derive(Debug, Deserialize)]
pub struct PlanePoint {
    pub place: [f64; 2],
    pub seat: u32,
    pub tag: u32,
}

#[derive(Debug, Deserialize)]
pub struct PlaneSeat {
    _bucket: u32,
    _position: u32,
    pub arrival: u64,
}
