//! Simulations of modules.
//!
//! A simulation's state was a *core*, of which each module and the script had a view, `sim`. A type
//! of event was a *kind*. All of these but the views were tables with no metatable.

use anyhow::Result;

use super::output::{List, Map, Output, Part};
use super::time;
use super::value::Old;
use crate::data::snapshot::Node;

pub fn state(core: Old) -> Part {
    Part("SimulationState", core, convert_core)
}

fn module(module: Old) -> Part {
    Part("Module", module, convert_module)
}

/// Units were the API's own tables, with names such as `modules.units:UNITS.year`.
fn unit_of(owner: Old<'_>) -> Option<&str> {
    owner.get("unit").name().strip_prefix("modules.units:UNITS.")
}

pub fn simulation<'a>(to: &mut Output<'a>, view: Old<'a>) -> Result<Node> {
    to.record("Simulation")
        .object(view, "core_ module_")
        .field("state", state(view.get("core_")))
        .field("module", module(view.get("module_")))
        .done()
}

fn event_type(kind: Old) -> Part {
    Part("EventType", kind, |to, kind| {
        let run = kind.get("run");
        to.record("EventType")
            .copy(kind, "name=eventType seed elapsed")
            .field("module", module(kind.get("subject").get("module_")))
            .field("handler", (!run.name().starts_with("modules.")).then_some(run))
            .done()
    })
}

/// A row of `inputs` or `outputs`, or the series of an event that comes again.
fn row(row: Old) -> Part {
    Part("row", row, |to, row| {
        if row.get("loadTime").is_true() {
            to.record("Input").copy(row, "file objectName loadTime intervals fun args loaded loads")
        } else if row.get("saveTime").is_true() {
            to.record("Output").copy(row, "file objectName saveTime fun args saved")
        } else {
            let record = to.record("Repetition").field("type", event_type(row.get("kind")));
            record.copy(row, "first interval priority count")
        }
        .done()
    })
}

fn event(event: Old) -> Part {
    Part("ModuleEvent", event, |to, event| {
        to.record("ModuleEvent")
            .field("type", event_type(event.get("kind")))
            .copy(event, "time priority")
            .field("about", row(event.get("row")))
            .done()
    })
}

fn conditional_event(waiting: Old) -> Part {
    Part("ConditionalEvent", waiting, |to, waiting| {
        to.record("ConditionalEvent")
            .field("type", event_type(waiting.get("kind")))
            .copy(waiting, "condition minTime maxTime priority")
            .done()
    })
}

fn convert_core<'a>(to: &mut Output<'a>, core: Old<'a>) -> Result<Node> {
    let (schedule, done) = (core.get("schedule"), core.get("done"));
    let (queue, events) = time::queue(schedule)?;
    let list = |name, part: fn(Old<'a>) -> Part<'a>| List(core.get(name).items().map(part));
    to.record("SimulationState")
        .field("unit", unit_of(core))
        .copy(core, "start finalTime objects")
        .copy(schedule, "now")
        .field("queue", queue)
        .field("events", List(events.into_iter().map(event)))
        .field("dial", time::dial(schedule.get("dial")))
        .field("modules", list("modules", module))
        .field("eventTypes", list("kinds", event_type))
        .field("conditions", list("conditions", conditional_event))
        .field("completedTypes", List(done.get("kinds").items().map(event_type)))
        .copy(done, "completed=count completedTimes=times")
        .copy(done, "completedPriorities=priorities completedSeconds=elapsed")
        .field("inputs", list("inputs", row))
        .field("outputs", list("outputs", row))
        .copy(core.get("paths"), "inputPath outputPath")
        .field("diagrams", List(core.get("diagrams").items()))
        .done()
}

fn convert_module<'a>(to: &mut Output<'a>, module: Old<'a>) -> Result<Node> {
    let metadata = module.get("metadata");
    let options = metadata.pairs().filter(|(key, _)| !key.is_among("at unit after before"));
    let names = |uses| List(module.get(uses).items().map(|each| each.get("name")));
    to.record("Module")
        .field("options", Map(options))
        .copy(metadata.get("at"), "file=path line")
        .copy(module, "folder groups=parents simulation=view parameters saveObjects=saved")
        .field("unit", unit_of(module))
        .field("values", Map(module.get("values").pairs()))
        .field("inputs", names("inputs"))
        .field("outputs", names("outputs"))
        .field("plots", List(module.get("plots").pairs().map(|(device, _)| device)))
        .flag("hasLeftTimeframe", module.get("isOutside").is_true())
        .done()
}

/// What `sim:P()` gave: an empty table that inherited the values. Their own `__index` knew the module.
pub fn parameters<'a>(to: &mut Output<'a>, parameters: Old<'a>) -> Result<Node> {
    let absent = parameters.meta().get("__index").meta().get("__index");
    to.record("ModuleParameters").field("module", module(absent.upvalue("module"))).done()
}

pub fn diagram<'a>(to: &mut Output<'a>, diagram: Old<'a>) -> Result<Node> {
    to.record("Diagram")
        .field("state", state(diagram.get("core_")))
        .copy(diagram, "kind=exhibit_ showParents")
        .done()
}

/// Whether a table came from `defineParameter`, `expectsInput` or `createsOutput`.
pub fn is_declaration(table: Old) -> bool {
    table.get("type_").is_among("Parameter Input Output")
        && table.get("class").get("kinds").is_table()
}

pub fn declaration<'a>(to: &mut Output<'a>, declaration: Old<'a>) -> Result<Node> {
    let classes = declaration.get("class").get("text").text().unwrap_or_default().split('|');
    to.record("Declaration")
        .attributes(declaration, "type_ class at")
        .copy(declaration, "kind=type_")
        .field("classes", List(classes))
        .copy(declaration.get("at"), "file=path line")
        .done()
}
