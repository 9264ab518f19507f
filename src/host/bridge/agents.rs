//! The order of agents, and lists of their rows.

use super::convert::{Index, New};
use super::lists::Indices;
use crate::engine::order::Order;
use crate::engine::random::Generator;

super::natives! {
    /// The first rows of a store.
    fn order_new(count: u32) -> New<Order> {
        New((0..count).collect())
    }

    /// Nil unless the rows are different ones of a store with `count`.
    fn order_of(rows: &Indices, count: u32) -> Option<New<Order>> {
        Order::checked(rows, count).map(New)
    }

    fn order_copy(order: &Order) -> New<Order> {
        New(order.rows().collect())
    }

    fn order_rows(order: &Order) -> New<Indices> {
        New(order.rows().collect())
    }

    fn order_count(order: &Order) -> u32 {
        order.count() as u32
    }

    fn order_get(order: &Order, position: Index) -> Option<Index> {
        order.get(position.0).map(Index)
    }

    fn order_push(order: &mut Order, row: Index) {
        order.push(row.0);
    }

    fn order_remove(order: &mut Order, row: Index) {
        order.remove(row.0);
    }

    fn order_shuffle(order: &mut Order, rng: &mut Generator) {
        order.shuffle(rng);
    }

    /// A list in which every index is none.
    fn indices_blank(count: u32) -> New<Indices> {
        New(vec![u32::MAX; count as usize])
    }

    fn indices_set(indices: &mut Indices, position: Index, index: Index) {
        if let Some(item) = indices.get_mut(position.0 as usize) {
            *item = index.0;
        }
    }

    /// Frees a list now, rather than at the collector's next run.
    fn indices_clear(indices: &mut Indices) {
        *indices = Vec::new();
    }
}
