//! Gives each column of a CSV file its type: numbers, booleans or text.
//!
//! The decimal mark is a property of the file. A number such as `1,234`, which either mark could
//! explain, is read only if the separator or another number settles the matter.

use anyhow::{Result, bail, ensure};

use super::rows::Field;
use super::writing::unguard;
use crate::data::table::Value;

/// How R, spreadsheets and databases write a missing value.
const MISSING: [&str; 6] = ["", "na", "n/a", "#n/a", "nan", "null"];

/// Words that stand for a missing value among numbers or booleans, and else for themselves.
const STAND_INS: [&str; 6] = ["none", "-", "#div/0!", "#value!", "#num!", "#ref!"];

/// A whole number with more digits is a code, which a double might round.
pub(super) const MOST_DIGITS: usize = 15;

const HELP: &str = "help: give decimal = \",\" or decimal = \".\"";

fn is_among(words: &[&str], text: &str) -> bool {
    words.iter().any(|word| text.eq_ignore_ascii_case(word))
}

pub(super) fn is_missing(field: Field) -> bool {
    is_gap(field.word())
}

fn is_gap(text: &str) -> bool {
    is_among(&MISSING, text) || is_among(&STAND_INS, text)
}

/// Whether a field is a number, with either mark, or a boolean.
pub(super) fn is_value(field: Field) -> bool {
    value(field.word(), '.').or_else(|| value(field.word(), ',')).is_some()
}

/// Whether a text would be read as something else, were it not for its quotes.
pub(super) fn needs_quotes(text: &str) -> bool {
    let text = text.trim();
    is_gap(text) || value(text, '.').or_else(|| value(text, ',')).is_some()
}

fn value(text: &str, mark: char) -> Option<Value> {
    let truth = || [false, true].into_iter().zip(["false", "true"]);
    let boolean = || truth().find(|(_, word)| text.eq_ignore_ascii_case(word));
    number(text, mark).map(Value::Number).or_else(|| Some(Value::Boolean(boolean()?.0)))
}

/// Reads a number with a decimal mark, and perhaps the other mark or fixed spaces between thousands.
pub(super) fn number(text: &str, mark: char) -> Option<f64> {
    let digits = text.strip_prefix(['-', '+', '−']).unwrap_or(text);
    let sign = if text.starts_with(['-', '−']) { -1.0 } else { 1.0 };
    let whole = digits.bytes().take_while(u8::is_ascii_digit).count();
    if whole == 0 && !digits.starts_with(mark) {
        return is_among(&["inf", "infinity"], digits).then_some(sign * f64::INFINITY);
    }
    if whole > 1 && digits.starts_with('0') || whole > MOST_DIGITS && whole == digits.len() {
        return None;
    }
    let plain = digits.parse().ok().filter(|_| mark == '.' || !digits.contains('.'));
    let size: f64 = plain.or_else(|| {
        let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
        let groups: Vec<&str> =
            whole.split([if mark == '.' { ',' } else { '.' }, '\u{a0}', '\u{202f}']).collect();
        let is_grouped = (1..=3).contains(&groups[0].len())
            && !whole.starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3);
        (groups.len() == 1 || is_grouped)
            .then(|| format!("{}.{fraction}", groups.concat()).parse().ok())?
    })?;
    size.is_finite().then_some(sign * size)
}

/// What quotes say in a file.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quoting {
    /// Nothing: they are on every value, or only where some program needs them.
    Incidental,
    /// A column with quotes is text.
    Columns,
    /// Each value with quotes is text. That is how a column of several types is saved.
    Values,
}

impl Quoting {
    /// Quotes mark text in a file that has them on every word, and not on every number.
    pub fn of<'a>(names: &[Field], fields: impl Iterator<Item = Field<'a>> + Clone) -> Self {
        let is_by_choice = |field: Field| {
            field.is_quoted()
                && !field.word().contains([',', ';', '\t', '|', '"', '\r', '\n'])
                && !needs_quotes(field.word())
        };
        let has_quoted_names = names.iter().copied().any(is_by_choice);
        let bare = fields.clone().filter(|field| !field.is_quoted() && !field.is_empty());
        // R leaves dates without quotes, like numbers.
        let is_no_word = |field: Field| {
            field.word().starts_with(|c: char| c.is_ascii_digit()) || needs_quotes(field.word())
        };
        let is_consistent = || bare.clone().next().is_some() && bare.clone().all(is_no_word);
        if has_quoted_names && is_consistent() {
            Self::Values
        } else if fields.clone().any(is_by_choice) && is_consistent() {
            Self::Columns
        } else {
            Self::Incidental
        }
    }

    pub fn is_text(self, field: Field) -> bool {
        self != Self::Incidental && field.is_quoted() && !field.is_empty()
    }
}

