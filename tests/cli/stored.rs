//! Stored files open for good. Those in `format2` were made from the same scripts as those that
//! version 0.1.0 wrote in format 1, and must give what that version gave.

use crate::support::{Folder, Ran};

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored");

fn stored(name: &str) -> String {
    std::fs::read_to_string(format!("{STORED}/{name}")).unwrap()
}

fn stored_bytes(name: &str) -> Vec<u8> {
    std::fs::read(format!("{STORED}/{name}")).unwrap()
}

/// The fields of some lines, with numbers to 14 digits. The last bit of a logarithm may differ.
fn rounded(text: &str) -> Vec<String> {
    let round = |field: &str| field.parse().map_or(field.to_owned(), |n: f64| format!("{n:.13e}"));
    text.split([',', '\n']).map(round).collect()
}

/// `NAME.txt` has what the resumed run printed, and then its `chart.csv`.
#[test]
fn a_checkpoint_of_each_built_in_model_resumes() {
    for command in stored("models/commands.txt").lines() {
        let (name, folder) = (command.split(' ').nth(1).unwrap(), Folder::new());
        folder.write("run.ck", stored_bytes(&format!("models/{name}.ck")));
        let printed = folder.terrars(&format!("run {name} --resume run.ck --out resumed")).output();
        let resumed = folder.tree("resumed");
        let chart = resumed.get("chart.csv").map(|bytes| String::from_utf8_lossy(bytes));
        let expected = stored(&format!("models/{name}.txt"));
        assert_eq!(rounded(&(printed + &chart.unwrap_or_default())), rounded(&expected), "{name}");

        folder.terrars(&format!("{command} --out unbroken")).output();
        assert!(
            resumed.get("map.svg") == folder.tree("unbroken").get("map.svg"),
            "the Map of {name}"
        );
    }
}

/// A new folder with all that a folder of stored files has.
fn copy_of(name: &str) -> Folder {
    let (folder, root) = (Folder::new(), std::path::Path::new(STORED).join(name));
    for file in terrars::data::archive::files(&root).unwrap() {
        folder.write(&file, std::fs::read(root.join(&file)).unwrap());
    }
    folder
}

/// That folder as it is, and again with the files of format 2 in place of the older ones.
fn in_both_formats(name: &str) -> [Folder; 2] {
    let newer = copy_of(name);
    for (file, bytes) in copy_of(&format!("format2/{name}")).tree("") {
        newer.write(&file, bytes);
    }
    [copy_of(name), newer]
}

#[test]
fn an_object_of_each_type_loads_and_works() {
    for folder in in_both_formats("types") {
        let printed = folder.terrars("run types.lua --out none").output();
        assert_eq!(printed, stored("types/printed.txt"));
    }
}

/// `NAME.txt` has what the resumed run printed.
#[test]
fn checkpoints_of_the_less_common_states_resume() {
    for name in ["agents", "cells", "library", "metatables", "observers", "simulation"] {
        for folder in in_both_formats("rare") {
            folder.write("rows.txt", "1 2 3 ");
            let printed = folder.terrars(&format!("run {name}.lua --resume {name}.ck")).output();
            assert_eq!(printed, stored(&format!("rare/{name}.txt")), "{name}");
        }
    }
}

/// `NAME.txt` has what version 0.1.0 printed in a run that never stopped.
#[test]
fn checkpoints_with_changed_replaced_and_borrowed_metatables_resume() {
    for name in ["changed_index", "replaced_metatables", "borrowed_metatables"] {
        let printed =
            copy_of("rare").terrars(&format!("run {name}.lua --resume {name}.ck")).output();
        assert_eq!(printed, stored(&format!("rare/{name}.txt")), "{name}");
    }
}

#[test]
fn a_sound_checkpoint_that_cannot_be_restored_says_what_it_holds() {
    let ran =
        copy_of("rare").terrars("run ownerless_metatable.lua --resume ownerless_metatable.ck");
    ran.says(1, &["ownerless_metatable.ck': it holds a table that has borrowed the metatable"]);
}

/// In `model-columns.ck`, the attributes are in columns and the agents are rows.
#[test]
fn a_model_ends_as_if_it_had_never_stopped() {
    for name in ["format1-model.ck", "format2/model.ck", "format2/model-columns.ck"] {
        let folder = Folder::with(stored("everything.lua"));
        folder.write("model.ck", stored_bytes(name));
        let whole = folder.terrars("run model.lua --seed 2").output();
        assert_eq!(folder.terrars("run model.lua --resume model.ck").output(), whole, "{name}");
    }
}

#[test]
fn a_simulation_ends_as_if_it_had_never_stopped() {
    for name in ["format1-modules.ck", "format2/modules.ck"] {
        let folder = Folder::with(stored("modules.lua"));
        folder.write("modules/tank/tank.lua", stored("tank.lua"));
        let whole = folder.terrars("run model.lua --seed 2").output();
        folder.write("sim.ck", stored_bytes(name));
        let resumed = folder.terrars("run model.lua");
        resumed.says(0, &["resumed at year 3"]);
        assert_eq!(resumed.out, whole, "{name}");
    }
}

#[test]
fn a_space_loads_in_a_script_that_did_not_make_it() {
    let folder =
        Folder::with("local x = simInit{inputs = {{file = 'x.trs'}}}.x print(#x, x:depth())");
    folder.write("x.trs", include_bytes!("../stored/format1-space.trs"));
    assert_eq!(folder.terrars("run model.lua").output(), "4\t50\n");
}

/// Runs `untrusted.lua` one folder below `notes.txt`.
fn open_untrusted(task: &str, flags: &str) -> (Folder, Ran) {
    let folder = copy_of("rare");
    folder.write("notes.txt", "mine");
    folder.write("below/untrusted_year0.trs", include_bytes!("../stored/rare/untrusted_year0.trs"));
    let mut command = folder.command(&format!("run ../untrusted.lua --out none {flags}"));
    let ran = Ran::of(command.current_dir(folder.path("below")).env("OPEN", task));
    (folder, ran)
}

#[test]
fn an_object_calls_nothing_and_cannot_start_a_program() {
    let printed = open_untrusted("object", "").1.output();
    let lines: Vec<_> = printed.lines().collect();
    assert_eq!(lines.len(), 2, "{printed}");
    assert!(lines[0].contains("cannot hold os.execute"), "{printed}");
    assert!(lines[1].contains("cannot hold io.popen"), "{printed}");
}

#[test]
fn a_checkpoint_cannot_give_a_model_the_shell() {
    open_untrusted("shell", "--resume ../untrusted_shell.ck").1.says(1, &["it holds os.execute"]);
}

#[test]
fn a_checkpoint_calls_nothing_and_changes_no_file_that_it_only_names() {
    let (folder, ran) = open_untrusted("file", "--resume ../untrusted_file.ck");
    assert_eq!(ran.output(), "3\n");
    assert_eq!(folder.read("notes.txt"), "mine");
}
