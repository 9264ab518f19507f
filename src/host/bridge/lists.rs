//! Lists that Lua builds or reads one item at a time.

use std::ffi::CStr;

use super::convert::{Index, New};
use crate::engine::adjacency::Adjacency;
use crate::engine::buckets::sortable;
use crate::engine::totals::Totals;

/// Indices that a native function has worked out.
pub(super) type Indices = Vec<u32>;

/// Numbers that Lua hands to a native function.
pub(super) type Numbers = Vec<f64>;

super::natives! {
    fn indices_new() -> New<Indices> {
        New(Vec::new())
    }

    fn indices_push(indices: &mut Indices, index: Index) {
        indices.push(index.0);
    }

    fn indices_count(indices: &Indices) -> u32 {
        indices.len() as u32
    }

    fn indices_get(indices: &Indices, position: Index) -> Option<Index> {
        indices.get(position.0 as usize).copied().map(Index)
    }

    fn numbers_new() -> New<Numbers> {
        New(Vec::new())
    }

    fn numbers_push(numbers: &mut Numbers, number: f64) {
        numbers.push(number);
    }

    /// The positions of the numbers from the least, or from the greatest. Ties keep their order.
    fn numbers_rank(numbers: &Numbers, descends: bool) -> New<Indices> {
        let sign = if descends { -1.0 } else { 1.0 };
        let mut ranked: Vec<_> = numbers.iter().map(|number| sortable(sign * number)).zip(0..).collect();
        ranked.sort_unstable();
        New(ranked.into_iter().map(|(_, position)| position).collect())
    }

    /// Compares texts by their bytes, with capitals before all others.
    fn text_precedes(a: &CStr, b: &CStr) -> i32 {
        let rank = |byte: &u8| (!byte.is_ascii_uppercase(), *byte);
        a.to_bytes().iter().map(rank).cmp(b.to_bytes().iter().map(rank)) as i32
    }

    fn adjacency_new() -> New<Adjacency> {
        New(Adjacency::default())
    }

    /// Whether there was room for the link.
    fn adjacency_push(adjacency: &mut Adjacency, target: Index) -> bool {
        adjacency.push(target.0);
        adjacency.targets().len() <= Adjacency::MAX_LINKS
    }

    fn adjacency_end_row(adjacency: &mut Adjacency) {
        adjacency.end_row();
    }

    /// The position of a row's first link. The row ends where the next one starts.
    fn adjacency_start(adjacency: &Adjacency, row: Index) -> Index {
        Index(adjacency.start(row.0) as u32)
    }

    fn adjacency_target(adjacency: &Adjacency, link: Index) -> Option<Index> {
        adjacency.targets().get(link.0 as usize).copied().map(Index)
    }

    fn totals_new() -> New<Totals> {
        New(Totals::default())
    }

    fn totals_push(totals: &mut Totals) {
        totals.push(1);
    }

    fn totals_strike(totals: &mut Totals, position: Index) {
        totals.add(position.0, -1);
    }

    /// The position of the `rank`-th entry that has not been struck.
    fn totals_find(totals: &Totals, rank: Index) -> Option<Index> {
        totals.find(rank.0).map(Index)
    }
}
