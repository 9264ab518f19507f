//! Writes shapes as the bytes of a `.shp` file and of its `.shx`.

use anyhow::{Context, Result, bail};
use geo::{Coord, CoordsIter, Geometry, Polygon};

use super::{FILE_CODE, HEADER, MULTIPOINT, NO_MEASURE, POINT, POLYGON, POLYLINE};
use crate::data::shapes::{Ordinates, Role, Shapes, Vertex, winding};

/// The code of a file that can hold all the shapes.
fn common_kind(shapes: &Shapes) -> Result<u32> {
    let mut common = None;
    for (at, shape) in shapes.list.iter().enumerate() {
        let kind = match shape {
            None => continue,
            Some(Geometry::Point(_)) => POINT,
            Some(Geometry::MultiPoint(_)) => MULTIPOINT,
            Some(Geometry::LineString(_) | Geometry::MultiLineString(_)) => POLYLINE,
            Some(Geometry::Polygon(_) | Geometry::MultiPolygon(_)) => POLYGON,
            Some(_) => {
                bail!("cell {} has a collection of shapes, which only GeoJSON holds", at + 1)
            }
        };
        common = Some(match (common.unwrap_or(kind), kind) {
            (POINT, MULTIPOINT) | (MULTIPOINT, POINT) => MULTIPOINT,
            (earlier, _) if earlier == kind => kind,
            _ => bail!(
                "cell {} has another kind of shape than those before it, and only GeoJSON can mix points, lines and polygons",
                at + 1
            ),
        });
    }
    Ok(common.unwrap_or(POINT))
}

/// The vertices of each part of a shape, with shells clockwise and holes anticlockwise.
fn parts(shape: &Geometry, mut ordinates: impl Iterator<Item = Ordinates>) -> Vec<Vec<Vertex>> {
    let mut parts = Vec::new();
    let mut add = |run: &[Coord], role: Role| {
        let vertex = |(at, [z, m]): (&Coord, Ordinates)| [at.x, at.y, z, m];
        let mut part: Vec<Vertex> = run.iter().zip(&mut ordinates).map(vertex).collect();
        let turn = winding(run.iter().map(Coord::x_y));
        if role == Role::Shell && turn > 0.0 || role == Role::Hole && turn < 0.0 {
            part.reverse();
        }
        parts.push(part);
    };
    let mut polygon = |polygon: &Polygon| {
        add(&polygon.exterior().0, Role::Shell);
        polygon.interiors().iter().for_each(|hole| add(&hole.0, Role::Hole));
    };
    match shape {
        Geometry::Polygon(only) => polygon(only),
        Geometry::MultiPolygon(polygons) => polygons.iter().for_each(polygon),
        Geometry::MultiLineString(lines) => lines.iter().for_each(|line| add(&line.0, Role::Line)),
        other => add(&other.coords_iter().collect::<Vec<_>>(), Role::Line),
    }
    parts.retain(|part| !part.is_empty());
    parts
}

/// The least and the greatest of each of X, Y, Z and M.
#[derive(Clone, Copy)]
struct Bounds([[f64; 2]; 4]);

impl Bounds {
    const EMPTY: Self = Self([[f64::NAN; 2]; 4]);

    fn with(mut self, vertex: &Vertex) -> Self {
        for (range, number) in self.0.iter_mut().zip(vertex) {
            *range = [range[0].min(*number), range[1].max(*number)];
        }
        self
    }

    fn plane(self) -> [f64; 4] {
        let [[west, east], [south, north], ..] = self.0;
        [west, south, east, north]
    }
}

/// Appends numbers, with `absent` for each NaN.
fn put(out: &mut Vec<u8>, numbers: impl IntoIterator<Item = f64>, absent: f64) {
    for number in numbers {
        out.extend(if number.is_nan() { absent } else { number }.to_le_bytes());
    }
}

fn record(code: u32, parts: &[Vec<Vertex>], [has_z, has_m]: [bool; 2]) -> Vec<u8> {
    if parts.is_empty() {
        return vec![0; 4];
    }
    let (mut out, kind) = (code.to_le_bytes().to_vec(), code % 10);
    let vertices = || parts.iter().flatten();
    let bounds = vertices().fold(Bounds::EMPTY, Bounds::with);
    if kind != POINT {
        put(&mut out, bounds.plane(), 0.0);
        let mut counts = vec![vertices().count()];
        if kind != MULTIPOINT {
            counts.insert(0, parts.len());
            let start =
                |end: &mut usize, part: &Vec<_>| Some(std::mem::replace(end, *end + part.len()));
            counts.extend(parts.iter().scan(0, start));
        }
        out.extend(counts.into_iter().flat_map(|count| (count as u32).to_le_bytes()));
    }
    put(&mut out, vertices().flat_map(|&[x, y, ..]| [x, y]), 0.0);
    for (axis, is_present, absent) in [(2, has_z, 0.0), (3, has_m, 10.0 * NO_MEASURE)] {
        if is_present {
            put(&mut out, bounds.0[axis].into_iter().filter(|_| kind != POINT), absent);
            put(&mut out, vertices().map(|vertex| vertex[axis]), absent);
        }
    }
    out
}

/// A size as the format has it: in words of two bytes, big-endian.
fn words(bytes: usize) -> Result<[u8; 4]> {
    Ok(i32::try_from(bytes / 2).ok().context("a Shapefile holds at most 4 GB")?.to_be_bytes())
}

pub(super) fn encode(shapes: &Shapes) -> Result<(Vec<u8>, Vec<u8>)> {
    let dimensions = shapes.dimensions();
    let code = common_kind(shapes)?
        + match dimensions {
            [true, _] => 10,
            [false, true] => 20,
            [false, false] => 0,
        };
    let (mut main, mut index, mut bounds) = (vec![0; HEADER], vec![0; HEADER], Bounds::EMPTY);
    for (at, shape) in shapes.list.iter().enumerate() {
        let parts = shape.as_ref().map_or(Vec::new(), |it| parts(it, shapes.ordinates_of(at)));
        bounds = parts.iter().flatten().fold(bounds, Bounds::with);
        let record = record(code, &parts, dimensions);
        index.extend([words(main.len())?, words(record.len())?].as_flattened());
        main.extend([(at as u32 + 1).to_be_bytes(), words(record.len())?].as_flattened());
        main.extend(record);
    }
    for file in [&mut main, &mut index] {
        const VERSION: u32 = 1000;
        let mut header = [FILE_CODE.to_be_bytes().as_slice(), &[0; 20]].concat();
        header
            .extend([words(file.len())?, VERSION.to_le_bytes(), code.to_le_bytes()].as_flattened());
        put(&mut header, [bounds.plane().as_slice(), &bounds.0[2], &bounds.0[3]].concat(), 0.0);
        file[..HEADER].copy_from_slice(&header);
    }
    Ok((main, index))
}
