//! NetCDF classic, by the CF conventions. Each slice before the last two dimensions is a band.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use netcdf3::{DataVector, FileReader, Variable};

use super::reference::{Crs, Reference, Transform};
use super::{Dataset, Options, check_size};
use crate::engine::raster::expression::{Expression, Operator};
use crate::engine::raster::{Cells, Raster};

/// What the NetCDF library leaves in floats that were never written.
const UNWRITTEN: f64 = 9.969_209_968_386_869e36;

pub(super) fn read(path: &Path, options: &Options) -> Result<Dataset> {
    let mut magic = Vec::new();
    std::fs::File::open(path)?.take(4).read_to_end(&mut magic)?;
    match &magic[..] {
        b"CDF\x01" | b"CDF\x02" => {}
        b"\x89HDF" | b"CDF\x05" => {
            bail!("it is not NetCDF classic\nhelp: convert it with: nccopy -k classic IN.nc OUT.nc")
        }
        _ => bail!("it is not a NetCDF file"),
    }
    let mut file =
        FileReader::open(path).map_err(|_| anyhow!("its header is cut short or corrupt"))?;
    let variable = choose(&file, options.variable.as_deref())?.clone();
    let dimensions = variable.get_dims();
    let [.., slow, fast] = &dimensions[..] else { bail!("'{}' is not a grid", variable.name()) };
    let room = std::fs::metadata(path)?.len() as usize / variable.data_type().size_of();
    let slices = dimensions[..dimensions.len() - 2]
        .iter()
        .fold(1usize, |count, other| count.saturating_mul(other.size()));
    check_size(fast.size(), slow.size(), room / slices.max(1))?;

    let stored = file.read_var(variable.name()).ok().context("it is cut short")?;

    // The first place and the step along each of the two dimensions.
    let mut axis = |name: String| {
        let places = numbers(&mut file, &name).filter(|places| places.len() > 1)?;
        let step = (places[places.len() - 1] - places[0]) / (places.len() - 1) as f64;
        let is_even = (0..).zip(&places).all(|(at, place)| {
            (place - places[0] - f64::from(at) * step).abs() < 0.05 * step.abs()
        });
        Some((places[0], step, is_even))
    };
    let is_transposed = ["x", "lon", "longitude"].contains(&slow.name().to_lowercase().as_str());
    let (across, down) = if is_transposed { (slow, fast) } else { (fast, slow) };
    let (width, height, x, y) =
        (across.size(), down.size(), axis(across.name()), axis(down.name()));
    let (is_mirrored, is_rising) = (x.is_some_and(|x| x.1 < 0.0), y.is_none_or(|y| y.1 > 0.0));

    let layout = Layout { width, height, is_transposed, is_mirrored, is_rising };
    let is_unsigned = variable.get_attr_as_string("_Unsigned").is_some_and(|text| text == "true");
    let modulus =
        if is_unsigned { 256f64.powi(variable.data_type().size_of() as i32) } else { 0.0 };
    let marker = |name| {
        attribute(&variable, name).map(|value| if value < 0.0 { value + modulus } else { value })
    };
    let (fill, other) = (marker("_FillValue"), marker("missing_value"));
    let (scale, offset) =
        (attribute(&variable, "scale_factor"), attribute(&variable, "add_offset"));

    let band = |band: usize| {
        let cells = match &stored {
            DataVector::I8(values) if is_unsigned => {
                Cells::Byte(layout.upright(values, band, i8::cast_unsigned))
            }
            DataVector::I16(values) if is_unsigned => {
                Cells::Int32(layout.upright(values, band, |v| v.cast_unsigned().into()))
            }
            DataVector::I32(values) if is_unsigned => {
                Cells::Float64(layout.upright(values, band, |v| v.cast_unsigned().into()))
            }
            DataVector::U8(values) => Cells::Byte(layout.upright(values, band, Into::into)),
            DataVector::I8(values) => Cells::Int16(layout.upright(values, band, Into::into)),
            DataVector::I16(values) => Cells::Int16(layout.upright(values, band, Into::into)),
            DataVector::I32(values) => Cells::Int32(layout.upright(values, band, Into::into)),
            DataVector::F32(values) => Cells::Float32(layout.upright(values, band, Into::into)),
            DataVector::F64(values) => Cells::Float64(layout.upright(values, band, Into::into)),
        };
        let mut values =
            Expression::from(Raster::new(width, height, cells, fill.or(other).or(Some(UNWRITTEN))));
        if let Some(other) = other.filter(|other| fill.is_some_and(|fill| fill != *other)) {
            values = values.apply(Operator::Mask, values.apply(Operator::Ne, other));
        }
        if scale.or(offset).is_some() {
            values = values
                .apply(Operator::Mul, scale.unwrap_or(1.0))
                .apply(Operator::Add, offset.unwrap_or(0.0));
        }
        values.evaluate()
    };
    let bands: Vec<_> = options.bands(slices)?.map(band).collect();
    anyhow::ensure!(!bands.is_empty(), "it has no cells");

    let transform = x.zip(y).filter(|(x, y)| x.2 && y.2).map(|((x, dx, _), (y, dy, _))| {
        let (last_x, last_y) = (x + dx * (width - 1) as f64, y + dy * (height - 1) as f64);
        Transform::upright(
            x.min(last_x) - dx.abs() / 2.0,
            y.max(last_y) + dy.abs() / 2.0,
            (dx.abs(), dy.abs()),
        )
    });
    let mapping =
        variable.get_attr_as_string("grid_mapping").and_then(|name| file.data_set().get_var(&name));
    let text = mapping.and_then(|mapping| {
        ["spatial_ref", "crs_wkt"].iter().find_map(|name| mapping.get_attr_as_string(name))
    });
    let nodata = fill.or(other).filter(|_| scale.or(offset).is_none());
    Ok(Dataset::Image(
        bands,
        Reference { transform, crs: Crs::named(&text.unwrap_or_default()), nodata },
    ))
}

