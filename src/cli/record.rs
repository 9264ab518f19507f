//! `run.json`: what it takes to repeat a run, kept beside its results.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use crate::data::atomic;
use crate::host::{Outcome, Request, Rng, Settings};
use crate::render::{Exhibit, report};

/// The version of this file's layout.
const FORMAT: u32 = 1;

#[derive(Serialize)]
pub(super) struct Record<'a> {
    format: u32,
    terrars: &'static str,
    script: &'a str,
    model: Option<&'a str>,
    parameters: BTreeMap<&'a str, &'a str>,
    seed: i64,
    rng: Rng,
    command: String,
    status: &'static str,
    /// Why the run is unfinished.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

/// The command that repeats a run.
pub(super) fn command(script: &str, request: &Request, seed: i64, rng: Rng) -> Result<String> {
    let mut command = vec!["terrars".to_owned(), "run".to_owned(), script.to_owned()];
    let mut option = |name: &str, value: String| command.extend([name.to_owned(), value]);
    request.model.iter().for_each(|model| option("--model", model.clone()));
    request.set.iter().for_each(|(name, value)| option("--set", format!("{name}={value}")));
    option("--seed", seed.to_string());
    if rng == Rng::Terrame {
        option("--rng", "terrame".to_owned());
    }
    Ok(shlex::try_join(command.iter().map(String::as_str))?)
}

impl<'a> Record<'a> {
    pub fn new(
        script: &'a str,
        settings: &Settings,
        request: &'a Request,
        outcome: &'a Outcome,
        unfinished: Option<String>,
    ) -> Result<Self> {
        let values =
            outcome.parameters.iter().map(|parameter| (&*parameter.name, &*parameter.value));
        Ok(Self {
            format: FORMAT,
            terrars: env!("CARGO_PKG_VERSION"),
            script,
            model: outcome.model.as_deref(),
            parameters: values.collect(),
            seed: outcome.seed,
            rng: settings.rng,
            command: command(script, request, outcome.seed, settings.rng)?,
            status: if unfinished.is_some() { "unfinished" } else { "finished" },
            reason: unfinished,
        })
    }

    /// Writes the page that shows the run, and its pictures.
    pub fn report(&self, folder: &Path, exhibits: &[Exhibit]) -> Result<()> {
        let facts = [
            ("seed", self.seed.to_string()),
            ("terrars", self.terrars.to_owned()),
            ("to repeat it", self.command.clone()),
        ];
        let reason = self.reason.iter().map(|reason| (self.status, reason.clone()));
        let facts: Vec<_> = reason.chain(facts).collect();
        let mark = if self.reason.is_some() { " (unfinished)" } else { "" };
        let title = format!("{}{mark}", self.model.unwrap_or(self.script));
        let parameters: Vec<_> =
            self.parameters.iter().map(|(&name, &value)| (name, value.to_owned())).collect();
        report::save(folder, &title, &facts, &parameters, exhibits)
    }

    pub fn is_finished(&self) -> bool {
        self.reason.is_none()
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        atomic::write(
            &folder.join("run.json"),
            format!("{}\n", serde_json::to_string_pretty(self)?).as_bytes(),
        )
    }
}
