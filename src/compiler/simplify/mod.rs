//! Passes that make a kernel faster and change nothing that it does.

mod flatten;
mod interior;
mod prune;
mod selects;

pub use interior::for_interior;
pub use selects::replace_branches;

use super::ir::Kernel;

/// The passes that every kernel gets. The others depend on how it will be run.
pub fn simplify(kernel: &mut Kernel) {
    kernel.steps = flatten::flatten(std::mem::take(&mut kernel.steps));
    prune::prune(kernel);
}
