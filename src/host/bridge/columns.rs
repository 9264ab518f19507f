//! Columns of attributes.
//!
//! A value crosses as two arguments, a code and a number. The number counts if the code is zero.

use super::convert::{Buffer, Index, New};
use super::exchange;
use super::lists::Indices;
use crate::engine::column::{Column, Kinds, Value};

#[inline(always)]
fn value(code: u32, number: f64) -> Value {
    if code == 0 { number.into() } else { Value::coded(code) }
}

super::natives! {
    fn column_new(length: u32, code: u32, number: f64) -> New<Column> {
        New(Column::filled(length as usize, value(code, number)))
    }

    fn column_with_capacity(rows: u32) -> New<Column> {
        New(Column::with_capacity(rows as usize))
    }

    /// Adds some rows, whose codes and numbers are in the buffer in turn.
    fn column_extend(column: &mut Column, values: Buffer, rows: u32) {
        let values = values.0.as_chunks().0.iter().take(rows as usize);
        column.extend(values.map(|&[code, number]| value(code as u32, number)));
    }

    fn column_may_have_nil(column: &mut Column) -> bool {
        column.kinds().meets(Kinds::NIL)
    }

    /// The buffer has the new number of each code, or zero. See [`Column::recode`].
    fn column_recode(column: &mut Column, codes: Buffer) -> bool {
        column.recode(&codes.0.iter().map(|&code| code as u32).collect::<Vec<_>>())
    }

    fn take_column() -> Option<New<Column>> {
        exchange::take()
    }

    fn column_copy(column: &Column) -> New<Column> {
        New(column.clone())
    }

    fn column_with_default(column: &Column, code: u32, number: f64) -> New<Column> {
        New(column.with_default(value(code, number)))
    }

    fn column_pick(column: &Column, rows: &Indices) -> New<Column> {
        New(rows.iter().map(|&row| column.get(row as usize)).collect())
    }

    fn column_clear(column: &mut Column) {
        *column = Column::default();
    }

    fn column_length(column: &Column) -> u32 {
        column.len() as u32
    }

    fn column_bytes(column: &Column) -> f64 {
        column.bytes() as f64
    }

    fn column_code(column: &Column, row: Index) -> u32 {
        column.get(row.0 as usize).code().unwrap_or(0)
    }

    fn column_number(column: &Column, row: Index) -> f64 {
        column.get(row.0 as usize).number().unwrap_or(f64::NAN)
    }

    fn column_set(column: &mut Column, row: Index, code: u32, number: f64) {
        column.set(row.0 as usize, value(code, number));
    }

    fn column_resize(column: &mut Column, length: u32, code: u32, number: f64) {
        column.resize(length as usize, value(code, number));
    }

    /// NaN if a row is not a number.
    fn column_sum(column: &Column) -> f64 {
        column.sum().unwrap_or(f64::NAN)
    }

    /// The first row that is not a number.
    fn column_first_code(column: &Column) -> Option<Index> {
        column.sum().err().map(|row| Index(row as u32))
    }

    fn column_count_true(column: &Column) -> u32 {
        column.iter().filter(|value| ![Value::NIL, Value::FALSE].contains(value)).count() as u32
    }

    /// Values and their counts, in turn.
    fn column_counts(column: &Column) -> New<Column> {
        New(column.counts().into_iter().flat_map(|(value, count)| [value, (count as f64).into()]).collect())
    }
}
