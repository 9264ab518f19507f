//! One seed gives one result.

use crate::support::run;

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
fn the_seed_option_replaces_only_the_first_seed_of_the_model() {
    let source = "Random{seed = 1} print(math.random()) Random{seed = 2} print(math.random())";
    let (own, replaced) = (run(source, ""), run(source, "--seed 2"));
    own.says(0, &["seed 1, set by the model"]);
    replaced.says(0, &["--seed 2 replaces the model's own seed, 1"]);
    assert_eq!(replaced.out, format!("{0}\n{0}\n", own.out.lines().nth(1).unwrap()));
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
