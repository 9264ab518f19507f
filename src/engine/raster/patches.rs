//! Connected patches of equal cells.

use super::{Cells, Raster};

/// Numbers the patches from one, in the order in which rows from the north meet them, and
/// gives their count. Zero is the background. With `corners`, cells also touch diagonally.
pub fn label(raster: &Raster, corners: bool) -> (Raster, u32) {
    let mut labels = vec![0; raster.size()];
    let (mut count, mut open) = (0, Vec::new());
    for first in 0..raster.size() {
        if labels[first] != 0 || !raster.is_set(first) {
            continue;
        }
        count += 1;
        labels[first] = count;
        open.push(first as u32);
        let value = raster.get(first);
        while let Some(cell) = open.pop() {
            for other in raster.around(cell as usize, corners) {
                if labels[other] == 0 && raster.get(other) == value {
                    labels[other] = count;
                    open.push(other as u32);
                }
            }
        }
    }
    (
        Raster::new(raster.width, raster.height, Cells::Int32(labels), None).masked_like(raster),
        count as u32,
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::raster::tests::{known, values};

    #[test]
    fn only_equal_cells_that_touch_share_a_patch() {
        let raster = Raster::from_values(3, 2, vec![1.0, 0.0, 2.0, f64::NAN, 1.0, 2.0], None);
        let (by_sides, by_corners) = (label(&raster, false), label(&raster, true));
        assert_eq!(values(&by_sides.0), [1.0, 0.0, 2.0, f64::NAN, 3.0, 2.0].map(known));
        assert_eq!((by_sides.1, by_corners.1), (3, 2));
    }
}
