//! Compiles the API to LuaJIT's bytecode, since parsing it would be half the time of a short run.
//! It also makes Cargo rebuild when an embedded file changes.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=lua");
    println!("cargo::rerun-if-changed=models");
    println!("cargo::rerun-if-changed=src/host/released");

    // Bytecode for 64 bits does not load on 32, so such a cross-build embeds the source instead.
    let is_portable = env::var("CARGO_CFG_TARGET_POINTER_WIDTH")? == usize::BITS.to_string();
    let (lua, out, mut arms) = (mlua::Lua::new(), env::var("OUT_DIR")?, String::new());
    for entry in walkdir::WalkDir::new("lua").sort_by_file_name() {
        let path = entry?.into_path();
        let Some(stem) =
            path.strip_prefix("lua")?.to_str().and_then(|path| path.strip_suffix(".lua"))
        else {
            continue;
        };
        let (name, source) = (stem.replace(['/', '\\'], "."), fs::read(&path)?);
        let chunk = lua.load(&source).set_name(format!("=terrars:{name}")).into_function()?;
        let file = Path::new(&out).join(format!("{name}.chunk"));
        fs::write(&file, if is_portable { chunk.dump(false) } else { source })?;
        writeln!(arms, "{name:?} => Some(include_bytes!({file:?})),")?;
    }
    let function = format!(
        "fn compiled(name: &str) -> Option<&'static [u8]> {{ match name {{ {arms} _ => None }} }}"
    );
    Ok(fs::write(Path::new(&out).join("compiled.rs"), function)?)
}
