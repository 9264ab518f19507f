//! Saving a run, and taking it up again.

use std::process::Stdio;
use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};
use terrars::host::embedded::Model;

use crate::support::{Folder, Ran, run};

const EVERYTHING: &str = include_str!("../stored/everything.lua");

/// A Model with one event, which is a function of `model` and `event`.
fn model(before: &str, execute: &str, after: &str) -> String {
    format!(
        "{before}\nM = Model{{finalTime = 10, init = function() end,\n\
         execute = function(model, event) {execute} end}}\n{after}"
    )
}

/// The output of a run that is resumed from time 6, which must be that of an unbroken one.
fn resumed(source: &str) -> String {
    let folder = Folder::with(source);
    let whole = folder.terrars("run model.lua --seed 1 --checkpoint c --every 6").output();
    let rest = folder.terrars("run model.lua --resume c").output();
    assert!(whole.ends_with(&rest), "{whole} does not end in {rest}");
    rest
}

#[test]
fn every_shipped_model_survives_a_kill() {
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(6);
    for Model { name, .. } in Model::all() {
        let (unbroken, broken) = (Folder::new(), Folder::new());
        let started = Instant::now();
        let whole = unbroken.terrars(&format!("run {name} --seed 3 --out out")).output();
        let taken = started.elapsed();

        let line = format!("run {name} --seed 3 --out out --checkpoint run.ck --every 3");
        let mut child =
            broken.command(&line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        broken.wait_for("run.ck");
        std::thread::sleep(taken.mul_f64(random.random_range(0.0..0.5)));
        child.kill().unwrap();
        child.wait().unwrap();

        let rest = broken.terrars(&format!("run {name} --resume run.ck --out out")).output();
        assert!(whole.ends_with(&rest), "{name}: {whole} does not end in {rest}");
        std::fs::remove_file(broken.path("run.ck")).unwrap();
        assert!(unbroken.tree("") == broken.tree(""), "{name} wrote other files");
    }
}

#[test]
fn every_kind_of_state_is_kept_and_saving_changes_nothing() {
    for flags in ["", "--no-inline", "--rng terrame"] {
        let (plain, saving, moved) =
            (Folder::with(EVERYTHING), Folder::with(EVERYTHING), Folder::with(EVERYTHING));
        let whole = plain.terrars(&format!("run model.lua --seed 2 {flags}")).output();
        let line = format!("run model.lua --seed 2 {flags} --checkpoint c --every 5");
        assert_eq!(saving.terrars(&line).output(), whole);

        // Through a second checkpoint, which is made of restored closures.
        let first = saving.path("c").display().to_string();
        let line = format!("run model.lua --resume {first} --checkpoint d --every 11 --out none");
        assert_eq!(moved.terrars(&line).output(), whole);
        assert_eq!(moved.terrars("run model.lua --resume d").output(), whole);
        std::fs::remove_file(moved.path("d")).unwrap();
        assert!(plain.tree("") == moved.tree(""), "other files with {flags}");
    }
}

#[test]
fn a_script_that_runs_its_model_sees_the_restored_variables() {
    let source = model(
        "local count, log = 0, {} print('start')",
        "count = count + 1 log[#log + 1] = Random():integer(1000) total = (total or 0) + 1",
        "local kept = {} for at = 1, 2 do kept[at] = M:run() end\n\
         count = count + 100 kept[2]:execute() print(count, #log, total, log[20])",
    );
    assert!(resumed(&source).starts_with("121\t21\t21\t"));
}

#[test]
fn rows_that_a_model_appends_are_not_doubled() {
    let append = "local f = io.open('rows', event:getTime() == 1 and 'w' or 'a') f:write(event:getTime(), ' ') f:close()";
    let folder = Folder::with(model("", append, ""));
    folder.terrars("run model.lua --checkpoint c --every 6").output();
    folder.terrars("run model.lua --resume c").output();
    assert_eq!(folder.read("rows"), "1 2 3 4 5 6 7 8 9 10 ");
}

#[cfg(unix)]
#[test]
fn a_signal_writes_a_checkpoint_after_the_event() {
    let execute = "print(event:getTime()) if event:getTime() == 4 then io.open('ready', 'w'):close()\n\
                   while not isFile('sent') do delay(0.01) end delay(0.3) end";
    for signal in ["-INT", "-TERM"] {
        let folder = Folder::with(model("", execute, ""));
        let mut command = folder.command("run model.lua --checkpoint c");
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        folder.wait_for("ready");
        std::process::Command::new("kill")
            .args([signal, &child.id().to_string()])
            .status()
            .unwrap();
        std::thread::sleep(Duration::from_millis(20));
        folder.write("sent", "");
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(130), &b"1\n2\n3\n4\n"[..]));
        assert_eq!(folder.terrars("run model.lua --resume c").output(), "5\n6\n7\n8\n9\n10\n");
    }
}

#[test]
fn what_cannot_be_saved_is_named_at_the_first_checkpoint() {
    let refuses = |source: &str, parts: &[&str]| {
        let ran = run(source, "--checkpoint c --every 5");
        ran.says(1, parts);
        assert_eq!(ran.out, "");
    };
    let holding = |value: &str| model(&format!("local held = {value}"), "print(held)", "");
    refuses(&holding("coroutine.create(print)"), &["a coroutine", "'held'", "model.lua:3"]);
    refuses(&holding("coroutine.wrap(print)"), &["a coroutine"]);
    refuses(&holding("{log = io.open('f', 'w')}"), &["an open file", "'held'"]);
    refuses(&holding("load('return 1')"), &["a function that load() made"]);
    refuses("Timer{Event{action = print}}:run(3)", &["call stack", "model.lua:1"]);
    refuses(&model("", "print()", "forEachElement({1}, function() M:run() end)"), &["call stack"]);
    refuses("x = 1", &["no checkpoint"]);
}

