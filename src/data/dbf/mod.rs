//! The attribute table of a Shapefile, read as GDAL reads it.
//!
//! The dbase crate does not serve: it refuses empty dates, takes an unknown code page for
//! Windows-1252, hides deleted rows and rounds the numbers that it writes.

pub(super) mod code_page;
mod writing;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::table::{Column, Table, Value, is_held_exactly};
use code_page::CodePage;
pub(super) use writing::write;

/// The size of the header's first part, and of the description of each field.
const BLOCK: usize = 32;

/// Where the header has the language driver id, which stands for a code page.
const LANGUAGE_DRIVER: usize = 29;

/// Marks the end of a text that ends in blanks or is empty, which padding would otherwise hide.
const EXACT_END: &[u8] = b"\0 ";

fn code_page_of(driver: u8) -> Option<u16> {
    Some(match driver {
        1 | 9 | 11 | 13 | 15 | 17 | 21 | 24 | 25 | 27 => 437,
        2 | 10 | 14 | 16 | 18 | 20 | 22 | 26 | 29 | 37 | 55 => 850,
        3 | 87..=89 => 1252,
        4 => 10000,
        8 | 23 | 102 => 865,
        19 | 123 => 932,
        28 | 108 => 863,
        31 | 34 | 35 | 64 | 100 | 135 => 852,
        36 => 860,
        38 | 101 => 866,
        77 | 122 => 936,
        78 | 121 => 949,
        79 | 120 => 950,
        80 | 124 => 874,
        103 => 861,
        106 | 134 => 737,
        107 | 136 => 857,
        125 => 1255,
        126 => 1256,
        150 => 10007,
        200 => 1250,
        201 => 1251,
        202 => 1254,
        203 => 1253,
        204 => 1257,
        _ => return None,
    })
}

/// Reads the rows that are not marked as deleted, and says of every row whether it is kept.
pub(super) fn read(path: &Path, encoding: Option<&str>) -> Result<(Table, Vec<bool>)> {
    let bytes = std::fs::read(path)
        .with_context(|| format!("its attributes are in '{}'", path.display()))?;
    let declared = std::fs::read(super::sibling(path, "cpg")).unwrap_or_default();
    let declared = String::from_utf8_lossy(&declared);
    // QGIS writes "System" when it has not been told a code page.
    let declared = declared.lines().next().filter(|name| !["", "System"].contains(&name.trim()));
    let driver = *bytes.get(LANGUAGE_DRIVER).context("its .dbf is cut short")?;
    match encoding.or(declared) {
        Some(name) => parse(&bytes, &CodePage::named(name)?),
        // GDAL takes a file that names no code page for UTF-8. Older programs wrote Latin-1.
        None if driver == 0 => parse(&bytes, &CodePage::Web(encoding_rs::UTF_8))
            .or_else(|_| parse(&bytes, &CodePage::Web(encoding_rs::WINDOWS_1252))),
        None => match code_page_of(driver).and_then(CodePage::numbered) {
            Some(page) => parse(&bytes, &page),
            None => bail!(
                "the code page with the language driver id {driver} is not known\nhelp: give one, such as encoding = \"cp1252\""
            ),
        },
    }
}

fn parse(bytes: &[u8], page: &CodePage) -> Result<(Table, Vec<bool>)> {
    let number = |at: usize, size: usize| {
        bytes[at..at + size].iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte))
    };
    let (count, start, length) = (number(4, 4), number(8, 2), number(10, 2));
    ensure!(start >= BLOCK && length > 0, "its .dbf is corrupt");
    let body = bytes.get(start..start + count * length);
    let body = body.with_context(|| format!("its .dbf claims {count} rows, more than it holds"))?;
    let kept: Vec<bool> = body.chunks_exact(length).map(|row| row[0] != b'*').collect();
    let rows: Vec<_> =
        (1..).zip(body.chunks_exact(length)).filter(|row| row.1[0] != b'*').collect();

    let (mut table, mut end) = (Table { rows: rows.len(), ..Table::default() }, 1);
    for field in bytes[BLOCK..start].chunks_exact(BLOCK).take_while(|field| field[0] != b'\r') {
        let name = text(&field[..11], page).context("a name in its .dbf is corrupt")?.to_string();
        let (mut kind, span) = (field[11], end..end + usize::from(field[16]));
        end = span.end;
        ensure!(end <= length && !span.is_empty(), "its .dbf is corrupt");
        let is_rounded = |(_, row): &(usize, &[u8])| {
            str::from_utf8(&row[span.clone()]).is_ok_and(|text| !is_held_exactly(text.trim()))
        };
        if kind == b'N' && field[17] == 0 && rows.iter().any(is_rounded) {
            kind = b'C';
        }
        let read = |&(number, row): &(usize, &[u8])| {
            value(&row[span.clone()], kind, page)
                .with_context(|| format!("row {number} of its .dbf has a bad '{name}'"))
        };
        let values = rows.iter().map(read).collect::<Result<_>>()?;
        if matches!(kind, b'C' | b'D' | b'L') {
            table.not_numbers.push(name.clone());
        }
        table.columns.push(Column { name, values });
    }
    Ok((table, kept))
}

fn before_nul(field: &[u8]) -> &[u8] {
    field.split(|&byte| byte == 0).next().unwrap_or_default()
}

fn text(field: &[u8], page: &CodePage) -> Result<Value> {
    let content = before_nul(field);
    let is_exact = field[content.len()..].starts_with(EXACT_END);
    let content = if is_exact { content } else { content.trim_ascii() };
    if content.is_empty() && !is_exact {
        return Ok(Value::Null);
    }
    // A text that fills its field may have been cut inside its last character.
    let cuts = if content.len() == field.len() && field.len() > 3 { 3 } else { 0 };
    let is_cut = |cut: &usize| content[content.len() - cut..].iter().all(|byte| !byte.is_ascii());
    let decode = |cut: usize| page.decode(&content[..content.len() - cut]);
    let text = (0..=cuts).take_while(is_cut).find_map(decode).context(
        "it is not in the file's code page\nhelp: give the right one, such as encoding = \"cp1252\"",
    )?;
    Ok(text.as_ref().into())
}

fn value(field: &[u8], kind: u8, page: &CodePage) -> Result<Value> {
    let word = before_nul(field).trim_ascii();
    let is_only = |fillers: &[u8]| word.iter().all(|byte| fillers.contains(byte));
    Ok(match kind {
        // FoxPro's binary integers, doubles and money.
        b'I' => f64::from(i32::from_le_bytes(field.try_into()?)).into(),
        b'B' => f64::from_le_bytes(field.try_into()?).into(),
        b'Y' => (i64::from_le_bytes(field.try_into()?) as f64 / 1e4).into(),
        b'N' | b'F' if is_only(b"*.") => Value::Null,
        b'N' | b'F' => {
            let word = str::from_utf8(word)?;
            word.parse::<f64>().or_else(|_| word.replace(',', ".").parse())?.into()
        }
        b'L' => match word.first().map(u8::to_ascii_uppercase) {
            Some(b'T' | b'Y') => Value::Boolean(true),
            Some(b'F' | b'N') => Value::Boolean(false),
            _ => Value::Null,
        },
        b'D' | b'M' | b'T' if is_only(b"0") => Value::Null,
        b'D' if word.len() == 8 && is_only(b"0123456789") => {
            let date = str::from_utf8(word)?;
            format!("{}-{}-{}", &date[..4], &date[4..6], &date[6..]).as_str().into()
        }
        b'C' | b'D' => text(field, page)?,
        _ => bail!("a Shapefile has no fields of the type '{}'", kind.escape_ascii()),
    })
}
