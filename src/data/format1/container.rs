//! What the LZ4 frame of a file holds: a JSON header and three tracks, each after its length.
//! A track is a run of postcard values.

use std::collections::BTreeMap;
use std::io::Read;

use anyhow::{Context, Result};
use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;

/// Where a function was written.
#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Site {
    /// The API's module, unless the function is the model's.
    pub module: Option<String>,
    pub path: Option<String>,
    #[serde(default)]
    pub is_beside: bool,
    #[serde(default)]
    pub is_main: bool,
    /// The digests of the whole file, and of the function's own lines.
    pub digest: Option<String>,
    pub text: Option<String>,
    /// `first-last#rank` by lines in a model, and `statement#rank` in the API.
    pub place: String,
    #[serde(deserialize_with = "or_empty")]
    pub upvalues: Vec<String>,
}

/// The script's globals and variables. Each number is that of a list which holds the value.
#[derive(Debug, Default, Deserialize)]
pub struct Stored {
    #[serde(deserialize_with = "or_empty")]
    pub changes: Vec<u32>,
    #[serde(deserialize_with = "or_empty")]
    pub variables: BTreeMap<String, u32>,
}

#[derive(Debug, Deserialize)]
pub struct Header {
    /// The number of the last object.
    pub objects: u32,
    #[serde(deserialize_with = "or_empty")]
    pub sites: Vec<Site>,
    /// The working folder of the run that wrote the file.
    pub folder: String,
    /// A `.trs` has these two: a list that holds its object, and the next serial number.
    pub value: Option<u32>,
    pub serial: Option<f64>,
    /// A checkpoint has one of these two, and all that follow.
    pub run: Option<Json>,
    pub simulation: Option<Json>,
    pub subject: Option<u32>,
    pub parts: Option<u32>,
    #[serde(default)]
    pub stored: Stored,
    /// The upvalue of each variable of the script that a closure shares.
    #[serde(default, deserialize_with = "or_empty")]
    pub shared: BTreeMap<String, u32>,
}

/// Lua's empty table was written as `{}` or `[]`, whichever it stood for.
fn or_empty<'a, D: Deserializer<'a>, T: Default + Deserialize<'a>>(from: D) -> Result<T, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, deny_unknown_fields)]
    enum Either<T> {
        Given(T),
        List([(); 0]),
        Map {},
    }
    Ok(if let Either::Given(value) = Either::deserialize(from)? { value } else { T::default() })
}

/// Postcard values, which are taken in the order in which they were put.
pub struct Track<'a>(pub &'a [u8]);

impl<'a> Track<'a> {
    #[inline]
    pub fn take<T: Deserialize<'a>>(&mut self) -> Result<T> {
        let (value, rest) =
            postcard::take_from_bytes(self.0).ok().context("a value is cut short")?;
        self.0 = rest;
        Ok(value)
    }
}

/// Gives the sections in their order.
pub struct Sections<R>(pub R);

impl<R: Read> Sections<R> {
    pub fn header(&mut self) -> Result<Header> {
        Ok(serde_json::from_slice(&self.take()?)?)
    }

    pub fn take(&mut self) -> Result<Vec<u8>> {
        let (mut length, mut bytes) = ([0; 8], Vec::new());
        self.0.read_exact(&mut length)?;
        self.0.by_ref().take(u64::from_le_bytes(length)).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
