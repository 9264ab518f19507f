//! The blocks of stores and spaces.

use super::{Layout, layout};
use crate::engine::column::Column;
use crate::engine::grid::Grid;
use crate::engine::neighbors::Neighbors;

pub(super) const LAYOUTS: &[Layout] =
    &[layout::<Column>(), layout::<Grid>(), layout::<Neighbors>()];
