//! Cells, spaces and Trajectories.
//!
//! Each cell was a table. A space had a private *site*, with its cells by index, its grid, its
//! neighbourhoods and its placements. A site becomes a CellStore, whose columns take the cells'
//! attributes. Only a cell that something refers to, or that has more than that, gets a record.

use anyhow::{Result, bail, ensure};

use super::columns::{Column, Columns};
use super::engine::{Engine, Grid, Point};
use super::output::{List, Map, Output, Part, block, indices};
use super::value::Old;
use super::{geography, names, neighborhoods, placements};
use crate::data::snapshot::{Node, Value};

/// The private fields of a cell that have a place of their own in its record, or none.
const PRIVATE: &str = "index_ site_ id_ serial_ instanceOf_ observers_";

/// Whether a space's constructor made the cell, so that it has the space's own metatable.
fn is_native(cell: Old) -> bool {
    cell.meta().is_table()
}

/// The site of a cell of a space, or else nil.
fn site_of(cell: Old) -> Old {
    let site = cell.get("site_").or(cell.class().get("site_"));
    if site.get("grid").is_true() { site } else { cell.nil() }
}

/// The space that made the cells of a site.
pub fn space_of(site: Old) -> Old {
    site.get("cells").item(1).class().get("parent")
}

pub fn store(site: Old) -> Part {
    Part("CellStore", site, convert_site)
}

fn grid_of(site: Old<'_>) -> Result<&Grid> {
    let Some(Engine::Grid(grid)) = site.get("grid").engine() else { bail!("a space has no grid") };
    Ok(grid)
}

/// Rows count from zero.
fn point_of(grid: &Grid, row: usize) -> Option<Point> {
    let height = grid.height as usize;
    match row.checked_sub(grid.width as usize * height) {
        None => Some(((row / height) as i32, (row % height) as i32)),
        Some(further) => grid.points.get(further).copied(),
    }
}

/// Where a field of a space's cell goes.
#[derive(PartialEq)]
enum Home {
    /// It follows from the cell's row.
    Implied,
    Column,
    PastColumns,
    IdColumn,
    /// Among the `fields` of the cell's record.
    Fields,
    /// In a field of the record that is meant for it.
    Record,
}

/// Sorts the fields of the cells of one site.
struct Homes<'a> {
    grid: &'a Grid,
    /// What the space kept of its file.
    origin: Old<'a>,
    /// Whether that gave each of its cells an id.
    has_ids: bool,
}

impl<'a> Homes<'a> {
    fn of(site: Old<'a>) -> Result<Self> {
        let origin = site.get("origin");
        let is_table = origin.get("shapes").or(origin.get("width")).is_nil();
        let gives_ids = |name: Old| match &*name.text().unwrap_or_default().to_ascii_lowercase() {
            "object_id0" | "object_id_" => true,
            name => name == "id" && is_table,
        };
        let has_ids = origin.get("names").items().any(gives_ids);
        Ok(Self { grid: grid_of(site)?, origin, has_ids })
    }

    /// Whether the id of a row goes in a column.
    fn lists_id(&self, row: usize) -> bool {
        self.has_ids && row < self.origin.get("rows").count()
    }

    fn home(&self, row: usize, key: Old, value: Old) -> Home {
        let on_grid = |coordinate: fn(Point) -> i32| {
            let expected = point_of(self.grid, row).map(|point| coordinate(point).into());
            if value.number() == expected { Home::Implied } else { Home::Fields }
        };
        match key.bytes() {
            Some(b"x") => on_grid(|point| point.0),
            Some(b"y") => on_grid(|point| point.1),
            Some(b"index_") => Home::Implied,
            Some(b"past") if value.is_unshared_table() => Home::PastColumns,
            Some(b"id_") if self.lists_id(row) => Home::IdColumn,
            Some(b"past") => Home::Record,
            Some(b"parent" | b"geom") => Home::Fields,
            Some([.., b'_']) if key.is_among(PRIVATE) => Home::Record,
            Some([.., b'_']) if self.origin.get("names").items().all(|name| name != key) => {
                Home::Fields
            }
            _ => Home::Column,
        }
    }
}