/// Finds the decimal mark from the columns that may be numbers.
pub(super) fn find_mark<'a>(
    columns: impl Iterator<Item = impl Iterator<Item = Field<'a>>>,
    separator: char,
) -> Result<char> {
    // Examples from the file: a number whose mark must be a dot, one whose mark must be a comma,
    // and for each mark one that could be read either way.
    let mut found: [Option<&str>; 4] = [None; 4];
    'columns: for fields in columns {
        let mut with_column = found;
        for text in fields.map(Field::word).filter(|text| !is_gap(text)) {
            let (has_comma, by_dot) = (text.contains(','), number(text, '.').is_some());
            if by_dot && !has_comma && (with_column[0].is_some() || !text.contains('.')) {
                continue;
            }
            // Between commas, 10.100.200.250 is more likely an address than a number.
            let by_comma = number(text, ',').is_some() && (has_comma || by_dot || separator != ',');
            let kind = match (by_dot, by_comma) {
                (false, false) => continue 'columns,
                (true, false) => 0,
                (false, true) => 1,
                (true, true) => 2 + usize::from(has_comma),
            };
            with_column[kind].get_or_insert(text);
        }
        found = with_column;
    }
    Ok(match found {
        [Some(dot), Some(comma), ..] => {
            // Among plain numbers, the commas of a comma-separated file are in text such as "1,2".
            ensure!(separator == ',', "it has two decimal marks, in '{dot}' and '{comma}'\n{HELP}");
            '.'
        }
        [Some(_), ..] | [None, None, None, None] => '.',
        [_, Some(_), ..] => ',',
        [.., None, Some(_)] if separator == ';' => ',',
        [.., Some(_), None] if separator != ';' => '.',
        [.., Some(text)] | [.., Some(text), None] => {
            bail!("'{text}' could have a decimal mark or a mark between thousands\n{HELP}")
        }
    })
}

/// The values of a column of numbers or of booleans; none if it is text.
pub(super) fn typed<'a>(
    fields: impl Iterator<Item = Field<'a>> + Clone,
    mark: char,
    quoting: Quoting,
) -> Option<Vec<Value>> {
    let mut values = Vec::with_capacity(fields.size_hint().0);
    let mut kind = None;
    for field in fields.clone() {
        values.push(if quoting.is_text(field) {
            (quoting == Quoting::Values).then(|| text(field))?
        } else if let Some(value) = value(field.word(), mark) {
            let own = std::mem::discriminant(&value);
            (*kind.get_or_insert(own) == own || quoting == Quoting::Values).then_some(value)?
        } else {
            is_missing(field).then_some(Value::Null)?
        });
    }
    let is_void = |field: Field| {
        is_among(&MISSING, field.word()) && (quoting == Quoting::Incidental || !field.is_quoted())
    };
    (kind.is_some() || fields.clone().all(is_void)).then_some(values)
}

/// The values of a column of text. `NA` is a text too, unless all the others have quotes.
pub(super) fn texts<'a>(
    fields: impl Iterator<Item = Field<'a>> + Clone,
    quoting: Quoting,
) -> Vec<Value> {
    let is_void = |field: Field| !field.is_quoted() && is_among(&MISSING, field.word());
    let is_all_quoted = quoting == Quoting::Values
        || fields.clone().all(|field| field.is_quoted() || is_void(field));
    let is_null = |field: Field| is_void(field) && (is_all_quoted || field.is_empty());
    fields.map(|field| if is_null(field) { Value::Null } else { text(field) }).collect()
}

fn text(field: Field) -> Value {
    unguard(&field.text()).into()
}
