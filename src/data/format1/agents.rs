//! Agents, their collections, their networks and their state machines.
//!
//! An agent's metatable led to what it inherited: the flattened instance of its Society, a class
//! with the Agent that it derived from in `base_`, or the remains of the dead.

use anyhow::{Result, bail};

use super::output::{List, Map, Output, Part, Record};
use super::value::Old;
use super::{names, neighborhoods, placements};
use crate::data::snapshot::Node;

const MACHINE: &str = "machine_ state_ jumpedAt_ travels_";

fn with_machine<'to, 'a>(record: Record<'to, 'a>, old: Old<'a>) -> Record<'to, 'a> {
    let convert = |to: &mut Output<'a>, machine| {
        to.record("StateMachine").copy(machine, "states trajectories named").done()
    };
    record
        .field("machine", Part("StateMachine", old.get("machine_"), convert))
        .copy(old, "state=state_ jumpedAt=jumpedAt_ travels=travels_")
}

/// `places_` had the space of each name, and a list of the names other than the default.
fn with_placements<'to, 'a>(record: Record<'to, 'a>, old: Old<'a>) -> Record<'to, 'a> {
    let places = old.get("places_");
    if !places.is_table() {
        return record;
    }
    let default = places.others().map(|(name, _)| name).filter(|name| name.is_among("placement"));
    let names: Vec<_> = default.chain(places.items()).collect();
    let spaces = names.iter().map(|name| places.at(*name));
    record.field("placementSpaces", List(spaces)).field("placementNames", List(names))
}

/// The fields that end in `suffix`, each by the name of the placement that comes before it.
fn by_placement<'a>(agent: Old<'a>, suffix: &str) -> Vec<(&'a str, Old<'a>)> {
    let named = |(key, value): (Old<'a>, _)| Some((key.text()?.strip_suffix(suffix)?, value));
    agent.others().filter_map(named).collect()
}

fn is_private(key: Old) -> bool {
    const OTHERS: &str =
        "serial_ observers_ number_ heirs_ places_ visits_ plane_ spot_ x_ y_ cell_ seat_ cells_";
    let Some(name) = key.text().filter(|name| name.ends_with('_')) else { return false };
    key.is_among(OTHERS)
        || key.is_among(MACHINE)
        || [" cell_", " seat_", " cells_"].iter().any(|suffix| name.ends_with(suffix))
}

pub fn agent<'a>(to: &mut Output<'a>, agent: Old<'a>) -> Result<Node> {
    let (class, plane) = (agent.class(), agent.get("plane_"));
    let is_dead = class.get("dead_").is_true() || agent.meta().name() == "_G.Agent_.grave_";
    let mut attributes: Vec<_> = (agent.pairs().filter(|(key, _)| !is_private(*key)))
        .map(|(key, value)| (to.put(key), value))
        .collect();
    if plane.is_true() && agent.get("x_").is_true() {
        attributes
            .extend([("x", "x_"), ("y", "y_")].map(|(new, old)| (to.put(new), agent.get(old))));
    }
    let other_cells = by_placement(agent, " cell_");
    let mut added_cells = by_placement(agent, " cells_");
    added_cells.extend(agent.get("cells_").some().map(|cells| ("placement", cells)));
    let record = to
        .record("Agent")
        .field("attributes", (!attributes.is_empty()).then_some(Map(attributes)))
        .copy(agent, "serial=serial_ observers=observers_ cell=cell_")
        .field("number", agent.get("id").is_nil().then(|| agent.get("number_")))
        .field("society", class.get("parent").some())
        .field("base", class.get("base_"))
        .flag("isDead", is_dead)
        .field("otherCells", (!other_cells.is_empty()).then_some(Map(other_cells)))
        .field("addedCells", (!added_cells.is_empty()).then_some(Map(added_cells)))
        .field("continuousSpace", plane.get("space"));
    with_placements(with_machine(record, agent), agent).done()
}

