//! The small files that GIS programs keep beside a raster, and that must go when it is replaced.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::atomic::Batch;
use super::reference::Transform;
use super::sibling;

/// The text of a file, if it exists.
pub fn text(path: &Path) -> Result<Option<String>> {
    let read = || std::fs::read(path).with_context(|| format!("'{}'", path.display()));
    let bytes = path.exists().then(read).transpose()?;
    Ok(bytes.map(|bytes| encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
}

/// The file whose name is that of `path` and one more extension, in whichever case it exists.
pub fn appended(path: &Path, extension: &str) -> PathBuf {
    let upper = path.with_added_extension(extension.to_uppercase());
    if upper.exists() { upper } else { path.with_added_extension(extension) }
}

/// Another file that differs only by having one of some extensions, and so shares sidecars.
pub fn namesake(path: &Path, extensions: &[&str]) -> Option<PathBuf> {
    let others = extensions.iter().filter(|extension| **extension != super::extension(path));
    others.map(|extension| sibling(path, extension)).find(|other| other.exists())
}

/// The place given by the first world file that exists.
pub fn world_file(path: &Path, extensions: &[&str]) -> Result<Option<Transform>> {
    for file in extensions.iter().map(|extension| sibling(path, extension)) {
        if let Some(text) = text(&file)? {
            let problem =
                || format!("its world file '{}' is not six numbers that place it", file.display());
            return parse_world(&text).with_context(problem).map(Some);
        }
    }
    Ok(None)
}

/// A world file gives the steps along a row and down a column, then the centre of the first cell.
fn parse_world(text: &str) -> Option<Transform> {
    let numbers: Vec<f64> = text
        .split_whitespace()
        .take(6)
        .map(|word| word.replace(',', ".").parse().ok())
        .collect::<Option<_>>()?;
    let [xx, yx, xy, yy, x, y] = numbers.try_into().ok()?;
    Transform([x - (xx + xy) / 2.0, xx, xy, y - (yx + yy) / 2.0, yx, yy]).checked()
}

/// Removes the overviews, masks, statistics and tables of the raster that is being replaced.
/// `notes` is the new `.aux.xml`, if there is one.
pub fn replace(path: &Path, batch: &mut Batch, notes: Option<&str>) -> Result<()> {
    batch.add_text(appended(path, "aux.xml"), notes)?;
    for extension in
        ["ovr", "ovr.aux.xml", "msk", "msk.aux.xml", "msk.ovr", "aux", "vat.dbf", "vat.cpg"]
    {
        batch.add_text(appended(path, extension), None)?;
    }
    // Overviews in the format of ERDAS Imagine name the file that they belong to.
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    for file in ["aux", "rrd"].map(|extension| sibling(path, extension)) {
        if text(&file)?
            .is_some_and(|text| text.starts_with("EHFA_HEADER_TAG") && text.contains(&*name))
        {
            batch.add_text(file, None)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_world_file_places_the_centre_of_the_first_cell() {
        for text in ["10\n0\n0\n-20\n505\n890\n", "1,0E1\r\n\r\n0,0\r\n0\r\n-20\r\n505,0\r\n890"] {
            assert_eq!(parse_world(text), Some(Transform::upright(500.0, 900.0, (10.0, 20.0))));
        }
        for text in ["", "10 0 0 -20 505", "0 0 0 0 5 5", "10 0 0 -20 nan 890"] {
            assert_eq!(parse_world(text), None);
        }
    }
}
