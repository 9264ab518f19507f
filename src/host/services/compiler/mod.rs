//! Runs a rule as machine code, for `lua/compiler`.

mod sources;
mod world;

use anyhow::Result;
use mlua::{Lua, Table, Value};

use super::Services;
use crate::compiler::lower::{self, Input, Obstacle, Plan, Rule};
use crate::compiler::run::{self, Objects, Outcome, Turns};
use crate::engine::column::{self, Column};
use crate::engine::neighbors::Neighbors;
use crate::engine::random::Generator;
use crate::host::bridge::exchange::{self, Held};
use world::LuaWorld;

fn describe(lua: &Lua, obstacle: &Obstacle) -> mlua::Result<Table> {
    let table =
        lua.create_table_from([("file", &*obstacle.file), ("reason", &*obstacle.reason)])?;
    table.set("line", obstacle.line).map(|()| table)
}

/// The engine's objects that a plan names, taken from their handles.
fn run_plan(world: &LuaWorld, plan: Plan, turns: &Turns) -> Result<Outcome> {
    let (mut columns, mut links, mut weights) = (Vec::new(), Vec::new(), Vec::new());
    let (mut objects, mut generators) = (Objects::default(), Vec::new());
    for input in &plan.inputs {
        match *input {
            Input::Column(id, ..) => columns.push((id, world.held::<Column>(id)?)),
            Input::Links(id) => links.push((id, world.held::<Neighbors>(id)?)),
            Input::Weights(id) => weights.push((id, world.held::<Vec<f64>>(id)?)),
            Input::Handle(id) => {
                objects.handles.insert(id, exchange::address_of(&world.object(id)));
                generators.extend(world.held::<Generator>(id).map(|held| ((*held).clone(), held)));
            }
            _ => {}
        }
    }
    objects.columns.extend(columns.iter_mut().map(|(id, held)| (*id, held.get_mut())));
    objects.links.extend(links.iter().map(|(id, held)| (*id, &**held)));
    objects.weights.extend(weights.iter().map(|(id, held)| (*id, &held[..])));
    let rewind =
        || generators.into_iter().for_each(|(original, mut held)| *held.get_mut() = original);
    run::run(plan, objects, turns, rewind)
}

/// `request` is a `RuleRequest` of `lua/compiler/rules.lua`, and the result a `RuleOutcome`.
fn run_rule(lua: &Lua, (world, request): (Table, Table)) -> Result<Table> {
    let (world, result) = (LuaWorld::new(lua, world), lua.create_table()?);
    let arguments = request.get::<Option<Table>>("arguments")?.map(|list| {
        (1..=list.get("n")?)
            .map(|at: usize| world.datum(list.get(at)?))
            .collect::<mlua::Result<_>>()
    });
    let rule =
        Rule { function: world.id(request.get("callee")?), arguments: arguments.transpose()? };
    let refuse = |obstacle| Ok(lua.create_table_from([("obstacle", describe(lua, &obstacle)?)])?);
    let plan = match lower::lower(&world, &rule) {
        Ok(plan) => plan,
        Err(obstacle) => return refuse(obstacle),
    };
    result.set("effort", plan.effort)?;
    let Some(first) = request.get::<Option<usize>>("first")? else { return Ok(result) };

    let rows: Option<Held<Vec<u32>>> = request.get("rows")?;
    let range = first - 1..request.get("last")?;
    let turns =
        Turns { range, rows: rows.as_ref().map(|rows| &rows[..]), count: request.get("count")? };
    let outcome = match run_plan(&world, plan, &turns) {
        Ok(outcome) => outcome,
        Err(error) => {
            return refuse(Obstacle { file: "".into(), line: 0, reason: error.to_string().into() });
        }
    };
    let change = |&(id, value): &(_, column::Value)| {
        let (code, number) = (value.code().unwrap_or(0), value.number().unwrap_or(0.0));
        lua.create_sequence_from([
            world.object(id),
            Value::Number(code.into()),
            Value::Number(number),
        ])
    };
    result.set("changes", outcome.places.iter().map(change).collect::<mlua::Result<Vec<_>>>()?)?;
    result.set("reached", outcome.reached + 1)?;
    result.set("isNew", outcome.is_new)?;
    result.set("hasLanes", outcome.has_lanes)?;
    result.set("isParallel", outcome.is_parallel)?;
    result
        .set("obstacle", outcome.obstacle.map(|obstacle| describe(lua, &obstacle)).transpose()?)?;
    Ok(result)
}

pub(super) fn add(services: &Services) -> mlua::Result<()> {
    services.add("runRule", run_rule)
}
