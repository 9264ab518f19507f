//! The attribute table of a Shapefile.
//!
//! The dbase crate reads it. It is written here, because that crate rounds numbers to
//! fixed decimals and we keep every bit.

use std::io::{Cursor, Read, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use shapefile::dbase::encoding::{DynEncoding, EncodingRs};
use shapefile::dbase::{
    self, FieldError, FieldIterator, FieldValue, ReadableRecord, ReaderBuilder,
};

use super::table::{Column, Table, Value};

const MAX_NAME: usize = 10;
const MAX_TEXT: usize = 254;
const MAX_FIELDS: usize = 255;

/// Where the header says which code page the file is in.
const CODE_PAGE_MARK: usize = 29;

struct Row(Vec<Value>);

impl ReadableRecord for Row {
    fn read_using<S: Read + Seek, M: Read + Seek>(
        fields: &mut FieldIterator<S, M>,
    ) -> Result<Self, FieldError> {
        let value = |value| match value {
            FieldValue::Character(text) => text.unwrap_or_default().as_str().into(),
            FieldValue::Memo(text) => text.as_str().into(),
            FieldValue::Numeric(Some(number))
            | FieldValue::Double(number)
            | FieldValue::Currency(number) => number.into(),
            FieldValue::Integer(number) => f64::from(number).into(),
            FieldValue::Logical(Some(truth)) => Value::Boolean(truth),
            FieldValue::Date(Some(date)) => {
                format!("{:04}-{:02}-{:02}", date.year(), date.month(), date.day()).as_str().into()
            }
            FieldValue::DateTime(moment) => (moment.to_unix_timestamp() as f64).into(),
            _ => Value::Null,
        };
        fields.map(|field| Ok(value(field?.value))).collect::<Result<_, _>>().map(Row)
    }
}

fn encoding_named(name: &str) -> Result<DynEncoding> {
    let number = name.trim_start_matches(|c: char| !c.is_ascii_digit());
    let iso = number
        .strip_prefix("8859")
        .map(|part| format!("iso-8859-{}", part.trim_start_matches(['-', '_'])));
    // The Western DOS page, which the crate knows by its mark but not by its name.
    if number == "850" {
        return dbase::CodePageMark::CP850.to_encoding().context("code page 850 is not known");
    }
    let known = encoding_rs::Encoding::for_label(iso.as_deref().unwrap_or(name).as_bytes());
    (known.map(|known| EncodingRs::from(known).into()))
        .or_else(|| {
            DynEncoding::from_name(name).or_else(|| DynEncoding::from_name(&format!("CP{number}")))
        })
        .with_context(|| format!("its code page '{name}' is not known"))
}

/// Reads all rows, and says of each whether it is marked as deleted.
pub(super) fn read(path: &Path, encoding: Option<&str>) -> Result<(Table, Vec<bool>)> {
    let mut bytes = std::fs::read(path)
        .with_context(|| format!("its attributes are in '{}'", path.display()))?;
    ensure!(bytes.len() > 32, "its .dbf is cut short");
    let field = |at: usize, size: usize| {
        bytes[at..at + size].iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte))
    };
    let (rows, start, length) = (field(4, 4), field(8, 2), field(10, 2));
    ensure!(
        length > 0 && start + rows * length <= bytes.len(),
        "its .dbf claims {rows} rows, more than it holds"
    );

    // The crate skips deleted rows, which would pair the others with the wrong shapes.
    let deleted = (0..rows)
        .map(|row| std::mem::replace(&mut bytes[start + row * length], b' ') == b'*')
        .collect();
    // It also reads "float" fields in single precision, though they are text like "numeric" ones.
    for descriptor in
        bytes[..start].chunks_exact_mut(32).skip(1).filter(|descriptor| descriptor[11] == b'F')
    {
        descriptor[11] = b'N';
    }

    let declared = std::fs::read_to_string(super::sibling(path, "cpg")).ok();
    // Without a mark, or with that of "the system's", ESRI's default is Latin-1.
    let unmarked = [0, 0x57].contains(&bytes[CODE_PAGE_MARK]).then_some("latin1");
    let mut builder = ReaderBuilder::new();
    if let Some(name) =
        encoding.or(declared.as_deref().map(str::trim).filter(|name| !name.is_empty())).or(unmarked)
    {
        builder = builder.with_encoding(encoding_named(name)?);
    }
    let mut reader = builder.build(Cursor::new(bytes)).context("its .dbf is corrupt")?;
    let column = |name: &str| Column { name: name.to_owned(), values: Vec::with_capacity(rows) };
    let mut columns: Vec<Column> =
        reader.fields().iter().map(|field| column(field.name())).collect();
    for (number, row) in reader.iter_records_as::<Row>().enumerate() {
        let row = row.with_context(|| format!("row {} of its .dbf is corrupt", number + 1))?;
        columns.iter_mut().zip(row.0).for_each(|(column, value)| column.values.push(value));
    }
    ensure!(columns.iter().all(|column| column.values.len() == rows), "its .dbf is cut short");
    Ok((Table { columns, rows }, deleted))
}

