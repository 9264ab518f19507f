//! GeoTIFF: striped or tiled, compressed or not. A palette image gives its indices.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use geotiff_reader::{GeoTiffFile, GeoTiffOpenOptions};
use geotiff_writer::{Compression, GeoKeyValue, GeoTiffBuilder, GeoTransform, NumericSample};
use ndarray::Array3;
use tiff_reader::TiffFile;

use super::atomic::Batch;
use super::reference::{Crs, Reference, Transform};
use super::{Dataset, Options, check_size};
use crate::engine::raster::{Cell, Cells, Kind, Raster};

/// About how many cells are decoded at a time, so that loading needs little more than the result.
const WINDOW: usize = 1 << 20;

const NODATA_TAG: u16 = 42113;
const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const PROJECTION_CITATION: u16 = 3073;
const USER_DEFINED: u16 = 32767;

/// How ArcGIS and GDAL store a coordinate system as text.
const ESRI_TEXT: &str = "ESRI PE String = ";

pub(super) fn read(path: &Path, options: &Options) -> Result<Dataset> {
    let length = std::fs::metadata(path)?.len();
    let limits =
        GeoTiffOpenOptions { block_cache_bytes: 0, block_cache_slots: 0, ..Default::default() };
    let pixels = TiffFile::open_with_options(path, limits).context("it is not a whole TIFF")?;
    let file = match GeoTiffFile::open(path) {
        Err(geotiff_reader::Error::NotGeoTiff) => None,
        other => Some(other.context("its georeference is corrupt")?),
    };
    let image = pixels.ifd(file.as_ref().map_or(0, GeoTiffFile::base_ifd_index))?;
    let (width, height) = (image.width() as usize, image.height() as usize);

    let offsets = image.tile_offsets().or(image.strip_offsets()).unwrap_or_default();
    let sizes = image.tile_byte_counts().or(image.strip_byte_counts()).unwrap_or_default();
    let is_whole =
        offsets.iter().zip(&sizes).all(|(offset, size)| offset.saturating_add(*size) <= length);
    ensure!(is_whole, "it is cut short: its image goes on past the end of the file");
    let block_rows =
        (image.tile_height().unwrap_or(image.rows_per_strip()) as usize).clamp(1, height.max(1));
    let block_cells = block_rows * image.tile_width().map_or(width, |tile| tile as usize);
    // The best that the compressions of TIFF achieve is some tens of thousands to one.
    let ratio = if image.compression() == 1 { 8 } else { 1 << 16 };
    let room =
        |&size: &u64| if size == 0 { block_cells } else { block_cells.min(size as usize * ratio) };
    check_size(width, height, sizes.iter().map(room).sum())?;

    let nodata = image.tag(NODATA_TAG).and_then(|tag| tag.value.as_str());
    let nodata = nodata.and_then(|text| text.trim_matches(['\0', ' ']).parse().ok());
    let format =
        (image.sample_format()?.first().copied(), image.bits_per_sample()?.first().copied());
    let wanted = options.bands(image.samples_per_pixel().into())?;
    let count = wanted.len();
    let step = block_rows * (WINDOW / (block_rows * width * count).max(1)).max(1);
    macro_rules! cells {
        ($kind:ident from $stored:ty, $widen:expr) => {{
            let mut bands = vec![Vec::new(); count];
            for cells in &mut bands {
                cells.try_reserve_exact(width * height).context("there is not enough memory")?;
            }
            for row in (0..height).step_by(step) {
                let (band, rows) = (wanted.start, step.min(height - row));
                let window = if count == usize::from(image.samples_per_pixel()) {
                    pixels.read_window_from_ifd::<$stored>(image, row, 0, rows, width)
                } else {
                    pixels.read_band_window_from_ifd::<$stored>(image, band, row, 0, rows, width)
                }?;
                share(&window.into_raw_vec_and_offset().0, &mut bands, $widen);
            }
            bands.into_iter().map(Cells::$kind).collect()
        }};
    }
    let bands: Vec<_> = match (format.0.unwrap_or(1), format.1.unwrap_or(1)) {
        (1, ..=8) => cells!(Byte from u8, u8::from),
        (1, 16) => cells!(Int32 from u16, i32::from),
        (1, 32) => cells!(Float64 from u32, f64::from),
        (1, 64) => cells!(Float64 from u64, |value| value as f64),
        (2, 8) => cells!(Int16 from i8, i16::from),
        (2, 16) => cells!(Int16 from i16, i16::from),
        (2, 32) => cells!(Int32 from i32, i32::from),
        (2, 64) => cells!(Float64 from i64, |value| value as f64),
        (3, 32) => cells!(Float32 from f32, f32::from),
        (3, 64) => cells!(Float64 from f64, f64::from),
        (format, bits) => bail!("samples of {bits} bits in format {format} are not supported"),
    };
    let mut bands: Vec<_> = bands
        .into_iter()
        .map(|cells| Arc::new(Raster::new(width, height, cells, nodata)))
        .collect();

    let mut transform = file
        .as_ref()
        .and_then(GeoTiffFile::transform)
        .map(|t| [t.origin_x, t.pixel_width, t.skew_x, t.origin_y, t.skew_y, t.pixel_height]);
    if let Some([_, _, 0.0, south, 0.0, rise]) =
        transform.as_mut().filter(|transform| transform[5] > 0.0)
    {
        (*south, *rise) = (*south + *rise * height as f64, -*rise);
        bands = bands.iter().map(|band| Arc::new(band.flipped())).collect();
    }
    Ok(Dataset::Image(
        bands,
        Reference {
            transform: transform.map(Transform),
            crs: file.as_ref().map(crs_of).unwrap_or_default(),
            nodata,
        },
    ))
}

