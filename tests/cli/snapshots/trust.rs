//! A file chooses no code to run.

use super::*;
use crate::support::run;

const REACH_OUTSIDE: &str = "os.execute os.remove os.rename os.exit os.getenv io.open io.popen io.lines io.output \
    load loadstring loadfile dofile require import getPackage getLuaFile runCommand simInit Log File Directory \
    File_.delete File_.writeLine Directory_.delete CellularSpace_.save package.searchpath os io package File_";

#[test]
fn opening_a_file_runs_no_metamethod() {
    let source = "local meta = {}
        for name in ('__index __newindex __call __len __pairs __eq __lt __concat __tostring __gc restored_'):gmatch('%S+') do
            meta[name] = function() if armed then print(name) end end
        end
        local function trap() return setmetatable({}, meta) end
        local agent = Agent{}
        agent.kept = trap()
        save{trap(), [trap()] = call({f = print}, 'f'), agent = agent, random = Random{trap()},
            timer = Timer{Event{action = function() return agent end}}}
        armed = true
        local x = open()
        armed = false
        print(type(getmetatable(x[1]).__index))";
    assert_eq!(run(&format!("{SAVE_AND_OPEN}{source}"), "").output(), "function\n");
}

#[test]
fn a_trs_file_neither_holds_nor_gives_what_reaches_outside() {
    let names = REACH_OUTSIDE.split_whitespace().collect::<Vec<_>>();
    let show = "for _, f in ipairs(open()) do print(select(2, pcall(f))) end";
    let folder =
        Folder::with(format!("{SAVE_AND_OPEN}File('x') save{{{}}} {show}", names.join(", ")));
    let refusals = |folder: &Folder| {
        let printed = folder.terrars("run model.lua").output();
        printed.lines().filter(|line| line.contains("such a file cannot hold")).count()
    };
    assert_eq!(refusals(&folder), names.len());
    let graph = snapshot::read(&folder.path("x_year0.trs")).unwrap().graph;
    assert!(graph.nodes.iter().all(|node| node.kind() != kind::NAME));

    // Not even to a model that keeps it, from a file that has been made to name it.
    for name in names {
        folder.write("model.lua", format!("{SAVE_AND_OPEN}save{{math.floor}}"));
        folder.terrars("run model.lua").output();
        replace_text(&folder.path("x_year0.trs"), "math.floor", name);
        folder.write("model.lua", format!("{SAVE_AND_OPEN}File('x') local kept = {name}\n{show}"));
        assert_eq!(refusals(&folder), 1, "{name}");
    }
}

#[test]
fn a_trs_file_reaches_no_such_function_through_a_table() {
    let source = "local file = setmetatable({'other.lua', type_ = 'File'}, {__index = _G, __tostring = table.concat})
        local globals = setmetatable({mine = 'kept'}, {__index = _G})
        save{call(file, 'dofile'), call(File('other.lua'), 'delete'), loadfile('reads.lua', 't', globals)}
        local x = open()
        print((pcall(x[1])), (pcall(x[2])), isFile('other.lua'), x[3]())";
    let folder = Folder::with(format!("{SAVE_AND_OPEN}{source}"));
    folder.write("other.lua", "print('ran')");
    folder.write("reads.lua", "return mine:upper(), type(print)");
    assert_eq!(folder.terrars("run model.lua").output(), "false\tfalse\ttrue\tKEPT\tfunction\n");
}

#[test]
fn a_checkpoint_gives_back_only_what_the_source_keeps() {
    let before = "local open, floor, each, system = io.open, math.floor, forEachElement, os\n-- os.execute and load";
    let execute = "each({1.5}, print) print(floor(event:getTime()), open('model.lua'):read(5), system.getenv('NO'))";
    let folder = Folder::with(model(before, execute));
    let whole = folder.terrars("run model.lua --checkpoint c --every 9").output();
    let rest = folder.terrars("run model.lua --resume c").output();
    assert!(whole.ends_with(&rest) && rest.ends_with("10\tlocal\tnil\n"), "{rest}");

    for name in ["io.popen", "load", "runCommand", "io"] {
        std::fs::copy(folder.path("c"), folder.path("d")).unwrap();
        replace_text(&folder.path("d"), "math.floor", name);
        folder.terrars("run model.lua --resume d").says(1, &[name, "does not keep"]);
    }
    run(&model("local f = os['re' .. 'move']", "print(f)"), "--checkpoint c")
        .says(1, &["cannot save os.remove", "'f'"]);
}

