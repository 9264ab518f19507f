//! Something that spreads from cell to cell by chance, such as fire.
//!
//! It takes time in proportion to the cells that it reaches, and draws in a fixed order.

use super::{Cells, Raster};
use crate::engine::random::Generator;

/// How far something has spread.
pub struct Spread {
    /// For each cell, the number of the start that reached it, or zero.
    pub origins: Raster,
    /// The round in which it was reached, from zero; nodata if it never was.
    pub rounds: Raster,
}

/// In each round, every cell reached in the one before passes to each neighbour with that
/// neighbour's probability in `chances`. Nothing passes to a cell without data.
pub fn from(
    starts: &[usize],
    chances: &Raster,
    corners: bool,
    rounds: u32,
    rng: &mut Generator,
) -> Spread {
    let (mut origins, mut reached) = (vec![0; chances.size()], vec![-1; chances.size()]);
    let mut front = Vec::new();
    for (number, &start) in (1..).zip(starts) {
        if !chances.get(start).is_nan() && origins[start] == 0 {
            (origins[start], reached[start]) = (number, 0);
            front.push(start);
        }
    }

    let mut round = 0;
    while !front.is_empty() && round < rounds {
        round += 1;
        for cell in std::mem::take(&mut front) {
            for other in chances.around(cell, corners) {
                if origins[other] == 0 && rng.unit() < chances.get(other) {
                    (origins[other], reached[other]) = (origins[cell], round as i32);
                    front.push(other);
                }
            }
        }
    }
    let raster =
        |cells, nodata| Raster::new(chances.width, chances.height, Cells::Int32(cells), nodata);
    Spread {
        origins: raster(origins, None).masked_like(chances),
        rounds: raster(reached, Some(-1.0)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::raster::{Kind, statistics};

    #[test]
    fn one_round_from_an_inner_cell_reaches_one_plus_eight_p() {
        let (chances, rng) = (Raster::filled(3, 3, Kind::Float64, 0.25), &mut Generator::new(1));
        let total: f64 = (0..4000)
            .map(|_| statistics::of(&from(&[4], &chances, true, 1, rng).origins).sum)
            .sum();
        assert!((total / 4000.0 - 3.0).abs() < 0.08, "{total}");
    }

    #[test]
    fn certain_spread_arrives_by_distance_and_stops_at_nodata() {
        let chances = Raster::from_values(5, 1, vec![1.0, 1.0, 1.0, f64::NAN, 1.0], None);
        let spread = from(&[0], &chances, false, u32::MAX, &mut Generator::new(1));
        assert_eq!((spread.rounds.get(2), spread.origins.get(4)), (2.0, 0.0));
        assert!(spread.rounds.get(4).is_nan() && spread.origins.get(3).is_nan());
    }
}
