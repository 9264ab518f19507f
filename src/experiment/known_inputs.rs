//! The files that the runs of an experiment have read. Every run must have found the same in them,
//! or the runs cannot be compared.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use anyhow::{Result, bail};

use crate::host::overlay::{Aspect, Input, Shared, UNSTEADY};

/// The state that the runs found, by path and aspect.
#[derive(Default)]
pub struct KnownInputs(BTreeMap<(String, Aspect), String>);

impl KnownInputs {
    /// Adds the inputs of a run, and gives those that are new.
    pub fn add(&mut self, inputs: Vec<Input>) -> Result<Vec<Input>> {
        let mut new = Vec::new();
        for input in inputs {
            match self.0.entry((input.path.clone(), input.aspect)) {
                Entry::Occupied(known) if *known.get() == input.found => {}
                Entry::Vacant(place) if input.found != UNSTEADY => {
                    place.insert(input.found.clone());
                    new.push(input);
                }
                _ => bail!(
                    "'{}' has changed while the runs were reading it, so they cannot be compared",
                    input.path
                ),
            }
        }
        Ok(new)
    }

    /// A path that is no longer as the runs found it. Paths that are not valid UTF-8 cannot be checked.
    pub fn changed(&self, shared: &Shared) -> Option<&str> {
        let differs = |((path, aspect), found): &(&(String, Aspect), &String)| {
            !path.contains(char::REPLACEMENT_CHARACTER) && shared.find(path, *aspect) != **found
        };
        self.0.iter().find(differs).map(|((path, _), _)| path.as_str())
    }
}
