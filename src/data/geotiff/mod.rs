//! GeoTIFF: striped or tiled, compressed or not. A palette image gives its indices.
//!
//! Where the tags and a `.aux.xml` disagree, the one that GDAL believes is used.

mod pixels;
mod write;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use geotiff_reader::GeoTiffFile;
use tiff_reader::{ExtraSample, Ifd};

use super::image::{Coding, Image, Marker};
use super::notes::Notes;
use super::reference::{Crs, Transform};
use super::{Dataset, Options, sidecars};
use crate::engine::raster::Raster;
use pixels::Pixels;
pub(super) use write::stage;

const SUBFILE_TAG: u16 = 254;
const METADATA_TAG: u16 = 42112;
const NODATA_TAG: u16 = 42113;

/// The kind of subfile that is a mask at full resolution.
const MASK: u64 = 4;

pub(super) fn read(path: &Path, options: &Options) -> Result<Dataset> {
    let pixels = Pixels::open(path)?;
    let file = match GeoTiffFile::open(path) {
        Err(geotiff_reader::Error::NotGeoTiff) => None,
        other => Some(other.context("its georeference is corrupt")?),
    };
    let at = file.as_ref().map_or(0, GeoTiffFile::base_ifd_index);
    let image = pixels.file.ifd(at)?;
    let (inside, beside) = (
        Notes::parse(text(image, METADATA_TAG)).context("its metadata is corrupt")?,
        Notes::beside(path)?,
    );
    let codings = codings(image, &inside, &beside)?;

    let wanted = options.bands(codings.len())?;
    let mut bands = pixels.read(image, wanted.clone(), |band| codings[band].nodata)?;
    let mut hide = |is_hidden: &(dyn Fn(usize) -> bool + Sync), spared: Option<usize>| {
        for (_, raster) in wanted.clone().zip(&mut bands).filter(|(band, _)| Some(*band) != spared)
        {
            *raster = raster.without(|index, _| is_hidden(index));
        }
    };
    // The masks of an image come before the next image of the file.
    let kind =
        |subfile: &Ifd| subfile.tag(SUBFILE_TAG).and_then(|tag| tag.value.as_u64()).unwrap_or(0);
    let mut subfiles =
        pixels.file.ifds()[at + 1..].iter().take_while(|subfile| kind(subfile) & (MASK | 1) != 0);
    let is_mask = |subfile: &&Ifd| kind(subfile) == MASK && size(subfile) == size(image);
    if let Some(mask) = subfiles.find(is_mask) {
        let mask = pixels.read(mask, 0..1, |_| None)?;
        hide(&|index| mask[0].get(index) == 0.0, None);
    } else if let Some(blank) =
        beside.blank_pixel.or(inside.blank_pixel).filter(|blank| blank.len() == codings.len())
    {
        let all = pixels.read(image, 0..blank.len(), |_| None)?;
        hide(&|index| all.iter().zip(&blank).all(|(band, value)| band.get(index) == *value), None);
    } else if let Some(alpha) =
        codings.iter().position(|coding| coding.is_alpha == Some(true) && coding.nodata.is_none())
    {
        // GDAL calls any fourth band of bytes alpha, so it heeds that only without a nodata value.
        let mask = pixels.read(image, alpha..alpha + 1, |_| None)?;
        hide(&|index| mask[0].get(index) == 0.0, Some(alpha));
    }

    let own = file.as_ref().and_then(GeoTiffFile::transform);
    let own = own.map(|t| {
        Transform([t.origin_x, t.pixel_width, t.skew_x, t.origin_y, t.skew_y, t.pixel_height])
    });
    let mut transform = beside.transform.or(own);
    let mut crs = beside.crs.or(file.map(|file| Crs::of_keys(file.geokeys())).unwrap_or_default());
    if transform.is_none() {
        transform = sidecars::world_file(path)?;
        if transform.is_some() {
            crs = crs.or(Crs::beside(path)?);
        }
    }
    let bands = bands.into_iter().zip(codings[wanted].iter().copied()).collect();
    Image { bands, transform, crs }.finish(path, options)
}

fn text(image: &Ifd, tag: u16) -> &str {
    image.tag(tag).and_then(|tag| tag.value.as_str()).unwrap_or_default()
}

fn size(image: &Ifd) -> (usize, usize) {
    (image.width() as usize, image.height() as usize)
}

fn own_nodata(image: &Ifd) -> Option<Marker> {
    Marker::parse(text(image, NODATA_TAG))
}

fn codings(image: &Ifd, inside: &Notes, beside: &Notes) -> Result<Vec<Coding>> {
    let (count, extras) = (usize::from(image.samples_per_pixel()), image.extra_samples()?);
    let coding = |band: usize| {
        let (inside, beside) = (inside.band(band), beside.band(band));
        let extra = (band + extras.len()).checked_sub(count).map(|at| extras[at]);
        let is_alpha =
            matches!(extra, Some(ExtraSample::AssociatedAlpha | ExtraSample::UnassociatedAlpha));
        Coding {
            nodata: beside.nodata.or(own_nodata(image)),
            is_alpha: beside.is_alpha.or(inside.is_alpha).or(Some(is_alpha)),
            ..if inside.packing().is_some() { inside } else { beside }
        }
    };
    ensure!(count > 0, "it has no bands");
    Ok((0..count).map(coding).collect())
}

/// The bands of the `.msk` file beside a raster: none, one for all its bands, or one for each.
pub(super) fn masks_beside(path: &Path, cells: (usize, usize)) -> Result<Vec<Raster>> {
    let path = sidecars::appended(path, "msk");
    let read = || {
        let pixels = Pixels::open(&path)?;
        let image = pixels.file.ifd(0)?;
        ensure!(size(image) == cells, "it has another size");
        pixels.read(image, 0..image.samples_per_pixel().into(), |_| None)
    };
    if path.exists() {
        read().with_context(|| format!("its mask '{}'", path.display()))
    } else {
        Ok(Vec::new())
    }
}
