//! Grids of numbers, for landscapes too large for an object per cell.
//!
//! A raster's type is only how it is stored: one that cannot hold a value widens, so
//! nothing overflows. Work is cut into pieces that depend on the raster alone, so no
//! result depends on the number of threads.

mod cells;
pub mod distance;
pub mod expression;
pub mod focal;
pub mod patches;
mod produce;
mod spare;
pub mod spread;
pub mod statistics;
mod stored;

pub use cells::{Cell, Cells, Kind};
use produce::{Lane, Pieces};

/// The most cells in one raster.
pub const MAX_CELLS: usize = 2_000_000_000;

/// Bounds on the values of a raster. They need not be tight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub min: f64,
    pub max: f64,
}

impl Range {
    const EMPTY: Self = Self { min: f64::INFINITY, max: f64::NEG_INFINITY };

    const ALL: Self = Self { min: f64::NEG_INFINITY, max: f64::INFINITY };

    fn of(value: f64) -> Self {
        Self { min: value, max: value }
    }

    fn join(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }
}

/// Rows of cells, from the north. NaN stands for nodata wherever values go in or out.
#[derive(Clone, Debug, PartialEq)]
pub struct Raster {
    width: usize,
    height: usize,
    /// A cell without data holds zero.
    cells: Cells,
    /// One bit for each cell without data; empty if there is none.
    missing: Vec<u64>,
    range: Range,
}

impl Drop for Raster {
    fn drop(&mut self) {
        spare::give(std::mem::replace(&mut self.cells, Cells::Byte(Vec::new())));
    }
}

impl Raster {
    /// Takes `width * height` cells, in which NaN and the `nodata` value mean no data.
    pub fn new(width: usize, height: usize, mut cells: Cells, nodata: Option<f64>) -> Self {
        assert_eq!(cells.len(), width * height);
        let (missing, range) = cells::each!(&mut cells, cells => produce::survey(cells, nodata));
        Self { width, height, cells, missing, range }
    }

    /// Takes values, and stores them in the narrowest type that holds them exactly.
    pub fn from_values(width: usize, height: usize, values: Vec<f64>, nodata: Option<f64>) -> Self {
        let is_whole = values.iter().all(|value| value.fract() == 0.0 || value.is_nan());
        let raster = Self::new(width, height, Cells::Float64(values), nodata);
        match Kind::holding(raster.range, is_whole) {
            Kind::Float64 => raster,
            narrower => raster.convert(narrower),
        }
    }

    /// A raster of one value, in `kind` if that can hold it.
    pub fn filled(width: usize, height: usize, kind: Kind, value: f64) -> Self {
        let kind = kind.widened(value);
        produce::raster(width, height, kind, Pieces::Any, || {
            move |_, piece: &mut [f64]| piece.fill(value)
        })
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.height
    }

    pub fn size(&self) -> usize {
        self.width * self.height
    }

    pub fn kind(&self) -> Kind {
        self.cells.kind()
    }

    pub fn range(&self) -> Range {
        self.range
    }

    pub fn has_nodata(&self) -> bool {
        !self.missing.is_empty()
    }

    /// The value of a cell; NaN if it has no data or does not exist.
    #[inline]
    pub fn get(&self, index: usize) -> f64 {
        let value = cells::each!(&self.cells, cells => cells.get(index).map(|cell| cell.to_f64()));
        value.filter(|_| !self.is_missing(index)).unwrap_or(f64::NAN)
    }

    #[inline]
    pub fn set(&mut self, index: usize, value: f64) {
        if index >= self.size() {
            return;
        }
        if !self.kind().holds(value) {
            *self = self.convert(self.kind().widened(value));
        }
        let bit = 1 << (index % 64);
        if value.is_nan() {
            self.missing.resize(self.size().div_ceil(64), 0);
            self.missing[index / 64] |= bit;
        } else if let Some(word) = self.missing.get_mut(index / 64) {
            *word &= !bit;
        }
        self.range = self.range.join(Range::of(value));
        cells::each!(&mut self.cells, cells => cells[index] = Cell::from_f64(value));
    }

    /// A copy in another type, which rounds towards zero and saturates.
    pub fn convert(&self, kind: Kind) -> Self {
        produce::raster(self.width, self.height, kind, Pieces::Any, || {
            |start, piece: &mut [f64]| self.read(start, piece)
        })
    }

