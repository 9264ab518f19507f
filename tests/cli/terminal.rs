//! Progress, Ctrl-C and pipes.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use rexpect::session::spawn_command;

use crate::support::Folder;

const PATIENCE_MS: Option<u64> = Some(30_000);

#[test]
fn a_long_run_shows_progress_and_ctrl_c_stops_a_tight_loop() {
    let folder =
        Folder::with("Timer{Event{start = 7, action = function() while true do end end}}:run(10)");
    let mut command = folder.command("run model.lua");
    command.env("TERM", "xterm");
    let mut session = spawn_command(command, PATIENCE_MS).unwrap();
    session.exp_string("time 7 of 10").unwrap();
    session.send_control('c').unwrap();
    session.exp_string("interrupted at time 7").unwrap();
    session.exp_string("--seed").unwrap();
    let status = session.process().wait().unwrap();
    assert!(matches!(status, rexpect::process::WaitStatus::Exited(_, 130)), "{status:?}");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::with("while true do print('more') end");
    let mut child = folder
        .command("run model.lua")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
    assert_eq!(first.unwrap().unwrap(), "more");
    assert_eq!(child.wait_with_output().unwrap().stderr, b"");
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_an_error() {
    for source in ["print('short')", "for i = 1, 4096 do print('1234567') end"] {
        let folder = Folder::with(source);
        let output = folder
            .command("run model.lua")
            .stdout(std::fs::File::create("/dev/full").unwrap())
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write"));
    }
}
