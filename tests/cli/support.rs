//! Runs the binary in a scratch folder.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use tempfile::TempDir;

pub struct Folder(TempDir);

#[derive(Debug, PartialEq, Eq)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder that holds `source` as `model.lua`.
    pub fn with(source: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write("model.lua", source);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// A column of a CSV file, as text.
    pub fn column(&self, file: &str, name: &str) -> Vec<String> {
        let table = terrars::data::csv::read(&self.path(file), &Default::default()).unwrap();
        let column = table.columns.iter().find(|column| column.name == name).unwrap();
        column.values.iter().map(ToString::to_string).collect()
    }

    pub fn numbers(&self, file: &str, name: &str) -> Vec<f64> {
        self.column(file, name).iter().map(|text| text.parse().unwrap()).collect()
    }

    /// The contents of every file below a folder, by its path from there.
    pub fn tree(&self, name: &str) -> BTreeMap<String, Vec<u8>> {
        let root = self.path(name);
        let names = terrars::data::archive::files(&root).unwrap();
        names
            .into_iter()
            .map(|name| (name.clone(), std::fs::read(root.join(name)).unwrap()))
            .collect()
    }

    /// Waits until a running command has made a file.
    pub fn wait_for(&self, name: &str) {
        let started = Instant::now();
        while !self.path(name).exists() {
            assert!(started.elapsed() < Duration::from_secs(120), "{name} never came");
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_terrars"));
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path());
        command
    }

    pub fn terrars(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(line))
    }
}

/// Runs `source` as a model.
pub fn run(source: &str, flags: &str) -> Ran {
    Folder::with(source).terrars(&format!("run model.lua {flags}"))
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] = [&output.stdout, &output.stderr]
            .map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        Self { status: output.status.code().expect("killed by a signal"), out, err }
    }

    /// The output of a command that must have succeeded.
    #[track_caller]
    pub fn output(self) -> String {
        assert_eq!(self.status, 0, "{}", self.err);
        self.out
    }

    /// Asserts the exit status, and some parts of standard error.
    #[track_caller]
    pub fn says(&self, status: i32, parts: &[&str]) {
        assert_eq!(self.status, status, "{}", self.err);
        for part in parts {
            assert!(self.err.contains(part), "no {part:?} in:\n{}", self.err);
        }
        assert!(!self.err.contains("terrars:") && !self.err.contains("panicked"), "{}", self.err);
    }
}
