//! `run.json`: what it takes to repeat a run, kept beside its results.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use crate::data::atomic;
use crate::experiment::repeat::Repeat;
use crate::host::{Outcome, Request, Rng, Settings};
use crate::render::Exhibit;
use crate::render::report::{Report, Section};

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

impl<'a> Record<'a> {
    pub fn new(
        script: &'a str,
        settings: &Settings,
        request: &'a Request,
        outcome: &'a Outcome,
        unfinished: Option<String>,
    ) -> Self {
        let values =
            outcome.parameters.iter().map(|parameter| (&*parameter.name, &*parameter.value));
        Self {
            format: FORMAT,
            terrars: env!("CARGO_PKG_VERSION"),
            script,
            model: outcome.model.as_deref(),
            parameters: values.collect(),
            seed: outcome.seed,
            rng: settings.rng,
            command: Repeat::new(script, settings, request).command(&request.set, outcome.seed),
            status: if unfinished.is_some() { "unfinished" } else { "finished" },
            reason: unfinished,
        }
    }

    /// Writes the page that shows the run, and its pictures.
    pub fn report(&self, folder: &Path, exhibits: &[Exhibit]) -> Result<()> {
        let facts = [("seed", self.seed.to_string()), ("terrars", self.terrars.to_owned())];
        let run = Section::new("Run").facts(facts).command("To repeat it:", &self.command);
        let values = self.parameters.iter().map(|(name, &value)| (name, value.to_owned()));
        let parameters = (values.len() > 0).then(|| Section::new("Parameters").facts(values));
        let alert = |reason| {
            format!(
                "This run is unfinished ({reason}). The pictures show only what it had reached."
            )
        };
        let mark = if self.reason.is_some() { " (unfinished)" } else { "" };
        let report = Report {
            title: format!("{}{mark}", self.model.unwrap_or(self.script)),
            alerts: self.reason.iter().map(alert).collect(),
            before: Vec::new(),
            after: parameters.into_iter().chain([run]).collect(),
        };
        report.save(folder, exhibits)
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
