//! Agents in a checkpoint, as rows and as tables.

use crate::support::Folder;

#[test]
fn a_crowd_resumes_alike_from_rows_and_from_tables() {
    for flags in ["", "--set loops=true", "--set size=40"] {
        let folder = Folder::with(include_str!("crowd.lua"));
        let line = format!("run model.lua --seed 1 --out none {flags}");
        let whole = folder.terrars(&line).output();
        for every in [5, 7] {
            let saving = folder.terrars(&format!("{line} --checkpoint c{every} --every {every}"));
            assert_eq!(saving.output(), whole, "{flags}");
            let rest =
                folder.terrars(&format!("run model.lua --resume c{every} --out none")).output();
            assert!(!rest.is_empty() && whole.ends_with(&rest), "{whole} does not end in {rest}");
        }
    }
}

#[test]
fn rows_are_stored_without_a_record_for_each_agent() {
    let folder = Folder::with(include_str!("crowd.lua"));
    let size = |loops: bool| {
        let flags = format!("--set loops={loops} --checkpoint {loops} --every 7");
        folder.terrars(&format!("run model.lua --seed 1 --out none {flags}")).output();
        folder.path(&loops.to_string()).metadata().unwrap().len()
    };
    assert!(3 * size(false) < 2 * size(true));
}
