//! Comma-separated values, as people and spreadsheets save them.

mod numbers;
mod records;

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::Options;
use super::atomic::Staged;
use super::table::{Column, Table, Value};
use numbers::Typing;
use records::Records;

/// The first characters that make a spreadsheet run a cell as a formula.
const FORMULA: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// What is otherwise worked out from the file.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Dialect {
    pub sep: Option<char>,
    pub decimal: Option<char>,
}

pub fn read(path: &Path, options: &Options) -> Result<Table> {
    parse(&super::read_text(path, options.encoding.as_deref())?, &options.csv)
}

fn parse(text: &str, dialect: &Dialect) -> Result<Table> {
    let records = Records::new(text, dialect.sep)?;
    let header = records.header().context("it has no rows")?;
    let mut names: Vec<&str> = records.row(header).map(|field| field.text.trim()).collect();
    let rows = header + 1..records.count();
    let cell = |row: usize, column: usize| records.field(row, column);
    while names.last() == Some(&"")
        && rows.clone().all(|row| cell(row, names.len() - 1).text.is_empty())
    {
        names.pop();
    }

    for row in rows.clone() {
        let (found, line) = (records.row(row).len(), || records.line(row));
        let fits = found >= names.len()
            && records.row(row).skip(names.len()).all(|field| field.text.is_empty());
        ensure!(
            fits,
            "line {} has {found} values, but the header on line {} has {}",
            line(),
            records.line(header),
            names.len()
        );
    }

    let fields = |column: usize| rows.clone().map(move |row| cell(row, column));
    let typing = Typing::new((0..names.len()).map(fields), records.separator, dialect.decimal)?;
    let mut columns: Vec<Column> = Vec::new();
    for (number, &name) in names.iter().enumerate() {
        let name = if name.is_empty() {
            format!("column{}", number + 1)
        } else {
            unguard(name).to_owned()
        };
        ensure!(columns.iter().all(|column| column.name != name), "two columns are named '{name}'");
        match typing.values(fields(number)) {
            Ok(values) => columns.push(Column { name, values }),
            Err((row, problem)) => {
                bail!("line {}, column '{name}': {problem}", records.line(rows.start + row))
            }
        }
    }
    Ok(Table { columns, rows: rows.len() })
}

/// The values of one line, as text.
pub fn split(line: &str, separator: char) -> Result<Vec<String>> {
    let records = Records::new(line, Some(separator))?;
    Ok((0..records.count().min(1))
        .flat_map(|row| records.row(row))
        .map(|field| field.text.trim().to_owned())
        .collect())
}

/// Text without the apostrophe that `write_row` puts before a would-be formula.
fn unguard(text: &str) -> &str {
    text.strip_prefix('\'')
        .filter(|rest| rest.trim_start_matches('\'').starts_with(FORMULA))
        .unwrap_or(text)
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
                let guard =
                    if text.trim_start_matches('\'').starts_with(FORMULA) { "'" } else { "" };
                write!(out, "\"{guard}{}\"", text.replace('"', "\"\""))?;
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
    if names
        .clone()
        .all(|name| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_'))
    {
        return writeln!(out, "{}", names.collect::<Vec<_>>().join(&separator.to_string()));
    }
    write_row(out, names.map(Value::from).collect::<Vec<_>>().iter(), separator)
}

fn write_to(out: &mut impl Write, table: &Table, separator: char) -> Result<()> {
    write_header(out, table.columns.iter().map(|column| column.name.as_str()), separator)?;
    for row in 0..table.rows {
        write_row(out, table.columns.iter().map(|column| &column.values[row]), separator)?;
    }
    Ok(())
}

pub fn write(path: &Path, table: &Table, separator: char) -> Result<()> {
    Staged::new(path, |out| write_to(out, table, separator))?.commit()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn rows(text: &str) -> Result<String> {
        let table = parse(text, &Dialect::default())?;
        let mut out = Vec::new();
        write_to(&mut out, &table, '|')?;
        Ok(String::from_utf8(out)?.trim_end().replace('\n', " "))
    }

    #[test]
    fn untidy_files_read_like_the_clean_one() {
        for text in [
            "x,name,v\n0,a b,1.5\n1,c,1234.25\n",
            "x;name;v\r\n0;a b;1,5\r\n\r\n;;\r\n1;c;1.234,25",
            "sep=;\nx;name;v\n0;a b;1.5\n1;c;1234.25\n",
            "Soil survey, 2020\n\nx\tname\tv\n0\ta b\t1.5\n1\tc\t1,234.25\n",
            "Soil survey,,,\nx,name,v,\n0,a b,1.5,\n1,c,1234.25,\n,,,\n",
            "\"x\",\"name\",\"v\"\n\"0\",\"a b\",\"1.5\"\n\"1\",\"c\",\"1234.25\"\n",
            "x, name, v\r0, \"a b\", 1.5\r1, c, 1.23425e3\r",
            "x,name,v\n0,a b,\"1,5\"\n1,c,\"1234,25\"\n",
        ] {
            assert_eq!(rows(text).unwrap(), "x|name|v 0|\"a b\"|1.5 1|\"c\"|1234.25", "{text:?}");
        }
    }

    #[test]
    fn values_are_read_as_written() {
        assert_eq!(
            rows("a,b,c\n1,,\"007\"\n2,NA,\"12\"\n3,4,x").unwrap(),
            "a|b|c 1||\"007\" 2||\"12\" 3|4|\"x\""
        );
        assert_eq!(rows("a,b\n1,\n").unwrap(), "a|b 1|");
    }

    #[test]
    fn doubt_and_damage_are_named() {
        for (text, cause) in [
            ("a,b\n1,2\n3,4\n5\n", "line 4 has 1 values"),
            ("a\tb\n1\t1,234\n", "line 2, column 'b': '1,234'"),
            ("a;b\n1,5;2.5\n", "decimal"),
            ("a,a\n1,2\n", "two columns"),
            ("a,b\n1,\"open\n2,3\n", "line 2"),
            ("\n\n", "no rows"),
        ] {
            let error = rows(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    proptest! {
        #![proptest_config(crate::engine::seeded(500))]

        #[test]
        fn what_is_written_reads_back(rows in prop::collection::vec((any::<f64>(), "[-='\",;0-9a\n ]{0,5}"), 1..6)) {
            let numbers = Column { name: "n".into(), values: rows.iter().map(|row| row.0.into()).collect() };
            let texts = Column { name: "t".into(), values: rows.iter().map(|row| row.1.as_str().into()).collect() };
            prop_assume!(rows.iter().all(|row| !row.1.contains(',') || row.1.contains('a')));
            let (table, mut out) = (Table { columns: vec![numbers, texts], rows: rows.len() }, Vec::new());
            write_to(&mut out, &table, ',').unwrap();
            prop_assert_eq!(parse(&String::from_utf8(out).unwrap(), &Dialect::default()).unwrap(), table);
        }

        #[test]
        fn any_text_gives_a_whole_table_or_an_error(text in "[,;\t\"\r\n1.aé ]{0,40}") {
            if let Ok(table) = parse(&text, &Dialect::default()) {
                prop_assert!(table.columns.iter().all(|column| column.values.len() == table.rows));
            }
        }
    }
}
