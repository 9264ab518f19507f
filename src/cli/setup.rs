//! What every command that reads a model needs: the model, its parameters and its seed.

use std::path::Path;

use anyhow::{Context, Result};

use super::{Usage, models};
use crate::engine::random::MAX_SEED;
use crate::host::embedded::Model;
use crate::host::{Request, Rng, Script, Settings};

#[derive(clap::Args, Default)]
pub(super) struct Setup {
    /// Seed the run. It also governs every seed that the model sets
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(i64).range(-MAX_SEED..=MAX_SEED))]
    seed: Option<i64>,

    /// Set a parameter of the Model; repeat it for several
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,

    /// Choose a Model, when the file defines several
    #[arg(long, value_name = "NAME")]
    model: Option<String>,

    /// Stop at the first warning
    #[arg(long)]
    strict: bool,

    /// Where random numbers come from [default: default]
    #[arg(long, value_enum)]
    pub rng: Option<Rng>,

    /// Turn off the loader's optimisations. Results stay the same
    #[arg(long)]
    no_inline: bool,

    /// Leave every rule to Lua, and compile none to machine code. Results stay the same
    #[arg(long)]
    no_compile: bool,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE, as in cars=50")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

pub(super) fn positive(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite() && *number > 0.0);
    number.ok_or("it must be a positive number")
}

impl Setup {
    /// Without `--seed`, each call chooses a new one.
    pub fn settings(&self) -> Settings {
        Settings {
            seed: self.seed.unwrap_or_else(|| rand::random_range(1..1_000_000_000)),
            seed_wins: self.seed.is_some(),
            rng: self.rng.unwrap_or_default(),
            inline: !self.no_inline,
            compile: !self.no_compile,
            strict: self.strict,
            quiet: false,
            record: true,
            prompt: false,
        }
    }

    pub fn request(&self) -> Request {
        Request {
            model: self.model.clone(),
            set: self.set.iter().cloned().collect(),
            ..Request::default()
        }
    }
}

/// Reads a file, or else the built-in model of that name.
pub(super) fn find_script(name: &str) -> Result<Script> {
    let path = Path::new(name);
    if path.exists() && !path.is_dir() {
        let source = std::fs::read(path).with_context(|| format!("cannot read '{name}'"))?;
        return Ok(Script { name: name.to_owned(), source });
    }
    let with_extension = format!("{name}.lua");
    match Model::find(name) {
        // The user's own copy of a built-in model must not be passed over in silence.
        _ if Path::new(&with_extension).is_file() => find_script(&with_extension),
        Some(model) => Ok(model.script()),
        None if path.is_dir() => Err(Usage(format!("'{name}' is a folder, not a model")).into()),
        None => Err(models::unknown("there is no file or model named", name).into()),
    }
}