#[test]
fn a_file_that_does_not_fit_is_refused() {
    let folder = Folder::with(model("", "", ""));
    folder.terrars("run model.lua --seed 1 --checkpoint c").output();
    folder.terrars("run model.lua --checkpoint c").says(2, &["already exists"]);
    folder.terrars("run model.lua --resume c --seed 2").says(2, &["another --seed"]);
    folder.terrars("run model.lua --resume c --set finalTime=3").says(2, &["another --set"]);
    folder.terrars("run model.lua --resume model.lua").says(1, &["not a checkpoint"]);

    let bytes = std::fs::read(folder.path("c")).unwrap();
    for at in (16..bytes.len()).step_by(bytes.len() / 7) {
        let mut flipped = bytes.clone();
        flipped[at] ^= 4;
        for damaged in [&flipped[..], &bytes[..at]] {
            folder.write("d", damaged);
            folder.terrars("run model.lua --resume d").says(1, &["damaged"]);
        }
    }
    folder.write("model.lua", model("-- changed", "", ""));
    folder.terrars("run model.lua --resume c").says(1, &["'model.lua' has changed"]);
}

#[test]
fn a_simulation_resumes_from_its_own_checkpoint() {
    let driver = include_str!("../stored/modules.lua");
    let new = |driver: &str| {
        let folder = Folder::with(driver);
        folder.write("modules/tank/tank.lua", include_str!("../stored/tank.lua"));
        folder
    };
    let unbroken = new(driver);
    let whole = unbroken.terrars("run model.lua --seed 2").output();

    // It fails in year 4, and then `resume` is edited in.
    let folder = new(&driver.replace("resume = true", "resume = false"));
    Ran::of(folder.command("run model.lua --seed 2").env("FAIL", "1"))
        .says(1, &["in event 'fill' of module 'tank', at month 40"]);
    folder.terrars("run model.lua").says(1, &["already exists", "resume = true"]);
    folder.write("model.lua", format!("-- edited\n{driver}"));
    assert_eq!(folder.terrars("run model.lua").output(), whole);
    assert_eq!(folder.read("outputs/levels_year5.csv"), unbroken.read("outputs/levels_year5.csv"));

    folder.write("modules/tank/tank.lua", format!("{}\n", include_str!("../stored/tank.lua")));
    folder.terrars("run model.lua").says(1, &["tank.lua' has changed"]);
}

#[test]
fn two_functions_on_a_line_are_saved_again_after_a_resume() {
    let before = "local function make() local n = 0 return function() n = n + 1 return n end end";
    let execute = "model[event:getTime()] = make() print(model[1](), model[event:getTime()]())";
    let folder = Folder::with(model(before, execute, ""));
    let whole = folder.terrars("run model.lua --seed 1 --checkpoint c --every 6").output();
    folder.terrars("run model.lua --resume c --checkpoint d --every 9").output();
    assert_eq!(folder.terrars("run model.lua --resume d").output(), "11\t1\n");
    assert!(whole.ends_with("\n11\t1\n"));
}

#[test]
fn a_simulation_with_another_parameter_or_seed_does_not_resume() {
    let folder = Folder::with(
        "local sim = simInit{modules = {'g'}, times = {finalTime = 4}, checkpoint = {interval = 2, file = 'c', resume = true}}
        spades(sim) print(sim:P('g').rate)",
    );
    folder.write(
        "modules/g/g.lua",
        "defineModule{name = 'g', version = '0.1.0', timeunit = 'year', doEvent = {init = function() end},
            parameters = {defineParameter{name = 'rate', class = 'number', default = 1}}}",
    );
    folder.terrars("run model.lua --seed 1").output();
    folder
        .terrars("run model.lua --seed 2 --set rate=5")
        .says(1, &["seed = 1, not 2; g.rate = 1, not 5"]);
    assert_eq!(folder.terrars("run model.lua --seed 1 --set rate=1").output(), "1\n");
}

#[test]
fn every_file_goes_back_to_the_checkpoint_however_it_was_opened() {
    let helpers = "local function put(name, mode, text) local f = io.open(name, mode) f:write(text) f:close() end
        local function get(name) local f = io.open(name) local text = f:read('a') f:close() return text end";
    let execute = "local now = event:getTime()
        if now == 9 and os.getenv('DIE') then os.exit(9) end
        if now == 1 then io.output('default') end
        io.write(now) put('appended', 'a', now)
        if now > 6 then put('late', 'a+', now) put('edited', 'r+', get('edited') .. now) end
        if now == 2 or now > 6 then put('count', 'w', now == 2 and 1 or get('count') * 2) end";
    let folder = Folder::with(model(helpers, execute, ""));
    ["late", "edited"].iter().for_each(|name| folder.write(name, "old"));
    assert_eq!(
        Ran::of(folder.command("run model.lua --checkpoint c --every 6").env("DIE", "1")).status,
        9
    );
    for _ in 0..2 {
        folder.terrars("run model.lua --resume c").output();
        assert_eq!(
            ["default", "appended", "late", "edited", "count"].map(|name| folder.read(name)),
            ["12345678910", "12345678910", "old78910", "old78910", "16"]
        );
    }
}
