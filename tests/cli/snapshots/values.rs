//! What a model holds comes back as it was.

use super::*;
use crate::support::run;

#[test]
fn an_object_of_each_type_works_as_one_from_format_1_does() {
    let printed = written_by(None).terrars("run types.lua --out none").output();
    assert_eq!(printed, include_str!("../../stored/types/printed.txt"));
}

#[test]
fn a_variable_that_holds_nil_or_false_is_kept() {
    assert_eq!(last_step("local none, no = nil, false", "print(none, no)"), "nil\tfalse\n");
}

#[test]
fn a_walk_through_a_table_is_kept_halfway() {
    let before = "local step, walk = pairs{a = 1, b = 2} local item = ipairs{} step(walk)";
    let execute = "if event:getTime() == 10 then print(step(walk)) print(item({7}, 0)) end";
    assert_eq!(last_step(before, execute), "b\t2\n1\t7\n");
}

#[test]
fn changes_to_the_classes_and_the_libraries_are_kept() {
    let before = "local original = Event_.getTime
        function Event_:getTime() return -original(self) end
        function math.twice(x) return 2 * x end
        Cell_.rank, Timer_.alias = greaterByAttribute('x'), Timer_.getTime
        Chart{target = Cell{v = 1}}
        function Chart_:hello() return 'hello' end
        setmetatable(_G, {__index = function(_, name) return name .. '?' end})";
    let execute = "print(math.twice(event:getTime()), Cell_.rank({x = 1}, {x = 2}), Timer():alias(), Chart_.hello(), absent)";
    assert_eq!(last_step(before, execute), "-20\ttrue\t-inf\thello\tabsent?\n");
}

#[test]
fn attributes_of_the_model_stay_on_the_objects_of_the_api() {
    let before = "local all = {Event{action = print}, Timer(), Environment{}, Random{p = 1}, Choice{1}, File('f'),
            Directory('d'), Cell{}, CellularSpace{xdim = 2}, Agent{}, Society{instance = Agent{}, quantity = 1}}
        for at, each in ipairs(all) do each.mine, each.mine_ = {each}, at end";
    let execute = "local sum = 0
        for _, each in ipairs(all) do sum = sum + (each.mine[1] == each and each.mine_ or 1000) end
        print(sum)";
    assert_eq!(last_step(before, execute), "66\n");
}

#[test]
fn a_cycle_through_cells_agents_and_closures_is_kept() {
    let before =
        "local space, herd = CellularSpace{xdim = 3}, Society{instance = Agent{}, quantity = 4}
        local world = Environment{space = space, herd = herd}
        world:createPlacement()
        local cell = space:get(1, 2)
        cell.owner, cell.world = herd:get(3), function() return world end
        local ages = {[cell] = 'cell', [herd:get(3)] = 'agent'}";
    let execute = "local found = cell.world()
        print(found.space:get(1, 2) == cell, cell.owner.parent == found.herd, ages[found.herd:get(3)], ages[cell])";
    assert_eq!(last_step(before, execute), "true\ttrue\tagent\tcell\n");
}

#[test]
fn a_script_goes_on_with_its_loop_over_a_table() {
    let source = model("local sums = {a = 0, b = 0, c = 0}", "sums[key] = sums[key] + 1")
        + "\nfor name in pairs(sums) do key = name M:run() print(name, sums.a, sums.b, sums.c)\n\
           if name == 'b' and os.getenv('DIE') then os.exit(9) end end";
    let folder = Folder::with(source);
    folder.command("run model.lua --checkpoint c --every 6").env("DIE", "1").output().unwrap();
    assert_eq!(
        folder.terrars("run model.lua --resume c").output(),
        "b\t10\t10\t0\nc\t10\t10\t10\n"
    );
}

#[test]
fn a_script_goes_on_with_a_loop_over_a_table_that_it_has_often_left_early() {
    let source = model("local keys = {} for at = 101, 200 do keys[at] = true end", "")
        + "\nfor _ = 1, 5 do for _ in pairs(keys) do break end end local count = 0\n\
           for key in pairs(keys) do if key == 101 then M:run() end count = count + 1 end print(count)";
    let folder = Folder::with(source);
    folder.terrars("run model.lua --checkpoint c --every 6").output();
    assert_eq!(folder.terrars("run model.lua --resume c").output(), "100\n");
}

#[test]
fn a_simulation_keeps_its_conditions_inputs_and_parameters() {
    let folder = Folder::with(
        "local sim = simInit{modules = {'g'}, times = {finalTime = 9}, progress = {interval = 2},
            inputs = {{file = 'n', intervals = 2, fun = function(_, calls) calls[1] = calls[1] + 1 return calls[1] end, args = {0}}}}
        spades(sim) print(sim.n, #sim:completed(), sim:inputs()[1].loaded, sim:depsEdgeList()[1].objName)",
    );
    folder.write(
        "modules/g/g.lua",
        "local rate, given = defineParameter{name = 'rate', class = {'integer', 'string'}, default = 3}
        defineModule{name = 'g', version = '0.1.0', timeunit = 'year', parameters = {rate},
            inputObjects = {expectsInput{name = 'n', class = 'number'}},
            doEvent = {
                init = function(sim)
                    given = sim:P()
                    sim:scheduleConditionalEvent{type = 'late', condition = function() return sim.n == 5 end}
                end,
                late = function(sim)
                    print(sim:time(), given.rate, given == sim:P(), type(rate), (pcall(function() given.rate = 1 end)),
                        (pcall(function() sim.n = 1 end)))
                end}}",
    );
    let whole = folder.terrars("run model.lua --checkpoint c --every 5").output();
    assert_eq!(whole, "8\t3\ttrue\tParameter\tfalse\tfalse\n5\t11\ttrue\tn\n");
    assert_eq!(folder.terrars("run model.lua --resume c").output(), whole);
}

#[test]
fn a_member_that_only_the_script_holds_follows_its_simulation() {
    let folder = Folder::with(
        "local space = CellularSpace{xdim = 2, instance = Cell{n = 0}}
        local cell = space:get(1, 1)
        spades(simInit{modules = {'g'}, objects = {space = space}, checkpoint = {interval = 6, file = 'c', resume = true}})
        print(cell.n, cell == space:get(1, 1))",
    );
    folder.write(
        "modules/g/g.lua",
        "defineModule{name = 'g', version = '0.1.0', timeunit = 'year', inputObjects = {expectsInput{name = 'space', class = 'CellularSpace'}},
            doEvent = {init = function(sim)
                forEachCell(sim.space, function(cell) cell.n = cell.n + 1 end)
                sim:scheduleEvent(sim:time() + 1, 'init')
            end}}",
    );
    for _ in 0..2 {
        assert_eq!(folder.terrars("run model.lua --seed 1").output(), "11\ttrue\n");
    }
}

#[test]
fn the_objects_of_a_trs_file_are_the_youngest() {
    let source = "local first, second = Timer(), Timer()
        save{second, first}
        local third, x = Timer(), open()
        for _, name in pairs{[x[1]] = 'e', [x[2]] = 'd', [third] = 'c', [first] = 'a', [Timer()] = 'f'} do io.write(name) end";
    assert_eq!(run(&format!("{SAVE_AND_OPEN}{source}"), "").output(), "acdef");
}
