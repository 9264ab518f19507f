//! The blocks of stores and spaces.

use super::Layout;

pub(super) const LAYOUTS: &[Layout] = &[];
