//! The frames of a Map, from columns to bytes. `docs/snapshots/observe.md` gives their layout.
//!
//! The *items* of a frame are cells or agents. A column has their values, and a list has the row
//! of the space in which each is. Without that list, they are the first rows in order.

use std::rc::Rc;

use anyhow::ensure;
use mlua::{BString, FromLua, Lua, LuaString, Table, UserData, UserDataRef};
use rustc_hash::FxHashSet;

use super::Services;
use crate::data::shapes::Lattice;
use crate::engine::column::{Column, Value};
use crate::host::bridge::exchange::{Held, Parcel};
use crate::host::services::tables::SharedLattice;
use crate::render::classes::{Classes, Numbers, Ranges};

/// The row of an item that is not in the space.
const NOWHERE: u32 = u32::MAX;

/// The place of each row of a space in a Map. A place covers `step` cells each way.
struct Places {
    lattice: Rc<Lattice>,
    step: usize,
}

impl UserData for Places {}

impl Places {
    fn count(&self) -> usize {
        self.lattice.width.div_ceil(self.step) * self.lattice.height.div_ceil(self.step)
    }

    #[inline]
    fn of(&self, row: usize) -> Option<usize> {
        let (cell, width, step) = (self.lattice.cell_of(row)?, self.lattice.width, self.step);
        Some(if step == 1 {
            cell
        } else {
            cell / width / step * width.div_ceil(step) + cell % width / step
        })
    }

    /// The position and the place of each of `count` items, but for those that have no place.
    fn items(&self, rows: Option<&[u32]>, count: usize) -> impl Iterator<Item = (usize, usize)> {
        let row =
            move |at: usize| rows.map_or(Some(at), |rows| rows.get(at).map(|&row| row as usize));
        (0..count).filter_map(move |at| Some((at, self.of(row(at)?)?)))
    }
}

type PlacesRef = UserDataRef<Places>;
type Rows = Option<Held<Vec<u32>>>;

fn slice(rows: &Rows) -> Option<&[u32]> {
    rows.as_ref().map(|rows| rows.as_slice())
}

/// The numbers in a string of a frame.
pub(super) fn unpacked<T: bytemuck::Pod>(bytes: &[u8]) -> impl Iterator<Item = T> {
    bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned)
}

fn packed<T: bytemuck::Pod>(lua: &Lua, numbers: &[T]) -> mlua::Result<LuaString> {
    lua.create_string(bytemuck::cast_slice::<T, u8>(numbers))
}

/// `{coded, bounds, below, above}`, `{coded, numbers, other}` or `{coded}`. See `lua/observe/legend.lua`.
impl FromLua for Classes {
    fn from_lua(value: mlua::Value, lua: &Lua) -> mlua::Result<Self> {
        let table = Table::from_lua(value, lua)?;
        let numbers = if let Some(bounds) = table.get::<Option<Vec<f64>>>("bounds")? {
            let ranges = Ranges::new(&bounds, [table.get("below")?, table.get("above")?]);
            Numbers::Between(
                ranges.ok_or(mlua::Error::runtime("the Map's legend is damaged"))?.into(),
            )
        } else if let Some(listed) = table.get::<Option<Table>>("numbers")? {
            let pairs = listed
                .pairs::<f64, u8>()
                .map(|pair| pair.map(|(number, class)| ((number + 0.0).into(), class)));
            Numbers::Listed {
                classes: pairs.collect::<mlua::Result<_>>()?,
                other: table.get("other")?,
            }
        } else {
            Numbers::Alike
        };
        // Codes count from one.
        let coded = [0].into_iter().chain(table.get::<Vec<u8>>("coded")?).collect();
        Ok(Self { numbers, coded })
    }
}

