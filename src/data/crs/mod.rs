//! Coordinate systems. terrars carries them from file to file, and never reprojects.
//!
//! A `Crs` keeps a system as it was given, so that nothing is lost in a file of the same format.
//! To compare two, or to write another format, it is read into a `Definition`.

mod definition;
mod geokeys;
mod proj;
mod projection;
mod registry;
#[cfg(test)]
mod tests;
mod wkt;

use std::path::Path;

use super::atomic::Batch;
use super::sidecars;
use anyhow::{Context, Result, ensure};
use definition::Definition;
use geotiff_reader::geokeys::GeoKeyDirectory;

/// A coordinate system, in each of the forms in which it is known.
#[derive(Clone, Debug, Default)]
pub struct Crs {
    pub epsg: Option<u16>,
    /// Well-known text, or any other name that is not an EPSG code.
    pub wkt: Option<String>,
    /// As a GeoTIFF gave it, which may define a system that has no code.
    pub keys: Option<GeoKeyDirectory>,
}

/// Whether a text is WKT 1, of OGC or ESRI.
fn is_first_version(text: &str) -> bool {
    ["GEOGCS", "PROJCS", "COMPD_CS", "GEOCCS", "LOCAL_CS"]
        .iter()
        .any(|keyword| text.starts_with(keyword))
}

fn is_second_version(text: &str) -> bool {
    text.split_once('[').is_some_and(|(keyword, _)| keyword.ends_with("CRS"))
}

