//! Fills a new raster in parallel, a piece at a time.
//!
//! Kernels compute in one of two lanes: bytes, when every value is known to fit and
//! none is missing, and otherwise doubles with NaN for nodata. A piece stays in the
//! first-level cache, and the loops over it are simple enough to vectorise.

use multiversion::multiversion;
use rayon::prelude::*;

use super::cells::each;
use super::{Cell, Cells, Kind, Range, Raster, spare};

/// The cells in a piece that may start anywhere.
pub(super) const PIECE: usize = 2048;

/// The pieces in one task. With 64 of them, no two tasks share a word of the nodata bits.
const TASK: usize = 64;

/// Waking a thread takes about as long as working through this many bytes.
const WORTH_A_THREAD: usize = 1 << 18;

/// How a kernel needs its work cut.
#[derive(Clone, Copy)]
pub(super) enum Pieces {
    Any,
    Rows,
}

/// A type to compute in.
pub(super) trait Lane: Cell {
    const HAS_NODATA: bool;

    fn load(raster: &Raster, start: usize, into: &mut [Self]);
    /// The cells themselves, if they need no conversion.
    fn view(raster: &Raster) -> Option<&[Self]>;
    fn store<T: Cell>(self) -> T;
    fn is_nodata(self) -> bool;
}

impl Lane for u8 {
    const HAS_NODATA: bool = false;

    fn view(raster: &Raster) -> Option<&[u8]> {
        if let Cells::Byte(cells) = &raster.cells { Some(cells) } else { None }
    }

    fn load(raster: &Raster, start: usize, into: &mut [u8]) {
        match &raster.cells {
            Cells::Byte(cells) => into.copy_from_slice(&cells[start..][..into.len()]),
            other => {
                each!(other, cells => convert(&cells[start..], into, |cell| u8::from_f64(cell.to_f64())))
            }
        }
    }

    #[inline(always)]
    fn store<T: Cell>(self) -> T {
        T::from_byte(self)
    }

    #[inline(always)]
    fn is_nodata(self) -> bool {
        false
    }
}

impl Lane for f64 {
    const HAS_NODATA: bool = true;

    fn view(raster: &Raster) -> Option<&[f64]> {
        if let (Cells::Float64(cells), false) = (&raster.cells, raster.has_nodata()) {
            Some(cells)
        } else {
            None
        }
    }

    fn load(raster: &Raster, start: usize, into: &mut [f64]) {
        each!(&raster.cells, cells => convert(&cells[start..], into, Cell::to_f64));
        let end = start + into.len();
        for word in start / 64..end.div_ceil(64).min(raster.missing.len()) {
            let mut bits = raster.missing[word];
            while bits != 0 {
                let at = (word * 64 + bits.trailing_zeros() as usize).wrapping_sub(start);
                if let Some(value) = into.get_mut(at) {
                    *value = f64::NAN;
                }
                bits &= bits - 1;
            }
        }
    }

    #[inline(always)]
    fn store<T: Cell>(self) -> T {
        T::from_f64(self)
    }

    #[inline(always)]
    fn is_nodata(self) -> bool {
        self.is_nan()
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn convert<A: Copy, B>(from: &[A], into: &mut [B], change: impl Fn(A) -> B) {
    for (to, &value) in into.iter_mut().zip(from) {
        *to = change(value);
    }
}

/// Replaces each of `into` by its combination with the same place in `other`.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn combine<L: Copy>(into: &mut [L], other: &[L], operation: impl Fn(L, L) -> L) {
    for (value, &other) in into.iter_mut().zip(other) {
        *value = operation(*value, other);
    }
}

/// Combines up to three slices place by place, in one pass. With `adds`, `into` takes part too.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn merge<L: Copy>(
    into: &mut [L],
    slices: &[&[L]],
    adds: bool,
    operation: impl Fn(L, L) -> L,
) {
    let join = |old: L, new: L| if adds { operation(old, new) } else { new };
    match *slices {
        [a] => into.iter_mut().zip(a).for_each(|(to, &a)| *to = join(*to, a)),
        [a, b] => into
            .iter_mut()
            .zip(a)
            .zip(b)
            .for_each(|((to, &a), &b)| *to = join(*to, operation(a, b))),
        [a, b, c] => (into.iter_mut().zip(a).zip(b).zip(c))
            .for_each(|(((to, &a), &b), &c)| *to = join(*to, operation(operation(a, b), c))),
        _ => {}
    }
}

/// The range of some cells. Separate running bounds let the comparisons vectorise.
#[multiversion(targets("x86_64+avx2"))]
fn range_of<T: Cell>(cells: &[T]) -> Range {
    let Some(&first) = cells.first() else { return Range::EMPTY };
    let (mut low, mut high) = ([first; 32], [first; 32]);
    let (groups, rest) = cells.as_chunks::<32>();
    for group in groups {
        for at in 0..32 {
            low[at] = if group[at] < low[at] { group[at] } else { low[at] };
            high[at] = if group[at] > high[at] { group[at] } else { high[at] };
        }
    }
    let mut ends = (first, first);
    for &cell in low.iter().chain(&high).chain(rest) {
        ends =
            (if cell < ends.0 { cell } else { ends.0 }, if cell > ends.1 { cell } else { ends.1 });
    }
    Range { min: ends.0.to_f64(), max: ends.1.to_f64() }
}

