//! The files of a run that is resumed, and what a checkpoint may do to others.

use crate::support::{Folder, Ran};

const HELPERS: &str = "
    local function put(name, mode, text) local f = assert(io.open(name, mode)) f:write(text) f:close() end
    local function get(name) local f = assert(io.open(name)) local text = f:read('a') f:close() return text end";

/// A Model of ten steps, with its time in `now`. With `DIE` set, it ends at the start of the tenth.
fn model(init: &str, execute: &str, after: &str) -> String {
    format!(
        "{HELPERS}\nM = Model{{finalTime = 10, n = 0, init = function(m)\n{init}\nend,\n\
         execute = function(m, event) local now = event:getTime()\n\
         if now == 10 and os.getenv('DIE') then os.exit(9) end\nm.n = m.n + 1\n{execute}\nend}}\n{after}"
    )
}

/// Leaves the checkpoint `c` of time 6, and the files of time 9.
fn run_and_die(folder: &Folder) {
    let line = "run model.lua --seed 1 --out none --checkpoint c --every 6";
    Ran::of(folder.command(line).env("DIE", "1")).says(9, &[]);
}

fn resume(folder: &Folder) -> Ran {
    folder.terrars("run model.lua --out none --resume c")
}

fn copy_of(folder: &Folder) -> Folder {
    let copy = Folder::new();
    folder.tree("").iter().for_each(|(name, contents)| copy.write(name, contents));
    copy
}

/// All files but the checkpoints.
fn results(folder: &Folder) -> Vec<(String, String)> {
    let is_result = |name: &str| !["c", "d"].contains(&name.split('.').next().unwrap());
    let files = folder.tree("").into_iter().filter(|(name, _)| is_result(name));
    files.map(|(name, bytes)| (name, String::from_utf8_lossy(&bytes).into_owned())).collect()
}

/// Checks that resumed runs end as an unbroken one does: in place, again, and in a copy of the folder.
fn ends_the_same(init: &str, execute: &str) {
    for after in ["", "put('script', 'a', 'ran') M:run()"] {
        let new = || {
            let folder = Folder::with(model(init, execute, after));
            folder.write("old", "1");
            folder
        };
        let (unbroken, broken) = (new(), new());
        let whole = unbroken.terrars("run model.lua --seed 1 --out none").output();
        run_and_die(&broken);
        let moved = copy_of(&broken);
        let line = "run model.lua --out none --resume c --checkpoint d --every 7";
        Ran::of(moved.command(line).env("DIE", "1")).says(9, &[]);
        for (folder, checkpoint) in [(&broken, "c"), (&broken, "c"), (&moved, "d")] {
            let ran = folder.terrars(&format!("run model.lua --out none --resume {checkpoint}"));
            assert!(!ran.err.contains("warning"), "{execute} {after}: {}", ran.err);
            let rest = ran.output();
            assert!(whole.ends_with(&rest), "{execute} {after}: {whole} does not end in {rest}");
            assert_eq!(results(folder), results(&unbroken), "{after}");
        }
    }
}

#[test]
fn a_file_that_is_opened_in_any_mode_comes_back() {
    ends_the_same(
        "put('early', 'w', 'x')",
        "for _, mode in ipairs{'w', 'w+', 'wb', 'a', 'a+', 'ab'} do
            put('always' .. mode, mode, now)
            if now > 7 then put('late' .. mode, mode, now) end
        end
        if now > 7 then put('early', 'r+', get('early') .. now) end",
    );
}

#[test]
fn a_file_that_is_read_and_first_replaced_after_the_checkpoint_comes_back() {
    ends_the_same("", "print(get('old')) if now > 7 then put('old', 'w', get('old') * 2) end");
    ends_the_same(
        "",
        "if now == 8 then put('old', 'a', 2) elseif now == 9 then put('old', 'w', get('old') * 2) end",
    );
}

#[test]
fn logs_files_and_the_default_streams_come_back() {
    ends_the_same(
        "m.log, m.file = Log{target = m, select = 'n'}, File('lines') io.output(io.open('out', 'w'))
        put('in', 'w', '1 2 3 4 5 6 7 8 9 10') io.input('in')",
        "m.log:update() io.write(io.read('n'), ' ') m.file:open('a'):write(now) m.file:close()
        if now == 8 then m.second = Log{target = m, select = 'n', file = 'more.csv', overwrite = false} end
        if now == 9 then m.log = Log{target = m, select = 'n', file = 'result.csv'} end
        if m.second then m.second:update() end",
    );
}