impl Crs {
    /// From well-known text, PROJ's notation, or a code: `EPSG:4326`, `ESRI:54009`,
    /// `EPSG:32723+5773`, or OGC's URN or address for one.
    pub fn named(name: &str) -> Self {
        let name = name.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || c == '\0');
        let (upper, as_text) =
            (name.to_uppercase(), |text: &str| Self { wkt: Some(text.into()), ..Self::default() });
        let last = upper.rsplit([':', '/']).next().unwrap_or_default().trim();
        let is_code = !name.contains('[')
            && (upper.contains("EPSG") || upper.contains("ESRI") || last == upper);
        let usual = match last {
            "CRS84" => Some(4326),
            _ if upper == "CRS:84" => Some(4326),
            _ => proj::code_of_datum(name),
        };
        let pair = last
            .split_once('+')
            .and_then(|(map, heights)| map.parse().ok().zip(heights.parse().ok()));
        match (usual.or(last.parse().ok().filter(|&code| is_code && code < 32767)), pair) {
            (Some(code), _) => Self { epsg: Some(code), ..Self::default() },
            (_, Some((code, heights))) if is_code => {
                Self::of_keys(&geokeys::of_codes(code, Some(heights)))
            }
            // EPSG has no codes this high, though ESRI's are often given under its name.
            _ if is_code && last.parse::<u32>().is_ok() => as_text(&format!("ESRI:{last}")),
            _ if name.is_empty() => Self::default(),
            _ => as_text(name),
        }
    }

    /// The keys that a GeoTIFF gave, as that format's three tags.
    pub fn tags(&self) -> Result<Option<geokeys::Tags>> {
        Ok(self.keys.as_ref().map(geokeys::to_tags).transpose()?)
    }

    /// From what a snapshot holds. Without keys, the tags are empty.
    pub fn of_parts(epsg: Option<u16>, wkt: Option<String>, tags: &geokeys::Tags) -> Self {
        Self { epsg, wkt, keys: GeoKeyDirectory::parse(&tags.0, &tags.1, &tags.2) }
    }

    /// From the `.prj` beside a file, if there is one.
    pub(super) fn beside(path: &Path) -> Result<Self> {
        Ok(sidecars::text(&super::sibling(path, "prj"))?
            .map(|text| Self::named(&text))
            .unwrap_or_default())
    }

    pub fn is_known(&self) -> bool {
        self.epsg.is_some()
            || self.wkt.is_some()
            || self.keys.as_ref().is_some_and(geokeys::describe_a_system)
    }

    /// This system, or `other` if this is unknown.
    pub fn or(self, other: Self) -> Self {
        if self.is_known() { self } else { other }
    }

    fn definition(&self) -> Option<Definition> {
        let of_text = || {
            let text = self.wkt.as_deref()?;
            if let Some(code) = text.strip_prefix("ESRI:") {
                return registry::esri(code.parse().ok()?);
            }
            let mut own = Definition::from_wkt(text)
                .or_else(|| proj::parse(text))
                .or_else(|| proj::parse_arc_info(text))?;
            // People edit the parameters of a text and leave its code.
            let claimed = own.code.take();
            own.code = claimed
                .filter(|&code| registry::epsg(code).is_none_or(|known| known.matches(&own)));
            // WKT 2 may give a code only to the whole of a system with heights.
            let whole = || registry::epsg(wkt::Node::parse(text)?.child(&["COMPOUNDCRS"])?.code()?);
            Some(whole().filter(|known| known.matches(&own)).unwrap_or(own))
        };
        let keys = self.keys.as_ref();
        let mut found = self
            .epsg
            .and_then(registry::epsg)
            .or_else(of_text)
            .or_else(|| geokeys::definition(keys?))?;
        found.vertical = found.vertical.or_else(|| geokeys::vertical(keys?));
        Some(found)
    }

    /// The same projection counted in units of so many metres. Other systems stay as they are.
    pub(super) fn in_unit(self, metres: f64) -> Self {
        let Some(mut own) = self.definition() else { return self };
        match &mut own.projection {
            Some(projection) if projection.proj.is_none() && projection.unit != metres => {
                (projection.unit, own.code) = (metres, None);
                Self::named(&own.to_wkt())
            }
            _ => self,
        }
    }

    /// The system as WKT 1, if it can be put so.
    fn well_known_text(&self) -> Option<String> {
        let own = self.wkt.clone().filter(|text| is_first_version(text));
        own.or_else(|| Some(self.definition()?.to_wkt()))
            .or_else(|| registry::first_version(self.epsg?))
    }

    /// The code if there is one, and else a text. `named` makes the same system of it.
    pub fn name(&self) -> Option<String> {
        let Some(code) = self.epsg else {
            return self.wkt.clone().or_else(|| self.well_known_text());
        };
        let heights =
            self.keys.as_ref().and_then(geokeys::vertical).and_then(|heights| heights.code);
        Some(format!("EPSG:{code}{}", heights.map(|code| format!("+{code}")).unwrap_or_default()))
    }

    /// A short name for messages.
    fn title(&self) -> String {
        let name = self.name().unwrap_or("one of a GeoTIFF's own".into());
        match self.definition().filter(|_| name.contains('[')) {
            Some(own) => format!("'{}'", own.name),
            None => format!("{:.80}", name.replace('\n', " ")),
        }
    }

    /// Whether data in the two may be combined: they are one system, or one is unknown.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let is_spelt_alike = || {
            self.epsg == other.epsg
                && self.wkt == other.wkt
                && geokeys::are_equal(&self.keys, &other.keys)
        };
        if !self.is_known() || !other.is_known() || is_spelt_alike() {
            return true;
        }
        let (own, others) = (self.definition(), other.definition());
        if let Some((own, other)) = own.as_ref().zip(others.as_ref()) {
            return own.matches(other);
        }
        // Of a system that the registry lacks, only the code or the text can be compared.
        let name = |crs: &Self, own: Option<Definition>| {
            own.and_then(|own| own.code).map(|code| format!("EPSG:{code}")).or_else(|| crs.name())
        };
        name(self, own).is_some_and(|own| Some(own) == name(other, others))
    }

    pub fn check_agrees(&self, other: &Self) -> Result<()> {
        ensure!(
            self.agrees_with(other),
            "the data is in two coordinate systems, {} and {}\nhelp: reproject one, in QGIS or with GDAL",
            self.title(),
            other.title()
        );
        Ok(())
    }

    /// What the `crs` member of GeoJSON says; nothing for that format's default.
    pub fn geojson_name(&self) -> Option<String> {
        let Some(own) = self.definition() else { return self.name() };
        let is_default = own.vertical.is_none()
            && own.base.datum != "unknown"
            && self.agrees_with(&Self::named("CRS84"));
        match own.code.filter(|_| own.vertical.is_none()) {
            _ if is_default => None,
            Some(code) => Some(format!("urn:ogc:def:crs:EPSG::{code}")),
            None => self.well_known_text(),
        }
    }

    /// Warns if the system is known but `written` does not hold it.
    pub(super) fn check_kept<T>(
        &self,
        written: Option<T>,
        warnings: &mut Vec<String>,
    ) -> Option<T> {
        if written.is_none() && (self.keys.is_some() || self.epsg.is_some()) {
            warnings.push(
                "this coordinate system can only be kept in a GeoTIFF, so the file has none".into(),
            );
        }
        written
    }

    /// Writes the `.prj` of a file, or removes an old one.
    pub(super) fn stage_beside(
        &self,
        path: &Path,
        batch: &mut Batch,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        let prj = super::sibling(path, "prj");
        if let Some(other) =
            sidecars::namesake(path, sidecars::sharers(path, "prj")).filter(|_| prj.exists())
        {
            ensure!(
                self.agrees_with(&Self::beside(path)?),
                "it would share its .prj with '{}', which is in another coordinate system\nhelp: choose another name, or delete that file",
                other.display()
            );
            if !self.is_known() {
                warnings.push(format!(
                    "the data has no coordinate system, but the file will have that of '{}'",
                    other.display()
                ));
            }
            return Ok(());
        }
        if !self.is_known() {
            return batch.add_text(prj, None);
        }
        // A text that is neither a code nor WKT 2 may well mean something to the program that wrote it.
        let foreign =
            self.wkt.clone().filter(|text| !text.starts_with("ESRI:") && !is_second_version(text));
        let text = self.well_known_text().or(foreign).with_context(|| {
            format!(
                "terrars cannot spell out the coordinate system {} for a .prj\nhelp: save a .tif or .geojson file, or give the system as WKT 1",
                self.title()
            )
        })?;
        batch.add_text(prj, Some(&text))
    }
}