struct Field {
    name: String,
    kind: u8,
    width: usize,
    decimals: u8,
    texts: Vec<String>,
}

impl Field {
    fn new(Column { name, values }: &Column) -> Result<Self> {
        let all = |test: fn(&Value) -> bool| {
            values.iter().all(|value| *value == Value::Null || test(value))
        };
        let kind = match () {
            () if all(|value| matches!(value, Value::Number(number) if number.is_finite())) => b'N',
            () if all(|value| matches!(value, Value::Number(_))) => {
                bail!("'{name}' is infinite somewhere, which a Shapefile cannot hold")
            }
            () if all(|value| matches!(value, Value::Boolean(_))) => b'L',
            () => b'C',
        };
        let text = |value: &Value| match (kind, value) {
            (b'L', Value::Boolean(truth)) => if *truth { "T" } else { "F" }.to_owned(),
            (b'L', _) => "?".to_owned(),
            _ => value.to_string(),
        };
        let texts: Vec<String> = values.iter().map(text).collect();
        let longest = texts.iter().map(String::len).max().unwrap_or(0).max(1);
        ensure!(
            longest <= MAX_TEXT,
            "'{name}' has a text of {longest} bytes, and a Shapefile holds {MAX_TEXT}"
        );

        let is_real = kind == b'N' && texts.iter().any(|text| text.contains(['.', 'e']));
        let (width, decimals) =
            if is_real { (24, 15) } else { (longest.max(if kind == b'N' { 9 } else { 1 }), 0) };
        Ok(Self {
            name: name[..name.floor_char_boundary(MAX_NAME)].to_owned(),
            kind,
            width,
            decimals,
            texts,
        })
    }
}

/// Writes a table in UTF-8.
pub(super) fn write(out: &mut impl Write, table: &Table, warnings: &mut Vec<String>) -> Result<()> {
    let fields: Vec<Field> = table.columns.iter().map(Field::new).collect::<Result<_>>()?;
    for (at, (field, Column { name, .. })) in fields.iter().zip(&table.columns).enumerate() {
        if let Some(other) =
            fields[..at].iter().position(|other| other.name.eq_ignore_ascii_case(&field.name))
        {
            let other = &table.columns[other].name;
            bail!(
                "'{other}' and '{name}' would both be named '{}': a Shapefile keeps {MAX_NAME} characters, and ignores case",
                field.name
            );
        }
        if field.name != *name {
            warnings.push(format!(
                "'{name}' is saved as '{}': a Shapefile keeps {MAX_NAME} characters",
                field.name
            ));
        }
    }
    ensure!(fields.len() <= MAX_FIELDS, "a Shapefile holds at most {MAX_FIELDS} attributes");

    // Version 3, and a fixed date, so that one result gives one file.
    out.write_all(&[3, 100, 1, 1])?;
    out.write_all(&u32::try_from(table.rows)?.to_le_bytes())?;
    out.write_all(&u16::try_from(33 + 32 * fields.len())?.to_le_bytes())?;
    out.write_all(
        &u16::try_from(1 + fields.iter().map(|field| field.width).sum::<usize>())?.to_le_bytes(),
    )?;
    out.write_all(&[0; 20])?;
    for field in &fields {
        let mut descriptor = [0; 32];
        descriptor[..field.name.len()].copy_from_slice(field.name.as_bytes());
        (descriptor[11], descriptor[16], descriptor[17]) =
            (field.kind, field.width as u8, field.decimals);
        out.write_all(&descriptor)?;
    }
    out.write_all(b"\r")?;
    for row in 0..table.rows {
        out.write_all(b" ")?;
        for Field { kind, width, texts, .. } in &fields {
            let (text, padding) =
                (texts[row].as_bytes(), &[b' '; MAX_TEXT][..width - texts[row].len()]);
            if *kind == b'N' { [padding, text] } else { [text, padding] }
                .iter()
                .try_for_each(|part| out.write_all(part))?;
        }
    }
    Ok(out.write_all(b"\x1a")?)
}
