//! `study.json`, which defines a sweep. With it any process can finish the sweep, and can refuse to
//! add the runs of a different one.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::design::Design;
use crate::data::{self, atomic::Staged};
use crate::host::Rng;

/// The version of the layout of a study's folder, its journal included.
pub const FORMAT: u32 = 1;
pub const MAX_RUNS: usize = 10_000_000;
/// How many different seeds runs can get. A spreadsheet would round a seed with more digits.
const SEEDS: u64 = 99_999_999_999;
const FILE: &str = "study.json";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Study {
    pub format: u32,
    pub terrars: String,
    pub script: String,
    pub model: Option<String>,
    /// The digests of the model's files, in their own order.
    pub sources: Vec<String>,
    pub seed: i64,
    pub rng: Rng,
    pub replicates: usize,
    pub record: Vec<String>,
    pub every: Option<f64>,
    pub design: Design,
}

/// The seed of one replicate of whatever `identity` names.
pub fn seed_for(seed: i64, identity: &str, replicate: usize) -> i64 {
    let hash =
        twox_hash::XxHash64::oneshot(seed as u64, format!("{identity}{replicate}").as_bytes());
    (hash % SEEDS + 1) as i64
}

/// Reads one of a study's JSON files, if it is there.
pub(super) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    if !path.exists() {
        return Ok(None);
    }
    data::reading(path, || {
        let json: serde_json::Value = serde_json::from_slice(&std::fs::read(path)?)?;
        ensure!(
            json["format"] == FORMAT,
            "it has format {}, which needs a later terrars",
            json["format"]
        );
        Ok(Some(serde_json::from_value(json)?))
    })
}

/// Removes the files of a study that has only just begun. Any failure is ignored.
pub fn abandon(folder: &Path) {
    let _ = ["runs", "journal", "claims"].map(|name| std::fs::remove_dir_all(folder.join(name)));
    let _ = std::fs::remove_file(folder.join(FILE)).and_then(|()| std::fs::remove_dir(folder));
}

impl Study {
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        read_json(&folder.join(FILE))
    }

    /// Writes the study to a folder, unless the folder already has one. Gives the folder's study.
    pub fn settle_in(&self, folder: &Path) -> Result<Self> {
        if let Some(earlier) = Self::read(folder)? {
            return Ok(earlier);
        }
        let staged = Staged::new(&folder.join(FILE), |out| {
            serde_json::to_writer_pretty(&mut *out, self)?;
            Ok(writeln!(out)?)
        });
        // Another shard may get there first.
        let written = staged?.commit_new();
        Self::read(folder)?.map_or_else(|| written.and(None.context("the study has gone")), Ok)
    }

    /// Names the first thing in which another study differs from this one.
    pub fn difference(&self, other: &Self) -> Option<&'static str> {
        let differences = [
            ("the model's source", self.sources != other.sources || self.model != other.model),
            ("--seed", self.seed != other.seed),
            ("the values of the parameters", self.design != other.design),
            ("--replicates", self.replicates != other.replicates),
            ("--record", self.record != other.record),
            ("--every", self.every != other.every),
            ("--rng", self.rng != other.rng),
        ];
        differences.into_iter().find_map(|(what, differs)| differs.then_some(what))
    }

    /// The number of runs. They count from zero here, and from one in the tables.
    pub fn runs(&self) -> usize {
        self.design.points().saturating_mul(self.replicates)
    }

    pub fn seed_of(&self, run: usize) -> i64 {
        seed_for(self.seed, &self.design.identity(run / self.replicates), run % self.replicates + 1)
    }

    pub fn settings_of(&self, run: usize) -> BTreeMap<String, String> {
        let pairs = self.design.names().zip(self.design.values(run / self.replicates));
        pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
    }

    /// Where a run's own files go.
    pub fn folder_of(&self, folder: &Path, run: usize) -> PathBuf {
        folder.join("runs").join(format!("{:01$}", run + 1, self.runs().to_string().len()))
    }
}
