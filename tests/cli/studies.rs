//! What makes the runs of an experiment comparable: their inputs, their own files and their warnings.

use crate::support::{Folder, Ran};

/// A Model with a parameter `a`, whose one step is `step`.
fn model(step: &str) -> String {
    format!(
        "M = Model{{a = 1, finalTime = 1, init = function() end, execute = function(m) {step} end}}"
    )
}

const GRID: &str = "ncols 1\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n5\n";

#[test]
fn a_study_is_refused_once_anything_that_a_run_has_read_changes() {
    let cases = [
        ("dofile('k.lua')", "k.lua"),
        ("require('k')", "k.lua"),
        ("pcall(require, 'new')", "new.lua"),
        ("io.open('k.lua'):read('a')", "k.lua"),
        ("io.open('new')", "new"),
        ("io.lines('k.lua')()", "k.lua"),
        ("io.input('k.lua')", "k.lua"),
        ("File('k.lua'):readLine()", "k.lua"),
        ("File('k.lua'):copy(File('mine'))", "k.lua"),
        ("File('data/t.csv'):read()", "data/t.csv"),
        ("CellularSpace{file = 'data/t.csv'}", "data/t.csv"),
        ("Raster{file = 'r.asc'}", "r.asc"),
        ("Raster{file = 'r.asc'}", "r.prj"),
        ("isFile('new')", "new"),
        ("Directory('data'):list()", "data/new"),
    ];
    for (read, changed) in cases {
        // Only a run in the middle of the design reads it.
        let folder = Folder::with(model(&format!("if m.a == 3 then {read} end")));
        folder.write("k.lua", "return 1");
        folder.write("data/t.csv", "x,y,rain\n0,0,1\n");
        folder.write("r.asc", GRID);
        let line = "sweep model.lua --vary a=1:4 --seed 1 --jobs 1 --out s --shard";
        folder.terrars(&format!("{line} 1/2")).output();
        folder.write(changed, "return 2");
        let named = changed.trim_end_matches("/new");
        folder.terrars(&format!("{line} 2/2")).says(2, &[&format!("{named}' has changed")]);
    }
}

#[test]
fn outputs_unread_files_and_a_move_of_the_folder_leave_a_study_as_it_is() {
    let folder = Folder::new();
    let step = "m.v = dofile('k.lua') Directory('.'):list() File('o.txt'):deleteIfExists():writeLine('x')
        local scratch = os.tmpname() io.open(scratch, 'w'):close() io.open(scratch):close() os.remove(scratch)";
    folder.write("here/model.lua", model(step));
    folder.write("here/k.lua", "return 1");
    folder.write("here/o.txt", "old");
    folder.write("here/notes", "old");
    let line = "sweep model.lua --vary a=1:4 --record v --seed 1 --out s --shard";
    Ran::of(folder.command(&format!("{line} 1/2")).current_dir(folder.path("here"))).output();
    std::fs::rename(folder.path("here"), folder.path("there")).unwrap();
    for (name, text) in [("k.lua", "return 1"), ("o.txt", "new"), ("notes", "new")] {
        folder.write(&format!("there/{name}"), text);
    }
    Ran::of(folder.command(&format!("{line} 2/2")).current_dir(folder.path("there"))).output();
    assert_eq!(folder.numbers("there/s/runs.csv", "v"), [1.0; 4]);
}

#[test]
fn a_file_that_changes_during_an_experiment_stops_it() {
    for command in
        ["sweep model.lua --vary a=1:4 --record v", "calibrate model.lua --vary a=1:4 --minimize v"]
    {
        let folder = Folder::with(model("m.v = dofile('k.lua') os.execute('echo >> k.lua')"));
        folder.write("k.lua", "return 1");
        folder.terrars(&format!("{command} --jobs 1")).says(1, &["'k.lua' has changed"]);
    }
}

#[test]
fn journals_of_shards_that_read_different_files_make_no_tables() {
    let folder = Folder::with(model("m.v = dofile('k.lua')"));
    let line = "sweep model.lua --vary a=1,2 --record v --seed 1";
    for shard in [1, 2] {
        folder.write("k.lua", format!("return {shard}"));
        folder.terrars(&format!("{line} --out s{shard} --shard {shard}/2")).output();
    }
    folder.write("s2/journal/1-of-2.jsonl", folder.read("s1/journal/1-of-2.jsonl"));
    folder.terrars(&format!("{line} --out s2")).says(1, &["'k.lua' has changed"]);
}

