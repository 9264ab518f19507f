//! The blocks of Societies and placements.

use super::Layout;

pub(super) const LAYOUTS: &[Layout] = &[];
