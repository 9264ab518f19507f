//! Runs that ask for too much, and places that cannot be written.

use std::process::{Command, Stdio};

use crate::support::{Folder, Ran, run};

/// Runs terrars after some commands of the shell.
fn under(shell: &str, folder: &Folder, line: &str) -> Ran {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{shell}; exec \"$0\" {line}"), env!("CARGO_BIN_EXE_terrars")]);
    Ran::of(command.current_dir(folder.path("")))
}

#[test]
fn input_past_a_limit_is_refused_at_its_line() {
    for (source, cause) in [
        ("CellularSpace{xdim = 1e5}", "100 million"),
        ("Society{instance = Agent{}, quantity = 1e9}", "at most"),
        (
            "Society{instance = Agent{}, quantity = 2e4}:createSocialNetwork{probability = 1}",
            "134 million",
        ),
        (
            "Environment{CellularSpace{xdim = 2}, Society{instance = Agent{}, quantity = 5}}:createPlacement()",
            "do not fit",
        ),
        ("local function f() return 1 + f() end f()", "stack overflow"),
        (
            "local t = setmetatable({}, {__index = function(t, k) return t[k + 1] + 1 end}) print(t[1])",
            "overflow",
        ),
        ("Event{start = 0 / 0, action = print}", "finite"),
        ("Timer{Event{action = function(event) event:config{time = 1 / 0} end}}:run(2)", "finite"),
        ("CellularSpace{xdim = 2}:get(0 / 0, 1)", "whole number"),
        ("ContinuousSpace{xdim = 1}:add(Agent{}, 1 / 0, 0)", "finite"),
        (
            "Timer{Event{action = function(event, timer) timer:add(event) end}}:run(2)",
            "time stands still",
        ),
    ] {
        run(&format!("\n{source}"), "").says(1, &[cause, "model.lua:2"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_is_an_error_at_its_line() {
    for source in [
        "print(#CellularSpace{xdim = 9000}.cells)",
        "local all = {} while true do all[#all + 1] = ('x'):rep(1e5) .. #all end",
        "local herd = Society{instance = Agent{}, quantity = 1} while true do herd:add() end",
        "local function grow(text) while true do text = text .. text end end grow('x')",
        "Raster{xdim = 40000, value = 0.5}",
    ] {
        let folder = Folder::with(format!("\n{source}"));
        under("ulimit -v 1000000", &folder, "run model.lua")
            .says(1, &["out of memory", "model.lua:2"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_damages_nothing() {
    let full = "trap '' XFSZ; ulimit -f 1";
    let folder = Folder::with("CellularSpace{xdim = 100, instance = Cell{a = 1}}:save('old.csv')");
    folder.write("old.csv", "precious");
    let before = folder.tree("");
    under(full, &folder, "run model.lua").says(1, &["cannot write", "old.csv", "model.lua:1"]);
    under(full, &folder, "run life --checkpoint c --out none").says(1, &["cannot write"]);
    assert!(folder.tree("") == before);
    under(full, &folder, "run sir").says(1, &["cannot write"]);
    under(":", &folder, "run sir --out none >/dev/full")
        .says(1, &["cannot write the model's output"]);

    let sweep = "sweep sir --vary contact=1:9:0.2 --record peak --out s";
    folder.terrars(&format!("{sweep} --seed 1 --shard 1/9")).output();
    under(full, &folder, sweep).says(1, &["cannot write"]);
    folder.terrars(sweep).output();
    assert_eq!(folder.numbers("s/runs.csv", "peak").len(), 41);
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_that_cannot_be_written_is_named() {
    for line in ["run sir", "sweep sir", "new mine.lua", "module new mine"] {
        under("cd /sys", &Folder::new(), line).says(1, &["cannot"]);
    }
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    for line in ["run model.lua", "doc", "sweep sir --record peak --quiet"] {
        let folder = Folder::with("while true do print(1) end");
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.command(line).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{line}");
    }
}

#[test]
fn spaces_that_a_model_lets_go_are_freed() {
    let source = r#"
        local function heap() return collectgarbage("count") end
        local function build() CellularSpace{xdim = 400, instance = Cell{a = Random{1, 2}}} end
        build()
        local first, most = heap(), 0
        for _ = 1, 30 do
            build()
            most = math.max(most, heap())
        end
        print(most < 10 * first)"#;
    assert_eq!(run(source, "").output(), "true\n");
}
