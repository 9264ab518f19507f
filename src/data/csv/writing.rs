//! Writes CSV files that load back with the same values and types, and are safe in a spreadsheet.

use std::io::Write;
use std::mem::discriminant;
use std::path::Path;

use anyhow::Result;

use super::types::{MOST_DIGITS, needs_quotes, number};
use super::types_file;
use crate::data::atomic::Batch;
use crate::data::table::{Column, Table, Value};

/// The first characters that make a spreadsheet run a cell as a formula.
const FORMULA: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

fn is_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(FORMULA)
}

/// Text without the apostrophe that `write_row` puts before a would-be formula.
pub(super) fn unguard(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(text)
}

/// Writes one row. Text is quoted, so that it stays text here and in a spreadsheet.
pub fn write_row<'a>(
    out: &mut impl Write,
    values: impl Iterator<Item = &'a Value>,
    separator: char,
) -> std::io::Result<()> {
    let mut is_blank = true;
    for (at, value) in values.enumerate() {
        if at > 0 {
            write!(out, "{separator}")?;
        }
        is_blank &= *value == Value::Null;
        match value {
            Value::Text(text) => {
                let guard = if is_formula(text) { "'" } else { "" };
                write!(out, "\"{guard}{}\"", text.replace('"', "\"\""))?;
            }
            // As plain digits it would be read as a code.
            Value::Number(large) if large.abs() >= 10f64.powi(MOST_DIGITS as i32) => {
                write!(out, "{large:e}")?;
            }
            // Between semicolons, 1.234 could be read as 1234, but 1.2340 cannot.
            Value::Number(part) if separator == ';' && part.fract() != 0.0 => {
                let text = value.to_string();
                write!(out, "{text}{}", if number(&text, ',').is_some() { "0" } else { "" })?;
            }
            other => write!(out, "{other}")?,
        }
    }
    // A row with nothing in it would be read as a blank line.
    writeln!(out, "{}", if is_blank { "NA" } else { "" })
}

/// Writes the names of the columns. Plain ones need no quotes.
pub fn write_header<'a>(
    out: &mut impl Write,
    names: impl Iterator<Item = &'a str> + Clone,
    separator: char,
) -> std::io::Result<()> {
    let is_plain =
        |name: &str| !needs_quotes(name) && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    if names.clone().all(is_plain) {
        return writeln!(out, "{}", names.collect::<Vec<_>>().join(&separator.to_string()));
    }
    write_row(out, names.map(Value::from).collect::<Vec<_>>().iter(), separator)
}

/// Whether only its quotes tell the types of a column: it has several, or text such as "12".
fn rests_on_quotes(column: &Column) -> bool {
    let mut values = column.values.iter().filter(|value| **value != Value::Null);
    let Some(first) = values.clone().next() else { return false };
    values.clone().all(|value| matches!(value, Value::Text(text) if needs_quotes(text)))
        || values.any(|value| discriminant(value) != discriminant(first))
}

/// Writes a table. If its quotes cannot tell its types, the result is a `.csvt` that does.
pub(super) fn write_to(
    out: &mut impl Write,
    table: &Table,
    separator: char,
) -> Result<Option<String>> {
    let is_subtle = table.columns.iter().any(rests_on_quotes);
    let names = table.columns.iter().map(|column| column.name.as_str());
    if is_subtle {
        // Quoted names tell a reader that quotes mark text, as in the files of R.
        write_row(out, names.map(Value::from).collect::<Vec<_>>().iter(), separator)?;
    } else {
        write_header(out, names, separator)?;
    }
    for row in 0..table.rows {
        write_row(out, table.columns.iter().map(|column| &column.values[row]), separator)?;
    }
    // With nothing but text, the file looks like one that quotes its numbers too.
    let mut values = table.columns.iter().flat_map(|column| &column.values);
    let needs_types =
        is_subtle && values.all(|value| matches!(value, Value::Text(_) | Value::Null));
    Ok(needs_types.then(|| vec!["String"; table.columns.len()].join(",") + "\n"))
}

pub fn write(path: &Path, table: &Table, separator: char) -> Result<()> {
    let (mut batch, mut types) = (Batch::default(), None);
    batch.add(path, |out| write_to(out, table, separator).map(|needed| types = needed))?;
    batch.add_text(types_file(path), types.as_deref())?;
    batch.commit()
}
