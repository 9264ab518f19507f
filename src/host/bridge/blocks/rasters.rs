//! The blocks of Rasters.

use super::Layout;
use crate::host::bridge::exchange::SharedRaster;

pub(super) const LAYOUTS: &[Layout] = &[super::layout::<SharedRaster>()];
