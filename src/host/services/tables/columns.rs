//! The tables of files as columns of the store, and searches in such columns.
//!
//! A table crosses as `{rows, names, columns, notNumbers}`. `lua/data/columns.lua` is the other side.

use std::iter::repeat;

use mlua::{FromLua, IntoLua, Lua};
use rayon::slice::ParallelSliceMut;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Services;
use crate::data::table::{self, Table};
use crate::engine::column::{Column, Value, View};
use crate::engine::raster::Raster;
use crate::host::bridge::exchange::{Held, Parcel, SharedRaster};

/// The code of a column's first text. Those before it are nil, false and true.
const FIRST_TEXT: u32 = 4;

/// A file's column as `{parcel, texts}`, where `texts` has what its codes stand for.
fn column_to_lua(lua: &Lua, values: &[table::Value]) -> mlua::Result<mlua::Table> {
    let (mut codes, mut texts) = (FxHashMap::<&str, u32>::default(), Vec::new());
    let coded = values.iter().map(|value| match value {
        table::Value::Null => Value::NIL,
        table::Value::Boolean(false) => Value::FALSE,
        table::Value::Boolean(true) => Value::TRUE,
        table::Value::Number(number) => (*number).into(),
        table::Value::Text(text) => Value::coded(*codes.entry(text).or_insert_with(|| {
            texts.push(&***text);
            FIRST_TEXT + texts.len() as u32 - 1
        })),
    });
    let result = lua.create_table_from([("parcel", Parcel::new(coded.collect::<Column>()))])?;
    result.set("texts", texts)?;
    Ok(result)
}

/// A column of the store, which has nothing but numbers, booleans and strings in its rows.
fn column_from_lua(
    lua: &Lua,
    name: String,
    column: &mlua::Table,
    rows: usize,
) -> mlua::Result<table::Column> {
    let (held, meanings): (Held<Column>, mlua::Table) =
        (column.get("handle")?, column.get("values")?);
    let mut known = vec![None; meanings.raw_len() + 1];
    let mut values = Vec::with_capacity(rows);
    for (row, value) in (1..).zip((0..rows).map(|row| held.get(row))) {
        let slot = value
            .code()
            .filter(|_| value != Value::NIL)
            .and_then(|code| Some((code, known.get_mut(code as usize)?)));
        values.push(match slot {
            None => value.number().map_or(table::Value::Null, Into::into),
            Some((_, Some(meaning))) => table::Value::clone(meaning),
            Some((code, slot)) => {
                let meaning: mlua::Value = meanings.raw_get(code)?;
                if meaning.as_string().is_some_and(|text| text.to_str().is_err()) {
                    let message = format!(
                        "row {row} of '{name}' is not UTF-8, so it cannot be saved as text"
                    );
                    return Err(mlua::Error::runtime(message));
                }
                slot.insert(table::Value::from_lua(meaning, lua)?).clone()
            }
        });
    }
    Ok(table::Column { name, values })
}

impl IntoLua for Table {
    fn into_lua(self, lua: &Lua) -> mlua::Result<mlua::Value> {
        let (result, names, columns) =
            (lua.create_table()?, lua.create_table()?, lua.create_table()?);
        for column in self.columns {
            columns.raw_push(column_to_lua(lua, &column.values)?)?;
            names.raw_push(column.name)?;
        }
        result.set("rows", self.rows)?;
        result.set("names", names)?;
        result.set("columns", columns)?;
        result.set(
            "notNumbers",
            lua.create_table_from(self.not_numbers.into_iter().zip(repeat(true)))?,
        )?;
        Ok(mlua::Value::Table(result))
    }
}

impl FromLua for Table {
    fn from_lua(value: mlua::Value, lua: &Lua) -> mlua::Result<Self> {
        let table = mlua::Table::from_lua(value, lua)?;
        let (rows, names): (usize, Vec<String>) = (table.get("rows")?, table.get("names")?);
        let columns = names.into_iter().zip(table.get::<Vec<mlua::Table>>("columns")?);
        let columns = columns.map(|(name, column)| column_from_lua(lua, name, &column, rows));
        Ok(Self { columns: columns.collect::<mlua::Result<_>>()?, rows, ..Self::default() })
    }
}

/// The first row, from one, whose value passes a test.
fn first_row(column: &Column, test: impl Fn(Value) -> bool) -> Option<usize> {
    let found = match column.view() {
        View::Many(values) => values.iter().position(|&value| test(value)),
        View::Few { palette, picks } => {
            let passes: Vec<bool> = palette.iter().map(|&value| test(value)).collect();
            passes
                .contains(&true)
                .then(|| picks.iter().position(|&pick| passes[usize::from(pick)]))?
        }
    };
    found.map(|row| row + 1)
}

