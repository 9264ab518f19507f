//! Runs each script under `tests/lua` as a test: as it is, without the loader's optimisations,
//! with the attributes of cells and agents kept in columns or moved at random moments, and with every
//! rule compiled that can be.

use std::path::{Path, PathBuf};
use std::process::Command;

use libtest_mimic::{Arguments, Failed, Trial};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn run(script: &Path, flags: &[&str], forced: Option<(&str, &str)>) -> Result<(), Failed> {
    let scratch = tempfile::tempdir()?;
    let output = Command::new(env!("CARGO_BIN_EXE_terrars"))
        .arg("run")
        .arg(script)
        .args(["--strict", "--out", "none"])
        .args(flags)
        .env("LUA_PATH", format!("{ROOT}/tests/lua/?.lua"))
        .env("PROJECT", ROOT)
        .envs(forced)
        .current_dir(&scratch)
        .output()?;
    let [stdout, stderr] = [output.stdout, output.stderr].map(String::from_utf8);
    let (stdout, stderr) = (stdout?, stderr?);
    if output.status.success() && stdout.contains("ok: ") {
        return Ok(());
    }
    Err(format!("{stdout}{stderr}").into())
}

fn main() {
    let topics =
        entries(&Path::new(ROOT).join("tests/lua")).into_iter().filter(|path| path.is_dir());
    let mut trials = Vec::new();
    for script in topics.flat_map(|topic| entries(&topic)) {
        let [topic, name] =
            [script.parent().unwrap(), &script].map(|path| path.file_stem().unwrap().display());
        for (suffix, flags, forced) in [
            ("", &[][..], None),
            ("::no_inline", &["--no-inline"], None),
            ("::in_columns", &[], Some(("TERRARS_HOMES", "columns"))),
            ("::in_changing_homes", &[], Some(("TERRARS_HOMES", "random"))),
            ("::compiled", &[], Some(("TERRARS_COMPILE", "always"))),
        ] {
            // These run thousands of tiny models, each of which would be compiled anew.
            if suffix == "::compiled" && topic.to_string() == "models" {
                continue;
            }
            let script = script.clone();
            let name = format!("{topic}::{name}{suffix}");
            trials.push(Trial::test(name, move || run(&script, flags, forced)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
