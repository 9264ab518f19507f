//! Statistics over a window around each cell, and diffusion.
//!
//! Cells without data, and those beyond the edge, take no part. The window's rows of
//! one width are combined first, so a square costs its side and not its area.

use std::sync::Arc;

use super::expression::{Expression, Operator};
use super::produce::{self, Lane, Pieces, merge};
use super::{Kind, Range, Raster};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Statistic {
    Sum,
    Mean,
    Min,
    Max,
    /// How many cells are not zero.
    Count,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    Moore,
    VonNeumann,
    Circle,
}

/// The cells around a cell. If it wraps, it must not be larger than the raster.
#[derive(Clone, Copy, Debug, serde::Deserialize)]
pub struct Window {
    pub shape: Shape,
    pub radius: usize,
    pub centre: bool,
    pub wrap: bool,
}

/// Rows of a window that cover the same columns.
struct Band {
    /// The columns, counted from the left edge of the window.
    shifts: Vec<usize>,
    rows: Vec<isize>,
}

impl Window {
    fn bands(&self) -> Vec<Band> {
        let mut bands: Vec<Band> = Vec::new();
        for dy in -(self.radius as isize)..=self.radius as isize {
            let reach = match self.shape {
                Shape::Moore => self.radius,
                Shape::VonNeumann => self.radius - dy.unsigned_abs(),
                Shape::Circle => (self.radius.pow(2) - dy.unsigned_abs().pow(2)).isqrt(),
            };
            let columns = self.radius - reach..=self.radius + reach;
            let shifts: Vec<usize> =
                columns.filter(|&at| self.centre || dy != 0 || at != self.radius).collect();
            match bands.iter_mut().find(|band| band.shifts == shifts) {
                Some(band) => band.rows.push(dy),
                None => bands.push(Band { shifts, rows: vec![dy] }),
            }
        }
        bands
    }

    fn size(&self) -> f64 {
        let cells = |band: &Band| band.rows.len() * band.shifts.len();
        self.bands().iter().map(cells).sum::<usize>() as f64
    }

    /// Folds the window of each cell with `operation`, for which `neutral` changes nothing.
    fn fold<L: Lane>(
        &self,
        raster: &Raster,
        kind: Kind,
        neutral: L,
        operation: impl Fn(L, L) -> L + Copy + Sync,
    ) -> Raster {
        produce::raster(raster.width, raster.height, kind, Pieces::Rows, || {
            let mut folder = Folder::new(*self, raster, neutral);
            move |start, result: &mut [L]| folder.row(start / raster.width, result, operation)
        })
    }

    fn sum(&self, raster: &Raster) -> Expression {
        let Range { min, max } = raster.range.join(Range::of(0.0));
        let kind = Kind::holding(
            Range { min: min * self.size(), max: max * self.size() },
            raster.kind().is_whole(),
        );
        // A cell without data holds zero, so bytes can be added up as they are.
        if kind == Kind::Byte {
            self.fold(raster, kind, 0, u8::wrapping_add)
        } else {
            self.fold(raster, kind, 0.0, |a, b| a + b)
        }
        .into()
    }

    /// How many cells of each window have data.
    fn population(&self, raster: &Arc<Raster>) -> Expression {
        self.sum(&Expression::Raster(raster.clone()).apply(Operator::Has, 0.0).evaluate())
    }

    /// A statistic of each cell's window. A cell without data gets none.
    pub fn statistic(&self, raster: &Arc<Raster>, statistic: Statistic) -> Expression {
        let own = Expression::Raster(raster.clone());
        let extreme = |neutral, operation: fn(f64, f64) -> f64| {
            Expression::from(self.fold(raster, raster.kind(), neutral, operation))
                .apply(Operator::Mask, self.population(raster))
        };
        let result = match statistic {
            Statistic::Sum => self.sum(raster),
            Statistic::Count => self.sum(&own.apply(Operator::Ne, 0.0).evaluate()),
            Statistic::Mean => self.sum(raster).apply(Operator::Div, self.population(raster)),
            Statistic::Min => extreme(f64::INFINITY, |a, b| if b < a { b } else { a }),
            Statistic::Max => extreme(f64::NEG_INFINITY, |a, b| if b > a { b } else { a }),
        };
        if raster.has_nodata() {
            result.apply(Operator::Mask, own.apply(Operator::Has, 0.0))
        } else {
            result
        }
    }

    /// Each cell gives `rate` of its value away, in equal shares to its window. It keeps the
    /// shares of cells that are beyond the edge or have no data, so the total stays the same.
    pub fn diffuse(&self, raster: &Arc<Raster>, rate: f64) -> Expression {
        // What a cell gives to itself cancels out, and a window with its centre folds faster.
        let whole = Self { centre: true, ..*self };
        let (share, (width, height)) = (rate / (whole.size() - 1.0), (raster.width, raster.height));
        // Without nodata, only the edges take neighbours away, and a few rows show how.
        let present = match raster.has_nodata() {
            true => Expression::Raster(raster.clone()).apply(Operator::Has, 0.0).evaluate(),
            false => Raster::filled(width, height.min(2 * self.radius + 1), Kind::Byte, 1.0).into(),
        };
        let population = whole.sum(&present).evaluate();
        let row_like =
            |y: usize| y.min(self.radius).max((y + present.height).saturating_sub(height));

        let result = produce::raster(width, height, Kind::Float64, Pieces::Rows, || {
            let (mut folder, mut own, mut counts, mut counted) =
                (Folder::new(whole, raster, 0.0), vec![0.0; width], vec![0.0; width], None);
            let population = &population;
            move |start, result: &mut [f64]| {
                folder.row(start / width, result, |a, b| a + b);
                let like = row_like(start / width);
                if counted.replace(like) != Some(like) {
                    population.read(like * width, &mut counts);
                }
                let own = f64::view(raster).map_or_else(
                    || {
                        raster.read(start, &mut own);
                        &own[..]
                    },
                    |cells| &cells[start..],
                );
                for ((sum, own), count) in result.iter_mut().zip(own).zip(&counts) {
                    *sum = own + share * (*sum - count * own);
                }
            }
        });
        result.into()
    }
}

