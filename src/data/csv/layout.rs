//! Finds the separator and the header of a CSV text from its first rows.
//!
//! A text that can be read in two ways is refused, with the option that decides.

use std::cmp::Reverse;

use anyhow::{Context, Result, bail, ensure};

use super::rows::{Field, Rows};
use super::types::{is_missing, is_value};
use super::{Dialect, Header};

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

/// Stands for the separator of a table that has one column.
const NONE: char = '\u{1f}';

/// How many rows are looked at.
const SAMPLE: usize = 200;

pub(super) struct Layout {
    pub separator: char,
    /// The byte of the text at which rows start.
    pub start: usize,
    /// The row with the names, if there is one.
    pub header: Option<usize>,
}

impl Layout {
    pub fn of(text: &str, dialect: &Dialect) -> Result<Self> {
        // Excel's way to name the separator.
        let declared = text.strip_prefix("sep=").and_then(|rest| rest.chars().next());
        let start = match dialect.header {
            Some(Header::Line(line)) if line > 1 => {
                let end = if text.contains('\n') { '\n' } else { '\r' };
                let above = text.match_indices(end).nth(line - 2);
                above.with_context(|| format!("it has no line {line}"))?.0 + 1
            }
            _ => declared.map_or(0, |separator| "sep=".len() + separator.len_utf8()),
        };
        let separator = match dialect.sep.or(declared) {
            Some(separator) => separator,
            None => find_separator(text, start, dialect.header)?,
        };
        let header = Sample::new(text, start, separator)?.header(dialect.header)?;
        Ok(Self { separator, start, header })
    }
}

/// Chooses the separator that makes a table of the most rows.
fn find_separator(text: &str, start: usize, header: Option<Header>) -> Result<char> {
    let is_split = |sample: &Sample| {
        sample.width > 1
            && (sample.rows.row(0).len() > 1 || !matches!(header, Some(Header::Line(_))))
    };
    let split = |separator| Sample::new(text, start, separator).ok().filter(is_split);
    let rank = |sample: &Sample| {
        let first = sample.header(header).ok().map(Option::unwrap_or_default);
        (Reverse(first.filter(|&first| sample.is_even(first)).unwrap_or(usize::MAX)), sample.usual)
    };
    let mut samples: Vec<Sample> = SEPARATORS.into_iter().filter_map(split).collect();
    samples.sort_by_key(|sample| Reverse(rank(sample)));

    let lines = Sample::new(text, start, NONE).ok().map(|sample| sample.rows);
    // Names above numbers with decimal commas.
    let is_one_column = lines.as_ref().is_some_and(|lines| {
        !lines.row(0)[0].word().contains(SEPARATORS)
            && lines.column(0, 1).all(|field| is_value(field) || is_missing(field))
    });
    match &samples[..] {
        [best, other, ..] if rank(best) == rank(other) => bail!(
            "its values could be separated by {:?} or by {:?}\nhelp: give sep = {:?}",
            best.separator,
            other.separator,
            other.separator.to_string()
        ),
        [best, ..] if !is_one_column => return Ok(best.separator),
        _ => (),
    }
    let spaced = split(' ');
    // No separator gives rows of one width. Reading with the likeliest one will report the bad row.
    let shows_damage = |&separator: &char| {
        Rows::read(text, start, separator, 1)
            .is_ok_and(|top| top.count() > 0 && top.row(0).len() > 1)
            || lines.is_some() && Sample::new(text, start, separator).is_err()
    };
    if let Some(separator) = SEPARATORS.into_iter().find(shows_damage) {
        return Ok(separator);
    }
    // R's write.table leaves no doubt, as it quotes the names between its spaces.
    if lines.is_none() {
        return Ok(' ');
    }
    let has_numbers = |spaced: Sample| {
        let has_column = (0..spaced.width).any(|column| spaced.is_numbers(column, 1));
        spaced.rows.row(0).len() > 1 && spaced.is_even(1) && has_column
    };
    ensure!(
        !spaced.is_some_and(has_numbers),
        "it could have one column, or several between spaces\nhelp: give sep = \" \", or sep = \",\" for one"
    );
    Ok(NONE)
}

