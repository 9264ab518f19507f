//! A raster as a block of a snapshot. `docs/snapshots/raster.md` fixes its layout.

use anyhow::{Result, bail, ensure};

use super::{Cells, MAX_CELLS, Range, Raster, cells};
use crate::engine::block::{Block, Reader, Writer};

impl Block for Raster {
    const TAG: &'static str = "raster";

    fn write(&self, into: &mut Writer) -> Result<()> {
        into.number(u32::try_from(self.width)?);
        into.number(u32::try_from(self.height)?);
        into.number::<u8>(match self.cells {
            Cells::Byte(_) => 0,
            Cells::Int16(_) => 1,
            Cells::Int32(_) => 2,
            Cells::Float32(_) => 3,
            Cells::Float64(_) => 4,
        });
        into.number([self.range.min, self.range.max]);
        cells::each!(&self.cells, cells => into.list(cells));
        into.list(&self.missing);
        Ok(())
    }

    fn read(from: &mut Reader) -> Result<Self> {
        let [width, height] = from.number::<[u32; 2]>()?.map(|side| side as usize);
        let (kind, range) = (from.number::<u8>()?, Range { min: from.real()?, max: from.real()? });
        let cells = match kind {
            0 => Cells::Byte(from.list()?),
            1 => Cells::Int16(from.list()?),
            2 => Cells::Int32(from.list()?),
            3 => Cells::Float32(from.list()?),
            4 => Cells::Float64(from.list()?),
            _ => bail!("its cells are of no known type"),
        };
        let (missing, size) = (from.list::<u64>()?, width * height);
        ensure!(
            (1..=MAX_CELLS).contains(&size)
                && cells.len() == size
                && [0, size.div_ceil(64)].contains(&missing.len()),
            "its cells do not fit its size"
        );
        let mut raster = Self::new(width, height, cells, None);
        ensure!(!raster.has_nodata(), "a cell holds NaN");
        (raster.missing, raster.range) = (missing, range);
        Ok(raster)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_layout_is_the_documented_one() {
        let raster = Raster::from_values(3, 1, vec![258.0, f64::NAN, -1.0], None);
        let parts: [&[u8]; 7] = [
            &[3, 0, 0, 0, 1, 0, 0, 0, 1],
            &(-1f64).to_le_bytes(),
            &258f64.to_le_bytes(),
            &3u64.to_le_bytes(),
            &[2, 1, 0, 0, 255, 255],
            &1u64.to_le_bytes(),
            &2u64.to_le_bytes(),
        ];
        let (mut bytes, mut written) = (parts.concat(), Writer::default());
        raster.write(&mut written).unwrap();
        assert_eq!(written.0, bytes);
        assert_eq!(<Raster as Block>::read(&mut Reader(&bytes)).unwrap(), raster);
        bytes[0] = 4;
        assert!(<Raster as Block>::read(&mut Reader(&bytes)).is_err());
    }
}
