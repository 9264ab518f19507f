//! ESRI ASCII grids.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::atomic::Batch;
use super::image::{Coding, Image, Marker};
use super::notes::Notes;
use super::reference::{Crs, Reference, Transform};
use super::table::Exact;
use super::{Dataset, Options, check_size, sidecars};
use crate::engine::raster::Raster;

const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];

pub(super) fn read(path: &Path, options: &Options) -> Result<Dataset> {
    options.bands(1)?;
    // Only a title can have letters beyond ASCII, and this encoding accepts any.
    let (mut raster, transform, own) = parse(&super::read_text(path, Some("latin1"))?)?;
    let notes = Notes::beside(path)?;
    let coding = Coding { nodata: own.or(notes.band(0).nodata), ..notes.band(0) };
    if let Some(marker) = coding.nodata.filter(|_| own.is_none()) {
        raster = marker.removed_from(raster);
    }
    let crs = Crs::beside(path)?.or(notes.crs);
    Image { bands: vec![(raster, coding)], transform: Some(transform), crs }.finish(path, options)
}

/// A grid has no thousands marks, so a comma is a decimal one. A word for nodata gives NaN.
fn number(word: &str) -> Result<f64> {
    // Most grids are of small whole numbers, which are quicker to read.
    if word.len() < 5
        && let Ok(whole) = word.parse::<i16>()
    {
        return Ok(whole.into());
    }
    let plain = word.parse().ok().filter(|number: &f64| number.is_finite());
    plain
        .or_else(|| Some(Marker::parse(word)?.0))
        .with_context(|| format!("'{word:.20}' is not a number"))
}

fn parse(text: &str) -> Result<(Raster, Transform, Option<Marker>)> {
    let key = |word: &str| KEYS.into_iter().find(|key| word.eq_ignore_ascii_case(key));
    // Whatever comes before the first key is a title.
    let mut words = text.split_ascii_whitespace().skip_while(|word| key(word).is_none()).peekable();
    let (mut header, mut blank) = (HashMap::new(), None);
    while let Some(name) = words.peek().and_then(|word| key(word)) {
        let word = words.nth(1).unwrap_or_default();
        // Any word at all may stand for nodata.
        let value = match number(word) {
            Err(_) if name == "nodata_value" && key(word).is_none() => {
                blank = Some(word);
                f64::NAN
            }
            value => value.context(name)?,
        };
        header.insert(name, value);
    }

    let get = |names: &[&str]| {
        let value =
            names.iter().find_map(|name| header.get(name)).filter(|value| value.is_finite());
        value.copied().with_context(|| format!("its header has no {}", names[0]))
    };
    let (width, height) = (get(&["ncols"])? as usize, get(&["nrows"])? as usize);
    let size = (get(&["cellsize", "dx"])?, get(&["cellsize", "dy"])?);
    ensure!(size.0 > 0.0 && size.1 > 0.0, "its cell size is not positive");
    let edge = |corner, centre, size: f64| {
        get(&[corner]).or_else(|error| get(&[centre]).map(|at| at - size / 2.0).or(Err(error)))
    };
    let (west, south) =
        (edge("xllcorner", "xllcenter", size.0)?, edge("yllcorner", "yllcenter", size.1)?);

    check_size(width, height, text.len() / 2)?;
    let mut values = Vec::with_capacity(width * height);
    for word in words {
        let value = if Some(word) == blank { Ok(f64::NAN) } else { number(word) };
        values.push(value.with_context(|| format!("row {}", values.len() / width + 1))?);
    }
    ensure!(
        values.len() == width * height,
        "its header says {width} x {height} cells, but it has {} values",
        values.len()
    );

    let nodata = header.get("nodata_value").copied().map(Marker);
    if let Some(span) = nodata.map(Marker::span) {
        values.iter_mut().filter(|value| span.contains(*value)).for_each(|value| *value = f64::NAN);
    }
    let transform = Transform::upright(west, south + height as f64 * size.1, size);
    Ok((Raster::from_values(width, height, values, None), transform, nodata))
}

