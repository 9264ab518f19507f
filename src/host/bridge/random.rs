//! Random generators and their draws.

use super::convert::{Index, New};
use super::lists::Numbers;
use crate::engine::random::Generator;

super::natives! {
    fn random_new() -> New<Generator> {
        New(Generator::new(0))
    }

    fn random_seed(rng: &mut Generator, seed: f64, terrame: bool) {
        let seed = seed as i64 as u64;
        *rng = if terrame { Generator::terrame(seed) } else { Generator::new(seed) };
    }

    fn random_fork(rng: &mut Generator) -> Option<New<Generator>> {
        rng.fork().map(New)
    }

    fn random_copy(into: &mut Generator, from: &mut Generator) {
        into.clone_from(from);
    }

    /// Whether it has drawn or forked since it was given this seed.
    fn random_is_used(rng: &Generator, seed: f64, terrame: bool) -> bool {
        let mut fresh = Generator::new(0);
        random_seed(&mut fresh, seed, terrame);
        let next = |mut rng: Generator| (rng.unit(), rng.fork().map(|mut fork| fork.unit()));
        next(fresh) != next(rng.clone())
    }

    fn random_unit(rng: &mut Generator) -> f64 {
        rng.unit()
    }

    fn random_integer(rng: &mut Generator, low: f64, high: f64) -> f64 {
        rng.integer(low, high)
    }

    fn random_index(rng: &mut Generator, count: u32) -> Index {
        Index(rng.index(count as usize) as u32)
    }

    fn random_bernoulli(rng: &mut Generator, p: f64) -> bool {
        rng.bernoulli(p)
    }

    fn random_discrete(rng: &mut Generator, count: u32) -> Index {
        Index(rng.discrete(count))
    }

    fn random_categorical(rng: &mut Generator, sums: &Numbers) -> Index {
        Index(rng.categorical(sums))
    }

    fn random_normal(rng: &mut Generator, mean: f64, sd: f64) -> f64 {
        rng.normal(mean, sd)
    }

    fn random_lognormal(rng: &mut Generator, mean: f64, sd: f64) -> f64 {
        rng.lognormal(mean, sd)
    }

    fn random_exponential(rng: &mut Generator, rate: f64) -> f64 {
        rng.exponential(rate)
    }

    fn random_poisson(rng: &mut Generator, mean: f64) -> f64 {
        rng.poisson(mean)
    }

    fn random_weibull(rng: &mut Generator, scale: f64, shape: f64) -> f64 {
        rng.weibull(scale, shape)
    }

    fn random_beta(rng: &mut Generator, alpha: f64, beta: f64) -> f64 {
        rng.beta(alpha, beta)
    }
}