#[test]
fn a_file_that_only_failed_runs_read_can_be_mended() {
    let folder = Folder::with(model("m.v = m.a == 2 and dofile('k.lua') or 1"));
    let line = "sweep model.lua --vary a=1:3 --record v --out s";
    folder.terrars(line).says(1, &["1 of 3 runs failed"]);
    folder.write("k.lua", "return 7");
    folder.terrars(&format!("{line} --retry")).output();
    assert_eq!(folder.numbers("s/runs.csv", "v"), [1.0, 7.0, 1.0]);
}

#[test]
fn runs_never_write_over_one_file_outside_the_starting_folder() {
    let folder = Folder::new();
    let step = "m.fresh = not isFile('../all') Directory('../each'):create()
        for _, name in ipairs{'../all', '../each/' .. m.a, 'output.txt'} do
            local file = io.open(name, 'w') file:write(m.a) file:close()
        end
        print('said') m.v = io.open('../all'):read('n')";
    folder.write("start/model.lua", model(step));
    let mut command =
        folder.command("sweep model.lua --vary a=1:3 --record v,fresh --jobs 1 --out s");
    Ran::of(command.current_dir(folder.path("start"))).says(0, &["cannot share", "(in 2 runs)"]);
    assert_eq!(folder.numbers("start/s/runs.csv", "v"), [1.0, 2.0, 3.0]);
    assert_eq!(folder.column("start/s/runs.csv", "fresh"), ["true"; 3]);
    assert_eq!(["all", "each/1", "each/3"].map(|name| folder.read(name)), ["1", "1", "3"]);
    let shared = folder.path("all").canonicalize().unwrap();
    let own = [&format!("_outside{}", shared.display()), "output.txt", "output-2.txt"];
    assert_eq!(
        own.map(|name| folder.read(&format!("start/s/runs/3/{name}"))),
        ["3", "3", "said\n"]
    );
}

#[test]
fn a_program_is_never_given_a_file_that_is_not_the_runs_own() {
    let step = |name| {
        model(&format!(
            "local name = {name} local file = io.open(name, 'w') file:write(m.a) file:close()
             m.v = runCommand('cat ' .. name)[1] + 0 os.remove(name)"
        ))
    };
    let (folder, line) =
        (Folder::with(step("'in.txt'")), "sweep model.lua --vary a=1:3 --record v");
    folder.write("in.txt", "9");
    folder.terrars(line).says(1, &["would not see this run's own 'in.txt'"]);
    folder.write("model.lua", step("os.tmpname()"));
    folder.terrars(&format!("{line} --out s")).output();
    assert_eq!(folder.numbers("s/runs.csv", "v"), [1.0, 2.0, 3.0]);
}

#[test]
fn each_warning_is_shown_once_with_its_count() {
    let folder = Folder::with(model(
        "m.v = m.a for _ = 1, 2 do if m.a > 1 then customWarning('too high') end end",
    ));
    // The second time, the warnings come from the journal.
    for _ in 0..2 {
        let ran = folder.terrars("sweep model.lua --vary a=1:4 --out s");
        ran.says(0, &["warning: model.lua:1: too high (in 3 runs)"]);
        assert_eq!(ran.err.matches("too high").count(), 1);
    }
    assert!(folder.read("s/report.html").contains("too high (in 3 runs)"));
    let line = "calibrate model.lua --vary a=2:3 --minimize v --population 4 --generations 1 --replicates 1";
    folder.terrars(line).says(0, &["too high (in "]);
}

#[test]
fn nan_fails_a_run_and_a_mean_says_how_many_values_it_has() {
    let folder = Folder::with(model("m.v, m.w = (m.a - 2) / (m.a - 2), m.a > 1 and m.a or nil"));
    let ran = folder.terrars("sweep model.lua --vary a=1:3 --replicates 2 --record v,w --out s");
    ran.says(1, &["'v' is NaN", "2 of 6 runs failed"]);
    assert_eq!(folder.column("s/runs.csv", "status"), ["ok", "ok", "failed", "failed", "ok", "ok"]);
    assert_eq!(folder.numbers("s/summary.csv", "v_n"), [2.0, 0.0, 2.0]);
    assert_eq!(folder.numbers("s/summary.csv", "w_n"), [0.0, 2.0, 2.0]);
    let rows: Vec<_> =
        ran.out.lines().map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(rows[1..], ["1 2 1 (n = 0)", "2 0 2 (n = 2)", "3 2 1 3"]);

    folder.write("model.lua", model("m.v = math.sqrt(m.a - 2)"));
    folder
        .terrars("calibrate model.lua --vary a=1:3 --minimize v --generations 2 --seed 1")
        .says(1, &["is NaN"]);
}
