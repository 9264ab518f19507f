//! Writes that fail, and the files of Logs.

use std::process::Command;

use crate::support::{Folder, Ran};

/// Runs a command with a limit of some kilobytes on the size of a file.
fn on_a_small_disk(folder: &Folder, line: &str) -> Ran {
    let script = format!("ulimit -f 200; exec \"$0\" {line}");
    let mut command = Command::new("sh");
    Ran::of(
        command.args(["-c", &script, env!("CARGO_BIN_EXE_terrars")]).current_dir(folder.path("")),
    )
}

#[test]
fn a_write_that_fails_in_a_compiled_loop_is_an_error() {
    for source in [
        "Timer{Event{action = Log{target = Cell{a = 0.123456789}, file = 'big'}}}:run(1e5)",
        "local f = File('big') for _ = 1, 1e5 do f:writeLine('0123456789') end f:close()",
        "local f = io.open('big', 'w') for _ = 1, 1e5 do f:write('0123456789') end f:close()",
        "io.output('big') for _ = 1, 1e5 do io.write('0123456789') end",
    ] {
        let folder = Folder::with(source);
        on_a_small_disk(&folder, "run model.lua").says(1, &["cannot write", "big'", "model.lua:1"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn buffered_data_that_is_lost_is_an_error() {
    for ending in [
        "f:close()",
        "io.close(f)",
        "os.exit(0)",
        "f:flush()",
        "",
        "f = nil collectgarbage()",
        "f:seek('set') f:close()",
    ] {
        let write = format!("local f = io.open('/dev/full', 'w') f:write('x') {ending}");
        Folder::with(&write).terrars("run model.lua").says(1, &["cannot write '/dev/full'"]);
        let model = format!(
            "M = Model{{finalTime = 1, init = function() end, execute = function() {write} end}}"
        );
        Folder::with(model).terrars("sweep model.lua").says(1, &["run 1 failed", "cannot write"]);
    }
}

#[test]
fn logs_without_a_file_each_get_one_also_after_a_resume() {
    let folder = Folder::with(
        "M = Model{finalTime = 3, init = function() end, execute = function(_, event)
             Log{target = Cell{n = event:getTime()}}:update()
         end}",
    );
    for options in ["--checkpoint c --every 2", "--resume c"] {
        folder.terrars(&format!("run model.lua {options}")).output();
        let files = ["result.csv", "result-2.csv", "result-3.csv"].map(|name| folder.read(name));
        assert_eq!(files, ["n\n1\n", "n\n2\n", "n\n3\n"]);
    }
}

#[test]
fn logs_that_append_the_same_columns_go_on_in_one_file() {
    let folder = Folder::with(
        "for n = 1, 2 do
             Log{target = Cell{a = n}, overwrite = false}:update() Log{target = Cell{b = n}, overwrite = false}:update()
         end",
    );
    folder.terrars("run model.lua").output();
    assert_eq!(
        [folder.read("result.csv"), folder.read("result-2.csv")],
        ["a\n1\n2\n", "b\n1\n2\n"]
    );
}
