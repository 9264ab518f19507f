//! What a sweep asks of Slurm's commands, which scripts stand in for. `tests/slurm` has real ones.

use std::os::unix::fs::PermissionsExt;

use crate::support::{Folder, Ran};

#[test]
fn every_command_gets_the_cluster_and_the_throttle_holds() {
    let folder = Folder::with(
        "M = Model{a = 1, finalTime = 1, init = function() end, execute = function() end}",
    );
    for (name, answer) in [
        ("scontrol", "echo 'MaxArraySize = 2'"),
        ("sbatch", "echo \"$(grep -c sbatch calls);far\""),
        (
            "squeue",
            "[ -e woken ] && echo 1_0 && exit; touch woken; echo 'Socket timed out' >&2; exit 1",
        ),
    ] {
        let path = format!("bin/{name}");
        folder.write(&path, format!("#!/bin/sh\necho {name} \"$@\" >> calls\n{answer}\n"));
        std::fs::set_permissions(folder.path(&path), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let path = format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap());
    let line = "sweep model.lua --vary a=1:4 --record a --seed 1 --out s --slurm --parts 4 --detach -- -M far --array=%3";
    for _ in 0..2 {
        Ran::of(folder.command(line).env("PATH", &path)).output();
    }

    let calls = folder.read("calls");
    let calls: Vec<_> = calls.lines().collect();
    assert_eq!(calls[0], "scontrol --clusters=far show config");
    assert!(calls[1].ends_with("--array=0-1%3"), "{calls:?}");
    assert!(
        calls[2].ends_with("--array=0-1%3 --dependency=afterany:1 --clusters=far"),
        "{calls:?}"
    );
    // The first squeue timed out, and nothing was submitted twice.
    assert_eq!(calls.len(), 6, "{calls:?}");
    assert!(
        calls[3..]
            .iter()
            .all(|call| call.starts_with("squeue") && call.ends_with("--clusters=far"))
    );
}