/// How the cells of one band are stored.
struct Layout {
    width: usize,
    height: usize,
    is_transposed: bool,
    is_mirrored: bool,
    is_rising: bool,
}

impl Layout {
    /// One band in rows from the north-west.
    fn upright<A: Copy, B>(
        &self,
        stored: &[A],
        band: usize,
        convert: impl Fn(A) -> B + Copy,
    ) -> Vec<B> {
        let Self { width, height, .. } = *self;
        let (stored, mut cells) =
            (&stored[band * width * height..], Vec::with_capacity(width * height));
        for row in (0..height).map(|row| if self.is_rising { height - 1 - row } else { row }) {
            let start = cells.len();
            if self.is_transposed {
                cells.extend((0..width).map(|column| convert(stored[column * height + row])));
            } else {
                cells.extend(stored[row * width..][..width].iter().copied().map(convert));
            }
            if self.is_mirrored {
                cells[start..].reverse();
            }
        }
        cells
    }
}

fn choose<'a>(file: &'a FileReader, wanted: Option<&str>) -> Result<&'a Variable> {
    let is_grid = |variable: &&Variable| {
        variable.num_dims() >= 2
            && !["_bnds", "_bounds"].iter().any(|end| variable.name().ends_with(end))
    };
    let grids: Vec<&Variable> = file.data_set().get_vars().into_iter().filter(is_grid).collect();
    let names = grids.iter().map(|grid| grid.name()).collect::<Vec<_>>().join(", ");
    match (wanted, &grids[..]) {
        (_, []) => bail!("it has no variable with two dimensions"),
        (None, [only]) => Ok(only),
        (None, _) => bail!(
            "it has several grids: {names}\nhelp: choose one with variable = \"{}\"",
            grids[0].name()
        ),
        (Some(name), _) => grids
            .iter()
            .copied()
            .find(|grid| grid.name() == name)
            .with_context(|| format!("it has no grid '{name}', only {names}")),
    }
}

fn numbers(file: &mut FileReader, name: &str) -> Option<Vec<f64>> {
    fn widen<T: Into<f64>>(values: Vec<T>) -> Vec<f64> {
        values.into_iter().map(Into::into).collect()
    }
    Some(match file.read_var(name).ok()? {
        DataVector::I8(values) => widen(values),
        DataVector::U8(values) => widen(values),
        DataVector::I16(values) => widen(values),
        DataVector::I32(values) => widen(values),
        DataVector::F32(values) => widen(values),
        DataVector::F64(values) => values,
    })
}

fn attribute(variable: &Variable, name: &str) -> Option<f64> {
    fn first<T: Copy + Into<f64>>(values: Option<&[T]>) -> Option<f64> {
        values?.first().map(|&value| value.into())
    }
    let found = variable.get_attr(name)?;
    [
        first(found.get_f64()),
        first(found.get_f32()),
        first(found.get_i32()),
        first(found.get_i16()),
        first(found.get_i8()),
    ]
    .into_iter()
    .flatten()
    .next()
}
