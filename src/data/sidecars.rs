//! The small files that GIS programs keep beside a data file.
//!
//! [`of`] is the one list of them. Writers remove those that would mislead about a new file,
//! experiments watch those that are read, and `File:copy` and `File:delete` take them along.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::atomic::Batch;
use super::reference::Transform;
use super::sibling;

/// The sidecars of one format, by their endings. An ending that starts with a dot follows the
/// file's own extension, and any other replaces it.
#[derive(Default)]
pub struct Sidecars {
    /// Those that a reader consults.
    pub read: &'static [&'static str],
    /// What other programs derive from the file, such as indexes and overviews.
    pub derived: &'static [&'static str],
}

/// The sidecars that a file may have.
pub fn of(path: &Path) -> Sidecars {
    let raster = |read| Sidecars {
        read,
        derived: &[
            ".ovr",
            ".ovr.aux.xml",
            ".msk.aux.xml",
            ".msk.ovr",
            ".aux",
            ".vat.dbf",
            ".vat.cpg",
        ],
    };
    match super::extension(path).as_str() {
        "csv" => Sidecars { read: &["csvt"], derived: &[] },
        "tsv" | "txt" => Sidecars { read: &[".csvt"], derived: &[] },
        "shp" => Sidecars {
            read: &["shx", "dbf", "prj", "cpg"],
            derived: &[
                "qix", "sbn", "sbx", "fbn", "fbx", "ain", "aih", "ixs", "mxs", "idm", "ind", "mdx",
                "cdx", "qpj",
            ],
        },
        "tif" | "tiff" => raster(&["tfw", "tifw", "tiffw", "wld", "prj", ".aux.xml", ".msk"]),
        "asc" => raster(&["prj", ".aux.xml", ".msk"]),
        "pgm" => raster(&["wld", ".aux.xml", ".msk"]),
        "nc" => raster(&[".aux.xml", ".msk"]),
        "qgs" => Sidecars { read: &[], derived: &["tview"] },
        _ => Sidecars { read: &[], derived: &[".aux.xml"] },
    }
}

impl Sidecars {
    pub fn all(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.read.iter().chain(self.derived).copied()
    }
}

/// The extensions of the files with which a file may have to share one of its sidecars.
pub fn sharers(path: &Path, ending: &str) -> &'static [&'static str] {
    match ending {
        // These two have no other place for their coordinate system, so they come first.
        "prj" if matches!(super::extension(path).as_str(), "shp" | "asc") => &["shp", "asc"],
        "prj" | "wld" => {
            &["shp", "asc", "pgm", "png", "jpg", "jpeg", "gif", "bmp", "bil", "tif", "tiff"]
        }
        _ => &[],
    }
}

/// The sidecar with some ending, in small letters and in capitals.
pub fn spellings(path: &Path, ending: &str) -> [PathBuf; 2] {
    [ending.to_owned(), ending.to_uppercase()].map(|ending| match ending.strip_prefix('.') {
        Some(more) => path.with_added_extension(more),
        None => path.with_extension(ending),
    })
}

/// The sidecar with some ending, in whichever case it exists.
pub fn named(path: &Path, ending: &str) -> PathBuf {
    ending.strip_prefix('.').map_or_else(|| sibling(path, ending), |more| appended(path, more))
}

/// The file whose name is that of `path` and one more extension, in whichever case it exists.
pub fn appended(path: &Path, extension: &str) -> PathBuf {
    let upper = path.with_added_extension(extension.to_uppercase());
    if upper.exists() { upper } else { path.with_added_extension(extension) }
}

/// The text of a file, if it exists.
pub fn text(path: &Path) -> Result<Option<String>> {
    let read = || std::fs::read(path).with_context(|| format!("'{}'", path.display()));
    let bytes = path.exists().then(read).transpose()?;
    Ok(bytes.map(|bytes| encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
}

/// Another file that differs only by having one of some extensions, and so shares sidecars.
pub fn namesake(path: &Path, extensions: &[&str]) -> Option<PathBuf> {
    let others = extensions.iter().filter(|extension| **extension != super::extension(path));
    others.map(|extension| sibling(path, extension)).find(|other| other.exists())
}

/// The place given by the first world file that exists.
pub fn world_file(path: &Path) -> Result<Option<Transform>> {
    let is_world_file = |ending: &&&str| ending.ends_with('w') || **ending == "wld";
    for file in of(path).read.iter().filter(is_world_file).map(|ending| named(path, ending)) {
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
    for ending in of(path).all().filter(|ending| ending.starts_with('.')) {
        batch.add_text(named(path, ending), notes.filter(|_| ending == ".aux.xml"))?;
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
