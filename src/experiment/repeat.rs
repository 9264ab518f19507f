//! The command that does one run again.

use std::collections::BTreeMap;

use crate::host::{Request, Rng, Settings};

/// What the commands for all the runs of a model share.
#[derive(Clone)]
pub struct Repeat {
    start: Vec<String>,
    end: Vec<&'static str>,
}

impl Repeat {
    pub fn new(script: &str, settings: &Settings, request: &Request) -> Self {
        let model = request.model.iter().flat_map(|model| ["--model", model]);
        let start =
            ["terrars", "run", script].into_iter().chain(model).map(str::to_owned).collect();
        let rng = ["--rng", "terrame"].into_iter().filter(|_| settings.rng == Rng::Terrame);
        Self { start, end: rng.chain(settings.strict.then_some("--strict")).collect() }
    }

    /// The command for some parameters and a seed, quoted for a shell.
    pub fn command(&self, set: &BTreeMap<String, String>, seed: i64) -> String {
        let set =
            set.iter().flat_map(|(name, value)| ["--set".to_owned(), format!("{name}={value}")]);
        let own: Vec<_> = set.chain(["--seed".to_owned(), seed.to_string()]).collect();
        let words =
            self.start.iter().chain(&own).map(String::as_str).chain(self.end.iter().copied());
        // With NUL allowed, quoting cannot fail.
        shlex::Quoter::new().allow_nul(true).join(words).unwrap_or_default()
    }
}
