//! Finding, creating and recording models.

use crate::support::{Folder, run};

#[test]
fn every_listed_model_runs_by_name_without_a_warning() {
    let folder = Folder::new();
    let listing = folder.terrars("models").output();
    assert!(listing.lines().count() >= 4);
    for name in listing.lines().filter_map(|line| line.split(' ').next()) {
        assert_ne!(
            folder.terrars(&format!("run {name} --strict --seed 1 --out none")).output(),
            ""
        );
    }
}

#[test]
fn an_unknown_model_is_a_usage_error_with_a_hint() {
    Folder::new().terrars("run trafic").says(2, &["did you mean 'traffic'"]);
}

#[test]
fn new_writes_a_model_that_runs_and_never_overwrites() {
    let folder = Folder::new();
    folder.terrars("new mine").says(0, &["terrars run mine.lua"]);
    let starter = folder.read("mine.lua");
    assert!(folder.terrars("run mine.lua --strict").output().starts_with("step 5: "));
    folder.terrars("new mine.lua --from life").says(2, &["already exists"]);
    assert_eq!(folder.read("mine.lua"), starter);
}

#[test]
fn a_users_copy_wins_over_the_built_in_model() {
    let folder = Folder::new();
    folder.terrars("new life --from life").output();
    folder.write("life.lua", folder.read("life.lua").replace("alive: ", "mine: "));
    assert!(folder.terrars("run life --set dim=5").output().starts_with("mine: "));
}

#[test]
fn files_are_found_beside_the_script() {
    let folder = Folder::new();
    folder.write("study/main.lua", "print(require('rules') + dofile('values.lua'))");
    folder.write("study/rules.lua", "return 9 // 2");
    folder.write("study/values.lua", "return 1 << 40");
    assert_eq!(folder.terrars("run study/main.lua").output(), "1099511627780\n");
}

#[test]
fn print_shows_tables_and_objects() {
    let printed = run(
        "print({1, a = {b = 'x'}}) print(Cell{wet = true}, CellularSpace{xdim = 1}:sample(), nil)",
        "",
    );
    let table = "{\n    1,\n    a = {\n        b = \"x\"\n    }\n}\n";
    assert_eq!(
        printed.output(),
        format!("{table}Cell{{wet = true, x = 0, y = 0}}\tCell{{x = 0, y = 0}}\tnil\n")
    );
}

#[test]
fn out_keeps_a_record_whose_command_repeats_the_run() {
    let folder = Folder::new();
    let first = folder.terrars("run traffic --set cars=7 --rng terrame --out study").output();
    let record: serde_json::Value = serde_json::from_str(&folder.read("study/run.json")).unwrap();
    assert_eq!((&record["format"], &record["parameters"]["cars"]), (&1.into(), &"7".into()));
    let command = record["command"].as_str().unwrap().strip_prefix("terrars ").unwrap();
    assert_eq!(folder.terrars(command).output(), first);
    folder.terrars("run traffic --out study").says(2, &["not empty"]);
}

#[test]
fn os_exit_keeps_output_and_status() {
    let ran = run("io.write('partial') os.exit(3)", "--seed 1");
    assert_eq!((ran.status, ran.out.as_str()), (3, "partial"));
}

#[test]
fn new_sets_up_completion_and_keeps_the_users_settings() {
    let folder = Folder::new();
    folder.terrars("new a.lua").output();
    assert!(folder.read(".luarc.json").contains(".terrars"));
    assert!(folder.read(".terrars/agents/society.lua").contains("---@class SocietyOptions"));
    folder.write(".luarc.json", "{}");
    folder.terrars("new b.lua").says(0, &["workspace.library"]);
    assert_eq!(folder.read(".luarc.json"), "{}");
}

#[test]
fn doc_and_completions_describe_the_product() {
    let folder = Folder::new();
    assert!(folder.terrars("doc Agent:moveBy").output().starts_with("Agent:moveBy(dx, dy)"));
    folder.terrars("doc Socety").says(2, &["did you mean 'Society'?"]);
    assert!(folder.terrars("completions bash").output().contains("--replicates"));
}

#[test]
fn a_profile_names_the_costly_event_and_what_keeps_it_from_compiling() {
    let source = "local function cheap() end
        local function dear()
          local started, total = os.clock(), 0
          while os.clock() < started + 0.3 do
            for at = 1, 1000 do total = total + (function() return at end)() end
          end
        end
        Timer{Event{action = cheap}, Event{action = dear}}:run(1)";
    let ran = Folder::with(source).terrars("run model.lua --profile");
    ran.says(0, &["model.lua:5 makes a function"]);
    let first = ran.err.lines().skip_while(|line| !line.ends_with("event")).nth(1).unwrap();
    assert!(first.ends_with("model.lua:2"), "{}", ran.err);
}

#[test]
fn a_profile_charges_time_to_what_spends_it() {
    // The first row of the table of events, and of that of lines.
    let leaders = |source: &str| {
        let until = "local started = os.clock() repeat timer:run(timer:getTime() + 20) until os.clock() > started + 0.4";
        let ran = Folder::with(format!("{source}\ntimer:run(1) {until}"))
            .terrars("run model.lua --profile --out none");
        let first = |heading| {
            ran.err.lines().skip_while(|line| !line.ends_with(heading)).nth(1).unwrap().to_owned()
        };
        (first(" event"), first("that it calls"), ran.err.clone())
    };
    let (_, _, all) = leaders(
        "timer = Timer{Event{action = Society{instance = Agent{execute = function() end}, quantity = 5e4}}}",
    );
    assert!(!all.contains("dropping the dead"), "{all}");

    let (_, line, all) = leaders(
        "local space = CellularSpace{xdim = 200, instance = Cell{n = 1}}
        timer = Timer{Event{action = Chart{target = space, select = 'n'}}}",
    );
    assert!(line.ends_with("(updating a Chart)"), "{all}");

    let (event, line, all) = leaders(
        "local work = coroutine.wrap(function() while true do for i = 1, 1e5 do x = math.sin(i) end coroutine.yield() end end)
        timer = Timer{Event{action = function() work() end}}",
    );
    assert!(event.ends_with("model.lua:2") && line.contains("model.lua:1"), "{all}");
}
