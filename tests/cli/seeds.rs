//! One seed gives one result.

use std::collections::BTreeSet;

use crate::support::{Folder, Ran, run};

const WALKS_KEYS: &str = r#"
    local space = CellularSpace{xdim = 6}
    local society = Society{instance = Agent{}, quantity = 20}
    local wealth = {}
    for i = 1, 40 do wealth["name" .. i * 7919] = 0 end
    forEachCell(space, function(cell) wealth[cell] = 0 end)
    forEachAgent(society, function(agent) wealth[agent] = 0 end)
    for key in pairs(wealth) do wealth[key] = math.random(1000) end
    forEachElement(wealth, function(key, value) print(key, value, Random():number()) end)
    print(next({a = 1, b = 2, c = 3, d = 4}))"#;

#[test]
fn one_seed_gives_the_same_bytes_in_every_process() {
    let first = run(WALKS_KEYS, "--seed 5").output();
    for flags in ["--seed 5", "--seed 5", "--seed 5 --no-inline", "--seed 5 --quiet"] {
        assert_eq!(run(WALKS_KEYS, flags).output(), first);
    }
    assert_ne!(run(WALKS_KEYS, "--seed 6").output(), first);
}

#[test]
fn a_run_without_a_seed_says_how_to_repeat_it() {
    let first = run(WALKS_KEYS, "");
    let flag = &first.err[first.err.find("--seed").unwrap()..];
    assert_eq!(run(WALKS_KEYS, flag).output(), first.out);
    assert_ne!(run(WALKS_KEYS, "").output(), first.out);
}

#[test]
fn the_seed_option_governs_every_seed_of_the_model() {
    let source =
        "for _, seed in ipairs{1, 2, 3, 2, 1} do Random{seed = seed} print(math.random()) end";
    let own = run(source, "");
    own.says(0, &["seed 1, set by the model"]);
    assert_eq!(run(source, "--seed 1").output(), own.out);
    run(source, "--seed 2").says(0, &["--seed 2 replaces the model's own seed, 1"]);

    for rng in ["", "--rng terrame"] {
        let mut different = BTreeSet::new();
        for seed in 4..8 {
            let printed = run(source, &format!("--seed {seed} {rng}")).output();
            let draws: Vec<_> = printed.lines().map(str::to_owned).collect();
            assert_eq!((&draws[0], &draws[1]), (&draws[4], &draws[3]));
            different.extend(draws);
        }
        assert_eq!(different.len(), 4 * 3);
    }
}

#[test]
fn a_resumed_run_treats_later_seeds_as_an_unbroken_one_does() {
    let folder = Folder::with(
        "M = Model{finalTime = 4, init = function() Random{seed = 11} end, execute = function(_, event)
            if event:getTime() == 3 and os.getenv('DIE') then os.exit(9) end
            if event:getTime() > 2 then math.randomseed(14 - event:getTime()) print(math.random()) end
        end}",
    );
    for (seed, file) in [("", "a.ck"), ("--seed 5", "b.ck")] {
        let line = format!("run model.lua {seed} --checkpoint {file} --every 2");
        assert_eq!(Ran::of(folder.command(&line).env("DIE", "1")).status, 9);
        assert_eq!(
            folder.terrars(&format!("run model.lua --resume {file}")).output(),
            folder.terrars(&format!("run model.lua {seed}")).output()
        );
    }
}

#[test]
fn terrame_streams_follow_the_reference_mersenne_twister() {
    // From its reference seed, MT19937 gives 3499211612, 581869302, 3890346734, 3586334585, 545404204.
    let source = "
        local wide, die = Random{min = 0, max = 2^32}, Random{1, 2, 3, 4, 5, 6}
        print(Random():number() * 2^32, wide:sample(), wide:sample(), die:sample(), die:sample())";
    let printed = run(source, "--seed 5489 --rng terrame").output();
    assert_eq!(printed, "581869302\t3890346734\t3586334585\t6\t1\n");
}

#[test]
fn the_columns_of_added_cells_have_one_order() {
    let source = r#"
        local space = CellularSpace{xdim = 1}
        space:add(Cell{x = 5, y = 5, rain = 1, soil = 2, cover = 3, slope = 4, age = 5})
        space:save("cells.csv")
        print(io.open("cells.csv"):read())"#;
    assert_eq!(run(source, "").output(), "x,y,age,cover,rain,slope,soil\n");
}

#[test]
fn split_draws_one_number_only_to_replay_terrame() {
    let source = |call: &str| {
        format!("local space = CellularSpace{{xdim = 3}} {call} print(Random():number() * 2^32)")
    };
    let printed = |call, rng| run(&source(call), &format!("--seed 5489 {rng}")).output();
    assert_eq!(printed("space:split('x')", "--rng terrame"), "3890346734\n");
    assert_eq!(printed("space:split(function() return 1 end)", "--rng terrame"), "581869302\n");
    assert_eq!(printed("space:split('x')", ""), printed("", ""));
}

#[test]
fn a_negative_probability_is_replayed_as_terrame_has_it() {
    // The running sums are 0.9, 0.5 and 1, and the draws are 0.906, 0.835, 0.127 and 0.969.
    let source = "local odd = Random{a = 0.9, b = -0.4, c = 0.5}
        print(odd:sample(), odd:sample(), odd:sample(), odd:sample(), Random{p = -1}:sample())";
    let replayed = run(source, "--seed 5489 --rng terrame");
    replayed.says(0, &["'b' must be a number from 0 to 1"]);
    assert_eq!(replayed.out, "c\ta\ta\tc\tfalse\n");
    run(source, "--seed 5489").says(1, &["'b' must be a number from 0 to 1"]);
}

#[test]
fn observing_leaves_the_streams_of_terrame_distributions_alone() {
    let source = |observer: &str| {
        format!(
            "local die = Random{{min = 0, max = 1}}
            local cell = Cell{{roll = function() return die:sample() end}}
            {observer} print(die:sample())"
        )
    };
    let printed = |observer| run(&source(observer), "--seed 1 --rng terrame --out none").output();
    assert_eq!(printed("Chart{target = cell, select = 'roll'}:update()"), printed(""));
}
