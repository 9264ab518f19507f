//! Reads the checkpoints and `.trs` files of format 1, which version 0.1.0 wrote.
//!
//! Format 1 is a dump of the Lua heap, with the private fields, closures and metatables of the API
//! as they were then. This reads it as inert data (`container`, `heap`, `engine`, `owned`), and
//! builds a snapshot of format 2 from that, with one file here for each family of types. Nothing
//! is run or opened, and the result passes the same checks as any other snapshot.
//!
//! This folder is frozen. It writes version 1 of each record in `docs/snapshots`, and it uses no
//! part of the API or the engine that may change, so it needs no edit when they do.

mod agents;
mod cells;
mod checkpoint;
mod columns;
mod container;
mod edits;
mod engine;
mod families;
mod functions;
mod geography;
mod header;
mod heap;
mod marks;
mod metatables;
mod models;
mod modules;
mod names;
mod neighborhoods;
mod objects;
mod observers;
mod output;
mod owned;
mod placements;
#[cfg(test)]
mod tests;
mod time;
mod value;

use anyhow::Result;

use super::snapshot::Snapshot;
use container::Sections;
use heap::Heap;
use output::Output;

/// Something in a sound file that cannot be carried over to format 2.
#[derive(Debug)]
pub struct Unrestorable(&'static str);

impl std::fmt::Display for Unrestorable {
    fn fmt(&self, to: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(to, "it holds {}, which cannot be restored from a file of terrars 0.1.0", self.0)
    }
}

/// Takes what the LZ4 frame of a file holds.
pub fn import(frame: impl std::io::Read) -> Result<Snapshot> {
    let mut heap = Heap::read(frame)?;
    let metatables = metatables::restore(&mut heap)?;
    let (mut output, mut header) = (Output::new(&heap, &metatables), header::convert(&heap.header));
    for position in header::shared_upvalues(&heap.header) {
        output.variable(position);
    }
    let root = output.graph.reserve();
    let node = checkpoint::root(&mut output)?;
    output.graph.set(root, node);
    output.finish()?;
    header["serial"] = checkpoint::serial(&output).into();
    Ok(Snapshot { header, graph: output.graph })
}

/// The header alone, without its `serial`.
pub fn header(frame: impl std::io::Read) -> Result<serde_json::Value> {
    Ok(header::convert(&Sections(frame).header()?))
}
