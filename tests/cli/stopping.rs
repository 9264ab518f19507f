//! What a signal, a closed pipe or `os.exit` leaves of a run or an experiment.

use std::io::Read;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::support::Folder;

const READY: &str = "io.open('ready', 'w'):close()";

/// Fifty steps that print, log and draw, and then an event that does `last`.
fn recording(last: &str) -> Folder {
    Folder::with(format!(
        "local cell, space = Cell{{a = 1}}, CellularSpace{{xdim = 3, instance = Cell{{n = 1}}}}
         Timer{{
             Event{{action = Chart{{target = cell}}}}, Event{{action = Log{{target = cell}}}},
             Event{{action = Map{{target = space, select = 'n', min = 0, max = 2, color = 'Blues'}}}},
             Event{{action = function(event) print(event:getTime()) end}},
             Event{{start = 50.5, action = function() {READY} {last} end}},
         }}:run(99)"
    ))
}

fn start(folder: &Folder, line: &str) -> Child {
    let mut command = folder.command(line);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn send(child: &Child, signal: &str) {
    Command::new("kill").args([signal, &child.id().to_string()]).status().unwrap();
}

/// Gives the exit status, and what was printed.
fn stop(mut child: Child, signal: &str) -> (Option<i32>, String) {
    // Long enough for a loop to be compiled.
    std::thread::sleep(Duration::from_millis(50));
    send(&child, signal);
    let (_input, mut printed) = (child.stdin.take(), String::new());
    child.stdout.take().unwrap().read_to_string(&mut printed).unwrap();
    (child.wait().unwrap().code(), printed)
}

#[test]
fn a_signal_keeps_all_that_was_printed_and_recorded_wherever_the_model_is() {
    let cases = [
        ("while true do end", "-INT", 130),
        ("while true do pcall(function() while true do end end) end", "-TERM", 143),
        ("local t while true do t = {t and #t, math.random() .. ''} end", "-INT", 130),
        ("coroutine.wrap(function() for _ = 1, math.huge do end end)()", "-TERM", 143),
        ("local function again() return again() end again()", "-INT", 130),
        ("io.read()", "-TERM", 143),
        ("os.execute('exec sleep 30 >&- 2>&-') os.exit(9)", "-INT", 130),
        ("delay(1000)", "-INT", 130),
    ];
    for (last, signal, status) in cases {
        let folder = recording(last);
        let child = start(&folder, "run model.lua --out o");
        folder.wait_for("ready");
        let (code, printed) = stop(child, signal);
        assert_eq!((code, printed.lines().count()), (Some(status), 50), "{last}");
        // A Chart and a Log also have the values from before the first step.
        assert_eq!(folder.numbers("o/chart.csv", "a"), [1.0; 51], "{last}");
        assert_eq!(folder.numbers("result.csv", "a"), [1.0; 51]);
        assert!(folder.path("o/map.png").exists());
        assert!(folder.read("o/run.json").contains(r#""status": "unfinished""#));
        assert!(folder.read("o/report.html").contains("interrupted at time 50.5"));
    }
}

#[test]
fn a_closed_pipe_keeps_the_results() {
    let folder = recording("while true do print('more') end");
    let mut child = start(&folder, "run model.lua --out o");
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(141));
    assert_eq!(folder.numbers("o/chart.csv", "a").len(), 51);
    assert!(folder.read("o/run.json").contains("closed pipe"));
}

#[test]
fn only_a_run_that_ends_well_is_marked_as_finished() {
    for (last, status, mark) in [
        ("", 0, "finished"),
        ("error('no')", 1, "unfinished"),
        ("os.exit()", 0, "finished"),
        ("os.exit(3)", 3, "unfinished"),
    ] {
        let folder = recording(last);
        folder.terrars("run model.lua --out o").says(status, &["results in"]);
        assert!(folder.read("o/run.json").contains(&format!(r#""status": "{mark}""#)), "{last}");
    }
}

const HANGS: &str = "M = Model{a = 1, finalTime = 1, init = function() end, execute = function(m)
    m.v = m.a if m.a == 3 and not os.getenv('GO') then print('stuck') io.open('ready', 'w'):close() while true do end end
end}";

#[test]
fn a_sweep_that_is_stopped_shows_the_runs_that_have_ended() {
    let folder = Folder::with(HANGS);
    let line = "sweep model.lua --vary a=1:4 --record v --jobs 1 --out s";
    let child = start(&folder, line);
    folder.wait_for("s/runs/3/ready");
    assert_eq!(stop(child, "-TERM").0, Some(143));
    assert_eq!(folder.numbers("s/runs.unfinished.csv", "v"), [1.0, 2.0]);
    assert!(folder.read("s/report.html").contains("The sweep was interrupted"));
    assert!(!folder.path("s/runs.csv").exists());

    assert!(folder.command(line).env("GO", "1").output().unwrap().status.success());
    assert_eq!(folder.numbers("s/runs.csv", "v"), [1.0, 2.0, 3.0, 4.0]);
    assert!(!folder.path("s/runs.unfinished.csv").exists());
}

#[test]
fn a_run_that_is_out_of_time_keeps_what_it_printed() {
    let folder = Folder::with(HANGS);
    folder.terrars("sweep model.lua --set a=3 --timeout 2 --out s").says(1, &["timed out"]);
    assert!(folder.read("s/runs/1/output.txt").starts_with("stuck\n"));
}

#[test]
fn a_calibration_that_is_stopped_keeps_its_generations() {
    // A program counts the runs, and the tenth hangs: that is in the third generation.
    let folder = Folder::with(
        "M = Model{a = 0.5, finalTime = 1, init = function() end, execute = function(m)
             m.v = m.a
             if runCommand('echo >> count; wc -l < count')[1] + 0 == 10 then runCommand('touch ready') while true do end end
         end}",
    );
    let line = "calibrate model.lua --vary a=0:1 --minimize v --population 4 --replicates 1 --jobs 1 --seed 1 --out c";
    let child = start(&folder, line);
    folder.wait_for("ready");
    assert_eq!(stop(child, "-INT").0, Some(130));
    assert_eq!(folder.numbers("c/generations.csv", "generation"), [1.0, 2.0]);
    assert!(folder.read("c/calibration.json").contains(r#""status": "unfinished""#));
    assert!(folder.read("c/report.html").contains("The search was interrupted"));
}

#[test]
fn two_processes_cannot_share_a_folder_or_a_checkpoint() {
    let folder = Folder::with(format!(
        "M = Model{{a = 1, finalTime = 1, init = function() end, execute = function() {READY} while true do end end}}"
    ));
    let mut child = start(&folder, "run model.lua --out o --checkpoint c");
    folder.wait_for("ready");
    for command in
        ["run model.lua", "sweep model.lua", "calibrate model.lua --vary a=1:3 --minimize a"]
    {
        folder.terrars(&format!("{command} --out o")).says(1, &["already running in 'o'"]);
    }
    let resume = "run model.lua --resume c --checkpoint c --out none";
    folder.terrars(resume).says(1, &["another terrars is writing the checkpoint"]);
    child.kill().unwrap();
    child.wait().unwrap();

    let mut child = start(&folder, "sweep model.lua --replicates 2 --seed 1 --out s --shard 1/2");
    folder.wait_for("s/runs/1/ready");
    folder.terrars("sweep model.lua --replicates 2 --out s").says(1, &["already running"]);
    child.kill().unwrap();
    child.wait().unwrap();
}
