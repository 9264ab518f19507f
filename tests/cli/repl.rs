//! The REPL, through a pipe and through a terminal.

use std::process::Stdio;

use crate::support::{Folder, Ran};

const HERD: &str = "\
local rate = 2
local herd = Society{quantity = 3, instance = Agent{age = 0, execute = function(self)
    self.age = self.age + rate * tonumber(self.id)
end}}
local field = CellularSpace{xdim = 2, instance = Cell{grass = 'tall'}}
Environment{field, herd}:createPlacement{strategy = 'uniform'}
Map{target = field, select = 'grass', color = 'red'}
Timer{Event{action = herd}}:run(10)
print('total', herd:age())
";

fn piped(folder: &Folder, arguments: &str, input: &str) -> Ran {
    folder.write("input", input);
    let input = std::fs::File::open(folder.path("input")).unwrap();
    Ran::of(folder.command(arguments).stdin(Stdio::from(input)))
}

fn herd(input: &str) -> Ran {
    piped(&Folder::with(HERD), "repl model.lua", input)
}

#[test]
fn expressions_print_and_statements_span_lines() {
    let input = "7 // 2, 'a'\nlocal function f(x)\nreturn x +\n1\nend\nlocal y = f(1)\ny\n";
    assert_eq!(piped(&Folder::new(), "", input).output(), "3\t\"a\"\n2\n");
}

#[test]
fn a_script_stops_at_its_first_run_with_its_locals_in_reach() {
    let out = herd("herd:age()\n:watch herd:age()\n:step\nrate = 10\n:run 3\n:watch\n:run\nrate\n")
        .output();
    let expected = "0\nherd:age() = 0\ntime 1: Society\nherd:age() = 12\n\
                    time 3: 2 events\nherd:age() = 132\n\
                    total\t552\ntime 10: 7 events; the run has ended\n10\n";
    assert_eq!(out, expected);
}

#[test]
fn commands_show_events_agents_cells_and_maps() {
    let out =
        herd(":until herd:age() > 20\n:events\n:agents herd age > 5\n:cell 1 1\n:map\n").output();
    for part in [
        "time 2: 2 events",
        "3     1       0         Society",
        "age  id  cell\n8    2   0 1\n12   3   1 0\n",
        "grass = \"tall\"",
        "\x1b[38;2;255;0;0m\x1b[48;2;255;0;0m▀",
    ] {
        assert!(out.contains(part), "no {part:?} in {out}");
    }
}

#[test]
fn an_event_that_fails_is_due_again() {
    let ran = herd(":step\nrate = nil\n:step\nrate = 2\n:run\n");
    ran.says(1, &["model.lua:3", "rate"]);
    assert!(ran.out.contains("total\t120"), "{}", ran.out);
}

#[test]
fn stepping_and_reloading_give_the_result_of_a_plain_run() {
    let folder = Folder::new();
    let plain = folder.terrars("run traffic --seed 5 --out none").output();
    let input = ":step 7\n:agents\n:map\n:run 20\n:run\n:reload\n:run\n";
    assert_eq!(piped(&folder, "repl traffic --seed 5", input).output().matches(&plain).count(), 2);
}

#[test]
fn help_comes_from_the_annotations() {
    let out = herd(":help Event\n:help createNeighborhood\n").output();
    assert!(out.contains("period?") && out.contains("CellularSpace:createNeighborhood("), "{out}");
    herd(":stpe\n").says(1, &["did you mean 'step'"]);
}

#[test]
fn a_breakpoint_stops_where_its_condition_holds_and_changes_no_result() {
    let input = ":break model.lua:3 if self.id == '2' and self.age > 4\n:run\nself.age, rate\n:continue\n\
                 :unbreak 1\n:run\n";
    let out = herd(input).output();
    let stop = "time 3: breakpoint 1\n* #1 model.lua:3: self.age = self.age + rate * tonumber(self.id)\n    \
                self = Agent{age = 8, id = \"2\"}\n    rate = 2\n8\t2\ntime 4: breakpoint 1";
    assert!(out.contains(stop) && out.contains("total\t120"), "{out}");
    assert_eq!(out.matches(": breakpoint").count(), 2);
}

const HOT: &str = "\
local function share(total, parts)
    local unused = total * 2
    return total / parts.count
end
local sum = 0
M = Model{finalTime = 2, init = function(model)
    model.start = 7
end, execute = function()
    for turn = 1, 1e5 do
        local parts = {count = turn ~= 90000 and 1 or nil}
        sum = sum + share(turn, parts)
    end
    print(sum)
end}";

#[test]
fn after_an_error_each_call_shows_its_locals_even_in_compiled_code() {
    let input = ":run\npritn(1)\n:where\nunused + 1\n:frame 2\nturn\n";
    let ran = piped(&Folder::with(HOT), "repl model.lua", input);
    ran.says(1, &["model.lua:3", "did you mean 'print'"]);
    for part in [
        "* #1 model.lua:3, in share: return total / parts.count\n    total = 90000\n    parts = {}\n    unused = 180000\n",
        "  #2 model.lua:11: sum = sum + share(turn, parts)\n    turn = 90000\n",
        "\n180001\n",
        "sum = 4049955000\n90000\n",
    ] {
        assert!(ran.out.contains(part), "no {part:?} in {}", ran.out);
    }
}

#[test]
fn a_local_can_be_mended_at_a_breakpoint() {
    let input = ":break 11 if turn == 90000\n:step\nparts = {count = 1}\n:continue\n";
    let out = piped(&Folder::with(HOT), "repl model.lua", input).output();
    assert!(out.ends_with("\n5000050000\ntime 1: M\n"), "{out}");
}

#[test]
fn a_breakpoint_outlives_a_reload_and_so_reaches_init() {
    let input =
        ":break model:7\n:reload\nmodel.start\n:where\n:step\nmodel.start\n:break 99\n:unbreak 4\n";
    let ran = piped(&Folder::with(HOT.replace("90000", "0")), "repl model.lua", input);
    ran.says(1, &["no statement starts on line 99", "no breakpoint 4"]);
    assert!(ran.out.contains("model.start = 7\n") && ran.out.contains("\nnil\n"), "{}", ran.out);
    assert!(ran.out.ends_with("\n7\n"), "{}", ran.out);
}

#[test]
fn a_misspelt_name_gets_a_hint() {
    herd("hred\n").says(0, &["did you mean 'herd'"]);
    herd("#hred\n").says(1, &["did you mean 'herd'"]);
    herd(":until rat > 1\n").says(1, &["did you mean 'rate'"]);
}

#[cfg(unix)]
#[test]
fn a_terminal_has_completion_history_and_ctrl_c() {
    let folder = Folder::with(HERD);
    let mut command = folder.command("repl model.lua");
    command.env("TERM", "xterm").env("HOME", folder.path(""));
    let mut session = rexpect::session::spawn_command(command, Some(30_000)).unwrap();
    session.exp_string("> ").unwrap();
    session.send_line("kept = 6 * 7; print(kept + 100); while true do end").unwrap();
    session.exp_string("142").unwrap();
    session.send_control('c').unwrap();
    session.exp_string("interrupted").unwrap();
    session.exp_string("> ").unwrap();
    session.send_line("field:sampl\t().grass .. kep\t").unwrap();
    session.exp_string("\"tall42\"").unwrap();
    session.exp_string("> ").unwrap();
    session.send_control('d').unwrap();
    session.exp_eof().unwrap();
    assert!(folder.read(".terrars_history").contains("field:sample().grass .. kept"));
}
