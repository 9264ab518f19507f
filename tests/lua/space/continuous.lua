-- ContinuousSpace, against distances worked out by hand or by a search of every agent.

local t = require("support")
local test, equal, near, fails = t.test, t.equal, t.near, t.fails

local function sky(points, wrap)
	local space, flock =
		ContinuousSpace { xdim = 10, ydim = 20, wrap = wrap }, Society { instance = Agent {}, quantity = 0 }
	for _, point in ipairs(points) do
		space:add(flock:add(), point[1], point[2])
	end
	return space, flock
end

local function ids(agents)
	local list = {}
	for at, agent in ipairs(agents) do
		list[at] = agent.id
	end
	return table.concat(list, " ")
end

test("a move wraps, or stops at the edge", function()
	local _, flock = sky({ { 9, 1 } }, true)
	local bird = flock:get(1)
	equal({ bird:moveBy(3, -22), bird.x, bird.y }, { false, 2, 19 })
	equal({ bird:moveTo(-1e-300, 20), bird.x, bird.y }, { false, 0, 0 })
	_, flock = sky { { 9, 1 } }
	bird = flock:get(1)
	equal({ bird:moveBy(1, 1), bird:moveBy(3, -22), bird.x, bird.y }, { true, false, 10, 0 })
	fails("finite", bird.moveTo, bird, 0 / 0, 1)
	fails("finite", bird.moveBy, bird, 1, math.huge)
	fails("not in a ContinuousSpace", Agent().moveTo, Agent(), 1, 1)
end)

test("offsets take the shorter way around, and the radius includes its edge", function()
	local space, flock = sky({ { 1, 1 }, { 8, 17 }, { 5, 10 } }, true)
	local seen = {}
	forEachAgentWithin(
		flock:get(1),
		5,
		function(other, dx, dy, distance) seen[other.id] = { dx, dy, distance } end
	)
	equal(seen, { ["2"] = { -3, -4, 5 } })
	equal({ flock:get(1):nearest() }, { flock:get(2), -3, -4, 5 })
	equal({ space:offset(flock:get(2), { x = 1, y = 1 }) }, { 3, 4 })
	equal({ flock:get(1):countWithin(4.99), flock:get(1):countWithin(math.huge) }, { 0, 2 })
	equal(ids(space:getNearest({ x = 5, y = 11 }, 9)), "3 2 1")
end)

