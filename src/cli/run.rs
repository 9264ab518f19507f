//! `terrars run`: runs a model.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::record::Record;
use super::{Usage, models, results};
use crate::host::embedded::Model;
use crate::host::{Host, Outcome, Request, Rng, Script, Settings, monitor};

/// Lua's numbers hold whole values exactly up to here.
const MAX_SEED: i64 = 1 << 53;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A Lua file, or the name of a built-in model
    #[arg(value_name = "MODEL")]
    script: String,

    /// Seed the run. It also replaces the first seed that the model sets
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(i64).range(-MAX_SEED..=MAX_SEED))]
    seed: Option<i64>,

    /// Set a parameter of the Model; repeat it for several
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,

    /// List the Model's parameters instead of running it
    #[arg(long)]
    params: bool,

    /// Choose a Model, when the file defines several
    #[arg(long, value_name = "NAME")]
    model: Option<String>,

    /// Keep the results in this new or empty folder, or nowhere [default: MODEL.out/001, 002, ...]
    #[arg(long, value_name = "DIR|none")]
    out: Option<PathBuf>,

    /// Show no progress, notes or warnings
    #[arg(long, short)]
    quiet: bool,

    /// Stop at the first warning
    #[arg(long)]
    strict: bool,

    /// Where random numbers come from
    #[arg(long, value_enum, default_value_t)]
    rng: Rng,

    /// Turn off the loader's optimisations. Results stay the same
    #[arg(long)]
    no_inline: bool,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE, as in cars=50")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

pub(super) fn run(args: &Args) -> Result<()> {
    let script = find_script(&args.script)?;
    let record = !args.params && args.out.as_deref().is_none_or(|out| out != "none");
    let named = args.out.as_deref().filter(|_| record).map(results::claim).transpose()?;
    // The model may change the working directory.
    let start = std::env::current_dir()?;

    let settings = Settings {
        seed: args.seed.unwrap_or_else(|| rand::random_range(1..1_000_000_000)),
        seed_wins: args.seed.is_some(),
        rng: args.rng,
        inline: !args.no_inline,
        strict: args.strict,
        quiet: args.quiet,
        record,
    };
    let set = args.set.iter().cloned().collect();
    let request = Request { model: args.model.clone(), set, describe: args.params };
    monitor::start(args.quiet, (args.seed.is_none() && !args.params).then_some(settings.seed))?;

    // Never dropped: freeing a large model can take longer than running it.
    let host = Box::leak(Box::new(Host::new(&settings)?));
    let outcome = host.launch(&script, &request).unwrap_or_else(|diagnostic| {
        monitor::say(&diagnostic.error());
        monitor::exit(if diagnostic.usage { 2 } else { 1 })
    });
    if args.params {
        list_parameters(&outcome)?;
    }
    let exhibits = host.exhibits();
    let folder = match named {
        Some(folder) => folder,
        None if exhibits.is_empty() => return Ok(()),
        None => results::next_folder(&start, &script.name)?,
    };
    results::write(&folder, &Record::new(&args.script, &settings, &request, &outcome)?, &exhibits)?;
    let shown = if exhibits.is_empty() { folder } else { folder.join("report.html") };
    monitor::note(&format!("results in {}", shown.strip_prefix(&start).unwrap_or(&shown).display()));
    Ok(())
}

/// Reads a file, or else the built-in model of that name.
fn find_script(name: &str) -> Result<Script> {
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

fn list_parameters(outcome: &Outcome) -> Result<()> {
    let rows = outcome.parameters.iter().map(|p| [p.name.as_str(), &p.value, &p.accepts]);
    let rows: Vec<_> = [["parameter", "value", "accepts"]].into_iter().chain(rows).collect();
    let [names, values] =
        [0, 1].map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    let mut out = std::io::stdout().lock();
    for [name, value, accepts] in rows {
        writeln!(out, "{name:names$}  {value:values$}  {accepts}")?;
    }
    Ok(())
}
