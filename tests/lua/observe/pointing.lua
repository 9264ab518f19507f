local support = require("support")
local test, equal = support.test, support.equal

local pointing = Map { target = Raster { xdim = 1 } }.pointing_()

test("a point of a Map gives the agent or cell there, and the reverse", function()
	local space = CellularSpace { xdim = 4, ydim = 2, instance = Cell { depth = 3 } }
	local herd = Society { instance = Agent { age = 7 }, quantity = 1 }
	Environment { space, herd }:createPlacement()
	local agent = herd.agents[1]
	agent:move(space:get(3, 0))
	local map = Map { target = herd, select = "age", background = Map { target = space, select = "depth" } }

	assert(
		pointing.memberAt(map, { 0.9, 0.9 }) == agent
			and pointing.memberAt(map, { 0.1, 0.1 }) == space:get(0, 1)
	)
	equal(pointing.memberAt(map, { 1, 0.5 }), nil)
	equal(
		{ pointing.pointOf(map, agent), pointing.pointOf(map, space:get(0, 1)) },
		{ { 0.875, 0.75 }, { 0.125, 0.25 } }
	)
	equal({ pointing.valueOf(map, agent) }, { 7, "age" })
	equal({ pointing.valueOf(map, space:get(0, 1)) }, { 3, "depth" })
	agent:die()
	equal(pointing.pointOf(map, agent), nil)
end)

test("a point of a Raster's Map gives its place and value", function()
	local map = Map { target = Raster { xdim = 4, ydim = 2, value = function(x, y) return 10 * x + y end } }
	local place = pointing.memberAt(map, { 0.9, 0.1 })
	equal({ place.x, place.y, place.value }, { 3, 1, 31 })
	equal(pointing.pointOf(map, place), { 0.875, 0.25 })
end)
