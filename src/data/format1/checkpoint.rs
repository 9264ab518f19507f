//! What a checkpoint holds besides its subject: the script's variables, and the state of the API.
//!
//! The header refers to each of those by the number of a list, whose one item it is.

use std::path::Path;

use anyhow::Result;

use super::output::{List, Map, Output};
use super::value::Old;
use super::{models, modules, names};
use crate::data::snapshot::{Node, Value};

fn item<'a>(to: &Output<'a>, list: Option<u32>) -> Old<'a> {
    to.heap.object(list.unwrap_or(0)).item(1)
}

/// The number above every serial number in the file.
pub fn serial(to: &Output) -> Option<f64> {
    let header = &to.heap.header;
    header.serial.or_else(|| item(to, header.parts).get("session").get("serial").number())
}

pub fn root<'a>(to: &mut Output<'a>) -> Result<Node> {
    let header = &to.heap.header;
    if header.value.is_some() {
        let value = item(to, header.value);
        return to.record("Object").field("value", value).done();
    }
    let (subject, old_parts) = (item(to, header.subject), item(to, header.parts));
    let subject =
        if header.simulation.is_some() { to.put(modules::state(subject)) } else { to.put(subject) };
    let parts = parts(to, old_parts);
    let changes = header.stored.changes.iter().filter_map(|&list| change(to, item(to, Some(list))));
    let changes: Vec<_> = changes.collect();
    let variables = header.stored.variables.iter().map(|(key, &list)| {
        let value = variable(to, key, item(to, Some(list)));
        (key.as_str(), List(Some(value).filter(|value| *value != Value::Nil)))
    });
    let variables: Vec<_> = variables.collect();
    to.record("Checkpoint")
        .field("subject", subject)
        .field("parts", List(parts))
        .field("changes", List(changes))
        .field("variables", Map(variables))
        .copy(old_parts, "globalsMetatable=globals")
        .done()
}

/// The hidden state of a `pairs` loop was a plain table of the API's.
fn variable<'a>(to: &mut Output<'a>, key: &str, value: Old<'a>) -> Value {
    let is_walk =
        key.contains(" (for ") && value.get("map").is_table() && value.get("at").is_true();
    if !is_walk {
        return to.put(value);
    }
    let walk = to
        .record("Walk")
        .copy(value, "table=map position=at")
        .field("keys", value.get("rest").some())
        .flag("isPartial", value.get("isGlance").is_true())
        .node();
    to.put(walk)
}

/// Format 1 took the API's own numbers and strings for the model's changes too.
fn change<'a>(to: &mut Output<'a>, change: Old<'a>) -> Option<Node> {
    let owner = names::public(change.get("owner"))?;
    let constants = match owner.as_str() {
        "UnitTest_" => "fail test success",
        "math" => "pi huge maxinteger mininteger",
        "package" => "config cpath",
        "utf8" => "charpattern",
        _ => "",
    };
    let is_models = constants.is_empty() || !change.get("key").is_among(constants);
    is_models.then(|| to.record("Change").field("owner", &*owner).copy(change, "key value").node())
}

fn parts<'a>(to: &mut Output<'a>, old: Old<'a>) -> Vec<Node> {
    let [session, random, observers] = ["session", "random", "observers"].map(|name| old.get(name));
    let keys = |table: Old<'a>| List(table.pairs().map(|(key, _)| key));
    let seed = random.get("seed");
    let first_seed =
        random.get("firstSeed").some().or(random.get("seededByModel").some().and(Some(seed)));
    let mut parts = vec![
        to.record("Settings")
            .field("graphics", !session.get("hidesPictures").is_true())
            .copy(session, "round")
            .node(),
        to.record("RandomState")
            .field("generator", models::generator(random.get("generator")))
            .field("firstSeed", first_seed)
            .copy(random, "seed governs")
            .node(),
        files(to, old),
    ];
    let metatables = to.metatables;
    parts.extend(metatables.changes(to));
    if observers.is_table() {
        let record = to.record("Observers").copy(observers, "pictures=kept");
        parts.push(record.field("targets", keys(observers.get("observed"))).node());
    }
    if let Some(definitions) = old.get("models").some() {
        let models = definitions.items().filter_map(|definition| definition.get("model").some());
        parts.push(to.record("Models").field("models", List(models)).node());
    }
    if let Some(packages) = old.get("packages").some() {
        parts.push(to.record("Packages").field("names", keys(packages)).node());
    }
    if let Some(logs) = old.get("logs").some() {
        let record = to.record("Logs").field("paths", keys(logs));
        parts.push(record.field("headers", List(logs.pairs().map(|(_, header)| header))).node());
    }
    parts
}

/// Each file that the run had written was stored with its contents, or only with its length.
fn files<'a>(to: &mut Output<'a>, parts: Old<'a>) -> Node {
    let folder = &to.heap.header.folder;
    let absolute = |path: Old| {
        let path = path.bytes()?;
        let is_absolute = Path::new(&*String::from_utf8_lossy(path)).has_root();
        let start = if is_absolute { String::new() } else { format!("{folder}/") };
        Some(Node::Text([start.as_bytes(), path].concat()))
    };
    let written = parts.get("files").pairs().map(|(path, state)| {
        to.record("WrittenFile")
            .field("path", absolute(path))
            .field("length", state.bytes().map_or(state.count(), <[u8]>::len))
            .field("bytes", state.bytes().map(|_| state))
            .node()
    });
    let written: Vec<_> = written.collect();
    to.record("Files")
        .field("written", List(written))
        .copy(parts.get("session"), "folder=directory")
        .field("output", absolute(parts.get("output")))
        .node()
}
