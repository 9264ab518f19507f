//! Which values of the parameters an experiment tries.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::factor::{Factor, Levels, meant, number};
use super::sampling::Sampling;
use crate::data::table::Exact;
use crate::data::{self, Options, csv};
use crate::host::Parameter;

/// A table of parameters that vary together. Each row has a value for each, as `--set` takes it.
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
}
