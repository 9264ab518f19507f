//! Running totals over a growing list of counts (a Fenwick tree).
//!
//! It finds the n-th living agent among dead ones, and picks an agent in
//! proportion to its connections, both in logarithmic time.

/// A list of counts that can be searched by their running total.
#[derive(Debug, Default)]
pub struct Totals {
    /// Node `n`, from one, sums the `lowest_bit(n)` counts that end at `n`.
    nodes: Vec<u32>,
}

impl Totals {
    /// Appends a count.
    pub fn push(&mut self, count: u32) {
        let node = self.nodes.len() + 1;
        let children = (0..node.trailing_zeros()).map(|level| self.nodes[node - (1 << level) - 1]);
        self.nodes.push(children.fold(count, u32::wrapping_add));
    }

    /// Changes the count at `position`.
    pub fn add(&mut self, position: u32, change: i32) {
        let mut node = position as usize + 1;
        while let Some(sum) = self.nodes.get_mut(node - 1) {
            *sum = sum.wrapping_add_signed(change);
            node += 1 << node.trailing_zeros();
        }
    }

    pub fn total(&self) -> u32 {
        let nodes =
            std::iter::successors(Some(self.nodes.len()), |node| Some(node & node.wrapping_sub(1)));
        nodes.take_while(|&node| node > 0).map(|node| self.nodes[node - 1]).sum()
    }

    /// The first position at which the running total exceeds `total`.
    pub fn find(&self, mut total: u32) -> Option<u32> {
        let mut position = 0;
        for level in (0..=self.nodes.len().checked_ilog2()?).rev() {
            match self.nodes.get(position + (1 << level) - 1) {
                Some(&sum) if sum <= total => {
                    total -= sum;
                    position += 1 << level;
                }
                _ => {}
            }
        }
        (position < self.nodes.len()).then_some(position as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::engine::seeded(200))]

        #[test]
        fn agrees_with_a_running_sum(mut counts in prop::collection::vec(0..4u32, 1..50), emptied in 0..50usize) {
            let mut totals = Totals::default();
            counts.iter().for_each(|&count| totals.push(count));
            let emptied = emptied % counts.len();
            totals.add(emptied as u32, -(std::mem::take(&mut counts[emptied]) as i32));

            let units: Vec<u32> = (0..).zip(&counts).flat_map(|(at, &count)| (0..count).map(move |_| at)).collect();
            prop_assert_eq!(totals.total() as usize, units.len());
            for total in 0..=units.len() {
                prop_assert_eq!(totals.find(total as u32), units.get(total).copied());
            }
        }
    }
}
