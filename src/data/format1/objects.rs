//! Tells what each object that a model can hold is, and converts the model's own.
//!
//! An object of the API is known by its metatable. None of the file's metatables is ever asked
//! anything: one that is not listed here stays a plain table.

use anyhow::{Result, bail};

use super::heap::Object;
use super::output::Output;
use super::owned::Owned;
use super::value::Old;
use super::{
    agents, cells, functions, geography, models, modules, names, neighborhoods, observers,
    placements, time,
};
use crate::data::snapshot::{Node, kind};

pub fn convert<'a>(to: &mut Output<'a>, old: Old<'a>) -> Result<Node> {
    if let Some(name) = names::public(old) {
        return Ok(Node::Values(kind::NAME, vec![to.put(name.as_str())]));
    }
    let metatables = to.metatables;
    if let Some(node) = metatables.convert(to, old) {
        return Ok(node);
    }
    match (old.object(), old.owned()) {
        (Some(Object::Table { border, .. }), _) => {
            let mut node = table(to, old, *border as usize)?;
            metatables.add_replacement(to, old, &mut node);
            Ok(node)
        }
        (Some(Object::Closure { site, .. }), _) => functions::closure(to, old, *site),
        (Some(Object::Named(name)), _) => {
            observers::dashes(name).map_or_else(|| functions::lost(to), Ok)
        }
        (_, Some(Owned::Reference(reference))) => geography::reference(to, reference),
        (_, Some(Owned::Shapes(shapes))) => geography::shapes(to, shapes),
        _ => bail!("an object of the engine has no owner"),
    }
}

/// The name of a metatable. Those that were made for one space, Society or observer have none, so
/// they get that of something in them.
pub fn type_of(old: Old<'_>) -> &str {
    let meta = old.meta();
    if !meta.is_table() {
        return meta.name();
    }
    let index = meta.get("plain_").or(meta).get("__index");
    match (index.statement(), index.name()) {
        (("base.object", _), _) if index.upvalue("class").get("dead_").is_true() => {
            "agents.agent:meta"
        }
        (("base.object", _), _) => index.upvalue("getters").name(),
        (_, class @ ("TextScreen_" | "VisualTable_" | "Clock_"))
            if meta.get("object_").is_true() =>
        {
            class
        }
        _ if meta.get("__newindex").statement().0 == "modules.parameters" => "parameters",
        _ => "",
    }
}

fn table<'a>(to: &mut Output<'a>, old: Old<'a>, border: usize) -> Result<Node> {
    let simple = |to: &mut Output<'a>, tag| to.record(tag).object(old, "").done();
    let name = if to.metatables.is_imitation(old)? { "" } else { type_of(old) };
    match name {
        "space.cell:meta" | "space.cell:.getters" => cells::cell(to, old),
        "space.cellular_space:meta" => cells::space(to, old),
        "space.trajectory:meta" => cells::trajectory(to, old),
        "space.neighborhood:meta" => neighborhoods::neighborhood(to, old),

        "agents.agent:meta" | "agents.agent:.getters" | "_G.Agent_.grave_" => {
            agents::agent(to, old)
        }
        "agents.society:CLASS" => agents::instance(to, old),
        "agents.society:meta" => agents::society(to, old),
        "agents.group:meta" => agents::group(to, old),
        "agents.social_network:meta" => agents::network(to, old),
        "agents.machine:stateMeta" => agents::state(to, old),
        "agents.machine:automatonMeta" => agents::automaton(to, old),
        "_G.Jump^meta" => simple(to, "Jump"),
        "_G.Flow^meta" => simple(to, "Flow"),
        "agents.views:groupMeta" | "agents.views:trajectoryMeta" => placements::view(to, old),
        "space.continuous_space:meta" => placements::continuous_space(to, old),

        "time.event:meta" => time::event(to, old),
        "time.timer:meta" => time::timer(to, old),
        "time.environment:meta" => time::environment(to, old),
        "random.random:meta" => models::random(to, old),
        "model.model:meta" => models::model(to, old),
        "model.model:instanceMeta" => models::instance(to, old),
        "model.choice:choiceMeta" => simple(to, "Choice"),
        "model.choice:mandatoryMeta" => simple(to, "Mandatory"),
        "verify.unit_test:meta" => simple(to, "UnitTest"),

        "modules.view:meta" => modules::simulation(to, old),
        "modules.diagrams:meta" => modules::diagram(to, old),
        "parameters" => modules::parameters(to, old),

        "system.file:meta" => to
            .record("File")
            .object(old, "filename used_")
            .copy(old, "path=filename use=used_")
            .done(),
        "system.directory:meta" => {
            to.record("Directory").object(old, "fullpath").copy(old, "path=fullpath").done()
        }
        "data.data_frame:meta" => to
            .record("DataFrame")
            .attributes(old, "data_ rows_ count_ last_ step_ instance_")
            .copy(old, "rows=rows_ columns=data_ step=step_ instance=instance_")
            .done(),
        "data.data_frame:rowMeta" => {
            to.record("DataFrameRow").copy(old, "frame=frame_ row=key_").done()
        }
        "data.data_frame:columnMeta" => {
            to.record("DataFrameColumn").copy(old, "frame=frame_ name=key_").done()
        }
        "data.geometry:meta" => to.record("Geometry").copy(old, "shapes=shapes_ row=row_").done(),
        "data.gis:projectMeta" => simple(to, "Project"),
        "data.gis:layerMeta" => simple(to, "Layer"),
        "raster.raster:.meta" => geography::raster(to, old),

        "observe.chart:meta" => observers::chart(to, old),
        "observe.map:meta" => observers::map(to, old),
        "observe.log:meta" => observers::observer(to, "Log", old, "").done(),
        "VisualTable_" => observers::observer(to, "VisualTable", old, "rows_").done(),
        "Clock_" => observers::observer(to, "Clock", old, "rows_").done(),
        "TextScreen_" => {
            observers::observer(to, "TextScreen", old, "rows_").copy(old, "rows=rows_").done()
        }

        _ if modules::is_declaration(old) => modules::declaration(to, old),
        _ => {
            let sequence = old.items().map(|item| to.put(item)).collect();
            let others =
                old.others().flat_map(|pair| <[_; 2]>::from(pair).map(|part| to.put(part)));
            let others = others.collect();
            Ok(Output::table(to.put(old.meta()), sequence, border, others))
        }
    }
}
