//! Keeps the storage of the last few rasters that were dropped, to use it for new ones.
//!
//! A model makes rasters of one size at every step. Fresh memory would have to be mapped
//! and cleared each time, which takes longer than most kernels.

use std::sync::Mutex;

use super::{Cells, Kind};

/// Once the list holds this many bytes, the oldest storage is freed. The latest two always stay.
const MAX_BYTES: usize = 32 << 20;
const MAX_COUNT: usize = 128;

static SPARE: Mutex<Vec<Cells>> = Mutex::new(Vec::new());

/// Storage that may hold old values.
pub(super) fn take(kind: Kind, count: usize) -> Cells {
    let reused = SPARE.lock().ok().and_then(|mut spare| {
        let at = spare.iter().rposition(|cells| (cells.kind(), cells.len()) == (kind, count))?;
        Some(spare.remove(at))
    });
    reused.unwrap_or_else(|| kind.zeros(count))
}

pub(super) fn give(cells: Cells) {
    let Ok(mut spare) = SPARE.lock() else { return };
    spare.push(cells);
    let bytes = |spare: &[Cells]| {
        spare.iter().map(|cells| cells.len() * cells.kind().bytes()).sum::<usize>()
    };
    while spare.len() > MAX_COUNT || spare.len() > 2 && bytes(&spare) > MAX_BYTES {
        spare.remove(0);
    }
}