    /// A copy with its columns, its rows or both in the opposite order.
    pub fn mirrored(&self, columns: bool, rows: bool) -> Self {
        produce::raster(self.width, self.height, self.kind(), Pieces::Rows, || {
            |start, row: &mut [f64]| {
                self.read(if rows { self.size() - self.width - start } else { start }, row);
                if columns {
                    row.reverse();
                }
            }
        })
    }

    /// What a function makes of each cell's index and value.
    pub fn mapped(&self, kind: Kind, change: impl Fn(usize, f64) -> f64 + Sync) -> Self {
        produce::raster(self.width, self.height, kind, Pieces::Any, || {
            |start, piece: &mut [f64]| {
                self.read(start, piece);
                (start..).zip(piece).for_each(|(index, value)| *value = change(index, *value));
            }
        })
    }

    /// A copy with nodata in the cells whose index and value pass a test.
    pub fn without(&self, test: impl Fn(usize, f64) -> bool + Sync) -> Self {
        self.mapped(self.kind(), |index, value| if test(index, value) { f64::NAN } else { value })
    }

    /// Whether the value of some cell passes a test.
    pub fn any(&self, test: impl Fn(f64) -> bool) -> bool {
        let mut piece = [0.0; produce::PIECE];
        (0..self.size()).step_by(produce::PIECE).any(|start| {
            let piece = &mut piece[..produce::PIECE.min(self.size() - start)];
            self.read(start, piece);
            // Without an early exit, the loop vectorises.
            piece.iter().fold(false, |any, &value| any | test(value))
        })
    }

    /// Reads consecutive cells.
    pub fn read(&self, start: usize, into: &mut [f64]) {
        f64::load(self, start, into);
    }

    #[inline]
    fn is_missing(&self, index: usize) -> bool {
        self.missing.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    /// Whether a cell has data other than zero.
    pub fn is_set(&self, index: usize) -> bool {
        self.get(index).abs() > 0.0
    }

    /// Makes the cells that have no data in `other` have none here.
    fn masked_like(mut self, other: &Self) -> Self {
        for (word, &bits) in other.missing.iter().enumerate().filter(|(_, bits)| **bits != 0) {
            (0..64)
                .filter(|bit| bits >> bit & 1 == 1)
                .for_each(|bit| self.set(word * 64 + bit, f64::NAN));
        }
        self
    }

    /// The cells beside one, by rows: four, or eight with `corners`.
    fn around(&self, index: usize, corners: bool) -> impl Iterator<Item = usize> + use<> {
        const OFFSETS: [(isize, isize); 8] =
            [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
        let (width, height) = (self.width, self.height);
        let (x, y) = (index % width, index / width);
        OFFSETS.into_iter().filter(move |(dx, dy)| corners || dx * dy == 0).filter_map(
            move |(dx, dy)| {
                let (x, y) = (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
                (x < width && y < height).then(|| y * width + x)
            },
        )
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use proptest::prelude::*;

    /// Small rasters of bytes, of signed or fractional numbers, and with or without nodata.
    pub fn any_raster() -> impl Strategy<Value = Raster> {
        (1..9usize, 1..9usize, 0..4usize).prop_flat_map(|(width, height, style)| {
            let values = [
                &[0.0, 1.0][..],
                &[0.0, 3.0, 250.0],
                &[0.0, 1.0, f64::NAN],
                &[-2.0, 0.0, 0.5, f64::NAN],
            ][style];
            prop::collection::vec(prop::sample::select(values), width * height)
                .prop_map(move |values| Raster::from_values(width, height, values, None))
        })
    }

    /// The values, in a form in which nodata equals nodata.
    pub fn values(raster: &Raster) -> Vec<Option<f64>> {
        (0..raster.size()).map(|index| known(raster.get(index))).collect()
    }

    pub fn known(value: f64) -> Option<f64> {
        (!value.is_nan()).then_some(value)
    }

    #[test]
    fn a_raster_widens_to_hold_what_it_is_given() {
        let mut raster = Raster::filled(2, 2, Kind::Byte, 7.0);
        for (value, kind) in
            [(f64::NAN, Kind::Byte), (-1.0, Kind::Int16), (1e6, Kind::Int32), (0.1, Kind::Float64)]
        {
            raster.set(1, value);
            assert_eq!(
                (raster.kind(), known(raster.get(1)), raster.get(3)),
                (kind, known(value), 7.0)
            );
        }
    }

    #[test]
    fn the_nodata_marker_is_no_value() {
        let raster = Raster::new(3, 1, Cells::Byte(vec![255, 4, 9]), Some(255.0));
        assert_eq!((values(&raster), raster.range().max), (vec![None, Some(4.0), Some(9.0)], 9.0));
    }
}
