//! What format 2 of checkpoints and `.trs` files promises, as `docs/snapshots.md` has it.

mod damage;
mod internals;
mod metatables;
mod trust;
mod values;

use std::path::Path;

use terrars::data::snapshot::{self, Graph, Node, Snapshot, Value, kind};

use crate::support::Folder;

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
const EVERYTHING: &str = include_str!("../../stored/everything.lua");
const TYPES: &str = include_str!("../../stored/types/types.lua");

/// Lua that defines `save(value)`, which writes `x_year0.trs`, and `open()`, which reads it.
const SAVE_AND_OPEN: &str = "local function save(value) spades(simInit{objects = {x = value}, times = {finalTime = 0}, \
    paths = {outputPath = '.'}, outputs = {{objectName = 'x'}}}) end \
    local function open(file) return simInit{inputs = {{file = file or 'x_year0.trs', objectName = 'x'}}}.x end\n";

/// A Model of ten steps, whose `execute` is a function of `model` and `event`.
fn model(before: &str, execute: &str) -> String {
    format!(
        "{before}\nM = Model{{finalTime = 10, init = function() end,\n\
         execute = function(model, event) {execute} end}}"
    )
}

/// What a Model prints in its last step, which is the same when it is resumed just before.
fn last_step(before: &str, execute: &str) -> String {
    let folder = Folder::with(model(before, execute));
    let whole = folder.terrars("run model.lua --seed 1 --checkpoint c --every 9").output();
    let rest = folder.terrars("run model.lua --resume c").output();
    assert!(whole.ends_with(&rest), "{whole} does not end in {rest}");
    rest
}

/// Changes a snapshot, and gives it a checksum that matches.
fn edit(path: &Path, change: impl FnOnce(&mut Snapshot)) {
    let mut contents = snapshot::read(path).unwrap();
    change(&mut contents);
    snapshot::write(path, &contents).unwrap();
}

fn replace_text(path: &Path, old: &str, new: &str) {
    edit(path, |contents| {
        let text = Node::Text(old.into());
        *contents.graph.nodes.iter_mut().find(|node| **node == text).unwrap() =
            Node::Text(new.into());
    });
}

fn text_of(graph: &Graph, value: Value) -> String {
    match value {
        Value::Node(number) => match graph.get(number) {
            Some(Node::Text(text)) => String::from_utf8_lossy(text).into_owned(),
            _ => String::new(),
        },
        _ => String::new(),
    }
}

/// The values of each record: its tag, its version and its fields.
fn records(graph: &Graph) -> impl Iterator<Item = &[Value]> {
    graph.nodes.iter().filter(|node| node.kind() == kind::RECORD).map(Node::values)
}

/// A folder with a `.trs` of each type, and a checkpoint of a Model and of a simulation.
/// `api` is the folder to read the API from, if not the embedded one.
fn written_by(api: Option<&Path>) -> Folder {
    let folder = Folder::with(EVERYTHING);
    folder.write("types.lua", TYPES);
    folder.write("modules.lua", include_str!("../../stored/modules.lua"));
    folder.write("modules/tank/tank.lua", include_str!("../../stored/tank.lua"));
    for line in ["types.lua", "model.lua --checkpoint model.ck --every 7", "modules.lua"] {
        let mut command = folder.command(&format!("run {line} --seed 1 --out none"));
        command.env("SAVE", "1").envs(api.map(|api| ("TERRARS_API", api)));
        crate::support::Ran::of(&mut command).output();
    }
    folder
}

/// The names of the snapshots in a folder.
fn snapshots_in(folder: &Folder) -> Vec<String> {
    let is_snapshot = |name: &String| name.ends_with(".trs") || name.ends_with(".ck");
    folder.tree("").into_keys().filter(is_snapshot).collect()
}