#[test]
fn a_trs_file_brings_in_no_other_source() {
    let folder = Folder::with(format!("{SAVE_AND_OPEN}save{{dofile('other.lua')}}"));
    folder.write("other.lua", "return function() return 'ran' end");
    folder.terrars("run model.lua").output();
    let calls = |before: &str| {
        folder.write("model.lua", format!("{SAVE_AND_OPEN}{before} print(pcall(open()[1]))"));
        folder.terrars("run model.lua").output()
    };
    assert!(calls("").contains("'other.lua' is missing, or is not a file that this model loads"));
    assert_eq!(calls("dofile('other.lua')"), "true\tran\n");
}

#[test]
fn a_checkpoint_brings_in_only_sources_that_the_model_loads() {
    let helper = "local n = 0 return function() n = n + 1 return n end";
    let far = Folder::new();
    far.write("far.lua", helper);
    let from_afar = format!("local count = dofile('{}')", far.path("far.lua").display());
    let cases = [
        ("local count = require 'lib.helper'", ""),
        (&from_afar, ""),
        ("local count", "count = count or dofile('lib/' .. 'helper.lua')"),
    ];
    for (before, within) in cases {
        let folder = Folder::with(model(before, &format!("{within} print(count())")));
        folder.write("lib/helper.lua", helper);
        folder.terrars("run model.lua --checkpoint c --every 9").output();
        assert_eq!(folder.terrars("run model.lua --resume c").output(), "10\n", "{before}");
    }

    let folder = Folder::with(model(cases[0].0, "print(count())"));
    folder.write("lib/helper.lua", helper);
    folder.terrars("run model.lua --checkpoint c --every 9").output();
    let other = helper.replace("return n", "return 'ran'");
    folder.write("lib/other.lua", &other);
    edit(&folder.path("c"), |contents| {
        let sources = contents.header["sources"].as_array_mut().unwrap();
        let source = sources.iter_mut().find(|source| source["isMain"] != true).unwrap();
        source["path"] = "lib/other.lua".into();
        source["digest"] = terrars::data::checksums::digest(other.as_bytes()).unwrap().into();
    });
    folder.terrars("run model.lua --resume c").says(1, &["not a file that this model loads"]);
}

#[test]
fn a_trs_file_changes_nothing_of_the_run() {
    let folder = Folder::with(model("sessionInfo().round = 0.5 function string.loud() end", ""));
    folder.terrars("run model.lua --checkpoint x_year0.trs").output();
    folder.write(
        "model.lua",
        format!("{SAVE_AND_OPEN}open() print(sessionInfo().round, string.loud)"),
    );
    folder.terrars("run model.lua").says(1, &["is a checkpoint, not an object"]);

    edit(&folder.path("x_year0.trs"), |contents| {
        let header = contents.header.as_object_mut().unwrap();
        let checkpoint = Value::Node(header["root"].as_u64().unwrap() as u32);
        let [tag, field] = ["Object", "value"].map(|text| contents.graph.text(text));
        let object = Node::Values(kind::RECORD, vec![tag, Value::Number(1.0), field, checkpoint]);
        header["root"] = contents.graph.add(object).into();
        header.remove("run");
    });
    assert_eq!(folder.terrars("run model.lua").output(), "1e-05\tnil\n");
}

/// A folder with the checkpoint `c` of a Model that calls `exists` of `it` at each step, and with `other.lua`.
fn calling_by_name(it: &str) -> Folder {
    let folder = Folder::with(model(&format!("local act = call({it}, 'exists')"), "act()"));
    folder.write("other.lua", "print('ran')");
    folder.terrars("run model.lua --checkpoint c --every 9").output();
    folder
}

