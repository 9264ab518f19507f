//! terrars runs simulation models written in Lua with TerraME's objects.
//!
//! Each module uses only those listed before it: [`engine`], [`host`], [`cli`].

pub mod cli;
pub mod engine;
pub mod files;
pub mod host;
