//! Differential evolution in the unit cube (Storn and Price's best/1/bin, with dither).
//!
//! A whole generation is judged at once, so the search does not depend on the number of workers.

use anyhow::Result;

use super::sampling::Sampling;
use crate::engine::random::Generator;

const CROSSOVER: f64 = 0.8;

/// One candidate of the population.
#[derive(Clone, Debug)]
pub struct Member {
    /// For each parameter, its share of its range.
    pub shares: Vec<f64>,
    /// Infinite if its runs failed.
    pub cost: f64,
}

pub struct Evolution {
    pub members: Vec<Member>,
    random: Generator,
    seed: i64,
    size: usize,
    dimensions: usize,
}

impl Evolution {
    /// It needs at least four members.
    pub fn new(size: usize, dimensions: usize, seed: i64) -> Self {
        Self { members: Vec::new(), random: Generator::new(!seed as u64), seed, size, dimensions }
    }

    /// The member with the lowest cost, or the first of several. There must have been a generation.
    pub fn best(&self) -> &Member {
        self.members.iter().fold(&self.members[0], |best, member| {
            if member.cost < best.cost { member } else { best }
        })
    }

    /// The largest share of any range that the members still span.
    pub fn spread(&self) -> f64 {
        let best = &self.best().shares;
        let gaps = self
            .members
            .iter()
            .flat_map(|member| member.shares.iter().zip(best).map(|(a, b)| (a - b).abs()));
        gaps.fold(0.0, f64::max)
    }

    /// A new candidate, which replaces the member at a position unless its cost is higher.
    fn challenger(&mut self, at: usize) -> Vec<f64> {
        let mut others: Vec<usize> = (0..self.size).filter(|&other| other != at).collect();
        let [a, b] = [(); 2].map(|()| others.swap_remove(self.random.index(others.len())));
        let (weight, forced) = (0.5 + 0.5 * self.random.unit(), self.random.index(self.dimensions));
        let (best, mut shares) = (self.best().shares.clone(), self.members[at].shares.clone());
        for (axis, share) in shares.iter_mut().enumerate() {
            if self.random.unit() < CROSSOVER || axis == forced {
                let mutant = best[axis]
                    + weight * (self.members[a].shares[axis] - self.members[b].shares[axis]);
                // A step past the end of the range goes halfway to that end instead, so that an
                // optimum there can still be approached.
                *share = if (0.0..=1.0).contains(&mutant) {
                    mutant
                } else {
                    (*share + mutant.clamp(0.0, 1.0)) / 2.0
                };
            }
        }
        shares
    }

    /// Makes one generation. `judge` gives the cost of each candidate.
    pub fn advance(&mut self, judge: impl FnOnce(&[Vec<f64>]) -> Result<Vec<f64>>) -> Result<()> {
        let candidates = match self.members.is_empty() {
            true => Sampling::Lhs.shares(self.size, self.dimensions, self.seed)?,
            false => (0..self.size).map(|at| self.challenger(at)).collect(),
        };
        let costs = judge(&candidates)?;
        for (at, (shares, cost)) in candidates.into_iter().zip(costs).enumerate() {
            match self.members.get_mut(at) {
                Some(member) if cost <= member.cost => *member = Member { shares, cost },
                Some(_) => {}
                None => self.members.push(Member { shares, cost }),
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_bottom_of_rosenbrocks_valley() {
        let cost = |shares: &Vec<f64>| {
            let [x, y] = [0, 1].map(|axis| 4.0 * shares[axis] - 2.0);
            (1.0 - x).powi(2) + 100.0 * (y - x * x).powi(2)
        };
        for seed in 0..20 {
            let mut search = Evolution::new(20, 2, seed);
            for _ in 0..100 {
                search.advance(|candidates| Ok(candidates.iter().map(cost).collect())).unwrap();
            }
            assert!(
                search.best().shares.iter().all(|share| (share - 0.75).abs() < 1e-3),
                "seed {seed}"
            );
        }
    }
}
