//! Shapes as the bytes that a snapshot holds. `docs/snapshots/data.md` fixes their layout.
//!
//! Outlines are OGC's well-known binary. The reader trusts no count in it, and limits its depth.

use geo::{Coord, Geometry, GeometryCollection, LineString, Point, Polygon};

use super::{Crs, Ordinates, Shapes};

/// In place of a shape, for a row that has none.
const NO_SHAPE: u8 = 0;
const LITTLE_ENDIAN: u8 = 1;

const POINT: u32 = 1;
const LINE: u32 = 2;
const POLYGON: u32 = 3;
const POINTS: u32 = 4;
const LINES: u32 = 5;
const POLYGONS: u32 = 6;
const COLLECTION: u32 = 7;

/// More than any file reader lets collections nest.
const MAX_DEPTH: usize = 128;

#[derive(Default)]
struct Writer(Vec<u8>);

impl Writer {
    fn start(&mut self, kind: u32) -> &mut Self {
        self.0.push(LITTLE_ENDIAN);
        self.0.extend(kind.to_le_bytes());
        self
    }

    fn list<T>(&mut self, items: &[T], write: impl Fn(&mut Self, &T)) {
        self.0.extend((items.len() as u32).to_le_bytes());
        items.iter().for_each(|item| write(self, item));
    }

    fn pair(&mut self, pair: &[f64; 2]) {
        self.0.extend(pair.map(f64::to_le_bytes).as_flattened());
    }

    fn run(&mut self, line: &LineString) {
        self.list(&line.0, |out, &at| out.pair(&at.into()));
    }

    fn point(&mut self, point: &Point) {
        self.start(POINT).pair(&point.0.into());
    }

    fn line(&mut self, line: &LineString) {
        self.start(LINE).run(line);
    }

    fn polygon(&mut self, polygon: &Polygon) {
        let rings: Vec<_> = [polygon.exterior()].into_iter().chain(polygon.interiors()).collect();
        self.start(POLYGON).list(&rings, |out, ring| out.run(ring));
    }

    fn shape(&mut self, shape: &Geometry) {
        match shape {
            Geometry::Point(point) => self.point(point),
            Geometry::Line(line) => self.line(&line.into()),
            Geometry::LineString(line) => self.line(line),
            Geometry::Polygon(polygon) => self.polygon(polygon),
            Geometry::Rect(rect) => self.polygon(&rect.to_polygon()),
            Geometry::Triangle(triangle) => self.polygon(&triangle.to_polygon()),
            Geometry::MultiPoint(all) => self.start(POINTS).list(&all.0, Self::point),
            Geometry::MultiLineString(all) => self.start(LINES).list(&all.0, Self::line),
            Geometry::MultiPolygon(all) => self.start(POLYGONS).list(&all.0, Self::polygon),
            Geometry::GeometryCollection(all) => self.start(COLLECTION).list(&all.0, Self::shape),
        }
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }

    fn list<T>(&mut self, read: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..u32::from_le_bytes(self.take()?)).map(|_| read(self)).collect()
    }

    fn pair(&mut self) -> Option<[f64; 2]> {
        // Lua keeps its own values in other NaNs, so none may come from a file.
        let number = |bytes| Some(f64::from_le_bytes(bytes)).filter(|number| !number.is_nan());
        Some([self.take()?, self.take()?].map(|bytes| number(bytes).unwrap_or(f64::NAN)))
    }

    fn run(&mut self) -> Option<LineString> {
        self.list(|bytes| bytes.pair().map(Coord::from)).map(LineString)
    }

    fn parts<T: TryFrom<Geometry>>(&mut self, depth: usize) -> Option<Vec<T>> {
        self.list(|bytes| bytes.shape(depth + 1)?.try_into().ok())
    }

    fn shape(&mut self, depth: usize) -> Option<Geometry> {
        self.take().filter(|&[order]| order == LITTLE_ENDIAN && depth < MAX_DEPTH)?;
        Some(match u32::from_le_bytes(self.take()?) {
            POINT => Point::from(self.pair()?).into(),
            LINE => self.run()?.into(),
            POLYGON => {
                let mut rings = self.list(Self::run)?.into_iter();
                Polygon::new(rings.next()?, rings.collect()).into()
            }
            POINTS => geo::MultiPoint(self.parts(depth)?).into(),
            LINES => geo::MultiLineString(self.parts(depth)?).into(),
            POLYGONS => geo::MultiPolygon(self.parts(depth)?).into(),
            COLLECTION => Geometry::GeometryCollection(GeometryCollection(self.parts(depth)?)),
            _ => return None,
        })
    }

    /// Reads items until no byte is left.
    fn all<T>(mut self, read: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        std::iter::from_fn(|| (!self.0.is_empty()).then(|| read(&mut self))).collect()
    }
}

