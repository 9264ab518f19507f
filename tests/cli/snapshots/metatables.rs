//! A model may keep, copy, change and replace the metatables of the API's objects.

use super::*;
use crate::support::run;

const WORLD: &str = "local space, herd = CellularSpace{xdim = 3, instance = Cell{v = 1}}, Society{instance = Agent{v = 2}, quantity = 4}
    Environment{space, herd}:createPlacement()
    local cell, agent = space:get(1, 1), herd:get(2)\n";

fn last_step_with(before: &str, execute: &str) -> String {
    last_step(&format!("{WORLD}{before}"), execute)
}

#[test]
fn a_replaced_metatable_is_kept_and_its_object_stays_a_member() {
    let before = "for _, each in ipairs{cell, agent, herd} do
            local old = getmetatable(each)
            local index = old.__index
            setmetatable(each, {__len = old.__len, __index = function(self, key)
                if key == 'magic' then return 42 end
                if isTable(index) then return index[key] end
                return index(self, key)
            end})
        end
        local bare = setmetatable(space:get(0, 0), nil)";
    let execute = "cell.v, bare.v, agent.v = cell.v + 1, bare.v + 2, agent.v + 3
        print(cell.magic, agent.magic, herd.magic, #herd, agent.id, getmetatable(bare), space:v(), herd:v())";
    assert_eq!(last_step_with(before, execute), "42\t42\t42\t4\t2\tnil\t39\t38\n");
}

#[test]
fn a_copy_of_a_metatable_works_as_the_original() {
    let before = "local copy = {}
        for key, value in pairs(getmetatable(cell)) do copy[key] = value end
        function copy.__tostring(self) return 'cell ' .. self:getId() end
        setmetatable(cell, copy)";
    let execute = "space:synchronize() cell.v = cell.past.v + 1
        print(cell, cell.v, getmetatable(cell) == copy, getmetatable(space:get(0, 0)) == copy)";
    assert_eq!(last_step_with(before, execute), "cell 5\t11\ttrue\tfalse\n");
}

#[test]
fn a_changed_metatable_serves_later_objects_though_its_first_has_died() {
    let before = "local meta = getmetatable(agent)
        function meta.__tostring(self) return 'agent ' .. self.id end
        agent:die()
        getmetatable(space).__call = space.get
        getmetatable('').__call = string.upper";
    let execute =
        "print(herd:add(), getmetatable(herd:get(1)) == meta, space(1, 1) == cell, ('a')())";
    assert_eq!(last_step_with(before, execute), "agent 14\ttrue\ttrue\tA\n");
}

#[test]
fn a_table_that_borrows_a_metatable_stays_a_table() {
    let before = "local twin = setmetatable({v = 5}, getmetatable(agent))";
    let execute = "print(type(twin), twin.v, twin.parent == herd, #herd)";
    assert_eq!(last_step_with(before, execute), "Agent\t5\ttrue\t4\n");
}

#[test]
fn a_table_that_borrows_the_metatable_of_spaces_can_show_it_and_give_it_up() {
    let before = "local twin = setmetatable({}, getmetatable(space))";
    let execute = "local meta = getmetatable(twin)
        print(meta == getmetatable(space), type(setmetatable(twin, nil)), type(setmetatable(twin, meta)))";
    assert_eq!(last_step_with(before, execute), "true\ttable\tCellularSpace\n");
}

#[test]
fn a_trs_file_keeps_a_replaced_metatable_and_calls_nothing_in_it() {
    let source =
        "setmetatable(cell, {__index = function(_, key) print(key) end, __newindex = print})
        save(space)
        local x = open()
        print(x:get(1, 1).absent, x:v())";
    let printed = run(&format!("{SAVE_AND_OPEN}{WORLD}{source}"), "").output();
    assert_eq!(printed, "absent\nnil\t9\n");
}
