//! Compiles a modeller's rule for cells to machine code that works on columns.
//!
//! ```text
//! source -> syntax -> lower -> simplify -> (lanes) -> machine
//! ```
//!
//! [`lower`] runs at the start of every loop, and reads the model's functions, variables and tables
//! as they are then. So nothing that it assumes needs a guard. Only machine code is kept from loop
//! to loop, by the [`ir::Kernel`] that it was made from; numbers that may change are not part of that.
//!
//! Compiled code raises no errors and never calls Lua. Where it meets anything that it cannot do, it
//! *exits*: [`run`] takes back what it did for that cell, and Lua runs the rule on the cell instead.

pub mod ir;
mod lanes;
pub mod lower;
mod machine;
pub mod run;
mod schedule;
mod simplify;
pub mod syntax;
pub mod world;
