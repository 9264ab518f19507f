//! Writes a GeoTIFF in compressed tiles.

use std::io::{Seek, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use tiff_reader::constants::Compression;
use tiff_reader::{Tag, TagValue};
use tiff_writer::{ImageBuilder, TiffWriteSample, TiffWriter, WriteOptions};

use super::NODATA_TAG;
use crate::data::atomic::Batch;
use crate::data::notes::Notes;
use crate::data::reference::{Reference, Transform};
use crate::data::sidecars;
use crate::data::table::Exact;
use crate::engine::raster::{Kind, Raster};

const TILE: usize = 256;

const PIXEL_SCALE_TAG: u16 = 33550;
const TIEPOINT_TAG: u16 = 33922;
const MATRIX_TAG: u16 = 34264;
const KEYS_TAG: u16 = 34735;
const KEY_NUMBERS_TAG: u16 = 34736;
const KEY_TEXT_TAG: u16 = 34737;

pub fn stage(path: &Path, bands: &[Arc<Raster>], reference: &Reference) -> Result<Batch> {
    let (width, height) = (bands[0].width(), bands[0].height());
    let ((keys, numbers, text), system) = reference.crs.for_geotiff()?;
    // A directory of four numbers is only its header.
    let mut tags =
        vec![(KEYS_TAG, TagValue::Short(if keys.len() > 4 { keys } else { Vec::new() }))];
    tags.extend((!numbers.is_empty()).then_some((KEY_NUMBERS_TAG, TagValue::Double(numbers))));
    tags.extend((!text.is_empty()).then_some((KEY_TEXT_TAG, TagValue::Ascii(text))));
    // Unit cells from the origin would be a false place in a real coordinate system.
    if reference.transform.is_some() || !reference.crs.is_known() {
        tags.extend(
            placing(reference.transform_for(height))
                .into_iter()
                .map(|(tag, numbers)| (tag, TagValue::Double(numbers))),
        );
    }
    let (kind, nodata) = reference.storage(bands);
    tags.extend(
        nodata
            .map(|marker| (NODATA_TAG, TagValue::Ascii(Exact(marker).to_string().to_lowercase()))),
    );

    let image = ImageBuilder::new(width as u32, height as u32)
        .samples_per_pixel(
            bands.len().try_into().ok().context("a GeoTIFF cannot hold so many bands")?,
        )
        .compression(Compression::Deflate)
        .deflate_level(2)
        .tiles(TILE as u32, TILE as u32);
    let tags = tags.into_iter().filter(|(_, value)| value.count() > 0);
    let image = tags.fold(image, |image, (tag, value)| image.tag(Tag::new(tag, value)));

    let (mut batch, nodata) = (Batch::default(), nodata.unwrap_or(0.0));
    batch.add(path, |out| match kind {
        Kind::Byte => encode(out, image, bands, nodata, |value| value as u8),
        Kind::Int16 => encode(out, image, bands, nodata, |value| value as i16),
        Kind::Int32 => encode(out, image, bands, nodata, |value| value as i32),
        Kind::Float32 => encode(out, image, bands, nodata, |value| value as f32),
        Kind::Float64 => encode(out, image, bands, nodata, |value| value),
    })?;
    sidecars::replace(path, &mut batch, system.as_deref().map(Notes::of_system).as_deref())?;
    for ending in sidecars::of(path).all().filter(|ending| !ending.starts_with('.')) {
        // A `.wld` or a `.prj` may belong to another file of the same name.
        let sharers = sidecars::sharers(path, ending);
        if sharers.is_empty() || path.exists() && sidecars::namesake(path, sharers).is_none() {
            batch.add_text(sidecars::named(path, ending), None)?;
        }
    }
    Ok(batch)
}

/// The tags that give a transform.
fn placing(Transform([x, xx, xy, y, yx, yy]): Transform) -> Vec<(u16, Vec<f64>)> {
    if xy == 0.0 && yx == 0.0 && xx > 0.0 && yy < 0.0 {
        return vec![
            (PIXEL_SCALE_TAG, vec![xx, -yy, 0.0]),
            (TIEPOINT_TAG, vec![0.0, 0.0, 0.0, x, y, 0.0]),
        ];
    }
    vec![(
        MATRIX_TAG,
        [[xx, xy, 0.0, x], [yx, yy, 0.0, y], [0.0; 4], [0.0, 0.0, 0.0, 1.0]].concat(),
    )]
}

fn encode<T: TiffWriteSample + Copy>(
    out: impl Write + Seek,
    image: ImageBuilder,
    bands: &[Arc<Raster>],
    nodata: f64,
    store: impl Fn(f64) -> T,
) -> Result<()> {
    let (width, height) = (bands[0].width(), bands[0].height());
    let mut writer = TiffWriter::new(out, WriteOptions::auto())?;
    let handle = writer.add_image(image.sample_type::<T>())?;
    let corners = (0..height)
        .step_by(TILE)
        .flat_map(|top| (0..width).step_by(TILE).map(move |left| (left, top)));
    for (number, (left, top)) in corners.enumerate() {
        let (mut tile, mut values) =
            (vec![store(nodata); TILE * TILE * bands.len()], vec![0.0; TILE.min(width - left)]);
        for (row, samples) in (top..height).zip(tile.chunks_mut(TILE * bands.len())) {
            for (at, band) in bands.iter().enumerate() {
                band.read(row * width + left, &mut values);
                for (sample, &value) in samples[at..].iter_mut().step_by(bands.len()).zip(&values) {
                    *sample = store(if value.is_nan() { nodata } else { value });
                }
            }
        }
        writer.write_block(&handle, number, &tile)?;
    }
    writer.finish()?;
    Ok(())
}
