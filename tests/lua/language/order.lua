-- The order in which tables are walked.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

local function keys(map)
	local list = {}
	for key in pairs(map) do
		table.insert(list, key)
	end
	return list
end

test("pairs gives the sequence, then numbers, strings and booleans in order", function()
	local map = {
		"a",
		"b",
		[0] = 1,
		[9.5] = 1,
		[7] = 1,
		b = 1,
		B = 1,
		["10"] = 1,
		["9"] = 1,
		[true] = 1,
		[false] = 1,
	}
	equal(keys(map), { 1, 2, 0, 7, 9.5, "B", "10", "9", "b", false, true })
	equal(t.visits(forEachElement, map), keys(map))
	equal(t.visits(forEachOrderedElement, { "a", [0] = 1, [-1] = 1, x = 1 }), { -1, 0, 1, "x" })
end)

test("cells and agents as keys come in the order of their creation", function()
	local space, society = t.world(5, 20)
	local set = {}
	forEachAgent(Group { target = society, random = true }, function(agent) set[agent] = true end)
	forEachCell(Trajectory { target = space, random = true }, function(cell) set[cell] = true end)
	equal(keys(set), table.move(society.agents, 1, 20, 26, table.move(space.cells, 1, 25, 1, {})))
end)

test("a walk may clear keys, and the next walk sees every change", function()
	local map, seen = { 1, 2, 3, a = 1, b = 1, c = 1, d = 1, e = 1, f = 1 }, {}
	keys(map)
	for key in pairs(map) do
		table.insert(seen, key)
		map[2], map.b = nil, nil
	end
	equal(seen, { 1, 3, "a", "c", "d", "e", "f" })
	map.a, map.z = nil, 1
	equal(keys(map), { 1, 3, "c", "d", "e", "f", "z" })
end)

test("next follows the same order, also in nested walks", function()
	local map, seen = { "first", z = 1, y = 2, x = 3 }, {}
	for key in next, map do
		table.insert(seen, key)
		for _ in next, map do
			collectgarbage("step")
		end
	end
	equal({ seen, next({}) == nil, (next(map, "x")) }, { keys(map), true, "y" })
end)

test("__pairs is honoured, and private fields of objects are not shown", function()
	equal(keys(setmetatable({}, { __pairs = function() return ipairs { "a", "b" } end })), { 1, 2 })
	equal(keys(CellularSpace { xdim = 1, instance = Cell { wet = true } }.cells[1]), { "wet", "x", "y" })
	fails("table expected", pairs, nil)
end)

test("next gives the first key of pairs, as keys come and go", function()
	local POOLS = {
		function(n) return "k" .. n end,
		function(n) return n - 20 end,
		function(n) return n % 2 == 0 and n / 8 or tostring(n) end,
	}
	for _, keyOf in ipairs(POOLS) do
		local map = {}
		for turn = 1, 1500 do
			local key = keyOf(math.random(200))
			if turn % 7 == 0 then
				rawset(map, key, turn)
			elseif turn % 500 < 300 then
				map[key] = turn
			else
				map[key], map[next(map) or key] = nil, nil
			end
			if turn % 100 == 0 then collectgarbage("step") end
			equal((next(map)), keys(map)[1])
		end
		equal(getmetatable(map), nil)
	end
end)

test("draining with next takes every key once, in order", function()
	local map, count, last = {}, 0, -1
	for at = 2, 20000 do
		map[at * 3] = true
	end
	while next(map) do
		local key = next(map)
		assert(key > last)
		map[key], last, count = nil, key, count + 1
		if key % 3 == 0 then map[key + 1] = true end
	end
	equal(count, 2 * 19999)
end)

test("next visits each key once where keys have no order, or the sequence has holes", function()
	local sparse, set = { 1, 2, nil, 4, [0] = 0 }, {}
	for _ = 1, 40 do
		set[{}] = true
	end
	for _, map in ipairs { sparse, set } do
		local expected, at = keys(map), 0
		for key in next, map do
			at = at + 1
			assert(rawequal(key, expected[at]))
			collectgarbage()
		end
		equal(at, #expected)
	end
	equal(next { [false] = 1, 2 } ~= nil and not next { [false] = 1 }, true)
end)

test("a loop that stops after one key gives the first, and a later one still gives all", function()
	local map = {}
	for at = 101, 200 do
		map["k" .. at] = at
	end
	local function first()
		for key, value in pairs(map) do -- luacheck: ignore 512
			return key, value
		end
	end
	for at = 101, 200 do
		local key, value = first()
		equal({ key, value }, { "k" .. at, at })
		if at % 10 == 0 then equal(#keys(map), 201 - at) end
		map[key] = nil
	end
	equal(first(), nil)
end)

test("next goes on from a key that has been cleared, and from one that another walk has passed", function()
	for _, map in ipairs { { [0] = 0, 1 }, { [-1] = 0, 1, 2, 3, [5] = 5, a = 1 } } do
		local expected, nested, cleared = keys(map), {}, {}
		for key in next, map do
			nested[#nested + 1] = next(map) and key
		end
		for key in next, map do
			cleared[#cleared + 1], map[key] = key, nil
			collectgarbage()
		end
		equal({ nested, cleared }, { expected, expected })
	end
end)
