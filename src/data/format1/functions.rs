//! Closures. Those of the model keep their place in its source. Those that the API made for a
//! model become the data that they were made from, which is found by the names of their upvalues.

use anyhow::Result;

use super::output::Output;
use super::value::Old;
use super::{agents, neighborhoods};
use crate::data::snapshot::{Node, Value, kind};

pub fn closure<'a>(to: &mut Output<'a>, old: Old<'a>, site: usize) -> Result<Node> {
    let action = |to: &mut Output<'a>, kind: &str, target| {
        to.record("EventAction").field("kind", kind).field("target", old.upvalue(target)).done()
    };
    let operator = old.upvalue("compare").name().rsplit('.').next();
    match old.statement() {
        ("", _) => {
            let mut values = vec![Value::Number(to.functions[site] as f64), to.put(old.globals())];
            values.extend(old.upvalues().map(|(_, position)| to.variable(position)));
            Ok(Node::Values(kind::FUNCTION, values))
        }
        ("base.summaries", "summaryOf") => summary(to, old),
        ("base.selection", "selection.split") => to
            .record("Equals")
            .field("attribute", old.upvalue("by"))
            .field("value", old.upvalue("class"))
            .done(),
        ("base.utilities", "call") => to
            .record("Call")
            .field("owner", old.upvalue("owner"))
            .field("name", old.upvalue("name"))
            .done(),
        ("base.utilities", "greaterByAttribute") => to
            .record("GreaterByAttribute")
            .field("attribute", old.upvalue("attribute"))
            .field("operator", operator)
            .done(),
        ("base.utilities", "greaterByCoord") => {
            to.record("GreaterByCoord").field("operator", operator).done()
        }
        ("time.event", "ACTIONS.Agent") => action(to, "agent", "agent"),
        ("time.event", "ACTIONS.Society") => action(to, "society", "society"),
        ("time.event", "ACTIONS.Cell") => action(to, "cells", "cells"),
        ("time.event", "ACTIONS.Group") => action(to, "selection", "members"),
        ("time.event", "OBSERVER") => action(to, "observer", "observer"),
        ("time.event", "MODEL") => action(to, "model", "model"),
        ("space.strategies", "connectOnDemand") => neighborhoods::on_demand(to, old),
        ("agents.networks", "return") => agents::network_rule(to, old),
        ("snapshot.reader", "lostFunction") => {
            to.record("LostFunction").field("problem", old.upvalue("problem")).done()
        }
        _ => lost(to),
    }
}

fn summary<'a>(to: &mut Output<'a>, closure: Old<'a>) -> Result<Node> {
    let kind = match closure.upvalue("make").name() {
        "base.summaries:BY_TYPE.number" => "sum",
        "base.summaries:BY_TYPE.boolean" => "countTrue",
        "base.summaries:BY_TYPE.string" => "countByValue",
        "base.summaries:sumKnown" => "sumKnown",
        _ => "call",
    };
    to.record("Summary").field("name", closure.upvalue("name")).field("kind", kind).done()
}

/// What stands for an inner part of the API, such as an iterator that a model has kept.
pub fn lost(to: &mut Output) -> Result<Node> {
    let problem = "it was an inner part of the terrars that wrote the file";
    to.record("LostFunction").field("problem", problem).done()
}