#[test]
fn what_is_removed_renamed_or_made_after_the_checkpoint_comes_back() {
    ends_the_same(
        "Directory('before'):create() put('before/a', 'w', 'a') put('gone', 'w', 'g')",
        "local names = {}
        for _, name in ipairs(Directory('.'):list()) do
            if not name:find('^[cd]$') and not name:find('^[cd]%.') then names[#names + 1] = name end
        end
        print(table.concat(names, ' '), isFile('old'), isFile('new'), isDirectory('before'))
        if now == 8 then
            assert(os.rename('old', 'new')) assert(os.remove('gone')) assert(os.rename('before', 'after'))
            assert(Directory('made/below'):create()) put('made/below/b', 'a', get('after/a'))
        end
        if now == 9 then File('new'):copy(File('twin')) File('new'):delete() Directory('after'):delete() end",
    );
}

#[test]
fn a_saved_table_or_raster_is_read_as_it_was() {
    ends_the_same(
        "File('t.csv'):write(DataFrame{v = {1}}) Raster{xdim = 2, value = 1}:save('r.asc')",
        "local v, r = File('t.csv'):read().v[1], Raster{file = 'r.asc'} print(v, r:sum())
        File('t.csv'):write(DataFrame{v = {v + 1}})
        if now > 7 then (r * 2):save('r.asc'); (r * 3):save('r' .. now .. '.asc') end",
    );
}

#[test]
fn the_outputs_of_modules_come_back() {
    let driver = "local notes = io.open('notes', 'a') notes:write('started') notes:close()
        spades(simInit{modules = {'g'}, times = {finalTime = 10}, checkpoint = {interval = 6, file = 'c', resume = true},
            outputs = {{objectName = 'n', file = 'n.csv', saveTime = {3, 8, 10}}, {objectName = 'n', saveTime = {3, 8, 10},
                fun = function(n) local f = io.open('all', 'a') f:write(n, ' ') f:close() end}}})";
    let [unbroken, broken] = [(); 2].map(|()| with_module(driver));
    unbroken.terrars("run model.lua --seed 1 --out none").output();
    Ran::of(broken.command("run model.lua --seed 1 --out none").env("DIE", "1")).says(9, &[]);
    broken.terrars("run model.lua --out none").says(0, &["rewound 'all'", "rewound 'notes'"]);
    assert_eq!(results(&broken), results(&unbroken));
    assert_eq!(broken.read("all"), "3 8 10 ");
}

#[test]
fn notes_change_no_file_that_the_model_does_not_write() {
    let (folder, elsewhere) = (Folder::with(model("", "get('data')", "")), Folder::new());
    let (far, new) = (elsewhere.path("far"), elsewhere.path("new"));
    let (far, new) = (far.to_str().unwrap(), new.to_str().unwrap());
    let mine = ["near", "data", "short", "kept", far];
    mine.iter().for_each(|name| folder.write(name, "mine"));
    run_and_die(&folder);

    let note = |kind, path: &str, data: &str| {
        format!("{kind} {} {}\n{path}{data}", path.len(), data.len())
    };
    let replacing = ["near", "data", far, new, "new"].map(|path| note("string", path, "theirs"));
    folder.write(
        "c.files",
        replacing.concat() + &note("number", "short", "0") + &note("absent", "kept", ""),
    );
    resume(&folder).says(0, &["'near' is not as it was", "left it alone"]);
    assert_eq!(mine.map(|name| folder.read(name)), ["mine"; 5]);
    assert!(!elsewhere.path("new").exists() && !folder.path("new").exists());
}

#[test]
fn notes_bring_no_lua_source() {
    let folder = Folder::with(model("", "dofile('step.lua')", ""));
    folder.write("step.lua", "");
    run_and_die(&folder);
    folder.write("c.files", "string 8 14\nstep.luaprint('their')");
    let ran = resume(&folder);
    ran.says(1, &["another version of 'step.lua'"]);
    assert_eq!(ran.out, "");
}

#[test]
fn a_checkpoint_changes_no_file_that_the_resumed_model_does_not_write() {
    let folder = Folder::with(model("put('once', 'w', 'theirs') io.output('unused')", "", ""));
    run_and_die(&folder);
    ["once", "unused"].iter().for_each(|name| folder.write(name, "mine"));
    resume(&folder).says(0, &["'once' is not as it was"]);
    assert_eq!([folder.read("once"), folder.read("unused")], ["mine"; 2]);
}

#[test]
fn a_stored_log_or_output_writes_only_to_its_own_file() {
    for (init, execute) in [
        ("m.log = Log{target = m, select = 'n', file = 'f'}", "m.log:update()"),
        ("io.output('f') io.write('n\\n')", "io.write(now, '\\n')"),
    ] {
        let folder = Folder::with(model(init, execute, ""));
        run_and_die(&folder);
        folder.write("f", "mine\n");
        resume(&folder).says(1, &["'f' does not begin as", "--allow-write f"]);
        assert_eq!(folder.read("f"), "mine\n");
        folder.terrars("run model.lua --resume c --allow-write f").says(0, &["rewound 'f'"]);
        assert_eq!(folder.read("f"), "n\n1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n");
    }
}

#[test]
fn a_stored_path_leaves_the_starting_folder_only_for_a_folder_that_the_run_was_in() {
    for init in [
        "m.log = Log{target = m, select = 'n', file = THERE .. '/f'}",
        "Directory(THERE):setCurrentDir() m.log = Log{target = m, select = 'n', file = 'f'}",
    ] {
        let elsewhere = Folder::new();
        let there = elsewhere.path("there").display().to_string();
        elsewhere.write("there/f", "");
        let folder = Folder::with(model(
            &init.replace("THERE", &format!("[[{there}]]")),
            "m.log:update()",
            "",
        ));
        run_and_die(&folder);
        let whole = "n\n1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n";
        resume(&folder).output();
        assert_eq!(elsewhere.read("there/f"), whole);

        // As on another machine, the path is the same and the folder is not.
        std::fs::rename(&there, elsewhere.path("first")).unwrap();
        elsewhere.write("there/f", "n\nmine\n");
        resume(&folder).says(1, &["cannot show that the run", "--allow-write"]);
        assert_eq!(elsewhere.read("there/f"), "n\nmine\n");
        folder.terrars(&format!("run model.lua --resume c --allow-write '{there}'")).output();
        assert_eq!(elsewhere.read("there/f"), whole);
    }
}

#[test]
fn a_checkpoint_from_elsewhere_writes_no_hidden_file_and_no_source() {
    for name in [".hidden", "rows.lua"] {
        let source = model(
            &format!("m.log = Log{{target = m, select = 'n', file = '{name}'}}"),
            "m.log:update()",
            "",
        );
        let (folder, other) = (Folder::with(&source), Folder::with(&source));
        run_and_die(&folder);
        std::fs::copy(folder.path("c"), other.path("c")).unwrap();
        resume(&other).says(1, &["cannot show that the run wrote there"]);
        assert!(!other.path(name).exists());
        resume(&folder).output();
    }
}

#[test]
fn a_log_in_a_trs_file_adds_only_to_a_file_with_its_header() {
    let folder = Folder::with(
        "spades(simInit{objects = {x = Log{target = Cell{a = 1}, file = 'f'}}, times = {finalTime = 0}, outputs = {{objectName = 'x'}}})",
    );
    folder.terrars("run model.lua").output();
    folder.write(
        "model.lua",
        "simInit{inputs = {{file = 'outputs/x_year0.trs', objectName = 'x'}}}.x:update()",
    );
    folder.terrars("run model.lua").output();
    assert_eq!(folder.read("f"), "a\n1\n");
    folder.write("f", "mine\n");
    folder.terrars("run model.lua").says(1, &["'f' does not begin as"]);
    assert_eq!(folder.read("f"), "mine\n");
}

#[test]
fn a_run_goes_on_in_its_results_folder_after_a_move() {
    let folder =
        Folder::with(model("m.chart = Chart{target = m, select = 'n'}", "m.chart:update()", ""));
    let line = "run model.lua --out o --checkpoint c --every 6";
    Ran::of(folder.command(line).env("DIE", "1")).says(9, &[]);
    let moved = copy_of(&folder);
    moved.write("other/mine", "");
    moved.terrars("run model.lua --resume c --out other").says(2, &["not empty"]);
    moved.terrars("run model.lua --resume c --out o").output();
    assert_eq!(moved.numbers("o/chart.csv", "n").len(), 10);
}

const LONG: &str = "M = Model{finalTime = 60000, n = 0, init = function(m)
    m.timer = Timer{Event{action = function(event)
        if event:getTime() == 55000 and os.getenv('DIE') then os.exit(9) end
        m.n = math.random()
    end}, Event{action = Chart{target = m, select = 'n'}}, Event{action = Log{target = m, select = 'n'}}}
end}";