pub(super) fn stage(
    path: &Path,
    bands: &[Arc<Raster>],
    reference: &Reference,
    warnings: &mut Vec<String>,
) -> Result<Batch> {
    let [raster] = bands else {
        bail!("an ASCII grid holds one attribute, not {}; a GeoTIFF holds several", bands.len())
    };
    let Transform([west, dx, skew_x, north, skew_y, dy]) = reference.transform_for(raster.height());
    ensure!(
        skew_x == 0.0 && skew_y == 0.0 && dx > 0.0 && dy < 0.0,
        "an ASCII grid cannot be rotated; a GeoTIFF can"
    );
    // Few programs read a grid that has anything but plain numbers.
    let nodata = reference.nodata.filter(|marker| marker.is_finite());
    let (kind, nodata) = Reference { nodata, ..Reference::default() }.storage(bands);

    let mut batch = Batch::default();
    batch.add(path, |out| {
        writeln!(out, "ncols {}\nnrows {}", raster.width(), raster.height())?;
        writeln!(
            out,
            "xllcorner {}\nyllcorner {}",
            Exact(west),
            Exact(north + raster.height() as f64 * dy)
        )?;
        if dx == -dy {
            writeln!(out, "cellsize {}", Exact(dx))?;
        } else {
            writeln!(out, "dx {}\ndy {}", Exact(dx), Exact(-dy))?;
        }
        nodata.iter().try_for_each(|marker| writeln!(out, "NODATA_value {}", Exact(*marker)))?;
        for index in 0..raster.size() {
            let value =
                Some(raster.get(index)).filter(|value| !value.is_nan()).or(nodata).unwrap_or(0.0);
            let end = if (index + 1) % raster.width() == 0 { '\n' } else { ' ' };
            // Other programs take the type of the whole grid from its first numbers.
            if index == 0 && !kind.is_whole() {
                write!(out, "{value:?}{end}")
            } else {
                write!(out, "{}{end}", Exact(value))
            }?;
        }
        Ok(())
    })?;
    sidecars::replace(path, &mut batch, None)?;
    reference.crs.stage_beside(path, &mut batch, warnings)?;
    Ok(batch)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::raster::tests::values;
    use proptest::prelude::*;

    #[test]
    fn untidy_grids_read_like_the_clean_one() {
        for text in [
            "ncols 2\nnrows 2\nxllcorner 10\nyllcorner 20\ncellsize 2\nNODATA_value -9\n1.5 -9\n3 4\n",
            "ncols 2 nrows 2 xllcorner 10 yllcorner 20 cellsize 2 NODATA_value ? 1.5 ? 3 4",
            "ncols 2 nrows 2 xllcorner 10 yllcorner 20 cellsize 2 NODATA_value -9 1.5 -1.#IND00 3 4",
            "ncols 2 nrows 2 xllcorner 10 yllcorner 20 cellsize 2 NODATA_value -3.4e38 1.5 -3.402823e+038 3 4",
            "Survey 2020\r\nNROWS 2\r\nNCOLS 2\r\nXLLCENTER 11\r\nYLLCENTER 21\r\ndx 2\r\ndy 2,0\r\n\r\n1,5\tnan 3\r\n4",
        ] {
            let (raster, transform, _) = parse(text).unwrap();
            assert_eq!(values(&raster), [Some(1.5), None, Some(3.0), Some(4.0)]);
            assert_eq!(transform, Transform::upright(10.0, 24.0, (2.0, 2.0)));
        }
    }

    proptest! {
        #![proptest_config(crate::engine::seeded(1000))]

        #[test]
        fn a_grid_is_read_only_if_it_has_all_its_values(width in -1..4, height in 0..4, count in 0..12usize) {
            let text = format!("ncols {width} nrows {height} xllcorner 0 yllcorner 0 cellsize 1 {}", "7 ".repeat(count));
            prop_assert_eq!(parse(&text).is_ok(), count > 0 && width * height == count as i32);
        }
    }
}
