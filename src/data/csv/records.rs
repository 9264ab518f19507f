//! Splits CSV text into rows and fields, and finds its separator and its header.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Result, bail, ensure};
use csv_core::{ReadFieldResult, ReaderBuilder};

const SEPARATORS: [char; 4] = [',', '|', ';', '\t'];

/// How many rows are looked at to find the separator and the header.
const SAMPLE: usize = 50;

#[derive(Clone, Copy, Debug)]
pub(super) struct Field<'a> {
    pub text: &'a str,
    pub is_quoted: bool,
}

/// The rows of a text that are not blank.
pub(super) struct Records<'a> {
    source: &'a str,
    pub separator: char,
    /// All fields without their quotes, one after another.
    content: String,
    fields: Vec<(Range<u32>, bool)>,
    /// The fields of each row, and where it starts in the source.
    rows: Vec<(Range<usize>, usize)>,
}

impl<'a> Records<'a> {
    pub fn new(source: &'a str, separator: Option<char>) -> Result<Self> {
        ensure!(u32::try_from(source.len()).is_ok(), "it is larger than the limit of 4 GB");
        // Excel's way to name the separator.
        let declared = source.strip_prefix("sep=").and_then(|rest| rest.chars().next());
        let start = declared.map_or(0, |separator| "sep=".len() + separator.len_utf8());
        let fit = |separator: &char| {
            let sample = Self::split(source, start, *separator, SAMPLE).ok()?;
            let (width, rows) = sample.usual_width()?;
            // With decimal commas the rows split evenly at commas too, but the header does not.
            let titles = sample.header()?;
            let is_named = sample.row(titles).any(|field| field.text.contains(char::is_alphabetic));
            (width > 1).then_some((is_named, rows))
        };
        let separator = separator
            .or(declared)
            .or(SEPARATORS.into_iter().filter(|s| fit(s).is_some()).max_by_key(fit));
        Self::split(
            source,
            start,
            separator.unwrap_or(if Self::is_one_column(source) { ';' } else { ',' }),
            usize::MAX,
        )
    }

    /// Whether the first line has no comma, so that any later one is a decimal mark.
    fn is_one_column(source: &str) -> bool {
        !source.lines().next().unwrap_or_default().contains(',')
    }

    fn split(source: &'a str, mut at: usize, separator: char, limit: usize) -> Result<Self> {
        ensure!(separator.is_ascii(), "the separator must be one ASCII character");
        let mut reader = ReaderBuilder::new().delimiter(separator as u8).build();
        let (bytes, mut content, mut length) = (source.as_bytes(), vec![0; source.len() + 1], 0);
        let (mut fields, mut rows, mut row_start) =
            (Vec::new(), Vec::<(Range<usize>, usize)>::new(), at);
        while rows.len() < limit {
            let is_padding = |byte: &&u8| **byte == b' ' && separator != ' ';
            let first = rows.last().map_or(0, |row| row.0.end);
            let breaks = bytes[at..]
                .iter()
                .take_while(|byte| fields.len() == first && b"\r\n".contains(byte))
                .count();
            let padding = bytes[at + breaks..].iter().take_while(is_padding).count();
            let is_quoted = bytes.get(at + breaks + padding) == Some(&b'"');
            if is_quoted {
                at += breaks + padding;
            }
            if fields.len() == first {
                row_start = if is_quoted { at } else { at + breaks };
            }

            let (from, start) = (at, length);
            let result = loop {
                let (result, read, written) =
                    reader.read_field(&bytes[at..], &mut content[length..]);
                (at, length) = (at + read, length + written);
                if result != ReadFieldResult::InputEmpty {
                    break result;
                }
            };
            let ReadFieldResult::Field { record_end } = result else { break };
            if is_quoted
                && at == bytes.len()
                && bytes[from..].iter().filter(|&&byte| byte == b'"').count() % 2 == 1
            {
                bail!("a quote on line {} is never closed", line_at(source, from));
            }
            fields.push((start as u32..length as u32, is_quoted));
            if record_end && content[fields[first].0.start as usize..length].trim_ascii().is_empty()
            {
                fields.truncate(first);
            } else if record_end {
                rows.push((first..fields.len(), row_start));
            }
        }
        content.truncate(length);
        Ok(Self { source, separator, content: String::from_utf8(content)?, fields, rows })
    }

    pub fn count(&self) -> usize {
        self.rows.len()
    }

    /// One field of a row; an empty one past its end.
    pub fn field(&self, row: usize, column: usize) -> Field<'_> {
        let Some((span, is_quoted)) = self.fields[self.rows[row].0.clone()].get(column) else {
            return Field { text: "", is_quoted: false };
        };
        let text = &self.content[span.start as usize..span.end as usize];
        Field { text: if *is_quoted { text } else { text.trim() }, is_quoted: *is_quoted }
    }

    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = Field<'_>> {
        (0..self.rows[row].0.len()).map(move |column| self.field(row, column))
    }

    pub fn line(&self, row: usize) -> usize {
        line_at(self.source, self.rows[row].1)
    }

    /// The commonest number of fields in the first rows, and how many rows have it.
    fn usual_width(&self) -> Option<(usize, usize)> {
        let mut counts = BTreeMap::new();
        self.rows.iter().take(SAMPLE).for_each(|row| *counts.entry(row.0.len()).or_insert(0) += 1);
        counts.into_iter().max_by_key(|&(_, rows)| rows)
    }

    /// The first row that is not a title: a comment, or one that fills at most half the columns.
    pub fn header(&self) -> Option<usize> {
        let filled = |row: usize| {
            self.row(row).filter(|field| !field.text.is_empty() || field.is_quoted).count()
        };
        let sample = 0..self.count().min(SAMPLE);
        let (most, usual) = (sample.clone().map(filled).max()?, self.usual_width()?.0);
        let is_header = |&row: &usize| {
            let is_comment = self.field(row, 0).text.starts_with('#') && filled(row) < most;
            !is_comment && 2 * filled(row) > most && self.row(row).len() >= usual.min(most)
        };
        sample.clone().find(is_header).or(Some(0))
    }
}

fn line_at(source: &str, offset: usize) -> usize {
    let before = &source.as_bytes()[..offset];
    let count = |end: u8| before.iter().filter(|&&byte| byte == end).count();
    count(b'\n').max(count(b'\r')) + 1
}
