//! The exact straight-line distance to the nearest marked cell, in linear time.
//!
//! Felzenszwalb and Huttenlocher's method: distances within each column, and then,
//! along each row, the lower envelope of the parabolas that those give.

use super::produce::{self, Pieces};
use super::{Kind, Raster};

const FAR: u32 = u32::MAX;

/// From the centre of each cell to that of the nearest which is not zero, for cells of a
/// given width and height. Nodata is no barrier, and all is nodata if nothing is marked.
pub fn to_marked(raster: &Raster, (dx, dy): (f64, f64)) -> Raster {
    let (width, height) = (raster.width, raster.height);
    let mut rows_away = vec![FAR; raster.size()];
    for index in 0..raster.size() {
        let above =
            index.checked_sub(width).map_or(FAR, |above| rows_away[above].saturating_add(1));
        rows_away[index] = if raster.is_set(index) { 0 } else { above };
    }
    for index in (0..raster.size() - width).rev() {
        rows_away[index] = rows_away[index].min(rows_away[index + width].saturating_add(1));
    }

    let rows_away = &rows_away;
    produce::raster(width, height, Kind::Float64, Pieces::Rows, || {
        // The column of each parabola, its height there, and where it starts to be lowest.
        let mut envelope: Vec<(f64, f64, f64)> = Vec::new();
        move |start, result: &mut [f64]| {
            envelope.clear();
            for (x, &away) in
                rows_away[start..][..width].iter().enumerate().filter(|(_, away)| **away != FAR)
            {
                let (x, lift) = (x as f64 * dx, (f64::from(away) * dy).powi(2));
                let mut from = f64::NEG_INFINITY;
                while let Some(&(other, other_lift, other_from)) = envelope.last() {
                    from = (lift - other_lift) / (2.0 * (x - other)) + (x + other) / 2.0;
                    if from > other_from {
                        break;
                    }
                    envelope.pop();
                }
                envelope.push((x, lift, from));
            }

            let mut lowest = 0;
            for (column, distance) in result.iter_mut().enumerate() {
                let x = column as f64 * dx;
                while envelope.get(lowest + 1).is_some_and(|next| next.2 < x) {
                    lowest += 1;
                }
                let nearest = envelope.get(lowest).filter(|_| !raster.is_missing(start + column));
                *distance = nearest
                    .map_or(f64::NAN, |(other, lift, _)| ((x - other).powi(2) + lift).sqrt());
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::raster::tests::{any_raster, known, values};
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::engine::seeded(300))]

        #[test]
        fn agrees_with_trying_every_marked_cell(raster in any_raster()) {
            let place = |index: usize| ((index % raster.width) as f64 * 2.0, (index / raster.width) as f64 * 3.0);
            let expected = (0..raster.size()).map(|index| {
                known(raster.get(index))?;
                let marked = (0..raster.size()).filter(|&other| raster.is_set(other)).map(place);
                marked.map(|(x, y)| ((x - place(index).0).powi(2) + (y - place(index).1).powi(2)).sqrt()).reduce(f64::min)
            });
            prop_assert_eq!(values(&to_marked(&raster, (2.0, 3.0))), expected.collect::<Vec<_>>());
        }
    }
}
