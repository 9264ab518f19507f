//! Where `createPlacement` first puts each agent.
//!
//! Each strategy draws in TerraME's order. It returns (agent, cell) pairs in the
//! order in which the agents enter, or `None` if they do not fit.

use super::random::Generator;

/// Fills cells in random order, each with `max` agents before the next.
pub fn random(agents: u32, cells: u32, max: u32, rng: &mut Generator) -> Option<Vec<(u32, u32)>> {
    fits(agents, cells, max)?;
    let cells = shuffled(cells, rng);
    let seats = cells.iter().flat_map(|&cell| std::iter::repeat_n(cell, max as usize));
    Some(shuffled(agents, rng).into_iter().zip(seats).collect())
}

/// Gives each agent a random cell among those that hold fewer than `max`.
pub fn spread(agents: u32, cells: u32, max: u32, rng: &mut Generator) -> Option<Vec<(u32, u32)>> {
    fits(agents, cells, max)?;
    let order = shuffled(agents, rng);
    let mut open: Vec<(u32, u32)> = (0..cells).map(|cell| (cell, max)).collect();
    let seat = |agent| {
        let chosen = rng.index(open.len());
        let (cell, room) = &mut open[chosen];
        let pair = (agent, *cell);
        *room -= 1;
        if *room == 0 {
            open.swap_remove(chosen);
        }
        pair
    };
    Some(order.into_iter().map(seat).collect())
}

/// Deals the agents out over the cells in order, starting again after the last.
pub fn uniform(agents: u32, cells: u32) -> Option<Vec<(u32, u32)>> {
    fits(agents, cells, u32::MAX)?;
    Some((0..agents).zip((0..cells).cycle()).collect())
}

fn fits(agents: u32, cells: u32, max: u32) -> Option<()> {
    (u64::from(agents) <= u64::from(cells) * u64::from(max)).then_some(())
}

fn shuffled(count: u32, rng: &mut Generator) -> Vec<u32> {
    let mut indices: Vec<u32> = (0..count).collect();
    rng.shuffle(&mut indices);
    indices
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn uniform_placement_starts_again_after_the_last_cell() {
        assert_eq!(uniform(3, 2), Some(vec![(0, 0), (1, 1), (2, 0)]));
        assert_eq!(uniform(1, 0), None);
    }

    proptest! {
        #![proptest_config(crate::engine::seeded(200))]

        #[test]
        fn every_agent_is_placed_once_within_the_limit(agents in 0..40u32, cells in 0..20u32, max in 1..4u32, seed: u64) {
            for strategy in [random, spread] {
                let placed = strategy(agents, cells, max, &mut Generator::new(seed));
                prop_assert_eq!(placed.is_some(), agents <= cells * max);
                let Some(mut placed) = placed else { continue };
                placed.sort_unstable();
                prop_assert!(placed.iter().map(|pair| pair.0).eq(0..agents));
                let load = |cell| placed.iter().filter(|pair| pair.1 == cell).count() as u32;
                prop_assert!((0..cells).all(|cell| load(cell) <= max));
                prop_assert_eq!((0..cells).map(load).sum::<u32>(), agents);
            }
        }
    }
}
