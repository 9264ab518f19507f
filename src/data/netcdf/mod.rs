//! NetCDF classic, by the CF conventions. Each slice along the other dimensions is a band.

mod axes;
mod mapping;
mod values;

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use netcdf3::{DataType, DataVector, FileReader, Variable};

use super::reference::{Reference, Transform};
use super::{Dataset, Options, check_size};
use crate::engine::raster::Cells;
use axes::Axis;
use values::Encoding;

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
    let sizes: Vec<usize> = variable.get_dims().iter().map(|dimension| dimension.size()).collect();
    let (across, down) = axes::find(file.data_set(), &variable);
    let others: Vec<usize> = (0..sizes.len()).filter(|at| ![across, down].contains(at)).collect();
    let slices = others.iter().fold(1usize, |count, &at| count.saturating_mul(sizes[at]));
    ensure!(slices > 0, "it has no cells");
    let room = std::fs::metadata(path)?.len() as usize / variable.data_type().size_of();
    check_size(sizes[across], sizes[down], room / slices)?;

    let (x, y) =
        (Axis::read(&mut file, &variable, across)?, Axis::read(&mut file, &variable, down)?);
    let mapping = mapping::of(file.data_set(), &variable);
    let noted =
        mapping.and_then(mapping::transform).filter(|_| x.step.is_none() || y.step.is_none());
    let crs = mapping
        .map(|mapping| mapping::system(mapping, x.metres.unwrap_or(1.0)))
        .unwrap_or_default();
    let crs = x
        .metres
        .filter(|metres| *metres != 1.0)
        .into_iter()
        .fold(crs, |crs, metres| crs.in_unit(metres));

    let stride = |at: usize| sizes[at + 1..].iter().product::<usize>();
    let layout = Layout {
        sizes: (sizes[across], sizes[down]),
        strides: (stride(across), stride(down)),
        is_mirrored: x.is_rising == Some(false),
        // Without coordinates, GDAL takes the first row to be the southmost.
        is_rising: y.is_rising != Some(false),
    };
    let (stored, encoding) = (read_values(&mut file, &variable)?, Encoding::of(&variable));
    let band = |band: usize| {
        let (mut start, mut rest) = (0, band);
        for &at in others.iter().rev() {
            start += rest % sizes[at] * stride(at);
            rest /= sizes[at];
        }
        Arc::new(encoding.decode(
            layout.sizes,
            layout.cells(&stored, start, encoding.is_unsigned),
            options.is_scaled(),
        ))
    };
    let bands = options.bands(slices)?.map(band).collect();

    let upright = |(dx, dy)| Transform::upright(x.low - dx / 2.0, y.high + dy / 2.0, (dx, dy));
    let transform = x
        .step
        .zip(y.step)
        .map(upright)
        .or(noted.filter(|_| x.is_rising.zip(y.is_rising).is_none()));
    Ok(Dataset::Image(
        bands,
        Reference { transform, crs, nodata: encoding.marker(options.is_scaled()) },
    ))
}

fn read_values(file: &mut FileReader, variable: &Variable) -> Result<DataVector> {
    file.read_var(variable.name()).ok().context("it is cut short")
}

/// How the cells of one band are stored. Each pair is for x and y.
struct Layout {
    sizes: (usize, usize),
    strides: (usize, usize),
    is_mirrored: bool,
    is_rising: bool,
}