#[test]
fn a_long_chart_and_log_are_kept_beside_the_checkpoint() {
    let (unbroken, folder) = (Folder::with(LONG), Folder::with(LONG));
    unbroken.terrars("run model.lua --seed 1 --out o").output();
    let line = "run model.lua --seed 1 --out none --checkpoint c --every 10000";
    Ran::of(folder.command(line).env("DIE", "1")).says(9, &[]);

    // At most one block of each is in the checkpoint, and every other is in the history once.
    let size = |name| folder.path(name).metadata().unwrap().len();
    assert!(size("c") < 2 * (256 << 10) + 20_000);
    assert!(size("c.history") < size("result.csv") + 50_000 * 16);

    let moved = Folder::with(LONG);
    std::fs::copy(folder.path("c"), moved.path("c")).unwrap();
    moved.terrars("run model.lua --resume c").says(1, &["c.history' is missing"]);
    std::fs::copy(folder.path("c.history"), moved.path("c.history")).unwrap();
    for folder in [&folder, &moved] {
        folder.terrars("run model.lua --resume c --checkpoint d --every 7000 --out none").output();
        std::fs::remove_file(folder.path("c.history")).unwrap();
        folder.terrars("run model.lua --resume d --out o").output();
        assert!(results(folder) == results(&unbroken));
    }
}

