//! The neighbours of every cell of a space.
//!
//! On a rectangle, all cells away from the edges have their neighbours at the same offsets. So
//! only the edges are listed, and a neighbourhood costs as much as the border of its space.

use anyhow::{Context, Result, bail};

use super::adjacency::Adjacency;
use super::block::{Block, Reader, Writer};
use super::grid::{Grid, Point};
use super::neighborhood::{Shape, Stencil};

/// The cells of a rectangle whose windows lie inside it.
#[derive(Clone, Copy, Debug)]
pub struct Interior {
    width: u32,
    height: u32,
    /// How many columns and rows on each side are edges.
    margin: (u32, u32),
}

impl Interior {
    /// `None` unless both grids are the same rectangle, and it has room for a whole window.
    pub fn of(source: &Grid, target: &Grid, reach: (u32, u32)) -> Option<Self> {
        let (width, height) =
            source.as_rectangle().filter(|&size| Some(size) == target.as_rectangle())?;
        let fits = |size: u32, reach: u32| u64::from(size) > 2 * u64::from(reach);
        (fits(width, reach.0) && fits(height, reach.1)).then_some(Self {
            width,
            height,
            margin: reach,
        })
    }

    fn size(&self) -> (u32, u32) {
        (self.width - 2 * self.margin.0, self.height - 2 * self.margin.1)
    }

    pub fn count(&self) -> usize {
        self.size().0 as usize * self.size().1 as usize
    }

    pub fn first(&self) -> Point {
        (self.margin.0 as i32, self.margin.1 as i32)
    }

    /// The other cells of the rectangle, in their order.
    pub fn edges(self) -> impl Iterator<Item = Point> {
        (0..self.width).flat_map(move |x| {
            let skipped =
                if x.wrapping_sub(self.margin.0) < self.size().0 { self.size().1 } else { 0 };
            let rows = (0..self.margin.1).chain(self.margin.1 + skipped..self.height);
            rows.map(move |y| (x as i32, y as i32))
        })
    }

    /// The position of a cell among the [`Self::edges`], unless it is inside.
    #[inline(always)]
    fn edge(&self, cell: u32) -> Option<u32> {
        let (columns, rows) = self.size();
        let (x, y) = (cell / self.height, cell % self.height);
        let is_between = x.wrapping_sub(self.margin.0) < columns;
        if is_between && y.wrapping_sub(self.margin.1) < rows {
            return None;
        }
        let passed = x.saturating_sub(self.margin.0).min(columns)
            + u32::from(is_between && y >= self.margin.1);
        Some(cell - passed * rows)
    }
}

#[derive(Clone, Debug)]
struct Regular {
    stencil: Stencil,
    interior: Interior,
    /// What to add to an inner cell to get each of its neighbours, with wrapping.
    offsets: Vec<u32>,
}

/// For each cell, a list of cells.
#[derive(Clone, Debug)]
pub struct Neighbors {
    regular: Option<Regular>,
    /// A row for each cell that is not in the interior.
    listed: Adjacency,
}

impl From<Adjacency> for Neighbors {
    fn from(listed: Adjacency) -> Self {
        Self { regular: None, listed }
    }
}

impl Neighbors {
    pub(super) fn regular(
        stencil: Stencil,
        interior: Interior,
        offsets: Vec<u32>,
        edges: Adjacency,
    ) -> Self {
        Self { regular: Some(Regular { stencil, interior, offsets }), listed: edges }
    }

    /// The neighbours of a cell, as a number to add to each of a list, with wrapping.
    #[inline(always)]
    pub fn relative(&self, cell: u32) -> (u32, &[u32]) {
        let Some(Regular { interior, offsets, .. }) = &self.regular else {
            return (0, self.listed.row(cell));
        };
        interior.edge(cell).map_or((cell, offsets), |edge| (0, self.listed.row(edge)))
    }

    /// The neighbours of a cell; none if there is no such cell.
    #[inline(always)]
    pub fn of(&self, cell: u32) -> impl ExactSizeIterator<Item = u32> {
        let (base, offsets) = self.relative(cell);
        offsets.iter().map(move |offset| base.wrapping_add(*offset))
    }

    /// What to add to a cell of the interior to get each of its neighbours; none without an interior.
    pub fn offsets(&self) -> Option<&[u32]> {
        self.regular.as_ref().map(|regular| &regular.offsets[..])
    }

    /// Whether a cell is in the interior, and the first later cell of which that may not hold.
    pub fn stretch(&self, cell: u32) -> (bool, u32) {
        let Some(Regular { interior, .. }) = &self.regular else { return (false, u32::MAX) };
        let Interior { height, margin: (_, margin), .. } = *interior;
        let (is_inside, y) = (interior.edge(cell).is_none(), cell % height);
        let end = match y {
            _ if is_inside => height - margin,
            _ if y < margin => margin,
            _ => height + margin,
        };
        (is_inside, cell - y + end)
    }

    /// The total of some values over the neighbours of a cell.
    #[inline]
    pub fn sum<T: Copy + Into<u32>>(&self, cell: u32, values: &[T]) -> u32 {
        self.of(cell).map(|other| values.get(other as usize).map_or(0, |&value| value.into())).sum()
    }

    /// The number of cells.
    pub fn rows(&self) -> usize {
        self.listed.rows().len()
            + self.regular.as_ref().map_or(0, |regular| regular.interior.count())
    }

    /// The number of links.
    pub fn total(&self) -> usize {
        let inner = self
            .regular
            .as_ref()
            .map_or(0, |regular| regular.interior.count() * regular.offsets.len());
        inner + self.listed.targets().len()
    }

    /// The number of links before those of a cell, unless there is an interior.
    pub fn start(&self, cell: u32) -> Option<usize> {
        self.regular.is_none().then(|| self.listed.start(cell))
    }
}

impl Block for Neighbors {
    const TAG: &'static str = "neighbors";

    fn write(&self, into: &mut Writer) -> Result<()> {
        into.number(u8::from(self.regular.is_some()));
        let Some(Regular { stencil, interior, .. }) = &self.regular else {
            return self.listed.write(into);
        };
        into.number(stencil.shape as u8);
        into.number([stencil.reach.0, stencil.reach.1]);
        into.number([stencil.centre, stencil.wrap].map(u8::from));
        into.number([interior.width, interior.height]);
        Ok(())
    }

    fn read(from: &mut Reader) -> Result<Self> {
        match from.number::<u8>()? {
            0 => return Ok(Adjacency::read(from)?.into()),
            1 => {}
            _ => bail!("its kind is unknown"),
        }
        let shape =
            *Shape::ALL.get(usize::from(from.number::<u8>()?)).context("its shape is unknown")?;
        let reach = from.number::<[u32; 2]>()?.into();
        let [centre, wrap] = from.number::<[u8; 2]>()?.map(|flag| flag != 0);
        let grid = Grid::read_rectangle(from)?;
        Stencil { shape, reach, centre, wrap }
            .connect(&grid, &grid)
            .context("it has too many links")
    }
}
