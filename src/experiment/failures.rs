//! The failed runs of an experiment by their error, each with what it takes to repeat it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::repeat::Repeat;
use crate::render::report::Section;

/// How many errors are listed, and how many runs of each.
const MAX_ERRORS: usize = 30;
const MAX_RUNS: usize = 200;

pub struct Failed {
    /// Its number in `runs.csv`, if it has one.
    pub run: Option<usize>,
    pub set: BTreeMap<String, String>,
    pub seed: i64,
    pub error: String,
}

#[derive(Default)]
struct Group {
    count: usize,
    first: Vec<Failed>,
}

#[derive(Default)]
pub struct Failures {
    pub count: usize,
    groups: BTreeMap<String, Group>,
}

/// An error without the numbers that it quotes, so that like errors are grouped. Its line is kept.
fn kind(error: &str) -> String {
    let (place, message) = error.split_once(": ").unwrap_or(("", error));
    let is_word = |word: &&str| !word.contains(|c: char| c.is_ascii_digit());
    [place].into_iter().chain(message.split(' ').filter(is_word)).collect::<Vec<_>>().join(" ")
}

impl Group {
    fn section(&self, names: &[&str], repeat: &Repeat) -> Section {
        let example = &self.first[0];
        let differ = self.first.iter().any(|failed| failed.error != example.error);
        let heading = example.run.map(|_| "run").into_iter().chain(names.iter().copied());
        let heading = heading.chain(["seed"]).chain(differ.then_some("error")).map(str::to_owned);
        let row = |Failed { run, set, seed, error }: &Failed| {
            let values = names.iter().map(|&name| set[name].clone());
            let cells = run.map(|run| run.to_string()).into_iter().chain(values);
            cells.chain([seed.to_string()]).chain(differ.then(|| error.clone())).collect()
        };
        let rows: Vec<_> =
            [heading.collect()].into_iter().chain(self.first.iter().map(row)).collect();

        let plural = if self.count == 1 { "" } else { "s" };
        let mut section =
            Section::new(&format!("{} run{plural} failed: {}", self.count, example.error));
        if self.count > MAX_RUNS {
            section = section.text(&format!("These are the first {MAX_RUNS}."));
        }
        section
            .table(&rows)
            .command("To repeat the first:", &repeat.command(&example.set, example.seed))
    }
}

impl Failures {
    pub fn add(&mut self, failed: Failed) {
        self.count += 1;
        let kind = kind(&failed.error);
        if self.groups.len() < MAX_ERRORS || self.groups.contains_key(&kind) {
            let group = self.groups.entry(kind).or_default();
            group.count += 1;
            group.first.extend((group.count <= MAX_RUNS).then_some(failed));
        }
    }

    /// A section of the report for each error, the most frequent first. `names` are the parameters that vary.
    pub fn sections(&self, names: &[&str], repeat: &Repeat) -> Vec<Section> {
        let mut groups: Vec<_> = self.groups.values().collect();
        groups.sort_by_key(|group| Reverse(group.count));
        let rest = self.count - groups.iter().map(|group| group.count).sum::<usize>();
        let more =
            (rest > 0).then(|| Section::new(&format!("{rest} more failed, with other errors")));
        groups.iter().map(|group| group.section(names, repeat)).chain(more).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_are_one_kind_if_only_the_numbers_in_their_message_differ() {
        assert_eq!(kind("m.lua:3: 0.5 is too low"), kind("m.lua:3: -2e9 is too low"));
        assert_ne!(kind("m.lua:3: too low"), kind("m.lua:4: too low"));
        assert_ne!(kind("m.lua:3: too low"), kind("m.lua:3: too high"));
    }
}
