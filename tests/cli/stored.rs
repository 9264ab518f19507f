//! Files that version 0.1.0 wrote open for good, and give what that version gave.

use crate::support::Folder;

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored");

fn stored(name: &str) -> String {
    std::fs::read_to_string(format!("{STORED}/{name}")).unwrap()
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
        folder.write("run.ck", std::fs::read(format!("{STORED}/models/{name}.ck")).unwrap());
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

#[test]
fn an_object_of_each_type_loads_and_works() {
    let folder = Folder::new();
    for file in std::fs::read_dir(format!("{STORED}/types")).unwrap().flatten() {
        std::fs::copy(file.path(), folder.path("").join(file.file_name())).unwrap();
    }
    assert_eq!(folder.terrars("run types.lua --out none").output(), stored("types/printed.txt"));
}
