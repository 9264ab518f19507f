//! The structures of a simulation, free of Lua and of files.
//!
//! Cells, agents and events appear here only as indices from zero. Their
//! attributes are the rows of columns.

pub mod adjacency;
pub mod block;
pub mod borders;
pub mod buckets;
pub mod column;
pub mod continuous;
pub mod distribution;
pub mod grid;
pub mod neighborhood;
pub mod neighbors;
pub mod network;
pub mod occupancy;
pub mod order;
pub mod placement;
pub mod queue;
pub mod random;
pub mod raster;
pub mod time;
pub mod totals;
mod twister;

/// Property tests draw the same cases on every run.
#[cfg(test)]
pub(crate) fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(2008),
        failure_persistence: None,
        ..Default::default()
    }
}
