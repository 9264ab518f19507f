//! The files that modellers have: one module for each format.
//!
//! Every error names the file and its cause. Every write leaves the old file whole if it fails.

pub mod archive;
mod ascii_grid;
pub mod atomic;
pub mod checksums;
mod crs;
pub mod csv;
mod dbf;
pub mod download;
mod format1;
mod geojson;
mod geotiff;
mod image;
mod netcdf;
mod notes;
mod pgm;
pub mod reference;
pub mod rewind;
mod shapefile;
pub mod shapes;
pub mod sidecars;
pub mod snapshot;
pub mod table;
pub mod temporary;
pub mod weights;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;

use crate::engine::raster::{MAX_CELLS, Raster};
use dbf::code_page::CodePage;
use reference::Reference;
use shapes::Shapes;
use table::Table;

/// An absolute path without `..`. Links are not followed.
pub fn tidy(whole: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in whole.components() {
        match part {
            std::path::Component::ParentDir => _ = tidy.pop(),
            _ => tidy.push(part),
        }
    }
    tidy
}

/// What a file holds.
#[derive(Debug)]
pub enum Dataset {
    Table(Table),
    /// A row and a shape for each feature.
    Features(Table, Shapes),
    /// Bands of one size.
    Image(Vec<Arc<Raster>>, Reference),
}

/// What a file cannot say about itself.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Options {
    #[serde(flatten)]
    pub csv: csv::Dialect,
    /// The encoding of a CSV, DBF or GeoJSON file, by its usual name.
    pub encoding: Option<String>,
    /// The variable of a NetCDF file.
    pub variable: Option<String>,
    /// The only band to read, from zero.
    pub band: Option<usize>,
    /// Whether a raster's scale and offset are applied, as they are by default.
    pub scaled: Option<bool>,
}

/// Reads a file in the format that its extension names.
pub fn read(path: &Path, options: &Options) -> Result<Dataset> {
    reading(path, || match extension(path).as_str() {
        "csv" | "tsv" | "txt" => csv::read(path, options).map(Dataset::Table),
        "shp" => shapefile::read(path, options),
        "geojson" | "json" => geojson::read(path, options),
        "pgm" => pgm::read(path, options),
        "asc" => ascii_grid::read(path, options),
        "tif" | "tiff" => geotiff::read(path, options),
        "nc" => netcdf::read(path, options),
        _ => bail!("terrars reads .csv, .shp, .geojson, .pgm, .asc, .tif and .nc files"),
    })
}

/// Writes a file in the format that its extension names, and returns any warnings.
pub fn write(path: &Path, dataset: &Dataset) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    let stage = || match (extension(path).as_str(), dataset) {
        ("shp", Dataset::Features(table, shapes)) => {
            shapefile::stage(path, table, shapes, &mut warnings)
        }
        ("geojson" | "json", Dataset::Features(table, shapes)) => {
            geojson::stage(path, table, shapes, &mut warnings)
        }
        ("asc", Dataset::Image(bands, reference)) => {
            ascii_grid::stage(path, bands, reference, &mut warnings)
        }
        ("tif" | "tiff", Dataset::Image(bands, reference)) => {
            geotiff::stage(path, bands, reference)
        }
        _ => bail!(
            "terrars writes .csv, .shp, .geojson, .asc and .tif files; a Raster only the last two"
        ),
    };
    let files = { stage }()
        .map_err(|error| anyhow!("cannot write '{}': {}", path.display(), error.root_cause()))?;
    files.commit()?;
    Ok(warnings)
}

/// Runs a reader. Its error gets the file's name, and so does a library's panic on a corrupt file.
pub fn reading<T>(path: &Path, read: impl FnOnce() -> Result<T>) -> Result<T> {
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let result = catch_unwind(AssertUnwindSafe(read))
        .unwrap_or_else(|_| Err(anyhow!("the file is corrupt")));
    std::panic::set_hook(hook);
    result.with_context(|| format!("cannot read '{}'", path.display()))
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The file beside `path` with another extension, in whichever case it exists.
fn sibling(path: &Path, extension: &str) -> PathBuf {
    let upper = path.with_extension(extension.to_uppercase());
    let is_upper = path.extension().is_some_and(|own| own.to_ascii_uppercase() == own);
    let lower = path.with_extension(extension);
    if upper.exists() || is_upper && !lower.exists() { upper } else { lower }
}

/// Reads a text file. A byte-order mark overrides `encoding`, which defaults to UTF-8.
fn read_text(path: &Path, encoding: Option<&str>) -> Result<String> {
    let (mut name, bytes) = (encoding.unwrap_or("UTF-8"), std::fs::read(path)?);
    let (mut page, mut body) = (CodePage::named(name)?, &bytes[..]);
    if let Some((marked, length)) = encoding_rs::Encoding::for_bom(&bytes) {
        (name, page, body) = (marked.name(), CodePage::Web(marked), &bytes[length..]);
    }
    let Some(text) = page.decode(body) else {
        let lines = body.split(|&byte| byte == b'\n');
        let line = lines.take_while(|line| page.decode(line).is_some()).count() + 1;
        bail!("line {line} is not {name}\nhelp: save it as UTF-8, or give encoding = \"latin1\"");
    };
    Ok(text.into_owned())
}

/// Checks the size that a header claims, before anything that large is allocated.
fn check_size(width: usize, height: usize, room: usize) -> Result<()> {
    ensure!(width > 0 && height > 0, "it has no cells");
    let cells = width.saturating_mul(height);
    ensure!(cells <= room, "its header claims {width} x {height} cells, more than the file holds");
    ensure!(
        cells <= MAX_CELLS,
        "its {width} x {height} cells are more than the limit of {MAX_CELLS}"
    );
    Ok(())
}

impl Options {
    fn is_scaled(&self) -> bool {
        self.scaled != Some(false)
    }

    /// The bands to read, of a file that has `count`.
    fn bands(&self, count: usize) -> Result<std::ops::Range<usize>> {
        let Some(band) = self.band else { return Ok(0..count) };
        ensure!(band < count, "it has no band {band}; its {count} count from 0");
        Ok(band..band + 1)
    }
}
