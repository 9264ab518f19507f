//! Errors and warnings show the modeller's line, and nothing of ours.

use crate::support::{Folder, run};

#[test]
fn an_error_in_an_event_shows_line_source_time_and_hint() {
    let source = "\
local herd = Society{quantity = 1, instance = Agent{energy = 3, execute = function(self)
  forEachAgent(self.parent, function(other)
    other.energy = other.enrgy - 1
  end)
end}}
Timer{Event{start = 2.5, action = herd}}:run(9)
";
    let parts = [
        "model.lua:3:",
        "other.energy = other.enrgy - 1",
        "^^^^^",
        "time 2.5",
        "did you mean 'energy'?",
        "model.lua:6",
    ];
    run(source, "").says(1, &parts);
    run(source, "--no-inline").says(1, &parts);
}

#[test]
fn misspelt_names_of_the_api_get_a_hint() {
    run("foreachCell(1)", "").says(1, &["did you mean 'forEachCell'?"]);
    run("CellularSpace{xdim = 2}:createNeighbourhood()", "")
        .says(1, &["did you mean 'createNeighborhood'?"]);
}

#[test]
fn a_nil_in_a_concatenation_is_named() {
    run("local a = {}\nprint('x' .. a.size .. 'y')", "").says(1, &["model.lua:2", "field 'size'"]);
}

#[test]
fn forms_of_terrame_1_show_their_replacement() {
    let old_callback = "local cs = CellularSpace{xdim = 2} cs:createNeighborhood()
        forEachNeighbor(cs:sample(), function(cell, neighbor, weight) print(neighbor.x) end)";
    run(old_callback, "").says(1, &["1.x", "function(neighbor, weight, cell)"]);
    run("Observer{}", "").says(1, &["1.x", "Map{"]);
    run("Legend{}", "").says(1, &["1.x", "color"]);
    run("Timer{}:execute(10)", "").says(1, &["1.x", "run(finalTime)"]);
}

#[test]
fn a_warning_comes_once_and_obeys_strict_and_quiet() {
    let source = "for i = 1, 3 do Event{peroid = 2, period = 1, action = print} end print('done')";
    let warned = run(source, "--seed 1");
    warned.says(0, &["warning: unknown argument 'peroid'", "did you mean 'period'?"]);
    assert_eq!(warned.err.matches("warning").count(), 1);
    run(source, "--strict").says(1, &["error: unknown argument 'peroid'"]);
    assert_eq!(run(source, "--quiet").err, "");
}

#[test]
fn a_syntax_error_in_another_file_shows_that_file() {
    let folder = Folder::with("dofile('rules.lua')");
    folder.write("rules.lua", b"-- r\xe8gles\r\nif x then\r\n  y = = 1\r\nend");
    folder.terrars("run model.lua").says(1, &["rules.lua:3", "y = = 1", "called from model.lua:1"]);
}

#[test]
fn a_long_path_is_shown_whole() {
    let (folder, path) = (Folder::new(), format!("{}/model.lua", "folder".repeat(15)));
    folder.write(&path, "local x = nil + 1");
    folder.terrars(&format!("run {path}")).says(1, &[&format!("--> {path}:1"), "error: attempt"]);
}

#[test]
fn odd_failures_end_with_status_one() {
    run("local function f() return 1 + f() end\nf()", "")
        .says(1, &["stack overflow", "model.lua:1"]);
    run("error({code = 7})", "").says(1, &["code = 7", "model.lua:1"]);
    run("error()", "").says(1, &["model.lua:1"]);
    run("local t = Timer{} t.schedule_.queue = nil t:run(1)", "").says(1, &["private field"]);
    Folder::with([0, 159, 146, 150, 255]).terrars("run model.lua").says(1, &["model.lua:1"]);
}

#[test]
fn a_backtick_is_a_syntax_error() {
    run("local a = 1\nprint(`a`)", "").says(1, &["model.lua:2"]);
}
