//! From the numbers that a raster file stores to its values: nodata, masks, scale and offset.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::reference::{Crs, Reference, Transform};
use super::{Dataset, Options, geotiff};
use crate::engine::raster::{Kind, Raster};

/// Markers beyond this are rounded freely, as in -3.4e38 for the lowest number of single precision.
const HUGE: f64 = 1e30;

/// The number that stands for nodata. Files often give it with fewer digits than the cells have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marker(pub f64);

impl Marker {
    /// Reads a number, or a word that some program writes for a missing one.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text
            .trim_matches(|c: char| c.is_whitespace() || c == '\0')
            .to_lowercase()
            .replace(',', ".");
        let is_missing = |word: &str| {
            ["null", "na", "n/a", "none", "nodata", "*"].contains(&word)
                || ["nan(", "1.#qnan", "1.#snan", "1.#ind"]
                    .iter()
                    .any(|start| word.starts_with(start))
        };
        Some(Self(match text.parse::<f64>() {
            // The largest double, once rounded up, reads as infinite.
            Ok(number) if !text.contains("inf") => number.clamp(f64::MIN, f64::MAX),
            Ok(number) => number,
            Err(_) => is_missing(text.trim_start_matches('-')).then_some(f64::NAN)?,
        }))
    }

    /// How far from the marker a value may be and still stand for nodata.
    fn slack(self) -> f64 {
        match self.0.abs() {
            size if !size.is_finite() => 0.0,
            size if size > HUGE => size * 1e-3,
            size if size.fract() != 0.0 || size > 2e19 => size * f64::from(f32::EPSILON) / 2.0,
            _ => 0.0,
        }
    }

    /// The lowest and the highest value that stand for nodata.
    pub fn span(self) -> std::ops::RangeInclusive<f64> {
        let end = |end: f64| if self.0.is_finite() { end.clamp(f64::MIN, f64::MAX) } else { end };
        end(self.0 - self.slack())..=end(self.0 + self.slack())
    }

    pub fn is_in(self, raster: &Raster) -> bool {
        let (span, range) = (self.span(), raster.range());
        *span.start() <= range.max
            && *span.end() >= range.min
            && raster.any(|value| (value >= *span.start()) & (value <= *span.end()))
    }

    /// A raster without the cells that hold the marker.
    pub fn removed_from(self, raster: Raster) -> Raster {
        let span = self.span();
        if self.is_in(&raster) { raster.without(|_, value| span.contains(&value)) } else { raster }
    }

    /// The same, for a raster that already lacks the cells that equal the marker.
    pub fn near_misses_removed_from(self, raster: Raster) -> Raster {
        // Only doubles can come that close to an ordinary marker without being equal to it.
        let may_miss = self.0.abs() > HUGE || self.slack() > 0.0 && raster.kind() == Kind::Float64;
        if may_miss { self.removed_from(raster) } else { raster }
    }
}

/// How the numbers of one band are to be understood.
#[derive(Clone, Copy, Debug, Default)]
pub struct Coding {
    pub nodata: Option<Marker>,
    pub scale: Option<f64>,
    pub offset: Option<f64>,
    /// Whether the band says which pixels of the others are transparent.
    pub is_alpha: Option<bool>,
}

impl Coding {
    /// The scale and the offset, if they change anything.
    pub fn packing(self) -> Option<(f64, f64)> {
        Some((self.scale.unwrap_or(1.0), self.offset.unwrap_or(0.0)))
            .filter(|packing| *packing != (1.0, 0.0))
    }
}

/// The wanted bands of a file, still with the numbers that it stores, and without its nodata.
pub struct Image {
    pub bands: Vec<(Raster, Coding)>,
    pub transform: Option<Transform>,
    pub crs: Crs,
}

impl Image {
    /// Applies a `.msk` file, the scale and the offset, and turns north up and east right.
    pub fn finish(self, path: &Path, options: &Options) -> Result<Dataset> {
        let (width, height) = (self.bands[0].0.width(), self.bands[0].0.height());
        let (mut transform, mut turned) = (self.transform, (false, false));
        if let Some(Transform([x, across, 0.0, y, 0.0, down])) = transform {
            turned = (across < 0.0, down > 0.0);
            let (west, north) = (x.min(x + across * width as f64), y.max(y + down * height as f64));
            transform = Some(Transform::upright(west, north, (across.abs(), down.abs())));
        }

        let packing = |coding: Coding| coding.packing().filter(|_| options.is_scaled());
        let nodata = Some(self.bands[0].1)
            .filter(|coding| packing(*coding).is_none())
            .and_then(|coding| coding.nodata);
        let masks = geotiff::masks_beside(path, (width, height))?;
        let finish = |(band, (mut raster, coding)): (usize, (Raster, Coding))| {
            if let Some(mask) = masks.get(band).or(masks.first()) {
                raster = raster.without(|index, _| mask.get(index) == 0.0);
            }
            if let Some((scale, offset)) = packing(coding) {
                raster = raster.mapped(Kind::Float64, |_, value| value * scale + offset);
            }
            Arc::new(if turned == (false, false) {
                raster
            } else {
                raster.mirrored(turned.0, turned.1)
            })
        };
        let bands = (options.band.unwrap_or(0)..).zip(self.bands).map(finish).collect();
        Ok(Dataset::Image(
            bands,
            Reference { transform, crs: self.crs, nodata: nodata.map(|marker| marker.0) },
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rounded_marker_matches_what_it_was_rounded_from() {
        let matches = |text, value: f64| Marker::parse(text).unwrap().span().contains(&value);
        assert!(matches("-3.40282e+38", f32::MIN.into()) && matches("-3.4E38", f32::MIN.into()));
        assert!(
            matches("-1.797693134862316e+308", f64::MIN)
                && !matches("-1.79769e+308", f64::NEG_INFINITY)
        );
        assert!(matches("-9999.9", (-9999.9f32).into()) && matches("1e20", 1e20f32.into()));
        assert!(
            matches("-inf", f64::NEG_INFINITY)
                && !matches("-inf", f64::MIN)
                && !matches("nan", 0.0)
        );
        assert!(
            !matches("16777217", 16777216.0)
                && !matches("0", 1e-300)
                && !matches("-9999.9", -9999.89)
        );
    }
}