test("queries agree with a search of all agents, as they move, breed and die", function()
	for _, wrap in ipairs { true, false } do
		local space, random = ContinuousSpace { xdim = 30, ydim = 7, wrap = wrap }, Random()
		local ants, bees =
			Society { instance = Agent {}, quantity = 400 }, Society { instance = Agent {}, quantity = 50 }
		Environment { space, ants, bees }:createPlacement()
		for _ = 1, 150 do
			ants:sample():moveBy(random:number(-9, 9), random:number(-9, 9))
			bees:sample():reproduce()
			ants:sample():die()
			local centre, radius, count, closest = ants:sample(), random:number(12), 0, math.huge
			forEachAgent(bees, function(bee)
				count, closest =
					count + (space:distance(centre, bee) <= radius and 1 or 0),
					math.min(closest, space:distance(centre, bee))
			end)
			equal(
				{ centre:countWithin(radius, bees), #space:getWithin(centre, radius, bees) },
				{ count, count }
			)
			near(select(4, centre:nearest(bees)), closest, 1e-12)
			equal(#space, #ants + #bees)
		end
	end
end)

test("loops nest, and skip those who die while newborns wait", function()
	local _, flock = sky { { 0, 0 }, { 1, 0 }, { 2, 0 }, { 3, 0 } }
	local first, third, visited = flock:get(1), flock:get(3), {}
	forEachNearestAgent(first, 3, function(other)
		visited[#visited + 1] = other
		forEachAgentWithin(other, 1, function(inner)
			if inner ~= third then return end
			inner:die()
			first:reproduce { x = 2 }
		end)
	end)
	equal(ids(visited), "2 4")
	equal({ flock:get("5").x, flock:get("5").y }, { 2, 0 })
end)

test("a crowd at one point is found whole", function()
	local space, crowd =
		ContinuousSpace { xdim = 1000 }, Society { instance = Agent { x = 3, y = 4 }, quantity = 3000 }
	Environment { space, crowd }:createPlacement()
	equal(crowd:sample():countWithin(0), 2999)
	equal(ids(space:getNearest({ x = 900, y = 900 }, 2)), "1 2")
end)

test("setting x or y moves an agent", function()
	local space, flock = sky({ { 1, 1 }, { 8, 8 } }, true)
	local bird, other = flock:get(1), flock:get(2)
	bird.x, bird[("Y"):lower()] = 18, 7
	equal({ bird.x, bird.y, other:nearest() }, { 8, 7, bird, 0, -1, 1 })
	equal({ bird:countWithin(1), ids(space:getWithin({ x = 1, y = 1 }, 2)) }, { 1, "" })
	fails("'x' must be a finite number", function() bird.x = 0 / 0 end)
end)

test("coordinates are attributes like others, inside a space and after it", function()
	local space, flock = sky { { 1, 2 }, { 3, 4 } }
	local bird, walked = flock:get(1), {}
	bird.age = 5
	for key, value in pairs(bird) do
		walked[key] = value
	end
	equal(walked, { age = 5, id = "1", x = 1, y = 2 })
	equal(t.visits(forEachAttribute, bird), { "age", "x", "y" })
	equal({ next(bird, "id") }, { "x", 1 })
	equal(tostring(bird), 'Agent{age = 5, id = "1", x = 1, y = 2}')
	space:remove(bird)
	bird.x = "anything"
	local other = flock:get(2)
	other:die()
	equal({ bird.x, bird.y, other.x, other.y }, { "anything", 2, 3, 4 })
end)

test("a Raster or cells are stretched over the space", function()
	local space = sky {}
	local raster = Raster { xdim = 5, ydim = 2, value = function(x, y) return 10 * y + x end }
	equal({ space:lookup(raster, { x = 4.1, y = 9.9 }) }, { 2, 2, 0 })
	equal((space:lookup(raster, { x = 10, y = 20 })), 14)
	equal(t.point((space:lookup(CellularSpace { xdim = 10, ydim = 20 }, { x = 3.7, y = 0.2 }))), "3,0")
end)

test("a Map draws agents at their points", function()
	local _, flock = sky { { 2.5, 5 } }
	local map = Map { target = flock, color = "red" }
	map:save("sky.svg")
	-- The picture is 240 x 480, with north at the top.
	local x, y = t.contents("sky.svg"):match("translate%(([%d.]+) ([%d.]+)%)scale%(3.50%)")
	near(tonumber(x), 60, 0.5)
	near(tonumber(y), 360, 0.5)
end)

test("a point outside the space is measured where it is", function()
	local space = sky { { 0, 0 }, { 0, 4 } }
	equal(space:lookup(CellularSpace { xdim = 5 }, { x = -3, y = 5 }), nil)
	equal(space:distance({ x = -3, y = 0 }, { x = 0, y = 4 }), 5)
	equal(ids(space:getWithin({ x = -3, y = 0 }, 4)), "1")
	equal(ids(space:getNearest({ x = -300, y = 900 }, 2)), "2 1")
	equal(t.point((sky({}, true):lookup(CellularSpace { xdim = 10, ydim = 20 }, { x = -3, y = 25 }))), "7,5")
end)

test("an agent that enters with coordinates of its own shows those of its later moves", function()
	local bird = Agent { x = 1, y = 2 }
	ContinuousSpace { xdim = 10 }:add(bird)
	bird:moveBy(3, 4)
	equal({ bird.x, bird.y }, { 4, 6 })
end)

test("a void placement puts no agent in the space", function()
	local space = ContinuousSpace { xdim = 10 }
	Environment { space, Society { instance = Agent {}, quantity = 3 } }:createPlacement { strategy = "void" }
	equal(#space, 0)
end)
