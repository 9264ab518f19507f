//! Makes Cargo rebuild when an embedded Lua file changes.

fn main() {
    println!("cargo::rerun-if-changed=lua");
    println!("cargo::rerun-if-changed=models");
    println!("cargo::rerun-if-changed=released");
}
