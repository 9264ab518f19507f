//! Statistics of a whole raster, or of each zone in it. Nodata takes no part.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Raster;
use super::produce::PIECE;

/// The cells in one task. It is fixed, because sums of doubles depend on their grouping.
const TASK: usize = 64 * PIECE;

/// What is known of some values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    pub count: f64,
    pub sum: f64,
    pub min: f64,
    pub max: f64,
    /// The sum of squared differences from the mean.
    scatter: f64,
}

impl Default for Summary {
    fn default() -> Self {
        Self { count: 0.0, sum: 0.0, min: f64::INFINITY, max: f64::NEG_INFINITY, scatter: 0.0 }
    }
}

impl Summary {
    /// Summarises the values that are not NaN.
    pub fn of(values: &[f64]) -> Self {
        let count = fold(values, 0.0, |count, _| count + 1.0, |a, b| a + b);
        let sum = fold(values, 0.0, |sum, value| sum + value, |a, b| a + b);
        let mean = sum / count;
        let (lower, higher) = (|a, b| if b < a { b } else { a }, |a, b| if b > a { b } else { a });
        Self {
            count,
            sum,
            min: fold(values, f64::INFINITY, lower, lower),
            max: fold(values, f64::NEG_INFINITY, higher, higher),
            scatter: fold(values, 0.0, |sum, value| sum + (value - mean).powi(2), |a, b| a + b),
        }
    }

    pub fn mean(&self) -> f64 {
        self.sum / self.count
    }

    /// The standard deviation of the values themselves, not of a population that they sample.
    pub fn deviation(&self) -> f64 {
        (self.scatter / self.count).sqrt()
    }

    /// Chan's formula, which keeps its precision for values far from zero.
    fn join(self, other: Self) -> Self {
        let count = self.count + other.count;
        let weight = self.count * other.count;
        let between =
            if weight > 0.0 { (self.mean() - other.mean()).powi(2) * weight / count } else { 0.0 };
        let (min, max) = (self.min.min(other.min), self.max.max(other.max));
        Self {
            count,
            sum: self.sum + other.sum,
            min,
            max,
            scatter: self.scatter + other.scatter + between,
        }
    }
}

/// Folds in eight independent runs, which the compiler turns into vector instructions.
#[inline(always)]
fn fold(
    values: &[f64],
    start: f64,
    add: impl Fn(f64, f64) -> f64,
    join: impl Fn(f64, f64) -> f64,
) -> f64 {
    let add = |total, value: f64| if value.is_nan() { total } else { add(total, value) };
    let (groups, rest) = values.as_chunks::<8>();
    let runs = groups
        .iter()
        .fold([start; 8], |runs, group| std::array::from_fn(|at| add(runs[at], group[at])));
    rest.iter().copied().fold(runs.into_iter().fold(start, join), add)
}

/// Folds the pieces of each task in parallel, and lists the tasks' results in order.
fn by_task<T: Default + Send>(size: usize, add: impl Fn(&mut T, usize, usize) + Sync) -> Vec<T> {
    let task = |first: usize| {
        let mut result = T::default();
        (first..size.min(first + TASK))
            .step_by(PIECE)
            .for_each(|start| add(&mut result, start, PIECE.min(size - start)));
        result
    };
    (0..size).into_par_iter().step_by(TASK).map(task).collect()
}

pub fn of(raster: &Raster) -> Summary {
    let tasks = by_task(raster.size(), |summary: &mut Summary, start, count| {
        let values = &mut [0.0; PIECE][..count];
        raster.read(start, values);
        *summary = summary.join(Summary::of(values));
    });
    tasks.into_iter().fold(Summary::default(), Summary::join)
}

/// A summary for each value of `zones`, which has the same size, in ascending order.
pub fn zonal(raster: &Raster, zones: &Raster) -> Vec<(f64, Summary)> {
    type Zones = FxHashMap<u64, Summary>;
    fn add(all: &mut Zones, zone: u64, summary: Summary) {
        let known = all.entry(zone).or_default();
        *known = known.join(summary);
    }

    let tasks = by_task(raster.size(), |all: &mut Zones, start, count| {
        let [mut values, mut names] = [[0.0; PIECE]; 2];
        raster.read(start, &mut values[..count]);
        zones.read(start, &mut names[..count]);
        let mut at = 0;
        for run in names[..count].chunk_by(|a, b| a == b) {
            if !run[0].is_nan() {
                add(all, (run[0] + 0.0).to_bits(), Summary::of(&values[at..at + run.len()]));
            }
            at += run.len();
        }
    });
    let mut all = Zones::default();
    tasks.into_iter().flatten().for_each(|(zone, summary)| add(&mut all, zone, summary));
    let mut list: Vec<_> =
        all.into_iter().map(|(zone, summary)| (f64::from_bits(zone), summary)).collect();
    list.sort_by(|a, b| a.0.total_cmp(&b.0));
    list
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::random::Generator;
    use crate::engine::raster::focal::{Shape, Window};

    #[test]
    fn a_ramp_far_from_zero_has_the_textbook_moments() {
        let summary = of(&Raster::from_values(
            1000,
            300,
            (0..300_000).map(|at| 1e12 + f64::from(at)).collect(),
            None,
        ));
        assert_eq!((summary.count, summary.min, summary.max), (3e5, 1e12, 1e12 + 299_999.0));
        assert!((summary.deviation() / ((9e10 - 1.0) / 12.0f64).sqrt() - 1.0).abs() < 1e-9);
    }

    #[test]
    fn zones_leave_out_nodata_on_either_side() {
        let raster = Raster::from_values(5, 1, vec![1.0, 3.0, f64::NAN, 8.0, 9.0], None);
        let zones = Raster::from_values(5, 1, vec![7.0, 7.0, 7.0, f64::NAN, 2.0], None);
        let means: Vec<_> =
            zonal(&raster, &zones).iter().map(|(zone, summary)| (*zone, summary.mean())).collect();
        assert_eq!(means, [(2.0, 9.0), (7.0, 2.0)]);
    }

    #[test]
    fn the_number_of_threads_changes_no_bit() {
        let run = |threads| {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                let mut rng = Generator::new(1);
                let noise =
                    Raster::from_values(701, 500, (0..350_500).map(|_| rng.unit()).collect(), None);
                let window = Window { shape: Shape::Moore, radius: 1, centre: false, wrap: true };
                let smooth = window.diffuse(&noise.into(), 0.3).evaluate();
                (of(&smooth), zonal(&smooth, &smooth.convert(super::super::Kind::Byte)), smooth)
            })
        };
        assert!(run(1) == run(5));
    }
}
