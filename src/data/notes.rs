//! What GDAL notes about a raster in XML: in a `.aux.xml` beside it, or in a tag of a TIFF.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use roxmltree::{Document, Node};

use super::image::{Coding, Marker};
use super::reference::{Crs, Transform};
use super::sidecars;

/// The parser recurses, and real files nest less than ten deep.
const MAX_DEPTH: isize = 50;

#[derive(Debug, Default)]
pub struct Notes {
    pub transform: Option<Transform>,
    pub crs: Crs,
    /// By the number of the band, from zero.
    bands: BTreeMap<usize, Coding>,
    /// A pixel has no data if each of its bands has the value given here.
    pub blank_pixel: Option<Vec<f64>>,
}

impl Notes {
    pub fn band(&self, band: usize) -> Coding {
        self.bands.get(&band).copied().unwrap_or_default()
    }

    /// From the `.aux.xml` beside a file, if there is one.
    pub fn beside(path: &Path) -> Result<Self> {
        let file = sidecars::appended(path, "aux.xml");
        let text = sidecars::text(&file)?.unwrap_or_default();
        Self::parse(&text).with_context(|| format!("'{}' beside it is corrupt", file.display()))
    }

    /// Reads a `PAMDataset` or a `GDALMetadata` document.
    pub fn parse(text: &str) -> Result<Self> {
        let (mut notes, text) =
            (Self::default(), text.trim_matches(|c: char| c.is_whitespace() || c == '\0'));
        if text.is_empty() {
            return Ok(notes);
        }
        ensure!(depth(text) <= MAX_DEPTH, "it nests more than {MAX_DEPTH} deep");
        let document = Document::parse(text)?;
        let root = document.root_element();
        for node in root.children() {
            let index = |name| node.attribute(name).and_then(|text| text.parse::<usize>().ok());
            match (
                node.tag_name().name(),
                index("band").and_then(|band| band.checked_sub(1)),
                index("sample"),
            ) {
                ("SRS", ..) => notes.crs = Crs::named(content(node)),
                ("GeoTransform", ..) => {
                    let six = numbers(content(node)).and_then(|numbers| numbers.try_into().ok());
                    notes.transform = Some(
                        six.and_then(|six| Transform(six).checked())
                            .context("its GeoTransform places nothing")?,
                    );
                }
                ("PAMRasterBand", Some(band), _) => {
                    node.children()
                        .try_for_each(|child| notes.note(band, child.tag_name().name(), child))?;
                }
                ("Item", _, Some(band)) => {
                    notes.note(band, node.attribute("role").unwrap_or_default(), node)?
                }
                _ => {}
            }
        }
        let is_blank =
            |node: &Node| node.attribute("key").or(node.attribute("name")) == Some("NODATA_VALUES");
        notes.blank_pixel =
            root.descendants().find(is_blank).and_then(|node| numbers(content(node)));
        // ArcGIS keeps the coordinate system in a section of its own.
        let esri = root.descendants().find(|node| node.has_tag_name("WKT"));
        notes.crs = notes.crs.or(Crs::named(esri.map_or("", content)));
        Ok(notes)
    }

    fn note(&mut self, band: usize, name: &str, node: Node) -> Result<()> {
        let (coding, text) = (self.bands.entry(band).or_default(), content(node));
        let problem = || format!("its {name} '{text:.20}' is not a number");
        let number = || {
            text.replace(',', ".")
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite())
                .with_context(problem)
        };
        match name.to_lowercase().as_str() {
            "nodatavalue" => {
                // The bytes of the number are given too if its digits are not enough.
                let bits = node
                    .attribute("le_hex_equiv")
                    .and_then(|hex| u64::from_str_radix(hex, 16).ok());
                let exact = bits.map(|bits| Marker(f64::from_bits(bits.swap_bytes())));
                coding.nodata = Some(exact.or(Marker::parse(text)).with_context(problem)?);
            }
            "scale" => coding.scale = Some(number()?),
            "offset" => coding.offset = Some(number()?),
            "colorinterp" => coding.is_alpha = Some(text.eq_ignore_ascii_case("alpha")),
            _ => {}
        }
        Ok(())
    }

    /// A document that holds only a coordinate system.
    pub fn of_system(text: &str) -> String {
        format!("<PAMDataset>\n  <SRS>{}</SRS>\n</PAMDataset>\n", html_escape::encode_text(text))
    }
}

fn content<'a>(node: Node<'a, '_>) -> &'a str {
    node.text().unwrap_or_default().trim()
}

fn numbers(text: &str) -> Option<Vec<f64>> {
    text.split([',', ' ', '\n', '\r', '\t'])
        .filter(|word| !word.is_empty())
        .map(|word| word.parse().ok())
        .collect()
}

/// How deeply the elements of a document nest.
fn depth(text: &str) -> isize {
    let change = |tag: &str| match tag.chars().next() {
        Some('/') => -1,
        Some('?' | '!') => 0,
        _ => isize::from(!tag.split('>').next().unwrap_or_default().ends_with('/')),
    };
    let depths = text.split('<').skip(1).scan(0, |depth, tag| {
        *depth += change(tag);
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}
