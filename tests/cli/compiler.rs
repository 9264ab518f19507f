//! A compiled rule gives what Lua gives, and the usual styles of rule are compiled.

use crate::support::{Folder, Ran};

/// Runs `model.lua` with every rule compiled that can be.
fn forced(folder: &Folder, flags: &str) -> Ran {
    Ran::of(folder.command(&format!("run {flags} --out none")).env("TERRARS_COMPILE", "always"))
}

#[test]
fn generated_rules_give_what_lua_gives() {
    let folder = Folder::with(include_str!("rules.lua"));
    for (first, count, flags) in
        [(1, 240, ""), (1001, 40, "--rng terrame"), (2001, 40, "--no-inline")]
    {
        let [lua, compiled] = ["--no-compile", ""].map(|choice| {
            let mut command = folder.command(&format!("run model.lua --out none {flags} {choice}"));
            command.env("FIRST", first.to_string()).env("COUNT", count.to_string());
            Ran::of(command.env("TERRARS_COMPILE", "always")).output()
        });
        assert_eq!(compiled.matches("case ").count(), count);
        for (expected, found) in lua.split("case ").zip(compiled.split("case ")) {
            assert_eq!(found, expected, "SHOW=1 prints the case");
        }
    }
}

#[test]
fn the_built_in_models_give_what_lua_gives() {
    let folder = Folder::new();
    for model in ["life", "forest_fire", "runoff", "schelling", "land_use", "traffic"] {
        let lua = folder.terrars(&format!("run {model} --seed 3 --out none --no-compile")).output();
        assert_eq!(forced(&folder, &format!("{model} --seed 3")).output(), lua, "{model}");
    }
}

/// What `--profile` says of a rule that is line 6 of its file.
fn verdict(rule: &str) -> String {
    let folder = Folder::with(format!(
        "local rates, coin, total, names = {{on = 0.5, off = 2}}, Random{{p = 0.5}}, 0, {{'a', 'n'}}
        local function around(cell, state) local n = 0
          forEachNeighbor(cell, function(other) if other.past.state == state then n = n + 1 end end)
          return n end
        space = CellularSpace{{xdim = 40, instance = Cell{{state = Random{{'on', 'off'}}, a = 0.5, n = Random{{0, 1}},
          execute = function(cell, event) {rule} end}}}}
        space:createNeighborhood()
        Timer{{Event{{action = space}}}}:run(3)"
    ));
    let profile = forced(&folder, "model.lua --profile").err;
    let rules = profile.split_once("rule for cells").unwrap_or_else(|| panic!("{profile}")).1;
    let line = rules.lines().find(|line| line.contains("%  model.lua:6")).unwrap();
    line.split_whitespace().filter(|word| *word != "model.lua:6").collect::<Vec<_>>().join(" ")
}

#[test]
fn the_usual_styles_are_compiled() {
    for rule in [
        "cell.a = cell.a * rates[cell.state] + event:getTime() % 2",
        "if coin:sample() then total = total + Random():number(1, 2) end",
        "for _, name in ipairs(names) do cell[name] = math.max(cell[name] - 0.1, 0) end",
        "local east = space:get(cell.x + 1, cell.y) if east then east.a = cell.a // 2 end",
        "if Random{p = cell.a}:sample() then cell.state = Random{'on', 'off'}:sample() end",
        "cell:getNeighborhood():sample().state = cell.past.state",
        "forEachNeighbor(cell, function(other, weight) cell.a = cell.a + weight * math.exp(other.a) end)",
    ] {
        assert_eq!(verdict(rule), "100% machine code", "{rule}");
    }
    for rule in [
        "cell.state = around(cell, 'on') == 3 and 'on' or 'off'",
        "if cell:countNeighbors('n', 1) > 4 then cell.n = 1 else cell.n = 0 end",
    ] {
        assert_eq!(verdict(rule), "100% machine code, in lanes", "{rule}");
    }
}

#[test]
fn one_rare_line_costs_only_its_own_cells() {
    assert_eq!(
        verdict("cell.a = 1 if cell.x + cell.y == 1 then print(cell.a) end"),
        "100% machine code"
    );
    assert_eq!(verdict("for _ in pairs(rates) do end"), "0% Lua: uses pairs");
}