/// Folds windows a row at a time.
struct Folder<'a, L> {
    window: Window,
    bands: Vec<Band>,
    raster: &'a Raster,
    neutral: L,
    /// Rows that had to be converted.
    loaded: [Vec<L>; 3],
    /// The rows of one band combined, with a margin on each side.
    padded: Vec<L>,
}

impl<'a, L: Lane> Folder<'a, L> {
    fn new(window: Window, raster: &'a Raster, neutral: L) -> Self {
        let row = |margin| vec![neutral; raster.width + 2 * margin];
        Self {
            window,
            bands: window.bands(),
            raster,
            neutral,
            loaded: [0; 3].map(row),
            padded: row(window.radius),
        }
    }

    fn row(&mut self, y: usize, result: &mut [L], operation: impl Fn(L, L) -> L + Copy) {
        let Self { window: Window { radius: margin, wrap, .. }, raster, neutral, .. } = *self;
        let (width, height, view) = (raster.width, raster.height as isize, L::view(raster));
        let mut has_result = false;
        for band in &self.bands {
            let mut has_rows = false;
            for offsets in band.rows.chunks(3) {
                let (mut rows, mut count) = ([&[][..]; 3], 0);
                for (dy, loaded) in offsets.iter().zip(&mut self.loaded) {
                    let start = match y as isize + dy {
                        y if (0..height).contains(&y) => y as usize * width,
                        y if wrap => y.rem_euclid(height) as usize * width,
                        _ => continue,
                    };
                    rows[count] = view.map_or_else(
                        || load(raster, start, loaded, neutral),
                        |cells| &cells[start..],
                    );
                    count += 1;
                }
                merge(
                    &mut self.padded[margin..margin + width],
                    &rows[..count],
                    has_rows,
                    operation,
                );
                has_rows |= count > 0;
            }
            if wrap {
                self.padded.copy_within(width..width + margin, 0);
                self.padded.copy_within(margin..2 * margin, width + margin);
            }
            for shifts in band.shifts.chunks(3).filter(|_| has_rows) {
                let slices = [0, 1, 2]
                    .map(|at| shifts.get(at).map_or(&[][..], |&shift| &self.padded[shift..]));
                merge(result, &slices[..shifts.len()], has_result, operation);
                has_result = true;
            }
        }
        if !has_result {
            result.fill(neutral);
        }
    }
}

/// Reads a row, with `neutral` for nodata.
fn load<'a, L: Lane>(raster: &Raster, start: usize, row: &'a mut [L], neutral: L) -> &'a [L] {
    L::load(raster, start, row);
    if raster.has_nodata() {
        row.iter_mut().for_each(|value| *value = if value.is_nodata() { neutral } else { *value });
    }
    row
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::raster::tests::{any_raster, known, values};
    use proptest::prelude::*;

    fn members(raster: &Raster, window: Window, index: usize) -> Vec<f64> {
        let (width, height, radius) =
            (raster.width as isize, raster.height as isize, window.radius as isize);
        let offsets = (-radius..=radius).flat_map(|dy| (-radius..=radius).map(move |dx| (dx, dy)));
        let inside = |&(dx, dy): &(isize, isize)| match window.shape {
            _ if (dx, dy) == (0, 0) => window.centre,
            Shape::Moore => true,
            Shape::VonNeumann => dx.abs() + dy.abs() <= radius,
            Shape::Circle => dx * dx + dy * dy <= radius * radius,
        };
        (offsets.filter(inside))
            .map(|(dx, dy)| (index as isize % width + dx, index as isize / width + dy))
            .filter(|(x, y)| window.wrap || (0..width).contains(x) && (0..height).contains(y))
            .filter_map(|(x, y)| {
                known(raster.get((y.rem_euclid(height) * width + x.rem_euclid(width)) as usize))
            })
            .collect()
    }

    proptest! {
        #![proptest_config(crate::engine::seeded(300))]

        #[test]
        fn statistics_agree_with_listing_each_window(
            raster in any_raster(), radius in 1..4usize, centre: bool, wrap: bool,
            shape in prop::sample::select(&[Shape::Moore, Shape::VonNeumann, Shape::Circle][..]),
        ) {
            let wrap = wrap && 2 * radius < raster.width.min(raster.height);
            let (window, raster) = (Window { shape, radius, centre, wrap }, Arc::new(raster));
            for statistic in [Statistic::Sum, Statistic::Mean, Statistic::Min, Statistic::Max, Statistic::Count] {
                let expected = (0..raster.size()).map(|index| {
                    known(raster.get(index))?;
                    let members = members(&raster, window, index);
                    match statistic {
                        Statistic::Sum => Some(members.iter().sum()),
                        Statistic::Mean => known(members.iter().sum::<f64>() / members.len() as f64),
                        Statistic::Min => members.into_iter().reduce(f64::min),
                        Statistic::Max => members.into_iter().reduce(f64::max),
                        Statistic::Count => Some(members.iter().filter(|&&value| value != 0.0).count() as f64),
                    }
                });
                prop_assert_eq!(values(&window.statistic(&raster, statistic).evaluate()), expected.collect::<Vec<_>>());
            }

            let total = |raster: &Raster| values(raster).into_iter().flatten().sum::<f64>();
            prop_assert!((total(&window.diffuse(&raster, 0.7).evaluate()) - total(&raster)).abs() < 1e-9);
        }
    }
}