impl Shapes {
    pub fn outline_bytes(&self) -> Vec<u8> {
        let mut out = Writer::default();
        for shape in &self.list {
            match shape {
                Some(shape) => out.shape(shape),
                None => out.0.push(NO_SHAPE),
            }
        }
        out.0
    }

    pub fn ordinate_bytes(&self) -> Vec<u8> {
        let mut out = Writer::default();
        self.ordinates.iter().for_each(|own| out.list(own, Writer::pair));
        out.0
    }

    /// Nothing if the bytes are damaged.
    pub fn from_bytes(outlines: &[u8], ordinates: &[u8], crs: Crs) -> Option<Self> {
        let list = Reader(outlines).all(|bytes| match bytes.0[0] {
            NO_SHAPE => bytes.take::<1>().map(|_| None),
            _ => bytes.shape(0).map(Some),
        })?;
        let ordinates: Vec<Vec<Ordinates>> =
            Reader(ordinates).all(|bytes| bytes.list(Reader::pair))?;
        (ordinates.len() <= list.len()).then_some(Self { list, crs, ordinates })
    }
}

#[cfg(test)]
mod tests {
    use geo::wkt;
    use proptest::prelude::*;

    use super::*;

    fn samples() -> Shapes {
        let line = wkt!(LINESTRING(0. 0., 1. 2.));
        let parts = vec![wkt!(POINT(1. 2.)).into(), line.clone().into()];
        let list = vec![
            Some(wkt!(MULTIPOINT(1. 2., 3. 4.)).into()),
            None,
            Some(geo::MultiLineString(vec![line.clone(), line]).into()),
            Some(
                wkt!(MULTIPOLYGON(((0. 0., 9. 0., 0. 9., 0. 0.), (1. 1., 1. 2., 2. 1., 1. 1.))))
                    .into(),
            ),
            Some(Geometry::GeometryCollection(GeometryCollection(parts))),
        ];
        Shapes { list, crs: Crs::default(), ordinates: vec![vec![[5.0, 6.0], [7.0, 8.0]], vec![]] }
    }

    #[test]
    fn a_point_is_written_as_the_standard_says() {
        let shapes = Shapes { list: vec![Some(wkt!(POINT(2. 4.)).into()), None], ..samples() };
        let expected = b"\x01\x01\0\0\0\0\0\0\0\0\0\0\x40\0\0\0\0\0\0\x10\x40\0";
        assert_eq!(shapes.outline_bytes(), expected);
    }

    #[test]
    fn every_kind_of_shape_comes_back() {
        let old = samples();
        let new = Shapes::from_bytes(&old.outline_bytes(), &old.ordinate_bytes(), Crs::default());
        assert_eq!(new.map(|new| (new.list, new.ordinates)), Some((old.list, old.ordinates)));
    }

    #[test]
    fn endless_nesting_is_refused() {
        let nested = b"\x01\x07\0\0\0\x01\0\0\0".repeat(100_000);
        assert!(Shapes::from_bytes(&nested, &[], Crs::default()).is_none());
    }

    proptest! {
        #![proptest_config(crate::engine::seeded(500))]

        #[test]
        fn damaged_bytes_never_panic(at: prop::sample::Index, byte: u8, end: prop::sample::Index) {
            let mut bytes = samples().outline_bytes();
            *at.get_mut(&mut bytes) = byte;
            let cut = &bytes[..end.index(bytes.len())];
            Shapes::from_bytes(&bytes, cut, Crs::default());
            Shapes::from_bytes(cut, &[], Crs::default());
        }
    }
}
