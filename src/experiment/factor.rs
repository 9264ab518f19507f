//! A parameter to vary, as the command line gives it.

use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};

use crate::data::table::Exact;
use crate::host::Parameter;

const MAX_LEVELS: usize = 1_000_000;

/// Numbers from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: f64,
    pub high: f64,
    pub step: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Levels {
    List(Vec<String>),
    Range(Range),
}

/// A parameter to vary.
#[derive(Clone, Debug)]
pub struct Factor {
    pub name: String,
    pub levels: Levels,
}

impl FromStr for Factor {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        const FORMS: &str = "write NAME=A,B,C or NAME=LOW:HIGH or NAME=LOW:HIGH:STEP";
        let (name, values) = text.split_once('=').context(FORMS)?;
        let numbers: Option<Vec<f64>> = values.split(':').map(number).collect();
        let is_meant_as_range = values
            .split_once(':')
            .is_some_and(|(low, _)| low.split(',').all(|digits| number(digits).is_some()));
        let levels = match numbers.as_deref() {
            Some(&[low, high]) => Levels::Range(Range::new(low, high, None)?),
            Some(&[low, high, step]) => Levels::Range(Range::new(low, high, Some(step))?),
            _ if is_meant_as_range => bail!("{FORMS}, with a point as the decimal mark"),
            _ => Levels::List(values.split(',').map(|value| value.trim().to_owned()).collect()),
        };
        let has_gap = matches!(&levels, Levels::List(list) if list.contains(&String::new()));
        ensure!(!name.trim().is_empty() && !has_gap, FORMS);
        Ok(Self { name: name.trim().to_owned(), levels })
    }
}

pub(super) fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

impl Range {
    fn new(low: f64, high: f64, step: Option<f64>) -> Result<Self> {
        ensure!(low <= high && (high - low).is_finite(), "a range goes from LOW up to HIGH");
        ensure!(step.is_none_or(|step| step > 0.0), "the step must be positive");
        Ok(Self { low, high, step })
    }

    fn steps(&self, step: f64) -> f64 {
        ((self.high - self.low) / step + 1e-9).floor()
    }

    /// Rounded to the decimals that were typed, so that three steps of 0.1 make 0.3.
    fn after(&self, steps: f64, step: f64) -> f64 {
        let decimals =
            |number: f64| number.to_string().split_once('.').map_or(0, |(_, tail)| tail.len());
        let value = self.low + steps * step;
        number(&format!("{value:.*}", decimals(self.low).max(decimals(step)))).unwrap_or(value)
    }

    /// The value at a share of the range. Each step has an equal share.
    pub fn at(&self, share: f64) -> String {
        let value = match self.step {
            Some(step) => {
                self.after((share * (self.steps(step) + 1.0)).floor().min(self.steps(step)), step)
            }
            None => (self.low + share * (self.high - self.low)).min(self.high),
        };
        Exact(value).to_string()
    }

    /// The value at each step.
    pub(super) fn all(&self, name: &str) -> Result<Vec<String>> {
        let is_whole =
            self.low.fract() == 0.0 && self.high.fract() == 0.0 && self.high != self.low + 1.0;
        let step = self.step.or(is_whole.then_some(1.0)).with_context(|| {
            format!("'{name}' needs a step, as in {name}=LOW:HIGH:STEP, or else --sample")
        })?;
        ensure!(self.steps(step) < MAX_LEVELS as f64, "'{name}' has more than a million values");
        Ok((0..=self.steps(step) as u32)
            .map(|at| Exact(self.after(at.into(), step)).to_string())
            .collect())
    }
}

/// The parameter that a name means, in whatever letter case.
pub(super) fn meant<'a>(
    name: &str,
    parameters: &'a [Parameter],
) -> Option<(&'a str, &'a Parameter)> {
    let names = || {
        parameters
            .iter()
            .flat_map(|each| each.alias.iter().chain([&each.name]).map(move |name| (&**name, each)))
    };
    names()
        .find(|(known, _)| *known == name)
        .or_else(|| names().find(|(known, _)| known.eq_ignore_ascii_case(name)))
}

impl Factor {
    /// Takes the parameter's own spelling, and its step if the range has none.
    pub fn adapt(&mut self, parameters: &[Parameter]) {
        let Some((name, parameter)) = meant(&self.name, parameters) else { return };
        self.name = name.to_owned();
        if let Levels::Range(range) = &mut self.levels {
            range.step = range.step.or(parameter.step);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::engine::seeded(100))]

        #[test]
        fn any_text_gives_values_within_its_range_or_an_error(text in "a=[-0-9.,:e]{0,12}") {
            if let Ok(Factor { levels: Levels::Range(range), .. }) = text.parse() {
                for share in [0.0, 0.5, 1.0] {
                    let value: f64 = range.at(share).parse().unwrap();
                    prop_assert!(value >= range.low && value <= range.high + 1e-8 * range.step.unwrap_or(0.0));
                }
            }
        }
    }
}
