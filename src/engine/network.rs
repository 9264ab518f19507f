//! Generators of social networks, which draw in TerraME's order.
//!
//! Each ends for any arguments: an agent that already knows everybody is passed
//! over, and no more links are made than can exist.

use rustc_hash::FxHashSet;

use super::adjacency::Adjacency;
use super::random::Generator;
use super::totals::Totals;

/// The connections of one agent, each other agent joining with `probability`.
pub fn by_probability(size: u32, agent: u32, probability: f64, rng: &mut Generator) -> Vec<u32> {
    if matches!(rng, Generator::Twister { .. }) {
        return (0..size).filter(|&other| other != agent && rng.unit() < probability).collect();
    }
    // TerraME draws for every pair. Drawing the gaps between links costs only as much as the links.
    let (mut other, scale) = (-1.0, (-probability).ln_1p().recip());
    let next = || {
        other += 1.0 + ((-rng.unit()).ln_1p() * scale).floor();
        (other < f64::from(size)).then_some(other as u32)
    };
    std::iter::from_fn(next).filter(|&other| other != agent).collect()
}

/// The connections of one agent: `quantity` different others.
pub fn by_quantity(size: u32, agent: u32, quantity: u32, rng: &mut Generator) -> Vec<u32> {
    let mut seen = FxHashSet::from_iter([agent]);
    let others = size - u32::from(agent < size);
    let draws = std::iter::repeat_with(|| rng.index(size as usize) as u32);
    draws.filter(|&other| seen.insert(other)).take(quantity.min(others) as usize).collect()
}

/// A network among the agents at some positions, with the row of each in place of its position.
pub fn by_rows(network: &Adjacency, rows: &[u32]) -> Adjacency {
    let mut positions = vec![u32::MAX; rows.iter().max().map_or(0, |&row| row as usize + 1)];
    rows.iter().zip(0..).for_each(|(&row, position)| positions[row as usize] = position);
    let row_of = |&other: &u32| rows.get(other as usize).copied();
    positions.into_iter().map(|position| network.row(position).iter().filter_map(row_of)).collect()
}

/// Erdős-Rényi: `links` links between random pairs.
pub fn erdos(size: u32, links: u32, rng: &mut Generator) -> Adjacency {
    let mut graph = Graph::new(size);
    let possible = u64::from(size) * u64::from(size.saturating_sub(1)) / 2;
    while (graph.links.len() as u64) < possible.min(links.into()) {
        let agent = rng.index(size as usize) as u32;
        graph.link_to_stranger(agent, rng);
    }
    graph.rows.into_iter().collect()
}

/// Barabási-Albert: each agent after the first `start` links to `quantity` earlier
/// ones, chosen in proportion to one more than their number of links.
pub fn barabasi(size: u32, start: u32, quantity: u32, rng: &mut Generator) -> Adjacency {
    let mut graph = Graph::new(size);
    let (mut appeal, mut total) = (Totals::default(), 0);
    for agent in 0..size {
        let wanted = if agent < start { 0 } else { quantity.min(agent) };
        while graph.rows[agent as usize].len() < wanted as usize {
            let other = appeal.find(rng.index(total) as u32).unwrap_or(0);
            if graph.link(agent, other) {
                appeal.add(other, 1);
                total += 1;
            }
        }
        appeal.push(wanted + 1);
        total += wanted as usize + 1;
    }
    graph.rows.into_iter().collect()
}

/// Watts-Strogatz: each agent links to the next `quantity` on a ring, or, with
/// `probability`, to a random agent instead.
pub fn watts(size: u32, quantity: u32, probability: f64, rng: &mut Generator) -> Adjacency {
    let mut graph = Graph::new(size);
    for agent in 0..size {
        for distance in 1..=quantity.min(size) {
            if rng.unit() < probability || !graph.link(agent, (agent + distance) % size) {
                graph.link_to_stranger(agent, rng);
            }
        }
    }
    graph.rows.into_iter().collect()
}

/// The same network with every link returned.
pub fn symmetric(network: &Adjacency) -> Adjacency {
    let mut graph = Graph::new(network.rows().len() as u32);
    for (agent, row) in (0..).zip(network.rows()) {
        for &other in row {
            graph.link(agent, other);
        }
    }
    graph.rows.into_iter().collect()
}

/// Undirected links, without loops or repeats.
struct Graph {
    rows: Vec<Vec<u32>>,
    links: FxHashSet<(u32, u32)>,
}

impl Graph {
    fn new(size: u32) -> Self {
        Self { rows: vec![Vec::new(); size as usize], links: FxHashSet::default() }
    }

    /// Whether the link is new.
    fn link(&mut self, a: u32, b: u32) -> bool {
        let new = a != b && self.links.insert((a.min(b), a.max(b)));
        if new {
            self.rows[a as usize].push(b);
            self.rows[b as usize].push(a);
        }
        new
    }

    fn link_to_stranger(&mut self, agent: u32, rng: &mut Generator) {
        let size = self.rows.len();
        if self.rows[agent as usize].len() + 1 < size {
            while !self.link(agent, rng.index(size) as u32) {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn is_simple_and_symmetric(network: &Adjacency) -> bool {
        (0..).zip(network.rows()).all(|(agent, row)| {
            let returned = |&other| network.row(other).iter().filter(|&&a| a == agent).count() == 1;
            !row.contains(&agent) && row.iter().all(returned)
        })
    }

    #[test]
    fn watts_without_rewiring_is_a_ring() {
        let ring = watts(10, 2, 0.0, &mut Generator::new(1));
        assert_eq!(ring.row(0), [1, 2, 8, 9]);
    }

    #[test]
    fn barabasi_degrees_follow_the_preferential_attachment_law() {
        // With appeal k + 1 and one link each, a share of 3/5 keeps that single link.
        let network = barabasi(20_000, 2, 1, &mut Generator::new(1));
        let leaves = network.rows().filter(|row| row.len() == 1).count();
        assert!((leaves as f64 / 20_000.0 - 0.6).abs() < 0.01, "{leaves}");
    }

    #[test]
    fn probability_gives_the_binomial_mean() {
        let row = by_probability(40_001, 7, 0.25, &mut Generator::new(1));
        assert!(row.len().abs_diff(10_000) < 350 && !row.contains(&7));
    }

    #[test]
    fn positions_become_rows() {
        let network = by_rows(&[vec![1], vec![0, 1]].into_iter().collect(), &[2, 0]);
        assert_eq!(network.rows().collect::<Vec<_>>(), [&[2, 0][..], &[], &[0]]);
    }

    proptest! {
        #![proptest_config(crate::engine::seeded(200))]

        #[test]
        fn generators_end_and_make_the_links_asked_for(size in 1..14u32, quantity in 1..16u32, seed: u64) {
            let rng = &mut Generator::new(seed);
            let random = erdos(size, quantity, rng);
            prop_assert_eq!(random.targets().len() as u32, (2 * quantity).min(size * (size - 1)));
            let grown = barabasi(size, quantity + 1, quantity, rng);
            prop_assert_eq!(grown.targets().len() as u32, 2 * quantity * size.saturating_sub(quantity + 1));
            let directed: Adjacency = (0..size).map(|agent| by_quantity(size, agent, quantity, rng)).collect();
            prop_assert!(directed.rows().all(|row| row.len() as u32 == quantity.min(size - 1)));

            for network in [random, grown, watts(size, quantity, 0.3, rng), symmetric(&directed)] {
                prop_assert!(is_simple_and_symmetric(&network));
            }
        }
    }
}