pub(super) fn add(services: &Services) -> mlua::Result<()> {
    add_places(services)?;
    services.add(
        "classifyCells",
        |lua, (places, rows, values, classes): (PlacesRef, Rows, Held<Column>, Classes)| {
            let (classes, [below, above]) = classes.of_column(&values);
            let cells = if places.step == 1 {
                places.lattice.arrange(classes, slice(&rows), 0)
            } else {
                let mut cells = vec![0; places.count()];
                places
                    .items(slice(&rows), classes.len())
                    .for_each(|(at, place)| cells[place] = classes[at]);
                cells
            };
            Ok((lua.create_table_from([("classes", packed(lua, &cells)?)])?, below, above))
        },
    )?;
    services.add(
        "classifyAgents",
        |lua, (places, rows, values, classes): (PlacesRef, Rows, Held<Column>, Classes)| {
            let (classes, [below, above]) = classes.of_column(&values);
            let mut seen = FxHashSet::with_capacity_and_hasher(
                classes.len().min(places.count()),
                Default::default(),
            );
            let marks = places
                .items(slice(&rows), classes.len())
                .map(|(at, place)| (place as u32, classes[at]));
            let (places, classes): (Vec<u32>, Vec<u8>) =
                marks.filter(|&mark| seen.insert(mark)).unzip();
            let marks = [("places", packed(lua, &places)?), ("classes", packed(lua, &classes)?)];
            Ok((lua.create_table_from(marks)?, below, above))
        },
    )?;
    services.add(
        "keepNumbers",
        |lua, (places, rows, values): (PlacesRef, Rows, Held<Column>)| {
            let kept = |(at, place): (usize, usize)| {
                values
                    .get(at)
                    .number()
                    .filter(|number| !number.is_nan())
                    .map(|number| (place as u32, number))
            };
            let (places, numbers): (Vec<u32>, Vec<f64>) =
                places.items(slice(&rows), values.len()).filter_map(kept).unzip();
            Ok(lua.create_table_from([
                ("places", packed(lua, &places)?),
                ("numbers", packed(lua, &numbers)?),
            ])?)
        },
    )?;
    services.add("unpackPlaces", |_, bytes: LuaString| {
        Ok(Parcel::new(unpacked::<u32>(&bytes.as_bytes()).collect::<Vec<_>>()))
    })?;
    services.add("unpackNumbers", |_, parts: Vec<BString>| {
        Ok(Parcel::new(
            parts
                .iter()
                .flat_map(|bytes| unpacked::<f64>(bytes))
                .map(Value::from)
                .collect::<Column>(),
        ))
    })
}

fn add_places(services: &Services) -> mlua::Result<()> {
    services.add("mapPlaces", |_, (lattice, step): (UserDataRef<SharedLattice>, usize)| {
        ensure!(step > 0, "a Map's step must be positive");
        Ok(Places { lattice: lattice.0.clone(), step })
    })?;
    services.add("sampledRows", |_, places: PlacesRef| {
        Ok(Parcel::new(places.lattice.sample(places.step)))
    })?;
    services.add("placeOfRow", |_, (places, row): (PlacesRef, usize)| {
        Ok(places.of(row.wrapping_sub(1)))
    })?;
    // The positions and the rows of the items that have a place; nothing if all have one.
    services.add("placedItems", |_, (places, rows, count): (PlacesRef, Rows, usize)| {
        let (rows, limit) = (slice(&rows), places.lattice.rows());
        if rows.map_or(count <= limit, |rows| rows.iter().all(|&row| (row as usize) < limit)) {
            return Ok((None, None));
        }
        let item = |(at, _): (usize, usize)| (at as u32, rows.map_or(at as u32, |rows| rows[at]));
        let (positions, rows): (Vec<u32>, Vec<u32>) = places.items(rows, count).map(item).unzip();
        Ok((Some(Parcel::new(positions)), Some(Parcel::new(rows))))
    })?;
    // The positions, from one, of the first and the last item at a place.
    services.add(
        "itemsAt",
        |_, (places, rows, count, place): (PlacesRef, Rows, usize, usize)| {
            let mut found = places
                .items(slice(&rows), count)
                .filter(|item| item.1 == place)
                .map(|item| item.0 + 1);
            let first = found.next();
            Ok((first, found.last().or(first)))
        },
    )?;
    // The cell of each point, in a square of `side` cells each way that is stretched over a space.
    services.add(
        "cellsOfPoints",
        |_, (x, y, [width, height], side): (Held<Column>, Held<Column>, [f64; 2], u32)| {
            let line = |share: f64| ((share * f64::from(side)) as u32).min(side - 1);
            let cell = |(x, y): (Value, Value)| {
                Some(line(1.0 - y.number()? / height) * side + line(x.number()? / width))
            };
            Ok(Parcel::new(
                x.iter()
                    .zip(y.iter())
                    .map(|point| cell(point).unwrap_or(NOWHERE))
                    .collect::<Vec<_>>(),
            ))
        },
    )
}