pub fn instance<'a>(to: &mut Output<'a>, class: Old<'a>) -> Result<Node> {
    let is_models = |&(key, value): &(Old, Old)| {
        !is_private(key)
            && !key.is_among("type_ class_ grave_ dead_ whole_")
            && !names::is_method("Agent_", key, value)
    };
    let record = to.record("Instance").attributes_from(class.pairs().filter(is_models));
    with_placements(with_machine(record, class), class).copy(class, "observers=observers_").done()
}

/// A *roster* was a list of agents that dropped those who had gone only when it was next read.
fn with_members<'to, 'a>(record: Record<'to, 'a>, roster: Old<'a>) -> Record<'to, 'a> {
    let removed = roster.get("removed").some();
    record
        .copy(roster, "agents=list")
        .field("removed", removed.map(|removed| List(removed.others().map(|(agent, _)| agent))))
}

pub fn society<'a>(to: &mut Output<'a>, society: Old<'a>) -> Result<Node> {
    let (roster, randoms) = (society.get("roster_"), society.get("randoms_").items());
    let mailbox = society.get("mailbox_");
    let mut batches: Vec<_> = mailbox.get("batches").pairs().map(|(_, batch)| batch).collect();
    batches.sort_by_key(|batch| batch.get("number").count());
    let times = batches.iter().flat_map(|batch| batch.items().map(|_| batch.get("due")));
    let record = to
        .record("Society")
        .object(society, "roster_ mailbox_ heirs_ randoms_ summarized_ room_ ids_")
        .field("instance", society.get("heirs_").get("__index").upvalue("class"))
        .field("randomNames", List(randoms.clone().map(|random| random.get("name"))))
        .field("randomSources", List(randoms.map(|random| random.get("source"))))
        .field("isSummarized", society.get("summarized_").is_true())
        .flag("isExact", roster.get("losses").is_true())
        .copy(mailbox, "messageTime=now")
        .field("messages", List(batches.iter().flat_map(|batch| batch.items())))
        .field("messageTimes", List(times));
    with_members(record, roster).done()
}

pub fn group<'a>(to: &mut Output<'a>, group: Old<'a>) -> Result<Node> {
    let attributes = placements::attributes(to, group, "roster_ ids_");
    let record = to.record("Group").field("attributes", attributes);
    with_members(record.copy(group, "serial=serial_ observers=observers_"), group.get("roster_"))
        .done()
}

pub fn network<'a>(to: &mut Output<'a>, network: Old<'a>) -> Result<Node> {
    let private = "items_ weights_ holes_ positions_ living_ seen_ sorted_";
    let record = to.record("SocialNetwork").attributes(network, private);
    let record = record.flag("isSorted", network.get("sorted_").is_true());
    neighborhoods::with_links(record, network, "agents").done()
}

/// The function that `inmemory = false` gave to each agent. It called one that listed the others.
pub fn network_rule<'a>(to: &mut Output<'a>, closure: Old<'a>) -> Result<Node> {
    let list = closure.upvalue("list");
    let strategy = list.upvalue("draw").or(list);
    let name = match strategy.statement() {
        ("agents.networks", "STRATEGIES") => "function",
        ("agents.networks", statement) => statement.trim_start_matches("STRATEGIES."),
        _ => bail!("a network has no strategy"),
    };
    to.record("NetworkRule")
        .field("strategy", name)
        .field("society", list.upvalue("society"))
        .field("probability", strategy.upvalue("probability"))
        .field("quantity", strategy.upvalue("quantity"))
        .field("filter", strategy.upvalue("filter"))
        .field("self", strategy.upvalue("withSelf"))
        .field("placement", strategy.upvalue("name"))
        .field("neighborhood", strategy.upvalue("around"))
        .done()
}

pub fn state<'a>(to: &mut Output<'a>, state: Old<'a>) -> Result<Node> {
    let record = to.record("State").attributes(state, "jumps_ flows_");
    record.copy(state, "jumps=jumps_ flows=flows_").done()
}

pub fn automaton<'a>(to: &mut Output<'a>, automaton: Old<'a>) -> Result<Node> {
    let record = to.record("Automaton").object(automaton, &format!("{MACHINE} states_"));
    with_machine(record, automaton).copy(automaton, "states=states_").done()
}
