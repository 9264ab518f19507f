//! Decodes the blocks of a TIFF into rasters.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use geotiff_reader::GeoTiffOpenOptions;
use tiff_reader::{Ifd, TiffFile};

use crate::data::check_size;
use crate::data::image::Marker;
use crate::engine::raster::{Cells, Raster};

/// About how many cells are decoded at a time, so that loading needs little more than the result.
const WINDOW: usize = 1 << 20;

pub struct Pixels {
    pub file: TiffFile,
    length: u64,
}

/// The strips or tiles of an image.
struct Blocks {
    width: usize,
    height: usize,
    /// Whether each was left out of the file, as GDAL may do with one that has no data.
    is_absent: Vec<bool>,
}

impl Pixels {
    pub fn open(path: &Path) -> Result<Self> {
        let length = std::fs::metadata(path)?.len();
        let limits =
            GeoTiffOpenOptions { block_cache_bytes: 0, block_cache_slots: 0, ..Default::default() };
        Ok(Self {
            file: TiffFile::open_with_options(path, limits).context("it is not a whole TIFF")?,
            length,
        })
    }

    /// Some bands of an image, each without the cells that have its `nodata`.
    pub fn read(
        &self,
        image: &Ifd,
        wanted: Range<usize>,
        nodata: impl Fn(usize) -> Option<Marker>,
    ) -> Result<Vec<Raster>> {
        let ((width, height), blocks) = (super::size(image), self.blocks(image)?);
        let across = width.div_ceil(blocks.width);
        let plane = if image.planar_configuration() == 2 {
            across * height.div_ceil(blocks.height)
        } else {
            0
        };
        // An absent block holds the file's own nodata value, or else zeros.
        let has_gaps = blocks.is_absent.contains(&true) && super::own_nodata(image).is_some();
        let finish = |(band, cells): (usize, Cells)| {
            let mut raster = Raster::new(width, height, cells, nodata(band).map(|marker| marker.0));
            if has_gaps {
                let block = |index| {
                    band * plane
                        + index / width / blocks.height * across
                        + index % width / blocks.width
                };
                raster =
                    raster.without(|index, _| blocks.is_absent.get(block(index)) == Some(&true));
            }
            nodata(band)
                .into_iter()
                .fold(raster, |raster, marker| marker.near_misses_removed_from(raster))
        };
        Ok(wanted.clone().zip(self.decode(image, wanted, blocks.height)?).map(finish).collect())
    }

    /// Also checks that the file can hold what its header claims.
    fn blocks(&self, image: &Ifd) -> Result<Blocks> {
        let offsets = image.tile_offsets().or(image.strip_offsets()).unwrap_or_default();
        let sizes = image.tile_byte_counts().or(image.strip_byte_counts()).unwrap_or_default();
        let places = || offsets.iter().zip(&sizes);
        let is_whole = places().all(|(offset, size)| offset.saturating_add(*size) <= self.length);
        ensure!(is_whole, "it is cut short: its image goes on past the end of the file");

        let (columns, rows) = super::size(image);
        let height =
            (image.tile_height().unwrap_or(image.rows_per_strip()) as usize).clamp(1, rows.max(1));
        let width = image.tile_width().map_or(columns, |tile| tile as usize);
        // The best that the compressions of TIFF achieve is some tens of thousands to one.
        let ratio = if image.compression() == 1 { 8 } else { 1 << 16 };
        let room = |&size: &u64| {
            if size == 0 { width * height } else { (width * height).min(size as usize * ratio) }
        };
        check_size(columns, rows, sizes.iter().map(room).sum())?;
        Ok(Blocks {
            width,
            height,
            is_absent: places().map(|(offset, size)| *offset == 0 || *size == 0).collect(),
        })
    }

    fn decode(&self, image: &Ifd, wanted: Range<usize>, block_rows: usize) -> Result<Vec<Cells>> {
        let ((width, height), count) = (super::size(image), wanted.len());
        let step = block_rows * (WINDOW / (block_rows * width * count).max(1)).max(1);
        macro_rules! cells {
            ($kind:ident from $stored:ty, $widen:expr) => {{
                let mut bands = vec![Vec::new(); count];
                for cells in &mut bands {
                    cells
                        .try_reserve_exact(width * height)
                        .context("there is not enough memory")?;
                }
                for row in (0..height).step_by(step) {
                    let (file, band, rows) = (&self.file, wanted.start, step.min(height - row));
                    let window = if count == usize::from(image.samples_per_pixel()) {
                        file.read_window_from_ifd::<$stored>(image, row, 0, rows, width)
                    } else {
                        file.read_band_window_from_ifd::<$stored>(image, band, row, 0, rows, width)
                    }?;
                    share(&window.into_raw_vec_and_offset().0, &mut bands, $widen);
                }
                bands.into_iter().map(Cells::$kind).collect()
            }};
        }
        let format =
            (image.sample_format()?.first().copied(), image.bits_per_sample()?.first().copied());
        Ok(match (format.0.unwrap_or(1), format.1.unwrap_or(1)) {
            (1, ..=8) => cells!(Byte from u8, u8::from),
            (1, ..=16) => cells!(Int32 from u16, i32::from),
            (1, ..=32) => cells!(Float64 from u32, f64::from),
            (1, 64) => cells!(Float64 from u64, |value| value as f64),
            (2, 8) => cells!(Int16 from i8, i16::from),
            (2, 16) => cells!(Int16 from i16, i16::from),
            (2, 32) => cells!(Int32 from i32, i32::from),
            (2, 64) => cells!(Float64 from i64, |value| value as f64),
            (3, 32) => cells!(Float32 from f32, f32::from),
            (3, 64) => cells!(Float64 from f64, f64::from),
            (format, bits) => bail!("samples of {bits} bits in format {format} are not supported"),
        })
    }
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
