//! ESRI Shapefiles: the shapes of the `.shp`, placed by the `.shx`, with the rows of the `.dbf`.
//!
//! The shapefile crate does not serve: it cannot write a null shape, and it gives each hole
//! to the ring before it, although rings may come in any order.

mod records;
mod rings;
mod writing;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::atomic::Batch;
use super::reference::Crs;
use super::shapes::Shapes;
use super::table::Table;
use super::{Dataset, Options, dbf, sibling};

const FILE_CODE: u32 = 9994;
const HEADER: usize = 100;

/// The codes of the flat shapes. Those with Z are 10 more, and those with only M are 20 more.
const POINT: u32 = 1;
const POLYLINE: u32 = 3;
const POLYGON: u32 = 5;
const MULTIPOINT: u32 = 8;
const MULTIPATCH: u32 = 31;

/// A measure below this stands for none.
const NO_MEASURE: f64 = -1e38;

/// The big-endian number at `at`, which counts words of two bytes, in bytes.
fn size_at(bytes: &[u8], at: usize) -> Option<usize> {
    Some(2 * u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

/// The offsets in an index, if it is whole and each leads to a record of the length that it gives.
fn indexed(main: &[u8], index: &[u8]) -> Option<Vec<usize>> {
    let offset = |entry: &[u8]| {
        size_at(entry, 0).filter(|&at| at == 0 || size_at(main, at + 4) == size_at(entry, 4))
    };
    index.get(HEADER..size_at(index, 24)?)?.chunks_exact(8).map(offset).collect()
}

/// Where each record starts. An editor may leave gaps and move records, which only the index shows.
fn offsets(main: &[u8], index: &Path) -> Result<Vec<usize>> {
    let is_shapefile = main.len() >= HEADER && main.starts_with(&FILE_CODE.to_be_bytes());
    let claimed =
        size_at(main, 24).filter(|_| is_shapefile).context("it is not a whole Shapefile")?;
    // Some programs leave the index of other shapes. Then the records are read in their order.
    if let Some(offsets) = std::fs::read(index).ok().and_then(|index| indexed(main, &index)) {
        return Ok(offsets);
    }
    ensure!(claimed <= main.len(), "it is cut short: it has {} of {claimed} bytes", main.len());
    let next = |&at: &usize| Some(at + 8 + size_at(main, at + 4)?);
    Ok(std::iter::successors(Some(HEADER), next).take_while(|&at| at < claimed).collect())
}

pub(super) fn read(path: &Path, options: &Options) -> Result<Dataset> {
    let main = std::fs::read(path)?;
    let offsets = offsets(&main, &sibling(path, "shx"))?;
    let (table, kept) = dbf::read(&sibling(path, "dbf"), options.encoding.as_deref())?;
    ensure!(
        offsets.len() == kept.len(),
        "it has {} shapes, but its .dbf has {} rows",
        offsets.len(),
        kept.len()
    );

    let mut shapes = Shapes { crs: Crs::beside(path)?, ..Shapes::default() };
    shapes.list.reserve(table.rows);
    for (number, &at) in offsets.iter().enumerate().filter(|(number, _)| kept[*number]) {
        // An index has zero for a shape that was never written.
        if at == 0 {
            shapes.push(None, Vec::new());
            continue;
        }
        let record = size_at(&main, at + 4).and_then(|length| main.get(at + 8..at + 8 + length));
        let record = record.with_context(|| format!("it is cut short at shape {}", number + 1))?;
        let (shape, ordinates) =
            records::read(record).with_context(|| format!("shape {} is corrupt", number + 1))?;
        shapes.push(shape, ordinates);
    }
    Ok(Dataset::Features(table, shapes))
}

/// The files that describe the Shapefile that is now at `path`, and would mislead about a new one.
fn derived_files(path: &Path) -> Result<Vec<PathBuf>> {
    let stem = format!("{}.", path.file_stem().unwrap_or_default().to_string_lossy());
    let folder = path.parent().filter(|folder| folder.is_dir()).unwrap_or(Path::new("."));
    let is_derived = |file: &PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        // ArcGIS names the index of an attribute as towns.NAME.atx.
        name.strip_prefix(&stem).map(str::to_lowercase).is_some_and(|rest| {
            super::sidecars::of(path).derived.contains(&rest.as_str())
                || rest.strip_suffix(".atx").is_some_and(|field| !field.contains('.'))
        })
    };
    Ok(folder.read_dir()?.flatten().map(|entry| entry.path()).filter(is_derived).collect())
}

pub(super) fn stage(
    path: &Path,
    table: &Table,
    shapes: &Shapes,
    warnings: &mut Vec<String>,
) -> Result<Batch> {
    let (main, index) = writing::encode(shapes)?;
    let mut batch = Batch::default();
    batch.add(&sibling(path, "dbf"), |out| dbf::write(out, table, warnings))?;
    batch.add(path, |out| Ok(out.write_all(&main)?))?;
    batch.add(&sibling(path, "shx"), |out| Ok(out.write_all(&index)?))?;
    batch.add_text(sibling(path, "cpg"), Some("UTF-8"))?;
    derived_files(path)?.into_iter().try_for_each(|file| batch.add_text(file, None))?;
    shapes.crs.stage_beside(path, &mut batch, warnings)?;
    Ok(batch)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::engine::seeded(2000))]

        #[test]
        fn any_record_is_read_or_refused(
            kind in prop::sample::select(vec![1u32, 3, 5, 8, 11, 13, 15, 18, 21, 23, 25, 28, 31]),
            words in prop::collection::vec(prop_oneof![9 => 0..4u32, 1 => any::<u32>()], 0..60),
        ) {
            let bytes: Vec<u8> = [kind].iter().chain(&words).flat_map(|word| word.to_le_bytes()).collect();
            if let Some((Some(shape), ordinates)) = super::records::read(&bytes) {
                prop_assert!([0, geo::CoordsIter::coords_count(&shape)].contains(&ordinates.len()));
            }
        }
    }
}
