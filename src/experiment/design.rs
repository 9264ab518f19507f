//! Which values of the parameters an experiment tries.

use std::collections::HashMap;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::data::table::Exact;
use crate::data::{self, Options, csv};
use crate::engine::random::Generator;
use crate::host::Parameter;

/// The most values of one parameter, and the most samples.
const MAX_LEVELS: usize = 1_000_000;
/// The length of the Sobol sequence that the library has.
const MAX_SOBOL: usize = 1 << 16;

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

fn number(text: &str) -> Option<f64> {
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

    fn all(&self, name: &str) -> Result<Vec<String>> {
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
fn meant<'a>(name: &str, parameters: &'a [Parameter]) -> Option<(&'a str, &'a Parameter)> {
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
        let mut points = vec![Vec::with_capacity(dimensions); count.min(MAX_LEVELS)];
        let mut random = Generator::new(seed as u64);
        ensure!(count <= MAX_LEVELS, "the limit is a million samples");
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

/// Parameters whose values go together, as `--set` takes them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub names: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Block {
    pub fn single(name: &str, values: Vec<String>) -> Self {
        Self {
            names: vec![name.to_owned()],
            rows: values.into_iter().map(|value| vec![value]).collect(),
        }
    }

    /// A table with a column for each parameter.
    pub fn read(path: &Path) -> Result<Self> {
        data::reading(path, || {
            let table = csv::read(path, &Options::default())?;
            ensure!(table.rows > 0, "it has no rows below the names of the parameters");
            let row = |row: usize| {
                let value = |column: &data::table::Column| {
                    let text = column.values[row].to_string();
                    ensure!(!text.is_empty(), "row {} has no value for '{}'", row + 1, column.name);
                    Ok(text)
                };
                table.columns.iter().map(value).collect()
            };
            let rows = (0..table.rows).map(row).collect::<Result<_>>()?;
            Ok(Self { names: table.columns.into_iter().map(|column| column.name).collect(), rows })
        })
    }

    /// Spells names and values as the model does, so that 0.50 and 0.5 are one experiment.
    fn adapt(&mut self, parameters: &[Parameter]) {
        for (at, name) in self.names.iter_mut().enumerate() {
            let Some((known, parameter)) = meant(name, parameters) else { continue };
            *name = known.to_owned();
            for value in self.rows.iter_mut().map(|row| &mut row[at]) {
                let option =
                    parameter.options.iter().find(|option| option.eq_ignore_ascii_case(value));
                match (number(value).filter(|_| parameter.is_number), option) {
                    (Some(number), _) => *value = Exact(number).to_string(),
                    (None, Some(option)) if !parameter.options.contains(value) => {
                        value.clone_from(option)
                    }
                    _ => {}
                }
            }
        }
    }
}

/// Every combination of one row from each block. The last block changes fastest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Block>", into = "Vec<Block>")]
pub struct Design {
    pub blocks: Vec<Block>,
    /// For each row of each block, how many equal rows come before it.
    repeats: Vec<Vec<u32>>,
}

impl From<Vec<Block>> for Design {
    fn from(blocks: Vec<Block>) -> Self {
        let repeats = |block: &Block| {
            let mut seen = HashMap::new();
            block
                .rows
                .iter()
                .map(|row| *seen.entry(row).and_modify(|count| *count += 1).or_insert(0))
                .collect()
        };
        Self { repeats: blocks.iter().map(repeats).collect(), blocks }
    }
}

impl From<Design> for Vec<Block> {
    fn from(design: Design) -> Self {
        design.blocks
    }
}

impl Design {
    /// Crosses `factors` and `fixed`. With a `sample` (its kind, size and seed), ranges are sampled together.
    pub fn new(
        mut factors: Vec<Factor>,
        sample: Option<(Sampling, usize, i64)>,
        fixed: Vec<Block>,
        parameters: &[Parameter],
    ) -> Result<Self> {
        let (mut blocks, mut names, mut ranges) = (Vec::new(), Vec::new(), Vec::new());
        factors.iter_mut().for_each(|factor| factor.adapt(parameters));
        for Factor { name, levels } in factors {
            match levels {
                Levels::List(values) => blocks.push(Block::single(&name, values)),
                Levels::Range(range) if sample.is_none() => {
                    blocks.push(Block::single(&name, range.all(&name)?))
                }
                Levels::Range(range) => {
                    names.push(name);
                    ranges.push(range);
                }
            }
        }
        if let Some((sampling, count, seed)) = sample {
            ensure!(!ranges.is_empty(), "--sample needs a range, as in --vary NAME=LOW:HIGH");
            let row = |shares: Vec<f64>| {
                ranges.iter().zip(shares).map(|(range, share)| range.at(share)).collect()
            };
            let rows = sampling.shares(count, ranges.len(), seed)?.into_iter().map(row).collect();
            blocks.insert(0, Block { names, rows });
        }
        blocks.extend(fixed);
        blocks.iter_mut().for_each(|block| block.adapt(parameters));

        let design = Self::from(blocks);
        for (at, name) in design.names().enumerate() {
            ensure!(design.names().take(at).all(|other| other != name), "'{name}' is given twice");
        }
        Ok(design)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.blocks.iter().flat_map(|block| &block.names).map(String::as_str)
    }

    pub fn points(&self) -> usize {
        self.blocks.iter().fold(1, |count, block| count.saturating_mul(block.rows.len()))
    }

    /// The row of each block that a point uses.
    pub fn rows(&self, mut point: usize) -> Vec<usize> {
        let mut rows = vec![0; self.blocks.len()];
        for (row, block) in rows.iter_mut().zip(&self.blocks).rev() {
            (*row, point) = (point % block.rows.len(), point / block.rows.len());
        }
        rows
    }

    /// The value of each parameter at a point.
    pub fn values(&self, point: usize) -> impl Iterator<Item = &str> {
        self.blocks
            .iter()
            .zip(self.rows(point))
            .flat_map(|(block, row)| &block.rows[row])
            .map(String::as_str)
    }

    /// Text that tells a point from all others, wherever it stands in whatever design.
    pub fn identity(&self, point: usize) -> String {
        let mut parts = Vec::new();
        for ((block, repeats), row) in self.blocks.iter().zip(&self.repeats).zip(self.rows(point)) {
            let part = |(name, value)| format!("{name}={value}#{}\n", repeats[row]);
            parts.extend(block.names.iter().zip(&block.rows[row]).map(part));
        }
        parts.sort_unstable();
        parts.concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn design(factors: &[&str]) -> Result<Design> {
        let factors = factors.iter().map(|text| text.parse()).collect::<Result<_>>()?;
        Design::new(factors, None, Vec::new(), &[])
    }

    fn points(factors: &[&str]) -> String {
        let design = design(factors).unwrap();
        let point = |at| design.values(at).collect::<Vec<_>>().join("/");
        (0..design.points()).map(point).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn factors_are_crossed_and_steps_are_exact() {
        assert_eq!(points(&["a=1:3", "b=x, y"]), "1/x 1/y 2/x 2/y 3/x 3/y");
        assert_eq!(points(&["a=-0.3:0.35:0.1"]), "-0.3 -0.2 -0.1 0 0.1 0.2 0.3");
        assert_eq!(points(&["a=C:/data.csv"]), "C:/data.csv");
    }

    #[test]
    fn doubtful_factors_are_refused() {
        for text in
            ["a", "a=", "a=1,,2", "a=2:1", "a=0:1", "a=0:1:0", "a=0,1:0,5", "a=1:x", "a=0:1:1e-9"]
        {
            assert!(design(&[text]).is_err(), "{text}");
        }
        assert!(design(&["a=1", "a=2"]).is_err());
    }

    #[test]
    fn a_point_keeps_its_identity_in_another_design_and_no_two_share_one() {
        let (small, large) =
            (design(&["a=2", "b=x"]).unwrap(), design(&["b=y,x", "a=1:3"]).unwrap());
        assert_eq!(small.identity(0), large.identity(4));
        let twice = design(&["a=1,1"]).unwrap();
        assert_ne!(twice.identity(0), twice.identity(1));
    }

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
