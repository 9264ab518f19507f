//! Decides which CSV fields are numbers, and with which decimal mark.
//!
//! The mark is a property of the file. A number such as `1,234`, which either mark could
//! explain, is read only if the separator or another number settles the matter.

use anyhow::{Result, bail, ensure};

use super::records::Field;
use super::unguard;
use crate::data::table::Value;

/// How R, spreadsheets and databases write a missing number.
const MISSING: [&str; 8] = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-"];

const HELP: &str = "help: give decimal = \",\" or decimal = \".\"";

pub(super) struct Typing {
    /// `None` if the file does not tell.
    mark: Option<char>,
    /// Whether some numbers have no quotes, so that quotes make text of the others.
    quotes_matter: bool,
}

fn is_missing(field: &Field) -> bool {
    MISSING.iter().any(|word| field.text.eq_ignore_ascii_case(word))
}

/// Reads a number with a decimal mark, and perhaps the other mark or spaces between thousands.
fn number(text: &str, mark: char) -> Option<f64> {
    let digits = text.trim_start_matches(['-', '+', '−']);
    if !digits.starts_with(|c: char| c.is_ascii_digit() || c == mark)
        && digits != "inf"
        && digits != "Inf"
    {
        return None;
    }
    if let Some(value) = text.parse().ok().filter(|_| mark == '.' || !text.contains('.')) {
        return Some(value);
    }

    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    let groups: Vec<&str> =
        whole.split([if mark == '.' { ',' } else { '.' }, '\u{a0}', '\u{202f}']).collect();
    let is_grouped = (1..=3).contains(&groups[0].len())
        && !whole.starts_with('0')
        && groups[1..].iter().all(|g| g.len() == 3);
    let sign = text[..text.len() - digits.len()].replace('−', "-");
    (groups.len() == 1 || is_grouped)
        .then(|| format!("{sign}{}.{fraction}", groups.concat()).parse().ok())?
}

impl Typing {
    pub fn new<'a, Fields: Iterator<Item = Field<'a>>>(
        columns: impl Iterator<Item = Fields>,
        separator: char,
        decimal: Option<char>,
    ) -> Result<Self> {
        ensure!(
            matches!(decimal, None | Some(',' | '.')),
            "the decimal mark must be \",\" or \".\""
        );
        // For each mark, a number that only it explains, in a column of numbers.
        let (mut dot, mut comma, mut quotes_matter, mut has_commas) = (None, None, false, false);
        for fields in columns {
            let (mut own_dot, mut own_comma, mut is_numeric) = (None, None, true);
            for field in fields.filter(|field| !is_missing(field)) {
                let by_dot = number(field.text, '.').is_some();
                let by_comma = if field.text.contains([',', '.']) {
                    own_dot.is_none() || !by_dot
                } else {
                    by_dot
                };
                let by_comma = by_comma
                    && (!field.text.contains([',', '.']) || number(field.text, ',').is_some());
                own_dot = own_dot.or((by_dot && !by_comma).then_some(field.text));
                own_comma = own_comma.or((by_comma && !by_dot).then_some(field.text));
                is_numeric &= by_dot || by_comma;
                quotes_matter |= by_dot && !field.is_quoted;
                has_commas |= by_comma && field.text.contains(',');
            }
            (dot, comma) =
                if is_numeric { (dot.or(own_dot), comma.or(own_comma)) } else { (dot, comma) };
        }

        let mark = match (decimal, dot, comma) {
            (Some(mark), ..) => Some(mark),
            // Among plain numbers, the commas of a comma-separated file are in text such as "1,2".
            (_, Some(_), Some(_)) if separator == ',' => Some('.'),
            (_, Some(dot), Some(comma)) => {
                bail!("it has two decimal marks, in '{dot}' and '{comma}'\n{HELP}")
            }
            (_, Some(_), None) => Some('.'),
            (_, None, Some(_)) => Some(','),
            _ if separator == ';' && has_commas => Some(','),
            _ => None,
        };
        Ok(Self { mark, quotes_matter })
    }

    /// The values of a column, or a row and what is wrong with it.
    pub fn values<'a>(
        &self,
        fields: impl Iterator<Item = Field<'a>> + Clone,
    ) -> Result<Vec<Value>, (usize, String)> {
        let read = |field: &Field| {
            let is_code = field.text.len() > 1
                && field.text.starts_with('0')
                && field.text.as_bytes()[1].is_ascii_digit();
            // A comma in a number is what forces its quotes.
            let is_text =
                field.is_quoted && (is_code || self.quotes_matter && !field.text.contains(','));
            if is_text { None } else { number(field.text, self.mark.unwrap_or('.')) }
        };
        let is_gap = |field: &Field| is_missing(field) && !(field.is_quoted && self.quotes_matter);
        let is_numeric = fields.clone().all(|field| is_gap(&field) || read(&field).is_some());

        let value = |(row, field): (usize, Field)| match read(&field) {
            Some(_) if field.text.contains(',') && !is_numeric => Ok(field.text.into()),
            Some(_) if field.text.contains(',') && self.mark.is_none() => Err((
                row,
                format!("'{}' could have a decimal comma or a thousands comma\n{HELP}", field.text),
            )),
            Some(number) => Ok(number.into()),
            None if is_numeric || field.text.is_empty() && !field.is_quoted => Ok(Value::Null),
            None => Ok(unguard(field.text).into()),
        };
        fields.enumerate().map(value).collect()
    }
}
