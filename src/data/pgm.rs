//! Netpbm grey maps, in plain text (P2) or binary (P5).

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::image::Image;
use super::notes::Notes;
use super::{Dataset, Options, check_size, sidecars};
use crate::engine::raster::Raster;

pub(super) fn read(path: &Path, options: &Options) -> Result<Dataset> {
    options.bands(1)?;
    let raster =
        parse(&std::fs::read(path)?, options.csv.sep.map_or(b' ', |separator| separator as u8))?;
    let notes = Notes::beside(path)?;
    let coding = notes.band(0);
    let raster =
        coding.nodata.into_iter().fold(raster, |raster, marker| marker.removed_from(raster));
    let transform = sidecars::world_file(path)?.or(notes.transform);
    Image { bands: vec![(raster, coding)], transform, crs: notes.crs }.finish(path, options)
}

fn parse(bytes: &[u8], separator: u8) -> Result<Raster> {
    let mut words =
        Words { rest: bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes), separator };
    let is_binary = match words.next() {
        Some(b"P2") => false,
        Some(b"P5") => true,
        _ => bail!("it does not start with P2 or P5, as a PGM file does"),
    };
    let mut field = |name| {
        words
            .next()
            .and_then(|word| number(word).ok())
            .with_context(|| format!("its header has no {name}"))
    };
    let (width, height, max) =
        (field("width")? as usize, field("height")? as usize, field("maximum value")?);

    let depth = if max < 256.0 { 1 } else { 2 };
    check_size(width, height, words.rest.len() / if is_binary { depth } else { 2 })?;
    let values: Vec<f64> = if is_binary {
        let samples = words.rest[1..].chunks_exact(depth).take(width * height);
        samples
            .map(|sample| sample.iter().fold(0.0, |value, &byte| value * 256.0 + f64::from(byte)))
            .collect()
    } else {
        words.map(number).collect::<Result<_>>()?
    };
    ensure!(
        values.len() == width * height,
        "its header says {width} x {height} cells, but it has {} values",
        values.len()
    );
    Ok(Raster::from_values(width, height, values, None))
}

fn number(word: &[u8]) -> Result<f64> {
    let word = String::from_utf8_lossy(word);
    word.parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
        .with_context(|| format!("'{word:.20}' is not a number"))
}

/// The words between white space and comments.
struct Words<'a> {
    rest: &'a [u8],
    separator: u8,
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        let is_gap = |byte: &u8| byte.is_ascii_whitespace() || *byte == self.separator;
        loop {
            let rest = &self.rest[self.rest.iter().position(|byte| !is_gap(byte))?..];
            let is_comment = rest[0] == b'#';
            let ends = |byte: &u8| {
                if is_comment { b"\r\n".contains(byte) } else { is_gap(byte) || *byte == b'#' }
            };
            let word;
            (word, self.rest) = rest.split_at(rest.iter().position(ends).unwrap_or(rest.len()));
            if !is_comment {
                return Some(word);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::raster::tests::values;
    use proptest::prelude::*;

    #[test]
    fn rows_follow_the_header_and_not_the_lines() {
        let plain = parse(b"P2 # comment\r\n3 2\n300\n1 2\n3 4 10\n256", b' ').unwrap();
        assert_eq!((plain.width(), plain.height(), plain.get(5)), (3, 2, 256.0));
        assert_eq!(
            values(&parse(b"P5\n3 2\n300\n\0\x01\0\x02\0\x03\0\x04\0\n\x01\0", b' ').unwrap()),
            values(&plain)
        );
    }

    #[test]
    fn a_header_that_claims_too_much_is_refused() {
        let error = parse(b"P5 90000 90000 255 abc", b' ').unwrap_err().to_string();
        assert!(error.contains("more than the file holds"), "{error}");
    }

    proptest! {
        #![proptest_config(crate::engine::seeded(1000))]

        #[test]
        fn any_text_is_read_whole_or_refused(text in "P[25] [1-3-] [1-3] [0-9#\n .-]{0,24}") {
            if let Ok(raster) = parse(text.as_bytes(), b' ') {
                prop_assert!(values(&raster).iter().all(Option::is_some));
            }
        }
    }
}
