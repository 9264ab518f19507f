//! Many runs of one model: sweeps and calibration, on this machine or on a cluster.
//!
//! Each run has a fresh Lua state in a worker process, so that it can hang or crash alone.

pub mod calibration;
pub mod calibration_report;
pub mod design;
mod effects;
mod evolution;
pub mod factor;
pub mod failures;
pub mod journal;
pub mod known_inputs;
pub mod objective;
mod plots;
pub mod pool;
pub mod progress;
pub mod repeat;
pub mod sampling;
pub mod slurm;
mod statistics;
pub mod study;
pub mod sweep_report;
pub mod tables;
pub mod warnings;
pub mod worker;
