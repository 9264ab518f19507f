//! Which dimensions of a variable are x and y, and where their cells lie, by chapter 4 of CF.

use anyhow::Result;
use netcdf3::{DataSet, DataType, DataVector, FileReader, Variable};

use super::values::Encoding;
use super::{read_values, text};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    X,
    Y,
    /// Time or height.
    Other,
}

/// The variable with the places along a dimension: its namesake, or one that `coordinates` lists.
fn coordinates<'a>(file: &'a DataSet, variable: &Variable, at: usize) -> Option<&'a Variable> {
    let (dimension, listed) = (variable.get_dims()[at].name(), text(variable, "coordinates"));
    let names = [dimension.as_str()].into_iter().chain(listed.split(' '));
    let mut found = names.filter_map(|name| file.get_var(name));
    found.find(|found| {
        found.dim_names() == [dimension.as_str()] && found.data_type() != DataType::U8
    })
}

fn role_by_attributes(coordinates: &Variable) -> Option<Role> {
    let get = |name| text(coordinates, name).to_lowercase();
    let (axis, name, units) = (
        get("axis"),
        get("standard_name"),
        get("units").replace("degrees", "degree").replace('_', ""),
    );
    Some(match (axis.as_str(), name.as_str(), units.as_str()) {
        ("x", ..)
        | (_, "longitude" | "grid_longitude" | "projection_x_coordinate", _)
        | (.., "degreeeast" | "degreee") => Role::X,
        ("y", ..)
        | (_, "latitude" | "grid_latitude" | "projection_y_coordinate", _)
        | (.., "degreenorth" | "degreen") => Role::Y,
        ("z" | "t", ..) => Role::Other,
        _ if units.contains(" since ") || !get("positive").is_empty() => Role::Other,
        _ => return None,
    })
}

fn role_by_name(name: &str) -> Option<Role> {
    match name.to_lowercase().as_str() {
        "x" | "lon" | "long" | "longitude" | "rlon" | "easting" => Some(Role::X),
        "y" | "lat" | "latitude" | "rlat" | "northing" => Some(Role::Y),
        "time" | "z" | "lev" | "level" | "depth" | "band" => Some(Role::Other),
        _ => None,
    }
}

/// The positions of x and y among the dimensions. Where nothing says, they are the last two.
pub fn find(file: &DataSet, variable: &Variable) -> (usize, usize) {
    let names = variable.dim_names();
    let stated: Vec<_> = (0..names.len())
        .map(|at| coordinates(file, variable, at).and_then(role_by_attributes))
        .collect();
    // Higher is likelier. A guess from a name counts for less than an attribute.
    let rank = |at: usize, wanted: Role| match (stated[at], role_by_name(&names[at])) {
        (Some(role), _) if role == wanted => 4,
        (None, Some(role)) if role == wanted => 3,
        (None, None) => 2,
        (Some(Role::Other), _) | (None, Some(Role::Other)) => 1,
        _ => 0,
    };
    let best = |wanted, taken| {
        (0..names.len()).filter(|&at| Some(at) != taken).max_by_key(|&at| rank(at, wanted))
    };
    let x = best(Role::X, None).unwrap_or(0);
    (x, best(Role::Y, Some(x)).unwrap_or(0))
}

/// The centres of the cells along one dimension.
#[derive(Default)]
pub struct Axis {
    pub low: f64,
    pub high: f64,
    /// Nothing without two places to compare.
    pub is_rising: Option<bool>,
    /// The size of a cell, if all have one size.
    pub step: Option<f64>,
    /// The metres in its unit, if that is a length.
    pub metres: Option<f64>,
}

impl Axis {
    pub fn read(file: &mut FileReader, variable: &Variable, at: usize) -> Result<Self> {
        let Some(own) = coordinates(file.data_set(), variable, at).cloned() else {
            return Ok(Self::default());
        };
        let (mut places, units) = (unpacked(file, &own)?, text(&own, "units").to_lowercase());
        if units.starts_with("degree")
            && role_by_attributes(&own) == Some(Role::X)
            && places.len() > 2
        {
            // Longitudes may start again in mid-axis, as in 350, 355, 0, 5.
            for at in 1..places.len() {
                places[at] -= 360.0 * ((places[at] - places[at - 1]) / 360.0).round();
            }
        }
        let (first, last) = (places[0], places[places.len() - 1]);
        let step = match file.data_set().get_var(&text(&own, "bounds")).cloned() {
            Some(bounds) if places.len() == 1 && bounds.len() == 2 => {
                let ends = unpacked(file, &bounds)?;
                ends[1] - ends[0]
            }
            _ => (last - first) / (places.len() - 1) as f64,
        };
        let rounding = if own.data_type() == DataType::F32 {
            first.abs().max(last.abs()) * f64::from(f32::EPSILON)
        } else {
            0.0
        };
        let is_even = (0..).zip(&places).all(|(at, place)| {
            (place - first - f64::from(at) * step).abs() < 0.05 * step.abs() + rounding
        });
        Ok(Self {
            low: first.min(last),
            high: first.max(last),
            is_rising: (places.len() > 1).then_some(last > first),
            step: (is_even && step != 0.0).then_some(step.abs()),
            metres: match units.trim_end_matches('s') {
                "m" | "meter" | "metre" => Some(1.0),
                "km" | "kilometer" | "kilometre" => Some(1000.0),
                _ => None,
            },
        })
    }
}

fn unpacked(file: &mut FileReader, variable: &Variable) -> Result<Vec<f64>> {
    fn widen<T: Into<f64>>(values: Vec<T>) -> Vec<f64> {
        values.into_iter().map(Into::into).collect()
    }
    let encoding = Encoding::of(variable);
    let stored = match read_values(file, variable)? {
        DataVector::I8(values) => widen(values),
        DataVector::U8(values) => widen(values),
        DataVector::I16(values) => widen(values),
        DataVector::I32(values) => widen(values),
        DataVector::F32(values) => widen(values),
        DataVector::F64(values) => values,
    };
    Ok(stored.into_iter().map(|value| encoding.value_of(value, &variable.data_type())).collect())
}
