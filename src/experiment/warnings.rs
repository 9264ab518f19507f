//! The warnings of an experiment's runs: each once, with the number of runs that gave it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::host::monitor;

/// Warnings that quote a value can differ in every run.
const MAX_SHOWN: usize = 20;

#[derive(Default)]
pub struct Warnings(BTreeMap<String, usize>);

impl Warnings {
    /// Adds those of one run.
    pub fn add(&mut self, warnings: impl IntoIterator<Item = String>) {
        warnings.into_iter().for_each(|text| *self.0.entry(text).or_default() += 1);
    }

    /// The most frequent first.
    fn lines(&self) -> Vec<String> {
        let mut all: Vec<_> = self.0.iter().collect();
        all.sort_by_key(|&(_, runs)| Reverse(runs));
        let line = |&(text, &runs): &(&String, &usize)| {
            format!("{text} (in {runs} run{})", if runs == 1 { "" } else { "s" })
        };
        let rest = all.len().saturating_sub(MAX_SHOWN);
        let more = (rest > 0).then(|| format!("and {rest} more, which are no more frequent"));
        all.iter().take(MAX_SHOWN).map(line).chain(more).collect()
    }

    pub fn show(&self) {
        self.lines().iter().for_each(|line| monitor::note(&format!("warning: {line}")));
    }

    /// Rows for a report.
    pub fn facts<'a>(&self) -> impl Iterator<Item = (&'a str, String)> + use<'a> {
        self.lines().into_iter().map(|line| ("warning", line))
    }
}
