//! The points with one owner, in an R-tree.
//!
//! Points move far more often than the tree is asked. So a move is only noted, and the tree
//! catches up before its next search.

use rstar::RTree;
use rstar::primitives::GeomWithData;
use rustc_hash::FxHashMap;

use super::{Place, Point};

#[derive(Debug)]
pub(super) struct Tree {
    /// Zero takes every point.
    pub owner: u32,
    /// Where the points are now, by seat.
    places: FxHashMap<u32, Place>,
    /// For each seat that has changed since the last search, where `index` still has it.
    stale: FxHashMap<u32, Option<Place>>,
    index: RTree<GeomWithData<Place, u32>>,
}

impl Tree {
    pub fn new<'a>(owner: u32, points: impl Iterator<Item = &'a Point>) -> Self {
        let (places, stale) = Default::default();
        let mut tree = Self { owner, places, stale, index: RTree::new() };
        for point in points {
            if tree.takes(point.owner) {
                tree.note(point.seat, Some(point.place));
            }
        }
        tree
    }

    pub fn takes(&self, owner: u32) -> bool {
        self.owner == 0 || self.owner == owner
    }

    pub fn count(&self) -> usize {
        self.places.len()
    }

    /// The seat and the place of each point, in no order.
    pub fn points(&self) -> impl Iterator<Item = (u32, Place)> {
        self.places.iter().map(|(&seat, &place)| (seat, place))
    }

    /// Notes the new place of a point, or that it has gone.
    pub fn note(&mut self, seat: u32, place: Option<Place>) {
        let old = match place {
            Some(place) => self.places.insert(seat, place),
            None => self.places.remove(&seat),
        };
        self.stale.entry(seat).or_insert(old);
    }

    fn catch_up(&mut self) {
        let stale = std::mem::take(&mut self.stale);
        if 8 * stale.len() > self.count() {
            let points = self.points().map(|(seat, place)| GeomWithData::new(place, seat));
            self.index = RTree::bulk_load(points.collect());
            return;
        }
        for (seat, old) in stale {
            if let Some(old) = old {
                self.index.remove(&GeomWithData::new(old, seat));
            }
            if let Some(&place) = self.places.get(&seat) {
                self.index.insert(GeomWithData::new(place, seat));
            }
        }
    }

    /// Some points, each once, that include the `wanted` nearest to any of the centres and all that
    /// are less than `margin` farther away.
    pub fn nearest(
        &mut self,
        centres: impl Iterator<Item = Place>,
        except: u32,
        wanted: usize,
        margin: f64,
    ) -> Vec<(u32, Place)> {
        self.catch_up();
        let (mut found, mut limit) = (Vec::new(), f64::INFINITY);
        for centre in centres {
            let nearest = self.index.nearest_neighbor_iter_with_distance_2(centre);
            for (rank, (point, square)) in nearest.filter(|hit| hit.0.data != except).enumerate() {
                if square > limit {
                    break;
                }
                if rank + 1 == wanted {
                    limit = limit.min((square.sqrt() * (1.0 + 1e-12) + margin).powi(2));
                }
                found.push((point.data, *point.geom()));
            }
        }
        found.sort_unstable_by_key(|point| point.0);
        found.dedup_by_key(|point| point.0);
        found
    }
}