#[test]
fn a_checkpoint_cannot_have_a_file_changed_by_a_method_that_the_model_does_not_use() {
    for (it, method) in [
        ("File('other.lua')", "delete"),
        ("File('other.lua')", "writeLine"),
        ("Directory('.')", "delete"),
    ] {
        let folder = calling_by_name(it);
        replace_text(&folder.path("c"), "exists", method);
        folder.terrars("run model.lua --resume c").says(1, &[method, "does not use"]);
        assert_eq!(folder.read("other.lua"), "print('ran')");
    }
    let execute = "if event:getTime() == 10 then file:writeLine('x') file:close() print(file:exists(), file:deleteIfExists():exists()) end";
    assert_eq!(last_step("local file = File('f')", execute), "true\tfalse\n");
}

#[test]
fn a_checkpoint_gives_the_globals_only_to_a_model_that_keeps_them() {
    let it = "setmetatable({type_ = 'File', filename = 'other.lua', exists = os.clock}, {__index = math})";
    let folder = calling_by_name(it);
    replace_text(&folder.path("c"), "math", "_G");
    edit(&folder.path("c"), |contents| {
        let (other, graph) = (contents.graph.text("getLuaFile"), &contents.graph);
        let is_call =
            |node: &Node| node.kind() == kind::RECORD && text_of(graph, node.values()[0]) == "Call";
        let at = graph.nodes.iter().position(is_call).unwrap();
        let values = graph.nodes[at].values().iter();
        let renamed =
            values.map(|&value| if text_of(graph, value) == "exists" { other } else { value });
        contents.graph.nodes[at] = Node::Values(kind::RECORD, renamed.collect());
    });
    let ran = folder.terrars("run model.lua --resume c");
    assert_eq!(ran.out, "");
    ran.says(1, &["cannot hold _G"]);

    assert_eq!(
        last_step("local all = _G", "all.n = (n or 0) + 1 print(n, all == _G)"),
        "10\ttrue\n"
    );
}

#[test]
fn a_stored_simulation_saves_only_where_the_script_could() {
    let (folder, elsewhere) = (Folder::new(), Folder::new());
    let far = |name| elsewhere.path(name).display().to_string();
    folder.write(
        "model.lua",
        format!(
            "spades(simInit{{objects = {{x = 1}}, times = {{finalTime = 5}}, paths = {{outputPath = '{}'}},
                outputs = {{{{objectName = 'x', file = 'x.csv'}}}}}})",
            far("out")
        ),
    );
    folder.terrars("run model.lua --checkpoint c").output();
    std::fs::remove_file(far("out/x_year5.csv")).unwrap();
    folder.terrars("run model.lua --resume c").output();
    assert_eq!(elsewhere.read("out/x_year5.csv"), "x\n1\n");

    // A module may save further objects in the script's folder for outputs.
    std::fs::copy(folder.path("c"), folder.path("d")).unwrap();
    replace_text(&folder.path("d"), &far("out/x_year5.csv"), &far("out/y_year5.csv"));
    folder.terrars("run model.lua --resume d").output();
    assert_eq!(elsewhere.read("out/y_year5.csv"), "x\n1\n");

    for path in ["data.csv".to_owned(), far("x_year5.csv"), far("out/../x_year5.csv")] {
        folder.write(&path, "mine");
        std::fs::copy(folder.path("c"), folder.path("d")).unwrap();
        replace_text(&folder.path("d"), &far("out/x_year5.csv"), &path);
        folder.terrars("run model.lua --resume d").says(1, &["has not named", "--allow-write"]);
        assert_eq!(folder.read(&path), "mine");
        folder.terrars(&format!("run model.lua --resume d --allow-write {path}")).output();
        assert_eq!(folder.read(&path), "x\n1\n");
    }
}

#[test]
fn a_checkpoint_cannot_lead_require_to_other_code() {
    let execute = "if event:getTime() == 10 then print((pcall(require, 'optional'))) end";
    let folder = Folder::with(model("math.path = 'other.txt'", execute));
    folder.write("other.txt", "print('other')");
    folder.terrars("run model.lua --checkpoint c --every 9").output();
    replace_text(&folder.path("c"), "math", "package");
    assert_eq!(folder.terrars("run model.lua --resume c").output(), "false\n");
}