/// Sets the bit of each value that is missing, counting from bit `offset`.
#[multiversion(targets("x86_64+avx2"))]
fn mark<T: Copy>(
    values: &[T],
    offset: usize,
    bits: &mut [u64],
    is_missing: impl Fn(T) -> bool,
) -> bool {
    let any = values.iter().fold(false, |any, &value| any | is_missing(value));
    if !any {
        return false;
    }
    for (at, group) in (offset..).step_by(64).zip(values.chunks(64)) {
        let mut flags = [0; 64];
        flags.iter_mut().zip(group).for_each(|(flag, &value)| *flag = is_missing(value).into());
        // The multiplication gathers the low bits of eight bytes into the top one.
        let pack = |eight: &[u8; 8]| {
            (u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
        };
        let word = u64::from_le_bytes(std::array::from_fn(|byte| pack(&flags.as_chunks().0[byte])));
        bits[at / 64] |= word << (at % 64);
        if at % 64 + group.len() > 64 {
            bits[at / 64 + 1] |= word >> (64 - at % 64);
        }
    }
    any
}

/// Runs `task` on parts of the cells with their nodata bits, and gathers what each found.
fn in_tasks<T: Cell>(
    cells: &mut [T],
    length: usize,
    task: impl Fn(usize, &mut [T], &mut [u64]) -> Range + Sync,
) -> (Vec<u64>, Range) {
    let words = cells.len().div_ceil(64);
    let found: Vec<(Range, Vec<u64>)> = (cells.par_chunks_mut(length).enumerate())
        .with_min_len(WORTH_A_THREAD / (length * size_of::<T>()) + 1)
        .map(|(number, part)| {
            let mut bits = vec![0; length / 64];
            let range = task(number * length, part, &mut bits);
            (range, if bits.iter().all(|&word| word == 0) { Vec::new() } else { bits })
        })
        .collect();

    let mut missing = Vec::new();
    for (number, (_, bits)) in found.iter().enumerate().filter(|(_, found)| !found.1.is_empty()) {
        missing.resize(words, 0);
        missing[number * length / 64..].iter_mut().zip(bits).for_each(|(word, bits)| *word = *bits);
    }
    (missing, found.iter().fold(Range::EMPTY, |range, found| range.join(found.0)))
}

/// Finds the cells without data and zeroes them. Returns their bits and the range of all cells.
pub(super) fn survey<T: Cell>(cells: &mut [T], nodata: Option<f64>) -> (Vec<u64>, Range) {
    // A marker of single precision is often written with too few or too many digits.
    let is_single = size_of::<T>() == 4 && T::from_f64(0.5).to_f64() == 0.5;
    let marker = nodata
        .filter(|&value| !value.is_nan() && (is_single || T::from_f64(value).to_f64() == value));
    let marker = marker.map(T::from_f64);
    let (has_marker, marker) = (marker.is_some(), marker.unwrap_or_default());
    let is_missing =
        move |cell: T| has_marker & (cell == marker) | cell.partial_cmp(&cell).is_none();
    in_tasks(cells, PIECE * TASK, |_, part, bits| {
        if mark(part, 0, bits, is_missing) {
            part.iter_mut()
                .for_each(|cell| *cell = if is_missing(*cell) { T::default() } else { *cell });
        }
        range_of(part)
    })
}

/// Makes a raster. Each task gets a kernel, which fills the piece that starts at an index.
pub(super) fn raster<L: Lane, Kernel: FnMut(usize, &mut [L])>(
    width: usize,
    height: usize,
    kind: Kind,
    pieces: Pieces,
    kernel: impl Fn() -> Kernel + Sync,
) -> Raster {
    let length = match pieces {
        Pieces::Any => PIECE,
        Pieces::Rows => width,
    };
    let mut cells = spare::take(kind, width * height);
    let (missing, range) = each!(&mut cells, cells => in_tasks(cells, length * TASK, |start, part, bits| {
        let (mut fill, mut lane) = (kernel(), vec![L::default(); length]);
        for (number, piece) in part.chunks_mut(length).enumerate() {
            let lane = &mut lane[..piece.len()];
            fill(start + number * length, lane);
            if L::HAS_NODATA {
                mark(lane, number * length, bits, L::is_nodata);
            }
            convert(lane, piece, L::store);
        }
        // Only whole numbers need a range, to choose a type for what is made of them.
        if kind == Kind::Float64 { Range::ALL } else { range_of(part) }
    }));
    Raster { width, height, cells, missing, range }
}
