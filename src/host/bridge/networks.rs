//! Generators of social networks.

use super::convert::{Index, New};
use super::lists::Indices;
use crate::engine::adjacency::Adjacency;
use crate::engine::network;
use crate::engine::random::Generator;

super::natives! {
    fn network_by_probability(rng: &mut Generator, size: u32, agent: Index, p: f64) -> New<Indices> {
        New(network::by_probability(size, agent.0, p, rng))
    }

    fn network_by_quantity(rng: &mut Generator, size: u32, agent: Index, quantity: u32) -> New<Indices> {
        New(network::by_quantity(size, agent.0, quantity, rng))
    }

    fn network_erdos(rng: &mut Generator, size: u32, links: u32) -> New<Adjacency> {
        New(network::erdos(size, links, rng))
    }

    fn network_barabasi(rng: &mut Generator, size: u32, start: u32, quantity: u32) -> New<Adjacency> {
        New(network::barabasi(size, start, quantity, rng))
    }

    fn network_watts(rng: &mut Generator, size: u32, quantity: u32, p: f64) -> New<Adjacency> {
        New(network::watts(size, quantity, p, rng))
    }

    fn network_add_row(network: &mut Adjacency, row: &Indices) {
        row.iter().for_each(|&other| network.push(other));
        network.end_row();
    }

    fn network_by_rows(network: &Adjacency, rows: &Indices) -> New<Adjacency> {
        New(network::by_rows(network, rows))
    }

    /// Whether it has lists for at most `size` agents, and links only to as many.
    fn network_fits(network: &Adjacency, size: u32) -> bool {
        network.rows().len() <= size as usize && network.targets().iter().all(|&target| target < size)
    }

    fn network_symmetric(network: &Adjacency) -> New<Adjacency> {
        New(network::symmetric(network))
    }
}
