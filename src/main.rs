//! The `terrars` command.

/// Lua allocates through Rust. This allocator keeps tables of one size together, on
/// huge pages, which shortens every walk over cells or agents.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    terrars::cli::main()
}
