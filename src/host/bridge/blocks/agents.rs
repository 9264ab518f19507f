//! The blocks of Societies and placements.

use super::{Layout, layout};
use crate::engine::adjacency::Adjacency;
use crate::engine::continuous::Plane;

pub(super) const LAYOUTS: &[Layout] = &[layout::<Adjacency>(), layout::<Plane>()];
