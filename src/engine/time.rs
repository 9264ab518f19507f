//! Arithmetic on simulation times that gives the answer a modeller expects.
//!
//! In binary, three periods of 0.1 overshoot 0.3. So a time within rounding
//! error of a decimal or of a calendar fraction becomes exactly that number,
//! and repeated periods are multiplied rather than added up.

/// The relative error that a few floating-point operations can leave.
const ROUNDING: f64 = 4.0 * f64::EPSILON;

/// Millionths; seconds, hours, days, weeks and months of larger units; billionths.
const DENOMINATORS: [f64; 3] = [1e6, 3600.0 * 3.0 * 7.0 * 11.0 * 13.0 * 73.0, 1e9];

/// Past this many fractions, they lie closer together than rounding error.
const FINEST: f64 = (1u64 << 48) as f64;

/// Adding this leaves no bits for a fraction, and so rounds faster than a conversion.
const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;

/// Removes rounding error from `time`, if it is that close to a simple fraction.
pub fn tidy(time: f64) -> f64 {
    tidy_within(time, time.abs())
}

/// Like [`tidy`], for the result of a sum whose terms were as large as `magnitude`.
#[inline]
fn tidy_within(time: f64, magnitude: f64) -> f64 {
    // Adding zero turns -0 into 0.
    if time == time + ROUNDER - ROUNDER {
        return time + 0.0;
    }
    for denominator in DENOMINATORS {
        let (scaled, scale) = (time * denominator, magnitude * denominator);
        let whole = scaled + ROUNDER - ROUNDER;
        if scale < FINEST && (scaled - whole).abs() <= scale * ROUNDING {
            return whole / denominator;
        }
    }
    time
}

/// Whether `time` has come by `limit`, forgiving rounding error.
#[inline]
pub fn is_due(time: f64, limit: f64) -> bool {
    time <= limit || time - limit <= limit.abs().min(f64::MAX) * ROUNDING
}

/// The times of a periodic event, which do not drift.
#[derive(Clone, Copy, Debug, Default)]
pub struct Series {
    pub start: f64,
    pub period: f64,
    pub repeats: f64,
    pub latest: f64,
}

impl Series {
    /// The time one `period` after `time`. A new period or time starts a new series.
    #[inline]
    pub fn after(&mut self, time: f64, period: f64) -> f64 {
        if time != self.latest || period != self.period {
            *self = Self { start: time, period, repeats: 0.0, latest: time };
        }
        self.repeats += 1.0;
        let elapsed = self.repeats * period;
        self.latest = tidy_within(self.start + elapsed, self.start.abs() + elapsed);
        self.latest
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn after(start: f64, period: f64, repeats: u32) -> f64 {
        let mut series = Series::default();
        (0..repeats).fold(tidy(start), |time, _| series.after(time, period))
    }

    #[test]
    fn periods_add_up_exactly() {
        assert_eq!(after(0.0, 0.1, 3), 0.3);
        assert_eq!(after(0.0, 1.0 / 12.0, 36), 3.0);
        assert_eq!(after(2000.0, 1.0 / 52.0, 26), after(2000.0, 1.0 / 12.0, 6));
        assert_eq!(after(0.0, 1e-6, 1_000_000), 1.0);
        assert_eq!(after(-0.3, 0.1, 3).to_bits(), 0);
    }

    #[test]
    fn irrational_periods_do_not_drift() {
        let exact = 1e6 * std::f64::consts::PI;
        assert!((after(0.0, std::f64::consts::PI, 1_000_000) / exact - 1.0).abs() <= ROUNDING);
    }

    #[test]
    fn tiny_periods_advance() {
        let time = after(0.0, 1e-13, 3);
        assert!(time > 2.9e-13 && is_due(time, 3e-13));
    }

    proptest! {
        #![proptest_config(crate::engine::seeded(500))]

        #[test]
        fn decimal_periods_reach_the_decimal(start in -9999..9999i32, period in 1..9999u32, repeats in 1..300u32) {
            let expected = (f64::from(start) + f64::from(period * repeats)) / 1000.0;
            prop_assert_eq!(after(f64::from(start) / 1000.0, f64::from(period) / 1000.0, repeats), expected);
        }

        #[test]
        fn tidying_moves_a_time_by_rounding_error_only(time in -1e12..1e12f64, scale in -20..0i32) {
            let time = time * 10f64.powi(scale);
            prop_assert!((tidy(time) - time).abs() <= 2.0 * ROUNDING * time.abs());
        }
    }
}
