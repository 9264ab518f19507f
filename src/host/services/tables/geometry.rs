//! The shapes of vector files, and where cells lie in a raster. Rows count from one.

use std::rc::Rc;
use std::sync::Arc;

use anyhow::Context;
use geo::{Area, Distance, Euclidean};
use mlua::{AnyUserData, UserData, UserDataRef};

use super::Services;
use crate::data::reference::{Crs, Reference, Transform};
use crate::data::shapes::{Lattice, Shapes};
use crate::engine::borders;
use crate::engine::column::{Column, Value};
use crate::engine::grid::{Grid, Point};
use crate::engine::raster::{Kind, Raster};
use crate::host::bridge::exchange::{self, Held, SharedRaster};

/// The shapes of a file, which stay in Rust.
pub struct SharedShapes(pub Rc<Shapes>);

pub struct SharedLattice(pub Rc<Lattice>);

impl UserData for SharedShapes {}
impl UserData for SharedLattice {}
impl UserData for Reference {}

type ShapesRef = UserDataRef<SharedShapes>;

/// Some rows of a space; without a list, its first `count`.
type Rows = Option<Held<Vec<u32>>>;

fn each_row(rows: &Rows, count: usize) -> impl Iterator<Item = usize> {
    let count = rows.as_ref().map_or(count, |rows| rows.len());
    (0..count).map(move |at| rows.as_ref().map_or(at, |rows| rows[at] as usize))
}

pub(super) fn reference_or_none(reference: Option<UserDataRef<Reference>>) -> Reference {
    reference.map(|reference| reference.clone()).unwrap_or_default()
}

pub(super) fn add(services: &Services) -> mlua::Result<()> {
    fn shape(shapes: &ShapesRef, row: usize) -> anyhow::Result<&geo::Geometry> {
        shapes.0.get(row.wrapping_sub(1)).context("the cell has no geometry")
    }
    services.add("area", |_, (shapes, row): (ShapesRef, usize)| {
        Ok(shape(&shapes, row)?.unsigned_area())
    })?;
    services.add(
        "shapeDistance",
        |_, (a, first, b, second): (ShapesRef, usize, ShapesRef, usize)| {
            Ok(Euclidean.distance(shape(&a, first)?, shape(&b, second)?))
        },
    )?;
    // Each of the two is the shapes of a vector file or the reference of a raster.
    services.add("checkSystems", |_, (a, b): (AnyUserData, AnyUserData)| {
        let system = |place: &AnyUserData| match place.borrow::<SharedShapes>() {
            Ok(shapes) => Ok(shapes.0.crs.clone()),
            Err(_) => place.borrow::<Reference>().map(|reference| reference.crs.clone()),
        };
        system(&a)?.check_agrees(&system(&b)?)
    })?;
    services.add("pickShapes", |_, (shapes, rows): (ShapesRef, Held<Vec<u32>>)| {
        Ok(SharedShapes(Rc::new(shapes.0.pick(rows.iter().map(|&row| row as usize)))))
    })?;
    services.add("borders", |_, (shapes, corners): (ShapesRef, bool)| {
        exchange::lend(borders::touching(&shapes.0.list, corners));
        Ok(())
    })?;
    services.add("describeReference", |_, reference: UserDataRef<Reference>| {
        let size = reference.transform.map(|transform| <[f64; 2]>::from(transform.cell_size()));
        Ok((
            reference.transform.map(|transform| transform.0),
            size,
            reference.crs.name(),
            reference.nodata,
        ))
    })?;
    add_lattices(services)
}

/// A lattice as `{cells, width, height, reference}`.
fn described(
    lua: &mlua::Lua,
    lattice: Lattice,
    reference: Option<Reference>,
) -> mlua::Result<mlua::Table> {
    let table = lua.create_table_from([("width", lattice.width), ("height", lattice.height)])?;
    table.set("cells", SharedLattice(Rc::new(lattice)))?;
    table.set("reference", reference)?;
    Ok(table)
}

/// The corners of the least rectangle that holds some points, and perhaps (0, 0).
fn corners(mut points: impl Iterator<Item = Point>, holds_origin: bool) -> [Point; 2] {
    let start = if holds_origin { (0, 0) } else { points.next().unwrap_or_default() };
    points.fold([start; 2], |[min, max], (x, y)| {
        [(min.0.min(x), min.1.min(y)), (max.0.max(x), max.1.max(y))]
    })
}

fn add_lattices(services: &Services) -> mlua::Result<()> {
    type LatticeRef = UserDataRef<SharedLattice>;
    services.add("wholeLattice", |lua, (width, height)| {
        Ok(described(lua, Lattice::whole(width, height), None)?)
    })?;
    services.add("latticeOfShapes", |lua, shapes: ShapesRef| {
        Ok(shapes
            .0
            .lattice()
            .map(|(lattice, reference)| described(lua, lattice, Some(reference)))
            .transpose()?)
    })?;
    // For the first `count` cells of a grid, in the least rectangle that holds them, and perhaps (0, 0).
    services.add(
        "latticeOfGrid",
        |lua, (grid, count, holds_origin, is_top_down): (Held<Grid>, usize, bool, bool)| {
            let points = || grid.points().take(count);
            let rectangle = grid.as_rectangle().filter(|_| count == grid.count() && !is_top_down);
            let [min, max] = match rectangle {
                Some((width, height)) => [(0, 0), (width as i32 - 1, height as i32 - 1)],
                None => corners(points(), holds_origin),
            };
            let lattice = match rectangle {
                Some((width, height)) => Lattice::by_columns(width as usize, height as usize),
                None => Lattice::of_points(points(), [min, max], is_top_down),
            };
            let transform = Transform::upright(min.0.into(), f64::from(max.1) + 1.0, (1.0, 1.0));
            let reference =
                Reference { transform: Some(transform), crs: Crs::default(), nodata: None };
            Ok(described(lua, lattice, Some(reference))?)
        },
    )?;
    // The position in a list of the first row that is not among the space's first `limit` rows.
    services.add("firstRowPast", |_, (rows, count, limit): (Rows, usize, usize)| {
        Ok(each_row(&rows, count).position(|row| row >= limit).map(|at| at + 1))
    })?;
    services.add(
        "squares",
        |_, (lattice, reference, rows, count): (LatticeRef, _, Rows, usize)| {
            let squares = lattice.0.squares(&reference_or_none(reference), each_row(&rows, count));
            Ok(SharedShapes(Rc::new(squares)))
        },
    )?;
    // True is one and false is zero. All else that is not a number is nodata.
    services.add("columnRaster", |_, (lattice, rows, values): (LatticeRef, Rows, Held<Column>)| {
        let number = |value| match value {
            Value::TRUE => 1.0,
            Value::FALSE => 0.0,
            _ => value.number().unwrap_or(f64::NAN),
        };
        let mut raster = Raster::filled(lattice.0.width, lattice.0.height, Kind::Byte, f64::NAN);
        for (row, value) in each_row(&rows, values.len()).zip(values.iter()) {
            if let Some(cell) = lattice.0.cell_of(row) {
                raster.set(cell, number(value));
            }
        }
        Ok(SharedRaster::from(Arc::new(raster)))
    })
}