#[test]
fn a_file_that_cannot_be_brought_back_is_an_error() {
    let execute =
        "if now == 2 then put('f', 'w', 'abc') elseif now == 8 then put('f', 'a', 'd') end";
    let folder = Folder::with(model("", execute, ""));
    run_and_die(&folder);
    folder.write("f", "xyz and more");
    resume(&folder).says(1, &["'f' no longer holds what it did"]);
    assert_eq!(folder.read("f"), "xyz and more");
}

#[test]
fn the_notes_of_an_earlier_checkpoint_are_ignored() {
    let folder = Folder::with(model(
        "",
        "if now == 3 then put('old', 'w', 'new') end print(get('old'))",
        "",
    ));
    folder.write("old", "old");
    folder.terrars("run model.lua --checkpoint d").output();
    run_and_die(&folder);
    folder.write("c.files", folder.read("d.files"));
    assert_eq!(resume(&folder).output(), "new\n".repeat(4));
}

#[cfg(unix)]
#[test]
fn a_kill_leaves_no_temporary_file_for_good() {
    let source =
        "M = Model{finalTime = 40, init = function(m) m.r = Raster{xdim = 200, value = 0.1} end,
        execute = function(m) m.r:save('r.asc') end}";
    let folder = Folder::with(source);
    for (round, options) in ["", "--resume c", "--resume c", "--resume c"].iter().enumerate() {
        let mut command =
            folder.command(&format!("run model.lua --quiet --checkpoint c --every 1 {options}"));
        let mut child = command.spawn().unwrap();
        folder.wait_for("r.asc");
        std::thread::sleep(std::time::Duration::from_millis(40 * round as u64));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    // What a kill leaves where files must have a name.
    folder.write(".terrars-abcdef.tmp", "half");
    resume(&folder).output();
    let names = std::fs::read_dir(folder.path("")).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<_> = names.filter(|name| name != "c.files" && name != "c.history").collect();
    names.sort();
    assert_eq!(names, ["c", "model.lua", "r.asc"]);
}

#[test]
fn a_resume_with_other_options_is_refused_and_names_them() {
    let folder = Folder::with(model("", "", ""));
    let first = "run model.lua --seed 1 --rng terrame --set n=2 --checkpoint c --every 6 --out o";
    folder.terrars(first).output();
    let recorded = folder.read("o/run.json");
    folder.terrars("run model.lua --resume c --out o --seed 2 --rng default --set n=3 --set finalTime=5 --model N").says(
        2,
        &["--seed: 1, not 2", "--rng: terrame, not default", "n = 2, not 3", "finalTime = 10, not 5", "M, not N"],
    );
    folder.terrars("run model.lua --resume c --set m=1").says(2, &["without m=1"]);
    for same in ["", "--seed 1 --rng terrame --set n=2.0 --set finalTime=10 --model M"] {
        folder.terrars(&format!("run model.lua --resume c --out o {same}")).output();
        assert_eq!(folder.read("o/run.json"), recorded);
    }
}

#[test]
fn a_script_that_gives_other_parameters_is_refused_and_records_nothing() {
    let folder = Folder::with(model("", "", "M{n = tonumber(get('n'))}:run()"));
    folder.write("n", "1");
    folder.terrars("run model.lua --checkpoint c --every 6 --out o").output();
    let recorded = folder.read("o/run.json");
    folder.write("n", "2");
    folder.terrars("run model.lua --resume c --out o").says(1, &["n = 1, not 2"]);
    assert_eq!(folder.read("o/run.json"), recorded);
}

