//! Reads the shape in one record of a `.shp` file.

use geo::{Geometry, LineString, MultiLineString, MultiPoint, MultiPolygon, Point, Polygon};

use super::{MULTIPATCH, MULTIPOINT, NO_MEASURE, POINT, POLYGON, POLYLINE, rings};
use crate::data::shapes::{Ordinates, Vertex};

/// The bytes of a record that are not read yet.
struct Rest<'a>(&'a [u8]);

impl<'a> Rest<'a> {
    fn take<const SIZE: usize>(&mut self, count: usize) -> Option<&'a [[u8; SIZE]]> {
        Some(self.0.split_off(..count * SIZE)?.as_chunks().0)
    }

    fn integers(&mut self, count: usize) -> Option<Vec<usize>> {
        Some(self.take(count)?.iter().map(|bytes| u32::from_le_bytes(*bytes) as usize).collect())
    }

    fn integer(&mut self) -> Option<u32> {
        Some(u32::from_le_bytes(self.take(1)?[0]))
    }

    /// Reads `count` vertices. But for a point, the heights and the measures follow their range.
    fn vertices(&mut self, count: usize, code: u32) -> Option<Vec<Vertex>> {
        let number = f64::from_le_bytes;
        let flat = |xy: &[[u8; 8]]| [number(xy[0]), number(xy[1]), f64::NAN, f64::NAN];
        let mut vertices: Vec<Vertex> = self.take(2 * count)?.chunks(2).map(flat).collect();
        let range = if code % 10 == POINT && code != MULTIPATCH { 0 } else { 2 };
        if code / 10 % 2 == 1 {
            for (vertex, z) in vertices.iter_mut().zip(&self.take(range + count)?[range..]) {
                vertex[2] = number(*z);
            }
        }
        // Measures are optional.
        if let Some(measures) = self.take(range + count).filter(|_| code > 10) {
            for (vertex, m) in vertices.iter_mut().zip(&measures[range..]) {
                vertex[3] = if number(*m) < NO_MEASURE { f64::NAN } else { number(*m) };
            }
        }
        Some(vertices)
    }
}

/// The shape, if it has one, and the Z and M of its vertices. A corrupt record gives nothing.
pub(super) fn read(record: &[u8]) -> Option<(Option<Geometry>, Vec<Ordinates>)> {
    let mut rest = Rest(record);
    let code = rest.integer().filter(|&code| code <= MULTIPATCH)?;
    let kind = if code == MULTIPATCH { code } else { code % 10 };
    let has_parts = matches!(kind, POLYLINE | POLYGON | MULTIPATCH);
    let (parts, count) = match kind {
        0 => return Some(Default::default()),
        POINT => (0, 1),
        _ if has_parts || kind == MULTIPOINT => {
            let _bounds = rest.take::<8>(4)?;
            (if has_parts { rest.integer()? as usize } else { 0 }, rest.integer()? as usize)
        }
        _ => return None,
    };
    let starts = rest.integers(parts)?;
    let patches = rest.integers(if kind == MULTIPATCH { parts } else { 0 })?;
    let vertices = rest.vertices(count, code)?;
    // GDAL writes an empty point as one that is nowhere.
    if count == 0 || kind == POINT && vertices[0][0].is_nan() {
        return Some(Default::default());
    }
    if !vertices.iter().all(|vertex| vertex[0].is_finite() && vertex[1].is_finite()) {
        return None;
    }
    let ends = starts.iter().skip(1).chain([&count]);
    let parts = starts.iter().zip(ends).map(|(&start, &end)| vertices.get(start..end));
    let parts: Vec<&[Vertex]> = parts.collect::<Option<_>>()?;

    let mut ordinates = Vec::new();
    let mut line = |run: &[Vertex], is_ring: bool| {
        let is_open = is_ring && run.first().map(|it| &it[..2]) != run.last().map(|it| &it[..2]);
        let run = run.iter().chain(run.first().filter(|_| is_open));
        if code > 10 {
            ordinates.extend(run.clone().map(|&[_, _, z, m]| [z, m]));
        }
        run.map(|&[x, y, ..]| (x, y)).collect::<LineString>()
    };
    let mut polygons = |polygons: Vec<Vec<&[Vertex]>>| -> Geometry {
        let mut polygon = |rings: &Vec<&[Vertex]>| {
            let shell = line(rings[0], true);
            Polygon::new(shell, rings[1..].iter().map(|ring| line(ring, true)).collect())
        };
        match &polygons[..] {
            [only] => polygon(only).into(),
            _ => MultiPolygon(polygons.iter().map(polygon).collect()).into(),
        }
    };
    let shape = match (kind, &parts[..]) {
        (POINT, _) => Point(line(&vertices, false)[0]).into(),
        (MULTIPOINT, _) => MultiPoint(line(&vertices, false).into_points()).into(),
        (POLYLINE, [only]) => line(only, false).into(),
        (POLYLINE, _) => {
            MultiLineString(parts.iter().map(|part| line(part, false)).collect()).into()
        }
        (POLYGON, _) => polygons(rings::nest(parts)),
        _ => {
            let faces = faces(&parts, &patches);
            polygons(faces.iter().map(|face| face.iter().map(Vec::as_slice).collect()).collect())
        }
    };
    Some((Some(shape), ordinates))
}

/// The rings of each face of a multipatch, whose parts are of the given kinds.
fn faces(parts: &[&[Vertex]], kinds: &[usize]) -> Vec<Vec<Vec<Vertex>>> {
    const STRIP: usize = 0;
    const FAN: usize = 1;
    const INNER_RING: usize = 3;
    const LATER_RING: usize = 5;
    let mut faces: Vec<Vec<Vec<Vertex>>> = Vec::new();
    for (part, &kind) in parts.iter().zip(kinds) {
        match (kind, faces.last_mut()) {
            (STRIP | FAN, _) => faces.extend(part.windows(3).map(|three| {
                let first = if kind == FAN { part[0] } else { three[0] };
                vec![vec![first, three[1], three[2], first]]
            })),
            (INNER_RING | LATER_RING, Some(face)) => face.push(part.to_vec()),
            _ => faces.push(vec![part.to_vec()]),
        }
    }
    faces
}
