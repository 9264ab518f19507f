//! The blocks of Rasters.

use super::Layout;

pub(super) const LAYOUTS: &[Layout] = &[];