/// The first row, from one, of each value but nil and NaN, until there are `enough`.
fn distinct_rows(column: &Column, enough: usize) -> Vec<usize> {
    let mut seen = FxHashSet::default();
    let is_new = |&row: &usize| match column.get(row).number() {
        // Adding zero makes minus zero the same as zero.
        Some(number) => !number.is_nan() && seen.insert((number + 0.0).into()),
        None => column.get(row) != Value::NIL && seen.insert(column.get(row)),
    };
    let candidates: Box<dyn Iterator<Item = usize>> = match column.view() {
        View::Many(values) => Box::new(0..values.len()),
        View::Few { palette, picks } => {
            let mut is_met = [false; 256];
            let is_first =
                move |&row: &usize| !std::mem::replace(&mut is_met[usize::from(picks[row])], true);
            Box::new((0..picks.len()).filter(is_first).take(palette.len()))
        }
    };
    candidates.filter(is_new).take(enough).map(|row| row + 1).collect()
}

/// Every `step`-th cell of every `step`-th line of a raster, from the north, with nil for nodata.
fn column_of(raster: &Raster, step: usize) -> Column {
    let line = |y| {
        let mut line = vec![0.0; raster.width()];
        raster.read(y * raster.width(), &mut line);
        line.into_iter().step_by(step)
    };
    let cells = (0..raster.height()).step_by(step).flat_map(line);
    cells.map(|number| if number.is_nan() { Value::NIL } else { number.into() }).collect()
}

pub(super) fn add(services: &Services) -> mlua::Result<()> {
    add_statistics(services)?;
    // `codes` says of each code whether it is sought, and `numbers` is "all", "fractions" or nil.
    services.add(
        "firstRow",
        |_, (column, codes, numbers): (Held<Column>, Vec<bool>, Option<String>)| {
            let (all, fractions) =
                (numbers.as_deref() == Some("all"), numbers.as_deref() == Some("fractions"));
            Ok(first_row(&column, |value| match value.code() {
                Some(code) => codes.get(code as usize - 1) == Some(&true),
                None => {
                    all || fractions && value.number().is_some_and(|number| number.fract() != 0.0)
                }
            }))
        },
    )?;
    services.add("distinctRows", |_, (column, enough): (Held<Column>, usize)| {
        Ok(distinct_rows(&column, enough))
    })?;
    services.add("rasterColumn", |_, (raster, step): (SharedRaster, usize)| {
        Ok(Parcel::new(column_of(&raster.raster(), step.max(1))))
    })?;
    // The column and the line of each cell of a raster.
    services.add("positionColumns", |_, (width, height): (u32, u32)| {
        let cells = || (0..height).flat_map(|y| (0..width).map(move |x| [x, y]));
        let along = |axis: usize| {
            Parcel::new(cells().map(|at| f64::from(at[axis]).into()).collect::<Column>())
        };
        Ok((along(0), along(1)))
    })?;
    services.add("subtractFrom", |_, (whole, column): (f64, Held<Column>)| {
        let rest = |value: Value| value.number().map_or(value, |number| (whole - number).into());
        Ok(Parcel::new(column.iter().map(rest).collect::<Column>()))
    })
}

/// Statistics of the finite numbers of a column.
fn add_statistics(services: &Services) -> mlua::Result<()> {
    fn finite(column: &Column) -> impl Iterator<Item = f64> {
        column.iter().filter_map(Value::number).filter(|number| number.is_finite())
    }
    services.add("columnRange", |_, column: Held<Column>| {
        let widen = |(least, most): (f64, f64), number: f64| (least.min(number), most.max(number));
        Ok(finite(&column).fold((f64::INFINITY, f64::NEG_INFINITY), widen))
    })?;
    // Whether every row that is not nil holds the same number.
    services.add("isOneNumber", |_, column: Held<Column>| {
        let Some(first) = column.iter().find(|&value| value != Value::NIL) else { return Ok(true) };
        let differs = |value: Value| value != Value::NIL && value.number() != first.number();
        Ok(first.number().is_some() && first_row(&column, differs).is_none())
    })?;
    services.add("columnMoments", |_, column: Held<Column>| {
        let count = finite(&column).count() as f64;
        let mean = finite(&column).fold(0.0, |sum, number| sum + number / count);
        Ok((mean, finite(&column).fold(0.0, |sum, number| sum + (number - mean).powi(2) / count)))
    })?;
    // The least number of each slice but the first.
    services.add("columnQuantiles", |_, (column, slices): (Held<Column>, usize)| {
        let mut numbers: Vec<f64> = finite(&column).collect();
        numbers.par_sort_unstable_by(f64::total_cmp);
        Ok((1..slices)
            .filter_map(|at| numbers.get(numbers.len() * at / slices).copied())
            .collect::<Vec<_>>())
    })
}
