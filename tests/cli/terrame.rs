//! Whole models give the output that TerraME gave, when they draw its random numbers.
//!
//! `outputs.tsv` was recorded from TerraME 2.0's Lua layer on Lua 5.3, with Boost's generators and
//! stand-ins for its C++ objects.

use crate::support::Folder;

#[test]
fn eight_models_print_what_terrame_printed() {
    let home = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/terrame");
    let outputs = std::fs::read_to_string(format!("{home}/outputs.tsv")).unwrap();
    let rows: Vec<_> = outputs.lines().skip(1).map(|row| row.split_once('\t').unwrap()).collect();
    assert_eq!(rows.len(), 8);
    for (model, expected) in rows {
        let folder = Folder::with(std::fs::read(format!("{home}/{model}.lua")).unwrap());
        let printed = folder.terrars("run model.lua --rng terrame --out none").output();
        assert_eq!(printed.trim_end(), expected, "{model}");
    }
}
