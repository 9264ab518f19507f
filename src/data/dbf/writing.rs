//! Writes the attribute table of a Shapefile, with every bit of its numbers.

use std::io::Write;

use anyhow::{Result, bail, ensure};

use super::EXACT_END;
use crate::data::table::{Column, Table, Value};

const MAX_NAME: usize = 10;
const MAX_TEXT: usize = 254;
const MAX_FIELDS: usize = 255;

/// Whether a text is a day of the calendar, written as 2020-12-31.
fn is_date(text: &str) -> bool {
    let part = |at: std::ops::Range<usize>| text.get(at)?.parse::<u16>().ok();
    let (Some(year), Some(month), Some(day)) = (part(0..4), part(5..7), part(8..10)) else {
        return false;
    };
    year > 0
        && (1..=12).contains(&month)
        && (1..=31).contains(&day)
        && text == format!("{year:04}-{month:02}-{day:02}")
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
            () if all(|_| false) => b'C',
            () if all(|value| matches!(value, Value::Number(number) if number.is_finite())) => b'N',
            () if all(|value| matches!(value, Value::Number(_))) => {
                bail!("'{name}' is infinite somewhere, which a Shapefile cannot hold")
            }
            () if all(|value| matches!(value, Value::Boolean(_))) => b'L',
            () if all(|value| matches!(value, Value::Text(text) if is_date(text))) => b'D',
            () => b'C',
        };
        let text = |value: &Value| match (kind, value) {
            (b'L', Value::Boolean(truth)) => if *truth { "T" } else { "F" }.to_owned(),
            (b'L', _) => "?".to_owned(),
            (b'D', Value::Text(date)) => date.replace('-', ""),
            (b'D', _) => "00000000".to_owned(),
            (_, Value::Text(text)) if text.is_empty() || text.trim_ascii().len() < text.len() => {
                format!("{text}{}", String::from_utf8_lossy(EXACT_END))
            }
            _ => value.to_string(),
        };
        let texts: Vec<String> = values.iter().map(text).collect();
        ensure!(
            all(|value| !matches!(value, Value::Text(text) if text.contains('\0'))),
            "'{name}' has a text with a zero byte, which a Shapefile cannot hold"
        );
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
pub fn write(out: &mut impl Write, table: &Table, warnings: &mut Vec<String>) -> Result<()> {
    let fields: Vec<Field> = table.columns.iter().map(Field::new).collect::<Result<_>>()?;
    for (at, (field, Column { name, values })) in fields.iter().zip(&table.columns).enumerate() {
        if let Some(other) =
            fields[..at].iter().position(|other| other.name.eq_ignore_ascii_case(&field.name))
        {
            let other = &table.columns[other].name;
            bail!(
                "'{other}' and '{name}' would both be named '{}': a Shapefile keeps {MAX_NAME} characters, and ignores case",
                field.name
            );
        }
        let is_converted = |value: &Value| matches!(value, Value::Number(_) | Value::Boolean(_));
        if field.kind == b'C' && values.iter().any(is_converted) {
            warnings.push(format!("'{name}' is saved as text: it has values of several types"));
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
