//! Points that cover the unit cube evenly.

use anyhow::{Result, ensure};

use crate::engine::random::Generator;

const MAX_SAMPLES: usize = 1_000_000;
/// The length of the Sobol sequence that the library has.
const MAX_SOBOL: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Sampling {
    /// A Latin hypercube: each range is cut into equal parts, and each part is used once
    Lhs,
    /// A scrambled Sobol sequence, which is most even when the samples are a power of two
    Sobol,
}

impl Sampling {
    /// Points in the unit cube.
    pub fn shares(self, count: usize, dimensions: usize, seed: i64) -> Result<Vec<Vec<f64>>> {
        ensure!(count <= MAX_SAMPLES, "the limit is a million samples");
        let mut points = vec![Vec::with_capacity(dimensions); count];
        let mut random = Generator::new(seed as u64);
        if self == Self::Sobol {
            let fits = count <= MAX_SOBOL && dimensions <= sobol_burley::NUM_DIMENSIONS as usize;
            ensure!(
                fits,
                "a Sobol sample has at most {MAX_SOBOL} points of 256 parameters; use --sample lhs"
            );
            let scramble = random.index(1 << 32) as u32;
            for (at, point) in (0..).zip(&mut points) {
                point.extend(
                    (0..dimensions as u32)
                        .map(|axis| f64::from(sobol_burley::sample(at, axis, scramble))),
                );
            }
            return Ok(points);
        }
        for _ in 0..dimensions {
            let mut parts: Vec<usize> = (0..count).collect();
            random.shuffle(&mut parts);
            for (point, part) in points.iter_mut().zip(parts) {
                point.push((part as f64 + random.unit()) / count as f64);
            }
        }
        Ok(points)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::engine::seeded(100))]

        #[test]
        fn a_sample_uses_each_part_of_each_range_once(power in 0..7u32, dimensions in 1..6usize, seed: i64) {
            let count = 1 << power;
            for sampling in [Sampling::Lhs, Sampling::Sobol] {
                let points = sampling.shares(count, dimensions, seed).unwrap();
                for axis in 0..dimensions {
                    let mut parts: Vec<_> = points.iter().map(|point| (point[axis] * count as f64) as usize).collect();
                    parts.sort_unstable();
                    prop_assert!(parts.into_iter().eq(0..count));
                }
            }
        }
    }
}