impl Layout {
    /// The cells of the band that starts at a place among all the values.
    fn cells(&self, stored: &DataVector, start: usize, is_unsigned: bool) -> Cells {
        match stored {
            DataVector::I8(all) if is_unsigned => {
                Cells::Byte(self.upright(&all[start..], i8::cast_unsigned))
            }
            DataVector::I16(all) if is_unsigned => {
                Cells::Int32(self.upright(&all[start..], |v| v.cast_unsigned().into()))
            }
            DataVector::I32(all) if is_unsigned => {
                Cells::Float64(self.upright(&all[start..], |v| v.cast_unsigned().into()))
            }
            DataVector::U8(all) => Cells::Byte(self.upright(&all[start..], Into::into)),
            DataVector::I8(all) => Cells::Int16(self.upright(&all[start..], Into::into)),
            DataVector::I16(all) => Cells::Int16(self.upright(&all[start..], Into::into)),
            DataVector::I32(all) => Cells::Int32(self.upright(&all[start..], Into::into)),
            DataVector::F32(all) => Cells::Float32(self.upright(&all[start..], Into::into)),
            DataVector::F64(all) => Cells::Float64(self.upright(&all[start..], Into::into)),
        }
    }

    /// One band in rows from the north-west.
    fn upright<A: Copy, B>(&self, stored: &[A], convert: impl Fn(A) -> B + Copy) -> Vec<B> {
        let ((width, height), (across, down)) = (self.sizes, self.strides);
        let mut cells = Vec::with_capacity(width * height);
        for row in (0..height).map(|row| if self.is_rising { height - 1 - row } else { row }) {
            let (start, row) = (cells.len(), &stored[row * down..]);
            if across == 1 {
                cells.extend(row[..width].iter().copied().map(convert));
            } else {
                cells.extend((0..width).map(|column| convert(row[column * across])));
            }
            if self.is_mirrored {
                cells[start..].reverse();
            }
        }
        cells
    }
}

/// The text of an attribute, or an empty one.
fn text(variable: &Variable, name: &str) -> String {
    variable.get_attr_as_string(name).unwrap_or_default().trim_matches([' ', '\0']).to_owned()
}

/// The numbers of an attribute, which some programs write as text.
fn numbers(variable: &Variable, name: &str) -> Vec<f64> {
    fn widen<T: Copy + Into<f64>>(values: Option<&[T]>) -> Option<Vec<f64>> {
        Some(values?.iter().map(|&value| value.into()).collect())
    }
    let Some(found) = variable.get_attr(name) else { return Vec::new() };
    let floats = widen(found.get_f64()).or(widen(found.get_f32()));
    let all =
        floats.or(widen(found.get_i32())).or(widen(found.get_i16())).or(widen(found.get_i8()));
    all.unwrap_or_else(|| {
        text(variable, name).split([' ', ',']).filter_map(|word| word.parse().ok()).collect()
    })
}

fn number(variable: &Variable, name: &str) -> Option<f64> {
    numbers(variable, name).first().copied()
}

fn choose<'a>(file: &'a FileReader, wanted: Option<&str>) -> Result<&'a Variable> {
    let all = file.data_set().get_vars();
    let mentions = |variable: &&Variable| {
        ["bounds", "climatology", "coordinates"].map(|name| text(variable, name))
    };
    let mentioned = all.iter().flat_map(mentions).collect::<Vec<_>>().join(" ");
    // Texts, and the coordinates and bounds of other variables, are read only when asked for.
    let is_data = |variable: &&Variable| {
        variable.data_type() != DataType::U8
            && !mentioned.split(' ').any(|name| name == variable.name())
            && !["_bnds", "_bounds"].iter().any(|end| variable.name().ends_with(end))
    };
    let grids: Vec<&Variable> =
        all.iter().copied().filter(|variable| variable.num_dims() >= 2).collect();
    let data: Vec<&Variable> = grids.iter().copied().filter(is_data).collect();
    let likely = if data.is_empty() { &grids } else { &data };
    let names = likely.iter().map(|grid| grid.name()).collect::<Vec<_>>().join(", ");
    match (wanted, &likely[..]) {
        (_, []) => bail!("it has no variable with two dimensions"),
        (None, [only]) => Ok(only),
        (None, _) => bail!(
            "it has several grids: {names}\nhelp: choose one with variable = \"{}\"",
            likely[0].name()
        ),
        (Some(name), _) => grids
            .iter()
            .copied()
            .find(|grid| grid.name() == name)
            .with_context(|| format!("it has no grid '{name}', only {names}")),
    }
}