/// A folder with the module `g`, which counts the years in `n`.
fn with_module(driver: &str) -> Folder {
    let folder = Folder::with(driver);
    folder.write(
        "modules/g/g.lua",
        "defineModule{name = 'g', version = '0.1.0', timeunit = 'year',
            parameters = {defineParameter{name = 'rate', class = 'number', default = 1},
                defineParameter{name = 'last', class = 'number', default = function(sim) return sim:finalTime() end}},
            outputObjects = {createsOutput{name = 'n', class = 'number'}},
            doEvent = {init = function(sim) sim.n = 0 sim:scheduleEvent(1, 'go') end, go = function(sim)
                if sim:time() == 10 and os.getenv('DIE') then os.exit(9) end
                sim.n = sim.n + sim:P().rate sim:scheduleEvent(sim:time() + 1, 'go')
            end}}",
    );
    folder
}

#[test]
fn a_simulation_resumes_only_as_it_was_started() {
    let driver =
        "Random{seed = 7} local sim = simInit{modules = {'g'}, times = {start = 0, finalTime = 10},
        checkpoint = {interval = 6, file = 'c', resume = true}} spades(sim) print(sim:P('g').last)";
    let folder = with_module(driver);
    folder.terrars("run model.lua").output();
    for (old, new, options, named) in [
        ("", "", "--set rate=2", "g.rate = 1, not 2"),
        ("", "", "--seed 8", "seed = 7, not 8"),
        ("", "", "--rng terrame", "rng = default, not terrame"),
        ("", "", "--set finalTime=5", "year 6, which is after finalTime = 5"),
        ("seed = 7", "seed = 9", "", "own seed = 7, not 9"),
        ("start = 0", "start = 1", "", "start = 0, not 1"),
    ] {
        folder.write("model.lua", driver.replace(old, new));
        folder.terrars(&format!("run model.lua --out o {options}")).says(1, &[named]);
        assert!(!folder.path("o/run.json").exists());
    }

    // A later end is allowed, but a default that followed from the old one stays.
    folder.write("model.lua", driver);
    assert_eq!(folder.terrars("run model.lua --set finalTime=11 --out o").output(), "10\n");
    let record: serde_json::Value = serde_json::from_str(&folder.read("o/run.json")).unwrap();
    assert_eq!([&record["parameters"]["g.last"], &record["parameters"]["finalTime"]], ["10", "11"]);
}

#[test]
fn the_record_of_a_simulation_has_the_final_time_that_it_ran_to() {
    let folder =
        with_module("spades(simInit{modules = {'g'}, times = {finalTime = 3}}, {finalTime = 5})");
    folder.terrars("run model.lua --out o").output();
    let record: serde_json::Value = serde_json::from_str(&folder.read("o/run.json")).unwrap();
    assert_eq!(record["parameters"]["finalTime"], "5");
}

/// Does one thing to one of a few files at each step, and prints all that it can see of them.
const AT_RANDOM: &str = "
    local names = {'f1', 'f2', 'f3', 'old', 'sub/f4'}
    local name, other, text = names[math.random(5)], names[math.random(5)], tostring(math.random(1e6))
    local choice, isThere = math.random(10), isFile(name)
    if name:find('/') or other:find('/') then Directory('sub'):create() end
    if choice <= 3 then put(name, 'a', choice == 1 and text:rep(9000) or text)
    elseif choice == 4 then put(name, 'w', text)
    elseif choice == 5 then File(name):write(DataFrame{v = {text}})
    elseif choice == 6 and isThere then put(name, 'r+', text)
    elseif choice == 7 then print(os.remove(name) == true)
    elseif choice == 8 then print(os.rename(name, other) == true)
    elseif choice == 9 and isThere then File(name):copy(File(other))
    elseif choice == 10 and isDirectory('sub') and math.random() < 0.3 then Directory('sub'):delete() end
    for _, each in ipairs(names) do print(isFile(each) and #get(each) .. get(each):sub(1, 9) .. get(each):sub(-9)) end";

#[test]
fn random_changes_to_files_come_back() {
    let execute = format!("for _ = 1, 4 do {AT_RANDOM} end");
    for seed in 1..=8 {
        let [unbroken, broken] = [(); 2].map(|()| Folder::with(model("", &execute, "")));
        [&unbroken, &broken].iter().for_each(|folder| folder.write("old", "1"));
        let whole = unbroken.terrars(&format!("run model.lua --seed {seed}")).output();
        for options in [&format!("--seed {seed} --every 4"), "--resume c --every 11"] {
            let line = format!("run model.lua --checkpoint c {options}");
            Ran::of(broken.command(&line).env("DIE", "1")).says(9, &[]);
        }
        let rest = resume(&broken).output();
        assert!(whole.ends_with(&rest), "seed {seed}");
        assert!(results(&broken) == results(&unbroken), "seed {seed}");
    }
}
