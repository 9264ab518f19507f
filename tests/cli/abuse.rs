//! Models that call the API at random, and overwrite its private fields.

use crate::support::{Folder, Ran};

#[test]
fn no_sequence_of_calls_crashes() {
    let folder = Folder::with(include_str!("abuse.lua"));
    for seed in 1..=12 {
        // `Ran` refuses a run that a signal has ended.
        let ran = Ran::of(
            &mut folder.command(&format!("run model.lua --seed {seed} --out none --quiet")),
        );
        let is_caught = ran.status == 1 && ran.err.contains("changed a private field");
        assert!(
            is_caught || ran.status == 0 && ran.out.contains("survived"),
            "seed {seed}: {ran:?}"
        );
        assert!(!ran.err.contains("panicked"), "seed {seed}: {}", ran.err);
    }
}
