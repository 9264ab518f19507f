//! The scale along one side of a picture.

/// A number to some significant digits.
pub fn rounded(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

/// A range with round numbers at its ends, and a step between ticks.
#[derive(Debug, PartialEq)]
pub struct Axis {
    low: f64,
    step: f64,
    steps: usize,
}

impl Axis {
    pub fn over(values: impl Iterator<Item = f64> + Clone) -> Self {
        let low = values.clone().reduce(f64::min).unwrap_or(0.0);
        let is_whole = values.clone().all(|value| value.fract() == 0.0);
        let high = values.reduce(f64::max).unwrap_or(1.0);
        let size = low.abs().max(high.abs());
        let is_flat = high - low <= size * 1e-12 + 1e-300;
        let pad = if is_flat { (size / 10.0).max(1.0) } else { 0.0 };
        let (low, high) = (low - pad, high + pad);

        let least = (high / 8.0 - low / 8.0).max(if is_whole { 1.0 } else { 0.0 });
        let power = 10f64.powf(least.log10().floor());
        let factor = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= least);
        let step = factor.unwrap_or(10.0) * power;
        let (first, last) = ((low / step + 1e-9).floor(), (high / step - 1e-9).ceil());
        Self { low: first * step, step, steps: ((last - first) as usize).clamp(1, 12) }
    }

    pub fn share(&self, value: f64) -> f64 {
        (value / self.step - self.low / self.step) / self.steps as f64
    }

    /// Each tick's share of the axis, and its text.
    pub fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        (0..=self.steps).map(|at| {
            let value = ((self.low / self.step).round() + at as f64) * self.step + 0.0;
            let power = self.step.log10().floor();
            let text = if (-6.0..7.0).contains(&power) || value == 0.0 {
                format!("{value:.*}", if power < -6.0 { 0 } else { -power as usize })
            } else {
                format!("{value:.*e}", (value.abs().log10().floor() - power) as usize)
            };
            (at as f64 / self.steps as f64, text)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(values: &[f64]) -> String {
        let axis = Axis::over(values.iter().copied());
        axis.ticks().map(|(_, text)| text).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_cover_the_values() {
        assert_eq!(ticks(&[3.0, 97.0]), "0 20 40 60 80 100");
        assert_eq!(ticks(&[-0.1, 0.4]), "-0.1 0.0 0.1 0.2 0.3 0.4");
        assert_eq!(ticks(&[5.5]), "4.5 5.0 5.5 6.0 6.5");
        assert_eq!(ticks(&[0.0, 1.0, 2.0]), "0 1 2");
        assert_eq!(ticks(&[0.0, 1e9]), "0 2e8 4e8 6e8 8e8 1.0e9");
    }
}