/// A glider moves one cell along each axis in four steps, so on a torus it comes back to its start.
#[test]
fn a_glider_goes_round_a_torus_on_any_number_of_threads() {
    let folder = Folder::with(
        "local world = CellularSpace{xdim = 301, ydim = 301, instance = Cell{n = 0, execute = function(cell)
          local sum = 0
          forEachNeighbor(cell, function(other) sum = sum + other.past.n / 2 end)
          cell.n = (sum == 1.5 or sum == 1 and cell.n == 1) and 1 or 0
        end}}
        world:createNeighborhood{wrap = true}
        local glider = {{1, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}}
        for _, at in ipairs(glider) do world:get(at[1], at[2]).n = 1 end
        Timer{Event{action = world}}:run(4 * 301)
        for _, at in ipairs(glider) do io.write(world:get(at[1], at[2]).n) end
        print('', world:n())",
    );
    for threads in ["1", "3"] {
        let ran = Ran::of(
            folder.command("run model.lua --out none --profile").env("RAYON_NUM_THREADS", threads),
        );
        assert!(ran.err.contains("machine code, on all cores"), "{}", ran.err);
        assert_eq!(ran.output(), "11111\t5\n");
    }
}

#[test]
fn an_error_leaves_the_later_cells_untouched_though_other_threads_had_run_them() {
    let folder = Folder::with(
        "local space = CellularSpace{xdim = 700, instance = Cell{n = 0, step = 1}}
        space:get(100, 5).step = 'x'
        print(pcall(forEachCell, space, function(cell) cell.n = cell.n + 2 cell.n = cell.n - cell.step end))
        print(space:n())",
    );
    let output = folder.terrars("run model.lua --out none").output();
    assert!(
        output.contains("model.lua:3: attempt to perform arithmetic on field 'step'"),
        "{output}"
    );
    assert!(output.ends_with(&format!("\n{}\n", 100 * 700 + 5 + 2)), "{output}");
}

#[test]
fn a_local_and_the_upvalue_that_it_is_are_one_variable() {
    let folder = Folder::with(
        "local space, total = CellularSpace{xdim = 3}, 0
        local function double() total = 2 * total end
        forEachCell(space, function() total = total + 1 double() end)
        print(total)",
    );
    assert_eq!(forced(&folder, "model.lua").output(), format!("{}\n", 2_i32.pow(10) - 2));
}

#[test]
fn rare_corners_of_lua_and_of_the_api_give_what_lua_gives() {
    let folder = Folder::with(include_str!("rule_corners.lua"));
    let lua = folder.terrars("run model.lua --out none --no-compile").output();
    assert!(!lua.contains("terrars:"), "{lua}");
    assert_eq!(forced(&folder, "model.lua").output(), lua);
}

#[test]
fn a_checkpoint_after_compiled_loops_resumes_and_holds_only_what_cells_have() {
    let folder = Folder::with(
        "M = Model{finalTime = 6, init = function(model)
          model.space = CellularSpace{xdim = 150, instance = Cell{n = 0, state = 'a', execute = function(cell)
            cell.n = cell.past.n + (cell.state == 'a' and 1 or 100)
          end}}
          model.timer = Timer{Event{action = model.space}, Event{action = function(event)
            model.space:get(0, 0).state = coroutine.create(print)
            model.space:get(0, 0).state = 'a'
            if event:getTime() == 6 then print(model.space:n()) end
          end}}
        end}",
    );
    for flags in ["--checkpoint c --every 4", "--resume c"] {
        let output = folder.terrars(&format!("run model.lua --out none {flags}")).output();
        assert_eq!(output, format!("{}\n", 6 * 150 * 150));
    }
}

#[test]
fn a_rule_that_needs_new_code_at_each_step_goes_back_to_lua() {
    let folder = Folder::with(
        "local space = CellularSpace{xdim = 150, instance = Cell{when = ''}}
        for step = 1, 60 do
          local label = 'step ' .. step
          forEachCell(space, function(cell) cell.when = label end)
        end
        print(space:when()['step 60'])",
    );
    let ran = folder.terrars("run model.lua --out none --profile");
    assert!(ran.err.contains("needs new code at almost every step"), "{}", ran.err);
    assert_eq!(ran.output(), "22500\n");
}

#[cfg(unix)]
#[test]
fn a_compiled_loop_that_never_ends_can_be_stopped() {
    let folder = Folder::with(
        "M = Model{finalTime = 1, init = function() end, execute = function()
          print('started')
          forEachCell(CellularSpace{xdim = 200, instance = Cell{n = 0}}, function(cell) while cell.n == 0 do end end)
        end}",
    );
    folder.terrars("sweep model.lua --timeout 2 --out s").says(1, &["timed out"]);
    assert!(folder.read("s/runs/1/output.txt").starts_with("started\n"));
}
