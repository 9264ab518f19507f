//! Neighbourhoods. A *layer* was one named neighbourhood of all the cells of a space.

use anyhow::Result;

use super::cells;
use super::engine::Engine;
use super::output::{List, Map, Output, Part, Record, block};
use super::value::Old;
use crate::data::snapshot::{Node, Value};

pub fn topology(layer: Old) -> Part {
    Part("Topology", layer, convert_layer)
}

fn convert_layer<'a>(to: &mut Output<'a>, layer: Old<'a>) -> Result<Node> {
    let links = match layer.get("links").engine() {
        Some(Engine::Adjacency(links)) => Some(block("neighbors", |into| {
            into.number(0_u8);
            into.list(&links.starts);
            into.list(&links.targets);
        })),
        _ => None,
    };
    let copies = layer.get("copies");
    let unchanged = copies.pairs().filter(|(_, copy)| copy.get("detach_").is_true());
    to.record("Topology")
        .copy(layer, "rows weights own")
        .field("links", links)
        .field("target", cells::store(layer.get("site")))
        .field("copies", copies.is_true().then_some(Map(unchanged)))
        .done()
}

/// Adds the items and the weights of a Neighborhood or a SocialNetwork, in which a link that had
/// been removed was `false`.
pub fn with_links<'to, 'a>(record: Record<'to, 'a>, old: Old<'a>, name: &str) -> Record<'to, 'a> {
    let (items, weights) = (old.get("items_"), old.get("weights_"));
    if items.items().all(Old::is_true) {
        // The model may hold these very lists.
        return record.field(name, items).field("weights", weights);
    }
    let record = record.field(name, List(items.items().filter(|item| item.is_true())));
    if !weights.is_table() {
        return record.field("weights", weights);
    }
    let remaining = items.items().zip(weights.items()).filter(|(item, _)| item.is_true());
    record.field("weights", List(remaining.map(|(_, weight)| weight)))
}

pub fn neighborhood<'a>(to: &mut Output<'a>, old: Old<'a>) -> Result<Node> {
    let private = "items_ weights_ holes_ positions_ living_ layer_ row_ detach_";
    let record = with_links(to.record("Neighborhood").attributes(old, private), old, "cells");
    if old.get("detach_").is_nil() {
        return record.done();
    }
    record.field("topology", topology(old.get("layer_"))).copy(old, "row=row_").done()
}

/// The function that `inmemory = false` gave to one cell.
pub fn on_demand<'a>(to: &mut Output<'a>, closure: Old<'a>) -> Result<Node> {
    // A rule with a target served both directions, so it is the shared upvalues that tell them apart.
    let shared = closure.upvalues().find(|(name, _)| *name == "source");
    let rule = to.once("NeighborhoodRule", shared.map_or(0, |(_, at)| at), closure, convert_rule);
    to.record("NeighborhoodOnDemand")
        .field("rule", rule)
        .field("row", closure.upvalue("row"))
        .done()
}

/// A site, or the index that a Trajectory had of its cells.
fn cells_of<'a>(to: &mut Output<'a>, locator: Old<'a>) -> Value {
    if locator.get("layers").is_true() {
        to.put(cells::store(locator))
    } else {
        to.put(locator.get("cells"))
    }
}

fn convert_rule<'a>(to: &mut Output<'a>, closure: Old<'a>) -> Result<Node> {
    let rule = closure.upvalue("rule");
    let [source, target] = ["source", "target"].map(|name| cells_of(to, closure.upvalue(name)));
    let window = match rule.get("stencil").engine() {
        Some(Engine::Stencil(stencil)) => {
            let numbers = [stencil.shape as u32, stencil.reach.0, stencil.reach.1];
            let numbers = numbers.map(|number| Value::Number(number.into()));
            Some(List(
                numbers.into_iter().chain([stencil.centre, stencil.wrap].map(Value::Boolean)),
            ))
        }
        _ => None,
    };
    to.record("NeighborhoodRule")
        .field("source", source)
        .field("target", target)
        .field("window", window)
        .copy(rule, "corners shares filter weight")
        .done()
}
