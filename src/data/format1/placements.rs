//! Where agents are: in cells, or in a ContinuousSpace.
//!
//! The engine knew each agent by its *seat*, and a list `seated` had the agent of each seat.

use anyhow::{Result, bail};

use super::engine::Engine;
use super::output::{List, Map, Output, block, indices};
use super::value::Old;
use crate::data::snapshot::{Node, Value};

/// A Placement for each name that the cells of a site have.
pub fn of_site<'a>(to: &mut Output<'a>, site: Old<'a>) -> Result<Vec<(Old<'a>, Node)>> {
    let convert = |(name, record)| Ok((name, placement(to, site, name, record)?));
    site.get("placements").pairs().map(convert).collect()
}

fn placement<'a>(to: &mut Output<'a>, site: Old<'a>, name: Old<'a>, old: Old<'a>) -> Result<Node> {
    let Some(Engine::Occupancy(occupancy)) = old.get("occupancy").engine() else {
        bail!("a placement has no seats")
    };
    let (taken, seated, cells) =
        (occupancy.taken().collect::<Vec<_>>(), old.get("seated"), site.get("cells"));
    to.check_size()?;
    let is_visit = |&(cell, seat): &(u32, u32)| {
        seated.item(seat as usize).get("visits_").items().any(|visit| {
            visit.get("name") == name
                && visit.get("seat").count() == seat as usize
                && visit.get("cell") == cells.item(cell as usize)
        })
    };
    let visits = (1_usize..).zip(&taken).filter(|(_, entry)| is_visit(entry));
    let visitors: Vec<_> = visits.map(|(at, &(cell, _))| (at, cells.item(cell as usize))).collect();
    to.record("Placement")
        .field("name", name)
        .field("cells", indices(taken.iter().map(|(cell, _)| cell - 1)))
        .field("agents", List(taken.iter().map(|&(_, seat)| seated.item(seat as usize))))
        .field("visitors", (!visitors.is_empty()).then_some(Map(visitors)))
        .done()
}

/// What `cell.placement` or `agent.placement` gave, while it was only a list.
pub fn view<'a>(to: &mut Output<'a>, view: Old<'a>) -> Result<Node> {
    to.record("PlacementView").copy(view, "owner=owner_ name=name_ members=list_").done()
}

/// The attributes of a Group or a Trajectory. One that began as a view has an `add` of its own.
pub fn attributes<'a>(to: &mut Output<'a>, old: Old<'a>, private: &str) -> Value {
    let is_view = old.get("owner_").is_true() && old.get("list_").is_true();
    let mut attributes = Vec::new();
    for (key, value) in old.pairs() {
        if is_view && value.name().starts_with("agents.views:") {
            let adder = to.record("PlacementAdder").copy(old, "owner=owner_ name=name_").node();
            attributes.push((key, to.put(adder)));
        } else if !(key.is_among(private)
            || key.is_among("serial_ observers_")
            || is_view && key.is_among("owner_ name_ list_ seen_"))
        {
            attributes.push((key, to.put(value)));
        }
    }
    to.put(Map(attributes))
}

pub fn continuous_space<'a>(to: &mut Output<'a>, space: Old<'a>) -> Result<Node> {
    let old = space.get("plane_");
    let Some(Engine::Plane(plane)) = old.get("handle").engine() else {
        bail!("a ContinuousSpace has no points")
    };
    let all = || plane.buckets.iter().flatten();
    let points = block("points", |into| {
        into.number(plane.extent);
        into.number(u8::from(plane.wrap));
        into.number([plane.shape[0], plane.shape[1], plane.fold]);
        into.number([plane.arrivals, plane.patience]);
        into.list(&plane.buckets.iter().map(|bucket| bucket.len() as u32).collect::<Vec<_>>());
        into.list(&all().flat_map(|point| point.place).collect::<Vec<_>>());
        into.list(&all().map(|point| point.seat).collect::<Vec<_>>());
        into.list(&all().map(|point| point.tag).collect::<Vec<_>>());
        into.list(&plane.seats.iter().map(|seat| seat.arrival).collect::<Vec<_>>());
        into.list(&plane.free);
    });
    let mut parents: Vec<_> = old.get("tags").pairs().collect();
    parents.sort_by_key(|(_, tag)| tag.count());
    to.record("ContinuousSpace")
        .object(space, "plane_")
        .field("points", points)
        .copy(old, "agents=seated")
        .field("parents", List(parents.into_iter().map(|(parent, _)| parent)))
        .done()
}
