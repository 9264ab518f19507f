//! The form: the parameters and the seed as they were typed, and what is wrong with them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::engine::random::MAX_SEED;

/// Some text for each of some parameters, by name.
pub type Texts = BTreeMap<String, String>;

/// The parameters and the seed with which the model is to be read.
pub struct Wishes {
    pub set: Texts,
    /// The seed, if the form has changed it.
    pub seed: Option<i64>,
}

#[derive(Deserialize)]
#[serde(tag = "name", rename_all = "lowercase")]
pub(super) enum Edit {
    Type { parameter: String, value: String },
    Seed { value: String },
    Defaults,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Form {
    /// As `lua/explore/form.lua` describes them.
    pub parameters: serde_json::Value,
    /// The values that replace the model's own, and those of them that the run was started with.
    pub typed: Texts,
    applied: Texts,
    problems: Texts,
    /// A seed that no run has used yet.
    seed: Option<String>,
    seed_problem: Option<&'static str>,
    /// A message about values that were dropped, since the model no longer has their parameters.
    pub notice: Option<String>,
}

impl Form {
    pub fn edit(&mut self, edit: Edit) {
        self.notice = None;
        match edit {
            Edit::Type { parameter, value } => {
                self.problems.remove(&parameter);
                self.typed.insert(parameter, value);
            }
            Edit::Seed { value } => (self.seed, self.seed_problem) = (Some(value), None),
            Edit::Defaults => (self.typed, self.problems) = Default::default(),
        }
    }

    /// The typed seed, if it is one. Otherwise this notes why not.
    fn check_seed(&mut self) -> Option<i64> {
        let seed = self.seed.as_ref()?.trim().parse::<i64>().ok();
        let seed = seed.filter(|seed| (-MAX_SEED..=MAX_SEED).contains(seed));
        self.seed_problem = seed.is_none().then_some("the seed must be a whole number, up to 2^53");
        seed
    }

    /// Notes what is wrong with the parameters, and gives whether the whole form is valid.
    pub fn judge(&mut self, problems: Texts) -> bool {
        self.check_seed();
        self.problems = problems;
        self.problems.is_empty() && self.seed_problem.is_none()
    }

    /// Hands the form's values to a new reading, after replacing them if others are `given`.
    pub fn apply(&mut self, given: Option<Texts>) -> Wishes {
        if let Some(given) = given {
            (self.typed, self.seed, self.seed_problem) = (given, None, None);
        }
        let seed = self.check_seed();
        self.seed.take_if(|_| seed.is_some());
        (self.applied, self.problems) = (self.typed.clone(), Texts::new());
        Wishes { set: self.typed.clone(), seed }
    }

    pub fn forget(&mut self, names: &[String]) {
        let sentences = names.iter().filter_map(|name| {
            let value = self.typed.remove(name)?;
            Some(format!(
                "The model has no parameter '{name}', so its value, {value}, is not used."
            ))
        });
        self.notice = Some(sentences.collect::<Vec<_>>().join("\n"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_is_a_whole_number_that_lua_holds_exactly() {
        for (text, seed) in [
            (" -7 ", Some(-7)),
            ("9007199254740992", Some(1 << 53)),
            ("9007199254740993", None),
            ("1.5", None),
            ("", None),
        ] {
            let mut form = Form::default();
            form.edit(Edit::Seed { value: text.to_owned() });
            assert_eq!(form.judge(Texts::new()), seed.is_some(), "{text}");
            assert_eq!(form.apply(None).seed, seed, "{text}");
        }
    }
}
