//! An unknown argument is an error if it would have changed the result, and else a warning.

use crate::support::run;

const WORLD: &str =
    "local space, herd = CellularSpace{xdim = 3}, Society{instance = Agent{}, quantity = 5}
    local action = function() end ";

#[test]
fn one_that_was_meant_for_another_is_an_error_with_the_right_name() {
    for (call, right) in [
        ("Event{action = action, peroid = 2}", "'period'"),
        ("Event{action = action, time = 1950}", "write 'start'"),
        ("Event{action = action}:config{start = 3}", "'time'"),
        ("Trajectory{target = space, filter = action}", "write 'select'"),
        ("Group{target = herd, sort = action}", "write 'greater'"),
        ("space:createNeighborhood{warp = true}", "'wrap'"),
        ("space:createNeighborhood{strategy = 'mxn', M = 5}", "'m'"),
        ("herd:createSocialNetwork{quantity = 2, onthefly = true}", "'inmemory'"),
        (
            "herd:createSocialNetwork{strategy = 'erdos', quantity = 2, probability = 1}",
            "\"watts\"",
        ),
        ("Environment{space, herd}:createPlacement{strategy = 'uniform', max = 2}", "\"spread\""),
        ("CellularSpace{xdim = 3, ydin = 5}", "'ydim'"),
        ("CellularSpace{xdim = 3, instence = Cell{}}", "'instance'"),
        ("ContinuousSpace{xdim = 3, warp = true}", "'wrap'"),
        ("Model{water = 1, finalTime = 1, init = action, execute = action}{watr = 2}", "'water'"),
        ("Random{distrib = 'poisson', mean = 4}", "\"lambda\""),
        ("Random{mean = 4, sd = 1, min = 0, max = 9}", "normal distribution has no 'max'"),
        ("Random{distrib = 'normal', mu = 4, sigma = 2}", "\"mean\""),
        ("Random{p = 0.3, q = 0.7}", "categorical"),
    ] {
        run(&format!("{WORLD} {call}"), "").says(1, &["model.lua:2", right]);
    }
}

#[test]
fn any_other_is_a_warning() {
    for call in [
        "Event{action = action, note = 'rain'}",
        "Event{action = action, period = 2, periods = 3}",
        "CellularSpace{xdim = 3, distance = 5}",
        "Random{p = 0.3, note = 'rain'}",
        "verifyUnnecessaryArguments({sise = 1}, {'size'})",
    ] {
        let source = format!("{WORLD} {call}");
        run(&source, "").says(0, &["warning", "unknown argument"]);
        run(&source, "--strict").says(1, &["unknown argument"]);
    }
}

#[test]
fn an_argument_of_another_neighbourhood_strategy_is_ignored_as_in_terrame() {
    let ran = run(
        &format!(
            "{WORLD} space:createNeighborhood{{m = 5}} print(#space:get(0, 0):getNeighborhood())"
        ),
        "",
    );
    ran.says(0, &["the moore strategy has no 'm'", "goes with \"mxn\""]);
    assert_eq!(ran.out, "3\n");
}
