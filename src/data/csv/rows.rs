//! The rows of a CSV text, as the csv crate splits them.
//!
//! The crate drops quotes, but they tell the text "12" from the number 12. So each field is
//! traced back to the source and kept as it is written there.

use std::borrow::Cow;

use anyhow::{Context, Result, ensure};

/// A field with its quotes, if it has any, and without the blanks around it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Field<'a>(&'a str);

impl<'a> Field<'a> {
    pub fn is_quoted(self) -> bool {
        self.0.starts_with('"')
    }

    /// What is inside the quotes, without blanks at its ends. It serves to recognise a value.
    pub fn word(self) -> &'a str {
        if self.is_quoted() { self.0[1..self.0.len() - 1].trim() } else { self.0 }
    }

    pub fn is_empty(self) -> bool {
        self.word().is_empty()
    }

    pub fn text(self) -> Cow<'a, str> {
        if !self.is_quoted() {
            return self.0.into();
        }
        let inner = &self.0[1..self.0.len() - 1];
        if inner.contains('"') { inner.replace("\"\"", "\"").into() } else { inner.into() }
    }
}

/// The rows that are not blank.
pub(super) struct Rows<'a> {
    source: &'a str,
    fields: Vec<Field<'a>>,
    /// For each row, its first field and its offset in the source.
    starts: Vec<(usize, usize)>,
}

impl<'a> Rows<'a> {
    /// Reads at most `limit` rows, from the byte `start` of the source.
    pub fn read(source: &'a str, start: usize, separator: char, limit: usize) -> Result<Self> {
        ensure!(separator.is_ascii(), "the separator must be one ASCII character");
        let start = source.len() - source[start..].trim_start_matches('\u{feff}').len();
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator as u8)
            .has_headers(false)
            .flexible(true)
            .from_reader(&source.as_bytes()[start..]);
        let mut rows = Self { source, fields: Vec::new(), starts: Vec::new() };
        let (mut record, mut at) = (csv::ByteRecord::new(), start);
        while rows.count() < limit && reader.read_byte_record(&mut record)? {
            at += source.as_bytes()[at..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
            let (first, offset) = (rows.fields.len(), at);
            for content in &record {
                let (field, length) = trace(source, at, content).with_context(|| {
                    let line = line_at(source, at);
                    format!("a quote on line {line} is not closed at the end of its value")
                })?;
                rows.fields.push(field);
                at = source.len().min(at + length + 1);
            }
            if rows.fields[first..].iter().all(|field| field.0.is_empty()) {
                rows.fields.truncate(first);
            } else {
                rows.starts.push((first, offset));
            }
        }
        Ok(rows)
    }

    pub fn count(&self) -> usize {
        self.starts.len()
    }

    pub fn row(&self, row: usize) -> &[Field<'a>] {
        let end = self.starts.get(row + 1).map_or(self.fields.len(), |next| next.0);
        &self.fields[self.starts[row].0..end]
    }

    /// The fields of a column from the row `first` down. A row that is too short gives an empty one.
    pub fn column(&self, column: usize, first: usize) -> impl Iterator<Item = Field<'a>> + Clone {
        (first..self.count()).map(move |row| self.row(row).get(column).copied().unwrap_or_default())
    }

    /// Whether the line above a row has no values.
    pub fn follows_blank(&self, row: usize) -> bool {
        let above = &self.source[..self.starts[row].1];
        let above = above.strip_suffix('\n').unwrap_or(above);
        let above = above.strip_suffix('\r').unwrap_or(above);
        above.trim_end_matches([',', ';', '\t', '|', ' ']).ends_with(['\r', '\n'])
    }

    pub fn line(&self, row: usize) -> usize {
        line_at(self.source, self.starts[row].1)
    }
}

/// The field at `at` in which the crate found `content`, and its length in the source.
/// There is none if its quotes do not enclose it.
fn trace<'a>(source: &'a str, at: usize, content: &[u8]) -> Option<(Field<'a>, usize)> {
    let is_quoted = source.as_bytes().get(at) == Some(&b'"');
    let quotes = || 2 + content.iter().filter(|&&byte| byte == b'"').count();
    let length = content.len() + if is_quoted { quotes() } else { 0 };
    let written = source.get(at..at + length)?.trim();
    let is_whole = written.strip_prefix('"').is_none_or(|rest| rest.ends_with('"'));
    is_whole.then_some((Field(written), length))
}

/// The text without spaces between a separator and an opening quote, as in `1, "a, b"`.
pub(super) fn unpadded(text: &str) -> Cow<'_, str> {
    if !text.contains(" \"") {
        return text.into();
    }
    let pieces = text.split('"').enumerate().map(|(at, piece)| {
        let short = piece.trim_end_matches(' ');
        if at % 2 == 0 && short.ends_with([',', ';', '\t', '|']) { short } else { piece }
    });
    pieces.collect::<Vec<_>>().join("\"").into()
}

fn line_at(source: &str, offset: usize) -> usize {
    let before = &source.as_bytes()[..offset];
    let count = |end: u8| before.iter().filter(|&&byte| byte == end).count();
    count(b'\n').max(count(b'\r')) + 1
}
