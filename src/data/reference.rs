//! Where a raster lies on the Earth, and what else its file says besides the cells.

pub use super::crs::Crs;
use super::image::Marker;
use crate::engine::raster::{Kind, Raster};
use anyhow::{Result, ensure};

/// From the corner of a cell, in columns and rows, to the map: GDAL's six numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform(pub [f64; 6]);

impl Transform {
    /// With north up, from the top left corner and the size of a cell.
    pub fn upright(west: f64, north: f64, (width, height): (f64, f64)) -> Self {
        Self([west, width, 0.0, north, 0.0, -height])
    }

    /// Itself, if its numbers are finite and its cells have an area.
    pub(super) fn checked(self) -> Option<Self> {
        let [_, xx, xy, _, yx, yy] = self.0;
        (self.0.iter().all(|number| number.is_finite()) && xx * yy != xy * yx).then_some(self)
    }

    /// Whether the two put the corners of a raster within a hundredth of a cell of each other.
    fn matches(&self, other: &Self, (width, height): (f64, f64)) -> bool {
        let (across, down) = self.cell_size();
        [(0.0, 0.0), (width, 0.0), (0.0, height)].into_iter().all(|(column, row)| {
            let (own, other) = (self.apply(column, row), other.apply(column, row));
            // Rounding in the size of a cell adds up along a row.
            let slack = 1e-2 + 1e-6 * (column + row);
            (own.0 - other.0).abs() <= slack * across && (own.1 - other.1).abs() <= slack * down
        })
    }

    pub fn apply(&self, column: f64, row: f64) -> (f64, f64) {
        let [x, xx, xy, y, yx, yy] = self.0;
        (x + column * xx + row * xy, y + column * yx + row * yy)
    }

    pub fn cell_size(&self) -> (f64, f64) {
        (self.0[1].hypot(self.0[4]), self.0[2].hypot(self.0[5]))
    }
}

/// What a raster file says besides its cells.
#[derive(Clone, Debug, Default)]
pub struct Reference {
    pub transform: Option<Transform>,
    pub crs: Crs,
    /// The number that stood for nodata.
    pub nodata: Option<f64>,
}

impl Reference {
    /// The transform, or one of unit cells from the origin.
    pub fn transform_for(&self, height: usize) -> Transform {
        self.transform.unwrap_or(Transform::upright(0.0, height as f64, (1.0, 1.0)))
    }

    /// This reference with what it lacks taken from that of another raster of the same size;
    /// nothing if it lacks nothing. It is an error if the two disagree.
    pub fn join(&self, other: &Self, size: (f64, f64)) -> Result<Option<Self>> {
        self.crs.check_agrees(&other.crs)?;
        ensure!(
            self.transform
                .zip(other.transform)
                .is_none_or(|(own, other)| own.matches(&other, size)),
            "the rasters do not cover the same place\nhelp: align them first, in QGIS or with gdalwarp"
        );
        let is_whole = self.transform.is_some() && (self.crs.is_known() || !other.crs.is_known());
        Ok((!is_whole).then(|| Self {
            transform: self.transform.or(other.transform),
            crs: self.crs.clone().or(other.crs.clone()),
            nodata: self.nodata,
        }))
    }

    /// A type for all the bands, and a nodata marker that no cell has as its value.
    pub(super) fn storage(&self, bands: &[impl AsRef<Raster>]) -> (Kind, Option<f64>) {
        let bands = || bands.iter().map(AsRef::as_ref);
        let kind = bands().map(Raster::kind).max().unwrap_or(Kind::Byte);
        let kind = if kind == Kind::Float32 && bands().any(|band| band.kind() == Kind::Int32) {
            Kind::Float64
        } else {
            kind
        };
        let is_free = |marker: &f64| !bands().any(|band| Marker(*marker).is_in(band));
        let usual = [255.0, -9999.0, f64::from(i32::MIN), f64::NAN];
        let usual = usual
            .into_iter()
            .skip(usize::from(kind != Kind::Byte))
            .filter(|_| bands().any(Raster::has_nodata));
        // A marker of single precision is often written with too few digits.
        let own = self
            .nodata
            .map(|marker| if kind == Kind::Float32 { f64::from(marker as f32) } else { marker });
        let marker = own
            .into_iter()
            .filter(|marker| !marker.is_nan() || !kind.is_whole())
            .chain(usual)
            .find(is_free);
        (
            marker.map_or(kind, |marker| {
                if marker.is_nan() && kind.is_whole() {
                    Kind::Float64
                } else {
                    kind.widened(marker)
                }
            }),
            marker,
        )
    }
}
