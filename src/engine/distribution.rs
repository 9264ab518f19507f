//! Draws from the distributions of `Random`.
//!
//! All but the normal, lognormal, exponential and Poisson use TerraME's
//! formulas, so they repeat its numbers on its streams. Parameters outside a
//! distribution's domain give NaN.

use rand::Rng;
use rand_distr::{Distribution, Exp, LogNormal, Normal, Poisson};
use statrs::distribution::{Beta, ContinuousCDF};

use super::random::Generator;

impl Generator {
    /// True with probability `p`.
    pub fn bernoulli(&mut self, p: f64) -> bool {
        (f64::from(self.next_u32()) <= p * f64::from(u32::MAX)) & (p > 0.0)
    }

    /// One of `count` equally likely positions, without bias.
    pub fn discrete(&mut self, count: u32) -> u32 {
        let bucket = (1u64 << 32) / u64::from(count.max(1));
        loop {
            let position = u64::from(self.next_u32()) / bucket;
            if position < count.max(1).into() {
                return position as u32;
            }
        }
    }

    /// A position, given the running sums of the probabilities.
    pub fn categorical(&mut self, sums: &[f64]) -> u32 {
        let unit = self.unit();
        sums.partition_point(|&sum| sum < unit).min(sums.len().saturating_sub(1)) as u32
    }

    pub fn normal(&mut self, mean: f64, sd: f64) -> f64 {
        self.draw(Normal::new(mean, sd))
    }

    /// `mean` and `sd` describe the value itself, not its logarithm.
    pub fn lognormal(&mut self, mean: f64, sd: f64) -> f64 {
        self.draw(LogNormal::from_mean_cv(mean, sd / mean))
    }

    pub fn exponential(&mut self, rate: f64) -> f64 {
        self.draw(Exp::new(rate))
    }

    pub fn poisson(&mut self, mean: f64) -> f64 {
        self.draw(Poisson::new(mean))
    }

    pub fn weibull(&mut self, scale: f64, shape: f64) -> f64 {
        scale * (-(-self.unit()).ln_1p()).powf(1.0 / shape)
    }

    pub fn beta(&mut self, alpha: f64, beta: f64) -> f64 {
        let unit = self.unit();
        Beta::new(alpha, beta).map_or(f64::NAN, |beta| beta.inverse_cdf(unit))
    }

    fn draw<E>(&mut self, distribution: Result<impl Distribution<f64>, E>) -> f64 {
        distribution.map_or(f64::NAN, |distribution| distribution.sample(self))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Draw = fn(&mut Generator) -> f64;

    #[test]
    fn samples_have_the_theoretical_mean_and_variance() {
        const DRAWS: usize = 40_000;
        let pi = std::f64::consts::PI;
        let cases: [(Draw, f64, f64); 9] = [
            (|g| f64::from(g.bernoulli(0.3)), 0.3, 0.21),
            (|g| f64::from(g.discrete(6)), 2.5, 35.0 / 12.0),
            (|g| f64::from(g.categorical(&[0.5, 0.5, 1.0])), 1.0, 1.0),
            (|g| g.normal(3.0, 2.0), 3.0, 4.0),
            (|g| g.lognormal(3.0, 0.5), 3.0, 0.25),
            (|g| g.exponential(4.0), 0.25, 0.0625),
            (|g| g.poisson(7.0), 7.0, 7.0),
            (|g| g.weibull(2.0, 2.0), pi.sqrt(), 4.0 - pi),
            (|g| g.beta(2.0, 3.0), 0.4, 0.04),
        ];
        for mut generator in [Generator::new(3), Generator::terrame(3)] {
            for (draw, mean, variance) in cases {
                let values: Vec<f64> = (0..DRAWS).map(|_| draw(&mut generator)).collect();
                let average = values.iter().sum::<f64>() / DRAWS as f64;
                let spread = values.iter().map(|v| (v - mean).powi(2)).sum::<f64>() / DRAWS as f64;
                assert!((average - mean).abs() < 4.0 * (variance / DRAWS as f64).sqrt(), "{mean}");
                assert!((spread / variance - 1.0).abs() < 0.06, "{spread} for {variance}");
            }
        }
    }
}
