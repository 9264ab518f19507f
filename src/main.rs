//! The `terrars` command.

fn main() -> std::process::ExitCode {
    terrars::cli::main()
}