/// Deals interleaved samples out to their bands.
fn share<S: Copy, T>(samples: &[S], bands: &mut [Vec<T>], widen: impl Fn(S) -> T) {
    if let [only] = bands {
        return only.extend(samples.iter().copied().map(widen));
    }
    for pixel in samples.chunks_exact(bands.len().max(1)) {
        bands.iter_mut().zip(pixel).for_each(|(band, &sample)| band.push(widen(sample)));
    }
}

fn crs_of(file: &GeoTiffFile) -> Crs {
    let keys = file.geokeys();
    let text =
        keys.get_ascii(PROJECTION_CITATION).and_then(|citation| citation.strip_prefix(ESRI_TEXT));
    // A projection of the user's own may still name the code of the system that it starts from.
    let code = keys.get_short(if keys.get_short(MODEL_TYPE) == Some(2) { 2048 } else { 3072 });
    Crs {
        epsg: code.filter(|&code| code != USER_DEFINED && code != 0),
        wkt: text.map(str::to_owned),
        keys: keys.get(MODEL_TYPE).map(|_| keys.clone()),
    }
}

pub(super) fn stage(path: &Path, bands: &[Arc<Raster>], reference: &Reference) -> Result<Batch> {
    let (width, height) = (bands[0].width(), bands[0].height());
    let Transform([origin_x, pixel_width, skew_x, origin_y, skew_y, pixel_height]) =
        reference.transform_for(height);
    let mut builder = GeoTiffBuilder::new(width as u32, height as u32)
        .bands(bands.len() as u32)
        .compression(Compression::Deflate)
        .deflate_level(2)
        .tile_size(256, 256)
        .transform(GeoTransform { origin_x, pixel_width, skew_x, origin_y, skew_y, pixel_height });

    let crs = &reference.crs;
    if let Some(keys) = &crs.keys {
        // Our transform is always of corners, whatever the source's was of.
        for key in keys.keys.iter().filter(|key| key.id != RASTER_TYPE) {
            builder = builder.geokey(key.id, key.value.clone());
        }
    } else if let Some(code) = crs.epsg {
        let is_geographic = crs.well_known_text().is_some_and(|text| text.starts_with("GEOG"));
        builder = if is_geographic {
            builder.geographic_epsg(code)
        } else {
            builder.projected_epsg(code)
        };
    } else if let Some(text) = &crs.wkt {
        let citation =
            format!("{ESRI_TEXT}{text}").replace(|c: char| !c.is_ascii() || c == '|', "_");
        builder = builder
            .geokey(MODEL_TYPE, GeoKeyValue::Short(USER_DEFINED))
            .geokey(PROJECTION_CITATION, GeoKeyValue::Ascii(citation));
    }

    let (kind, nodata) = reference.storage(bands);
    if let Some(marker) = nodata {
        builder = builder.nodata(&super::table::Exact(marker).to_string().to_lowercase());
    }
    let encode = match kind {
        Kind::Byte => encode::<u8>,
        Kind::Int16 => encode::<i16>,
        Kind::Int32 => encode::<i32>,
        Kind::Float32 => encode::<f32>,
        Kind::Float64 => encode::<f64>,
    };
    let mut batch = Batch::default();
    batch.add(path, |out| encode(&builder, out, bands, nodata.unwrap_or(0.0)))?;
    // GDAL's cached statistics would describe the old cells.
    batch.add_text(path.with_added_extension("aux.xml"), None)?;
    Ok(batch)
}

fn encode<T: Cell + NumericSample>(
    builder: &GeoTiffBuilder,
    out: &mut BufWriter<&File>,
    bands: &[Arc<Raster>],
    nodata: f64,
) -> Result<()> {
    let mut cells = vec![T::default(); bands.len() * bands[0].size()];
    for (number, band) in bands.iter().enumerate() {
        cells[number..]
            .iter_mut()
            .step_by(bands.len())
            .zip(band.export(nodata))
            .for_each(|(cell, value)| *cell = value);
    }
    let cells = Array3::from_shape_vec((bands[0].height(), bands[0].width(), bands.len()), cells)?;
    Ok(builder.write_3d_to(out, cells.view())?)
}