/// Whether the header, as R's write.table makes it, has no name for a first column of row names.
pub(super) fn has_row_names(rows: &Rows, header: usize) -> bool {
    let names = rows.row(header);
    let is_named = |row: &[Field]| row.len() == names.len() + 1 && row[0].is_quoted();
    let mut below = header + 1..rows.count();
    names.iter().all(|name| name.is_quoted())
        && !below.is_empty()
        && below.all(|row| is_named(rows.row(row)))
}

/// The first rows, split by one separator.
struct Sample<'a> {
    rows: Rows<'a>,
    separator: char,
    /// The commonest number of fields in a row, and how many rows have it.
    width: usize,
    usual: usize,
    /// The most fields that a row fills.
    fullest: usize,
}

fn is_text(field: Field) -> bool {
    !is_value(field) && !is_missing(field)
}

/// A code such as `01001` is text, but names no column.
fn is_digits(field: Field) -> bool {
    !field.is_quoted() && field.word().bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether two fields are digits in one pattern, as dates and postal codes are.
fn is_same_code(first: Field, second: Field) -> bool {
    let pattern = |field: Field| field.word().replace(|c: char| c.is_ascii_digit(), "0");
    pattern(first).starts_with('0') && pattern(first) == pattern(second)
}

fn filled(row: &[Field]) -> usize {
    row.iter().filter(|field| !field.is_empty()).count()
}

impl<'a> Sample<'a> {
    fn new(text: &'a str, start: usize, separator: char) -> Result<Self> {
        let rows = Rows::read(text, start, separator, SAMPLE)?;
        let all = || (0..rows.count()).map(|row| rows.row(row));
        let share = |row: &[Field]| (all().filter(|it| it.len() == row.len()).count(), row.len());
        let (usual, width) = all().map(share).max().context("it has no rows")?;
        let fullest = all().map(filled).max().unwrap_or(0);
        Ok(Self { rows, separator, width, usual, fullest })
    }

    /// Whether the rows from `first` down have one width.
    fn is_even(&self, first: usize) -> bool {
        let is_short = first < self.rows.count() && has_row_names(&self.rows, first);
        let first = first + usize::from(is_short);
        (first..self.rows.count()).all(|row| self.rows.row(row).len() == self.width)
    }

    /// Whether a column has numbers or booleans, and no text, from the row `first` down.
    fn is_numbers(&self, column: usize, first: usize) -> bool {
        let mut fields = self.rows.column(column, first);
        !fields.clone().any(is_text) && fields.any(is_value)
    }

    /// How many columns have text in this row and only numbers below, which marks a header.
    fn columns_headed_by(&self, row: usize) -> usize {
        let is_headed = |&(column, &name): &(usize, &Field)| {
            is_text(name) && !is_digits(name) && self.is_numbers(column, row + 1)
        };
        self.rows.row(row).iter().enumerate().filter(is_headed).count()
    }

    /// Whether a row is too short, too long or too empty to name the columns.
    fn is_misshapen(&self, row: usize) -> bool {
        let fields = self.rows.row(row);
        let is_padded =
            filled(fields) < self.fullest && fields[self.fullest.min(fields.len()) - 1].is_empty();
        fields.len() != self.width || is_padded
    }

    /// Whether a row is a comment, or one text above a table of several columns.
    fn is_title(&self, row: usize) -> bool {
        let fields = self.rows.row(row);
        let (first, is_alone) = (fields[0].word(), filled(&fields[1..]) == 0);
        let is_comment = first.starts_with('#') && !fields[0].is_quoted();
        // One word could also be the name of the only column, or of the first of two.
        let is_no_name =
            first.contains(' ') || fields.len() > 2 || fields.len() == 1 && self.separator == ',';
        let is_above_names = || self.rows.column(0, row + 1).next().is_some_and(is_text);
        self.is_misshapen(row)
            && (is_comment || is_alone && is_no_name)
            && (!has_row_names(&self.rows, row) || is_above_names())
            || is_comment && self.width == 1 && is_above_names()
    }

    fn header(&self, given: Option<Header>) -> Result<Option<usize>> {
        let rows = &self.rows;
        let first = (0..rows.count()).find(|&row| !self.is_title(row)).unwrap_or(0);
        match given {
            Some(Header::Line(_)) => return Ok(Some(0)),
            Some(Header::Present(is_present)) => return Ok(is_present.then_some(first)),
            None if has_row_names(rows, first) => return Ok(Some(first)),
            None => (),
        }
        let help = |other: usize| {
            let (first, other) = (rows.line(first), rows.line(other));
            format!(
                "its header could be line {first} or line {other}\nhelp: give header = {first} or header = {other}"
            )
        };

        let is_names = |row: usize| !rows.row(row).iter().copied().any(is_value);
        let is_evident = |&row: &usize| !self.is_misshapen(row) && self.columns_headed_by(row) > 0;
        match (first..rows.count()).find(is_evident) {
            Some(row) if row == first => return Ok(Some(first)),
            Some(row) if is_names(row) && (first..row).all(|above| self.is_misshapen(above)) => {
                return Ok(Some(row));
            }
            // Either the rows above are a title, or a column of numbers starts with a text.
            Some(row) if is_names(row) && !self.quotes_only_data(first, row) => {
                let is_prose = rows.row(first).iter().any(|it| it.word().contains([' ', ':']));
                let is_set_apart = rows.follows_blank(row);
                if is_prose && is_set_apart {
                    return Ok(Some(row));
                }
                let is_wordy = row == first + 1
                    && rows.count() > row + 2
                    && !rows.row(row).iter().any(|it| it.word().contains(char::is_numeric));
                let is_doubtful = is_prose || is_wordy || self.columns_headed_by(row) > 1;
                ensure!(!(is_set_apart || is_doubtful && row <= first + 3), help(row));
            }
            _ => (),
        }
        let next = first + 1;
        let has_number = rows.row(first).iter().any(|&it| is_value(it) && !it.is_quoted());
        if next < rows.count() && (self.is_misshapen(first) || has_number) && is_names(next) {
            let has_spare_separators = rows.row(first).len() > self.width && is_names(first);
            ensure!(has_spare_separators || self.is_misshapen(next), help(next));
        }
        ensure!(
            !self.is_like_data(first),
            "line {} looks like values, not like a header\nhelp: give header = false, or header = true if it names the columns",
            rows.line(first)
        );
        Ok(Some(first))
    }

    /// Whether `row` has the quotes that terrars puts on the text below a header.
    fn quotes_only_data(&self, header: usize, row: usize) -> bool {
        let is_quoted = |row: usize| {
            self.rows.row(row).iter().all(|field| field.is_quoted() || field.is_empty())
        };
        is_quoted(row) && (!is_quoted(header) || !self.rows.follows_blank(row))
    }

    /// Whether a row has a number or a code where the rows below have, and is not a run of years.
    fn is_like_data(&self, row: usize) -> bool {
        let fields = self.rows.row(row);
        let year = |field: Field| field.word().parse().ok().filter(|it| (1500..2500).contains(it));
        let alike = |&(column, &field): &(usize, &Field)| {
            let mut below = self.rows.column(column, row + 1).filter(|field| !is_missing(*field));
            below.next().map_or(is_value(field) && !field.is_quoted(), |next| {
                let is_alike = is_value(field) && is_value(next) || is_same_code(field, next);
                is_alike && next.is_quoted() >= field.is_quoted()
            })
        };
        let columns: Vec<_> = fields.iter().enumerate().filter(alike).collect();
        let named_year = |&(column, &field): &(usize, &Field)| {
            year(field).filter(|_| self.rows.column(column, row + 1).any(|it| year(it).is_none()))
        };
        let years: Option<Vec<u16>> = columns.iter().map(named_year).collect();
        let is_years = years.is_some_and(|years| years.len() > 1 && years.is_sorted_by(u16::lt));
        // pandas numbers the columns that have no names, after the empty name of its index.
        let is_numbered = fields[0].is_empty()
            && fields[1..]
                .iter()
                .zip(0..)
                .all(|(field, number)| field.word().parse() == Ok(number));
        !(columns.is_empty() || is_years || is_numbered)
    }
}
