//! Rows of attributes, stored by column.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

/// One attribute of one row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Json", into = "Json")]
pub enum Value {
    #[default]
    Null,
    Boolean(bool),
    Number(f64),
    /// Behind two pointers, to keep a value at 16 bytes: most are numbers.
    Text(Arc<Box<str>>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub name: String,
    pub values: Vec<Value>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// Each has `rows` values.
    pub columns: Vec<Column>,
    pub rows: usize,
    /// The columns that the file declares as text, dates or booleans, which an empty one cannot show.
    pub not_numbers: Vec<String>,
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(Arc::new(text.into()))
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        if number.is_nan() { Self::Null } else { Self::Number(number) }
    }
}

/// JSON has no infinity, so that is a list of its sign.
impl From<Value> for Json {
    fn from(value: Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Boolean(truth) => truth.into(),
            Value::Number(number) if number.is_infinite() => [number.signum()].into(),
            Value::Number(number) => number.into(),
            Value::Text(text) => (&**text).into(),
        }
    }
}

impl From<Json> for Value {
    fn from(json: Json) -> Self {
        let number = |json: &Json| json.as_f64().unwrap_or(f64::NAN);
        match &json {
            Json::Bool(truth) => Self::Boolean(*truth),
            Json::String(text) => text.as_str().into(),
            Json::Array(_) => (number(&json[0]) * f64::INFINITY).into(),
            _ => number(&json).into(),
        }
    }
}

/// False for the digits of a whole number that a double would round.
pub fn is_held_exactly(text: &str) -> bool {
    text.len() < 16 || text.parse::<i128>().ok().is_none_or(|whole| whole as f64 as i128 == whole)
}

/// A number as the shortest text that reads back as it.
pub struct Exact(pub f64);

impl fmt::Display for Exact {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let is_plain = self.0 == 0.0 || (1e-5..1e16).contains(&self.0.abs());
        // A whole number has the same digits as an integer, which is written much faster.
        if self.0.abs() < 1e15 && self.0 as i64 as f64 == self.0 {
            write!(formatter, "{}", self.0 as i64)
        } else if is_plain {
            write!(formatter, "{}", self.0 + 0.0)
        } else {
            write!(formatter, "{:e}", self.0)
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Null => Ok(()),
            Self::Boolean(value) => value.fmt(formatter),
            Self::Number(number) => Exact(*number).fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
        }
    }
}
