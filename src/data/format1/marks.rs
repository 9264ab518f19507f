//! Tells what an object of the API is by its fields, for when its metatable cannot be trusted.

use super::value::Old;

pub const AGENT: &str = "agents.agent:meta";
pub const CELL: &str = "space.cell:meta";
pub const GROUP: &str = "agents.group:meta";
pub const NETWORK: &str = "agents.social_network:meta";
pub const SOCIETY: &str = "agents.society:meta";
pub const SPACE: &str = "space.cellular_space:meta";
pub const TRAJECTORY: &str = "space.trajectory:meta";
pub const AGENT_GETTERS: &str = "agents.agent:.getters";
pub const CELL_GETTERS: &str = "space.cell:.getters";

pub const OF_SPACE: &str = "site_ serial_ cells xdim";
pub const OF_SHEET: &str = "rows_ serial_ target";

/// Each type, as `objects::type_of` names it, with the keys that mark it. Every object of the type
/// has the first key of its first row. If other types can have all the keys, the third text is an
/// `__index` that the object's new metatable must lead to.
const TYPES: [(&str, &str, &str); 35] = [
    (SPACE, OF_SPACE, ""),
    (SOCIETY, "roster_ heirs_", ""),
    (GROUP, "roster_", ""),
    ("agents.society:CLASS", "class_ grave_", ""),
    (NETWORK, "items_ sorted_", ""),
    ("space.neighborhood:meta", "items_ holes_", ""),
    ("agents.machine:stateMeta", "jumps_ flows_", ""),
    ("agents.machine:automatonMeta", "states_ serial_", ""),
    ("time.event:meta", "slot_ serial_", ""),
    ("time.timer:meta", "schedule_ serial_", ""),
    ("model.model:instanceMeta", "given_ definition_", ""),
    ("model.model:meta", "definition_", ""),
    ("random.random:meta", "distrib stream_", ""),
    ("data.data_frame:meta", "data_ rows_ step_", ""),
    ("data.geometry:meta", "shapes_ row_", ""),
    ("raster.raster:.meta", "grid_ serial_", ""),
    ("observe.chart:meta", "numbers_ look_", ""),
    ("observe.map:meta", "frames_ look_", ""),
    ("observe.log:meta", "serial_ target select file separator", ""),
    ("TextScreen_", OF_SHEET, "TextScreen_"),
    ("VisualTable_", OF_SHEET, "VisualTable_"),
    ("Clock_", OF_SHEET, "Clock_"),
    ("system.file:meta", "filename", "File_"),
    ("system.directory:meta", "fullpath", "Directory_"),
    (CELL, "serial_ id_", ""),
    (AGENT, "serial_ number_", ""),
    (AGENT, "serial_ cell_", ""),
    (AGENT, "serial_ x_", ""),
    (AGENT, "serial_ machine_", ""),
    (AGENT, "serial_ heirs_", ""),
    ("space.continuous_space:meta", "plane_ xdim wrap", ""),
    (TRAJECTORY, "cells serial_", "_G.Trajectory_"),
    ("time.environment:meta", "serial_ clock_", ""),
    ("time.environment:meta", "serial_", "_G.Environment_"),
    (AGENT, "serial_", "agents.agent:meta.__index"),
];

/// How many of the things that a metatable leads to are looked at.
const MAX_LEADS: usize = 64;

pub fn has_all(old: Old, keys: &str) -> bool {
    keys.split(' ').all(|key| !old.get(key).is_nil())
}

/// A metatable, and what its `__index` leads to. The one that it replaced is mostly among those.
pub fn leads(meta: Old<'_>) -> Vec<Old<'_>> {
    let (mut found, mut done) = (vec![meta], 0);
    while let Some(&old) = found.get(done).filter(|_| found.len() < MAX_LEADS) {
        let variables = old.upvalues().filter(|_| old.statement().0.is_empty());
        let variables = variables.map(|(name, _)| old.upvalue(name)).take(MAX_LEADS);
        let next = variables.chain([old.get("__index"), old.meta()]);
        found.extend(next.filter(|lead| !lead.is_nil()));
        done += 1;
    }
    found
}

/// The type of a table whose metatable is not the API's, if it is an object all the same.
pub fn type_of(old: Old) -> Option<&'static str> {
    let fits = |(name, keys, index): &&(&str, &str, &str)| {
        let is_former = |lead: &Old| lead.name() == *name || lead.name() == *index;
        has_all(old, keys) && (index.is_empty() || leads(old.meta()).iter().any(is_former))
    };
    TYPES.iter().find(fits).map(|(name, ..)| *name)
}

/// Whether a table lacks what every object of a type has, so that it has only borrowed its metatable.
pub fn is_imitation(old: Old, name: &str) -> bool {
    let key = match name {
        // The records of these need no field, so such a table can pass for one.
        "time.environment:meta" | "random.random:meta" | "observe.log:meta" => None,
        CELL_GETTERS => Some("index_"),
        AGENT_GETTERS => Some("serial_"),
        _ => TYPES.iter().find(|row| row.0 == name).and_then(|row| row.1.split(' ').next()),
    };
    key.is_some_and(|key| old.get(key).is_nil())
}
