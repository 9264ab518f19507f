//! Comma-separated values, as people, spreadsheets, R, pandas and GDAL save them.

mod layout;
mod rows;
#[cfg(test)]
mod tests;
mod types;
mod writing;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::Options;
use super::table::{Column, Table};
use layout::Layout;
use rows::{Field, Rows};
use types::Quoting;
pub use writing::{write, write_header, write_row};

const MAX_BYTES: u64 = 1 << 32;

/// What is otherwise worked out from the file.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Dialect {
    pub sep: Option<char>,
    pub decimal: Option<char>,
    pub header: Option<Header>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(untagged)]
pub enum Header {
    /// Whether the first row, after any title, has the names of the columns.
    Present(bool),
    /// The line that has them, from one.
    Line(usize),
}

/// Where GDAL looks for the types of the columns of a `.csv`, and we do for any other table.
fn types_file(path: &Path) -> PathBuf {
    super::sidecars::named(path, if super::extension(path) == "csv" { "csvt" } else { ".csvt" })
}

pub fn read(path: &Path, options: &Options) -> Result<Table> {
    ensure!(path.metadata()?.len() < MAX_BYTES, "it is larger than the limit of 4 GB");
    let types = std::fs::read_to_string(types_file(path)).unwrap_or_default();
    parse(&super::read_text(path, options.encoding.as_deref())?, &options.csv, &split(&types, ',')?)
}

/// Reads a table. A column is text if its entry in `declared` is `String`.
fn parse(text: &str, dialect: &Dialect, declared: &[String]) -> Result<Table> {
    ensure!(
        matches!(dialect.decimal, None | Some(',' | '.')),
        "the decimal mark must be \",\" or \".\""
    );
    let text = &rows::unpadded(text);
    let Layout { separator, start, header } = Layout::of(text, dialect)?;
    let rows = Rows::read(text, start, separator, usize::MAX)?;
    let first = header.map_or(0, |header| header + 1);
    let names = names(&rows, header)?;
    let fields = |column: usize| rows.column(column, first);

    let quoting = Quoting::of(&names, (0..names.len()).flat_map(fields));
    let may_be_typed =
        |column: &usize| declared.len() != names.len() || !declared[*column].starts_with("String");
    let numbers = |column| fields(column).filter(|field| !quoting.is_text(*field));
    let mark = match dialect.decimal {
        Some(mark) => mark,
        None => types::find_mark((0..names.len()).filter(may_be_typed).map(numbers), separator)?,
    };

    let (mut columns, mut seen) = (Vec::new(), HashSet::new());
    for (column, name) in names.iter().enumerate() {
        // NumPy writes its header as a comment.
        let text = name.text();
        let comment = text.strip_prefix("# ").filter(|_| column == 0 && !name.is_quoted());
        let name = match writing::unguard(comment.unwrap_or(&text).trim()) {
            "" if fields(column).all(Field::is_empty) => continue,
            "" => format!("column{}", column + 1),
            name => name.to_owned(),
        };
        ensure!(seen.insert(name.clone()), "two columns are named '{name}'");
        let typed = may_be_typed(&column).then(|| types::typed(fields(column), mark, quoting));
        let values = typed.flatten().unwrap_or_else(|| types::texts(fields(column), quoting));
        columns.push(Column { name, values });
    }
    Ok(Table { columns, rows: rows.count() - first, ..Table::default() })
}

/// A name for each column, which may be empty. Every row must have a value for each.
fn names<'a>(rows: &Rows<'a>, header: Option<usize>) -> Result<Vec<Field<'a>>> {
    let top = header.unwrap_or(0);
    let mut names = rows.row(top).to_vec();
    if header.is_none() {
        names.fill(Field::default());
    } else if layout::has_row_names(rows, top) {
        names.insert(0, Field::default());
    }
    // Separators at the end of a row are not values.
    while !names.is_empty() && names[names.len() - 1].is_empty() {
        if !rows.column(names.len() - 1, top).all(Field::is_empty) {
            break;
        }
        names.pop();
    }
    for row in top + 1..rows.count() {
        let spare = rows.row(row).get(names.len()..);
        ensure!(
            spare.is_some_and(|spare| spare.iter().all(|field| field.is_empty())),
            "line {} has {} values, but {}line {} has {}",
            rows.line(row),
            rows.row(row).len(),
            if header.is_some() { "the header on " } else { "" },
            rows.line(top),
            names.len()
        );
    }
    Ok(names)
}

/// The values of one line, as text.
pub fn split(line: &str, separator: char) -> Result<Vec<String>> {
    let line = rows::unpadded(line);
    let rows = Rows::read(&line, 0, separator, 1)?;
    let fields = (0..rows.count()).flat_map(|row| rows.row(row));
    Ok(fields.map(|field| field.text().trim().to_owned()).collect())
}
