//! terrars runs simulation models written in Lua with TerraME's objects.
//!
//! Each module uses only those listed before it: [`engine`], [`data`], [`render`], [`viewer`],
//! [`compiler`], [`host`], [`experiment`], [`cli`].

pub mod cli;
pub mod compiler;
pub mod data;
pub mod engine;
pub mod experiment;
pub mod host;
pub mod render;
pub mod viewer;