fn convert_site<'a>(to: &mut Output<'a>, site: Old<'a>) -> Result<Node> {
    let (cells, homes) = (site.get("cells"), Homes::of(site)?);
    let (count, grid) = (cells.items().len(), homes.grid);
    ensure!(point_of(grid, count).is_none(), "a space lacks some of its cells");
    let (mut columns, mut past) = (Columns::default(), Columns::default());
    let (mut ids, mut exceptions) = (None::<Column>, Vec::new());
    for name in site.get("attributes").items() {
        columns.of(name);
    }
    for (row, cell) in cells.items().enumerate() {
        let mut is_exception = to.metatables.is_replaced(cell);
        for (key, value) in cell.pairs() {
            match homes.home(row, key, value) {
                Home::Implied => {}
                Home::Column => columns.of(key).set(row, value),
                Home::IdColumn => ids.get_or_insert_default().set(row, value),
                Home::PastColumns => {
                    for (key, value) in value.pairs() {
                        past.of(key).set(row, value);
                    }
                }
                Home::Fields | Home::Record => is_exception = true,
            }
        }
        exceptions.extend(is_exception.then_some(cell));
    }

    let columns = columns.records(to, count)?;
    let (past, ids) = (past.records(to, count)?, ids.map(|ids| ids.record(to, count)).transpose()?);
    let placements = placements::of_site(to, site)?;
    let first = cells.item(1);
    let is_models = |(key, value): &(Old, Old)| {
        !key.is_among("parent site_ type_ index_ dead_") && !names::is_method("Cell_", *key, *value)
    };
    let grid = block("grid", |into| {
        into.number([grid.width, grid.height]);
        into.list(&grid.points.iter().flat_map(|&(x, y)| [x, y]).collect::<Vec<_>>());
    });
    let layers = site.get("layers").pairs();
    to.record("CellStore")
        .field("count", count)
        .field("grid", grid)
        .copy(site, "serial=serial_")
        .field("space", space_of(site))
        .field("instance", first.fallback().meta().get("__index").upvalue("model"))
        .field("methods", Map(first.class().pairs().filter(is_models)))
        .field("names", List(columns.iter().map(|(name, _)| *name)))
        .field("columns", Map(columns))
        .field("past", (!past.is_empty()).then_some(Map(past)))
        .field("ids", ids)
        .field("origin", geography::origin(site.get("origin")))
        .flag("isTopDown", site.get("isTopDown").is_true())
        .field("exceptions", List(exceptions))
        .field("neighborhoods", Map(layers.map(|(name, at)| (name, neighborhoods::topology(at)))))
        .field("placements", Map(placements))
        .done()
}

pub fn cell<'a>(to: &mut Output<'a>, cell: Old<'a>) -> Result<Node> {
    let site = site_of(cell);
    if site.is_nil() {
        return lone_cell(to, cell);
    }
    let (homes, row) = (Homes::of(site)?, cell.get("index_").count().saturating_sub(1));
    let fields: Vec<_> =
        cell.pairs().filter(|&(key, value)| homes.home(row, key, value) == Home::Fields).collect();
    let past = cell.get("past");
    to.record("Cell")
        .field("store", store(site))
        .field("row", row + 1)
        .flag("isAdded", !is_native(cell))
        .field("fields", (!fields.is_empty()).then_some(Map(fields)))
        .field("past", (!past.is_unshared_table()).then_some(past))
        .field("id", (!homes.lists_id(row)).then(|| cell.get("id_")))
        .copy(cell, "serial=serial_ instanceOf=instanceOf_ observers=observers_")
        .done()
}

fn lone_cell<'a>(to: &mut Output<'a>, cell: Old<'a>) -> Result<Node> {
    let fields = cell.pairs().filter(|(key, _)| !key.is_among(PRIVATE) && !key.is_among("past"));
    let layers = cell.get("site_").get("layers");
    let own = layers.pairs().map(|(name, layer)| (name, layer.get("own").item(1)));
    to.record("Cell")
        .field("fields", Map(fields))
        .field("neighborhoods", layers.pairs().next().map(|_| Map(own)))
        .copy(cell, "past id=id_ serial=serial_ instanceOf=instanceOf_ observers=observers_")
        .done()
}

/// A list of cells as the rows of their store, if they have one and the model does not hold the list.
fn rows_of<'a>(list: Old<'a>, site: Old<'a>) -> Option<Vec<u32>> {
    let all = site.get("cells");
    let row_of = |cell: Old| {
        let index = cell.get("index_").count();
        (index as u32).checked_sub(1).filter(|_| all.item(index) == cell)
    };
    let is_plain = list.is_unshared_table() && list.others().next().is_none() && site.is_table();
    is_plain.then(|| list.items().map(row_of).collect())?
}

fn cell_list<'a>(to: &mut Output<'a>, list: Old<'a>, site: Old<'a>) -> Value {
    let Some(rows) = rows_of(list, site) else { return to.put(list) };
    let record = to.record("CellList").field("store", store(site)).field("rows", indices(rows));
    let record = record.node();
    to.put(record)
}

pub fn space<'a>(to: &mut Output<'a>, space: Old<'a>) -> Result<Node> {
    let (list, site) = (space.get("cells"), space.get("site_"));
    let is_untouched = list.is_unshared_table() && list.pairs().eq(site.get("cells").pairs());
    let cells = (!is_untouched).then(|| cell_list(to, list, site));
    to.record("CellularSpace")
        .object(space, "cells site_ summarized_ overlaps_")
        .field("store", store(site))
        .field("cells", cells)
        .done()
}

pub fn trajectory<'a>(to: &mut Output<'a>, trajectory: Old<'a>) -> Result<Node> {
    let list = trajectory.get("cells");
    let cells = cell_list(to, list, site_of(list.item(1)));
    let attributes = placements::attributes(to, trajectory, "cells located_");
    to.record("Trajectory")
        .field("attributes", attributes)
        .copy(trajectory, "serial=serial_ observers=observers_")
        .field("cells", cells)
        .done()
}
