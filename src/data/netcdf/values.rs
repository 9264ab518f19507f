//! Missing and packed values, by sections 2.5.1 and 8.1 of CF and the NetCDF User's Guide.

use netcdf3::{DataType, Variable};

use super::{number, numbers, text};
use crate::data::image::Marker;
use crate::engine::raster::{Cells, Kind, Raster};

/// How the numbers of a variable are to be understood.
pub struct Encoding {
    pub is_unsigned: bool,
    /// What the file names as missing, with the fill value first.
    missing: Vec<f64>,
    /// What the library leaves in cells that were never written, if the file names nothing else.
    unwritten: Option<f64>,
    /// The bounds of the stored numbers that are data.
    valid: (f64, f64),
    /// The scale and the offset.
    packing: Option<(f64, f64)>,
    /// Whether values unpack to single precision.
    is_single: bool,
}

impl Encoding {
    pub fn of(variable: &Variable) -> Self {
        let stored = &variable.data_type();
        let is_float = |kind: &DataType| matches!(kind, DataType::F32 | DataType::F64);
        let type_of = |name| variable.get_attr(name).map(|attribute| attribute.data_type());
        let is_unsigned =
            !is_float(stored) && text(variable, "_Unsigned").eq_ignore_ascii_case("true");
        let as_stored = |value| as_stored(value, stored, is_unsigned);
        let (scale, offset) = (
            number(variable, "scale_factor").unwrap_or(1.0),
            number(variable, "add_offset").unwrap_or(0.0),
        );
        let packing = Some((scale, offset)).filter(|packing| *packing != (1.0, 0.0));
        let is_single = !matches!(stored, DataType::I32 | DataType::F64)
            && ["scale_factor", "add_offset"]
                .into_iter()
                .filter_map(type_of)
                .all(|kind| kind == DataType::F32);

        let mut valid = (f64::NEG_INFINITY, f64::INFINITY);
        for (name, at, is_lower) in [
            ("valid_range", 0, true),
            ("valid_range", 1, false),
            ("valid_min", 0, true),
            ("valid_max", 0, false),
        ] {
            let Some(&bound) = numbers(variable, name).get(at) else { continue };
            // A fractional type cannot be that of packed whole numbers, so it bounds the values.
            let is_unpacked = packing.is_some()
                && !is_float(stored)
                && type_of(name).as_ref().is_some_and(is_float);
            let bound =
                if is_unpacked { ((bound - offset) / scale).round() } else { as_stored(bound) };
            if is_lower == (!is_unpacked || scale > 0.0) {
                valid.0 = valid.0.max(bound);
            } else {
                valid.1 = valid.1.min(bound);
            }
        }

        // Any byte, and any unsigned number, is too likely to be data.
        let unwritten = match stored {
            _ if is_unsigned || variable.get_attr("_FillValue").is_some() => None,
            DataType::I8 | DataType::U8 => None,
            DataType::I16 => Some(netcdf3::NC_FILL_I16.into()),
            DataType::I32 => Some(netcdf3::NC_FILL_I32.into()),
            DataType::F32 => Some(netcdf3::NC_FILL_F32.into()),
            DataType::F64 => Some(netcdf3::NC_FILL_F64),
        };
        let missing =
            ["_FillValue", "missing_value"].iter().flat_map(|name| numbers(variable, name));
        Self {
            is_unsigned,
            missing: missing.map(as_stored).collect(),
            unwritten,
            valid,
            packing,
            is_single,
        }
    }

    /// The number that a saved copy should use for nodata.
    pub fn marker(&self, is_scaled: bool) -> Option<f64> {
        self.missing.first().copied().filter(|_| !is_scaled || self.packing.is_none())
    }

    pub fn decode(&self, (width, height): (usize, usize), cells: Cells, is_scaled: bool) -> Raster {
        let first = self.missing.first().copied().or(self.unwritten);
        let mut raster = Raster::new(width, height, cells, first);
        for &value in self.missing.iter().chain(&self.unwritten) {
            let remove = if Some(value) == first {
                Marker::near_misses_removed_from
            } else {
                Marker::removed_from
            };
            raster = remove(Marker(value), raster);
        }
        let (low, high) = self.valid;
        if raster.range().min < low || raster.range().max > high {
            raster = raster.without(|_, value| value < low || value > high);
        }
        match self.packing.filter(|_| is_scaled) {
            None => raster,
            Some(_) => raster
                .mapped(if self.is_single { Kind::Float32 } else { Kind::Float64 }, |_, value| {
                    self.unpack(value)
                }),
        }
    }

    /// A number as the library gives it, as the value that it stands for.
    pub fn value_of(&self, number: f64, stored: &DataType) -> f64 {
        self.unpack(as_stored(number, stored, self.is_unsigned))
    }

    fn unpack(&self, value: f64) -> f64 {
        match self.packing {
            Some((scale, offset)) if self.is_single => {
                (value as f32 * scale as f32 + offset as f32).into()
            }
            Some((scale, offset)) => value * scale + offset,
            None => value,
        }
    }
}

/// A number as a cell of some type would hold it.
fn as_stored(value: f64, stored: &DataType, is_unsigned: bool) -> f64 {
    match stored {
        DataType::F32 => f64::from(value as f32),
        _ if is_unsigned && value < 0.0 => value + 256f64.powi(stored.size_of() as i32),
        _ => value,
    }
}
