//! Means and their confidence intervals, without keeping the values.

use std::cell::RefCell;
use std::collections::HashMap;

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::data::table::Value;

/// The count, mean and sum of squared deviations of some numbers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    pub count: usize,
    mean: f64,
    squares: f64,
}

/// What a value counts as in a mean: true is one, and text is nothing.
pub fn number(value: &Value) -> Option<f64> {
    match *value {
        Value::Number(number) => Some(number),
        Value::Boolean(truth) => Some(f64::from(u8::from(truth))),
        Value::Null | Value::Text(_) => None,
    }
}

/// The 97.5% quantile of Student's t.
fn critical(freedom: usize) -> f64 {
    thread_local!(static KNOWN: RefCell<HashMap<usize, f64>> = RefCell::default());
    let find =
        || StudentsT::new(0.0, 1.0, freedom as f64).map_or(f64::NAN, |t| t.inverse_cdf(0.975));
    KNOWN.with_borrow_mut(|known| *known.entry(freedom).or_insert_with(find))
}

impl Moments {
    pub fn add(&mut self, value: &Value) {
        if let Some(mean) = number(value) {
            self.join(&Self { count: 1, mean, squares: 0.0 });
        }
    }

    pub fn join(&mut self, other: &Self) {
        if other.count == 0 {
            return;
        }
        let (gap, share) =
            (other.mean - self.mean, other.count as f64 / (self.count + other.count) as f64);
        self.squares += other.squares + gap * gap * share * self.count as f64;
        self.mean = if gap.is_finite() { self.mean + gap * share } else { self.mean + other.mean };
        self.count += other.count;
    }

    /// The mean, the standard deviation, and the ends of the mean's 95% interval. NaN if unknown.
    pub fn summary(&self) -> [f64; 4] {
        let (count, mean) = (self.count as f64, if self.count > 0 { self.mean } else { f64::NAN });
        let deviation =
            if self.count > 1 { (self.squares / (count - 1.0)).sqrt() } else { f64::NAN };
        let reach = critical(self.count.saturating_sub(1)) * deviation / count.sqrt();
        [mean, deviation, mean - reach, mean + reach]
    }

    /// A point of a plot: `x`, the mean, and the ends of its interval.
    pub fn estimate(&self, x: f64) -> [f64; 4] {
        let [mean, _, low, high] = self.summary();
        [x, mean, low, high]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_students() {
        let (mut first, mut second) = (Moments::default(), Moments::default());
        [1.0, 2.0, f64::NAN].iter().for_each(|&value| first.add(&value.into()));
        [3.0, 4.0, 5.0].iter().for_each(|&value| second.add(&value.into()));
        first.join(&second);
        // The variance is 2.5, and tables give t = 2.7764 for four degrees of freedom.
        let reach = 2.7764 * 0.5f64.sqrt();
        for (found, expected) in
            first.summary().iter().zip([3.0, 2.5f64.sqrt(), 3.0 - reach, 3.0 + reach])
        {
            assert!((found - expected).abs() < 1e-4, "{found} is not {expected}");
        }
    }
}
