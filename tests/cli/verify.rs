//! `terrars check` and `terrars test`.

use crate::support::Folder;

#[test]
fn check_finds_mistakes_without_running_the_model() {
    let folder = Folder::with(
        "print('ran')
        cs = CelularSpace{xdim = 3}
        forEachNeighbor(cell, function(cell, neighbor, weight) end)
        Observer{subject = cs}
        cell = Timer{}:execute(10) -- timer:execute(5)",
    );
    let ran = folder.terrars("check model.lua");
    let hints =
        ["'CellularSpace'", "function(neighbor, weight, cell)", "use Map{", "run(finalTime)"];
    ran.says(1, &hints);
    ran.says(1, &["model.lua:2", "4 problems"]);
    assert_eq!(ran.out, "");
    Folder::with("\nif x then").terrars("check model.lua").says(1, &["model.lua:2"]);
}

#[test]
fn the_built_in_models_pass_the_check() {
    let models = shlex::try_quote(concat!(env!("CARGO_MANIFEST_DIR"), "/models")).unwrap();
    Folder::new().terrars(&format!("check {models}")).says(0, &["no problems"]);
}

#[test]
fn test_runs_every_function_and_shows_the_lines_that_fail() {
    let folder = Folder::new();
    folder.write(
        "tests/good.lua",
        "return {checks = function(unit)
            unit:assertEquals(0.1 + 0.2, 0.3, 1e-9)
            unit:assertError(function() verify(false, 'cold') end, 'cold')
            unit:assertWarning(function() customWarning('damp') end, 'damp')
        end}",
    );
    assert!(folder.terrars("test tests").output().contains("checks ... ok"));

    folder.write(
        "tests/more/bad.lua",
        "return {idle = function() end, wrong = function(unit)
            unit:assertEquals(1, 2)
            unit:assertError(print, 'cold')
        end}",
    );
    let ran = folder.terrars("test tests");
    ran.says(1, &["bad.lua:2", "1 is not 2", "there was no error", "2 problems"]);
    assert!(ran.out.contains("idle ... FAILED (no assertion)"));
}
