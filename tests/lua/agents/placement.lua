-- Agents in cells.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

local function loads(space, name)
	return table.concat(t.visits(forEachCell, space, function(cell) return #cell:getAgents(name) end))
end

test("a placement is a Group and a Trajectory, which drop the dead", function()
	local space, society = t.world(1, 3, nil, { max = 3 })
	local here, mine = space.cells[1].placement, society:get(1).placement
	equal(
		{ type(here), #here, type(mine), mine.cells[1] == space.cells[1] },
		{ "Group", 3, "Trajectory", true }
	)
	society:get(2):die()
	equal({ #here.agents, here:get(3), mine:get(0, 0) == space.cells[1] }, { 2, nil, true })
end)

test("each strategy keeps to its rule", function()
	equal(loads(t.world(2, 6, nil, { strategy = "uniform" }), nil), "2211")
	equal(loads(t.world(2, 6, nil, { strategy = "void" }), nil), "0000")
	equal(loads(t.world(2, 8, nil, { strategy = "spread", max = 2 }), nil), "2222")
	equal(loads(t.world(2, 6, nil, { max = 3 }), nil):gsub("0", ""), "33")
end)

test("a placement can be limited to a Trajectory or a Cell, and take single agents", function()
	local space, loner = CellularSpace { xdim = 2 }, Agent {}
	Environment { space:cut { xmin = 1 }, Society { instance = Agent {}, quantity = 2 } }:createPlacement()
	Environment { space:get(0, 1), loner }:createPlacement()
	equal({ loads(space), loner:getCell(), space:get(0, 1):getAgent() }, { "0111", space:get(0, 1), loner })
end)

test("everything that moves agents honours a placement's name", function()
	local space, society = t.world(2, 1, nil, { strategy = "uniform" })
	Environment { space, society }:createPlacement { name = "home", strategy = "spread" }
	local agent = society:get(1)
	equal({ agent:walkToEmpty("home"), agent:walkIfEmpty("home") }, { true, true })
	agent:walk("home")
	local child = agent:reproduce()
	equal(
		{ loads(space), child:getCell("home"), #agent:getCell("home").home },
		{ "2000", agent:getCell("home"), 2 }
	)
	child:die()
	agent:leave("home")
	equal({ loads(space), loads(space, "home") }, { "1000", "0000" })
	fails("did you mean 'home'", agent.getCell, agent, "hoem")
end)

test("a cell lists its agents in order of arrival", function()
	local space, society = t.world(1, 3, nil, { strategy = "uniform" })
	local cell = space:get(0, 0)
	society:get(1):move(cell)
	equal(
		{ t.ids(cell), t.ids(cell.placement), cell.agents[1], cell:getAgent() },
		{ "2 3 1", "2 3 1", society:get(2), society:get(2) }
	)
end)

test("an agent can move to another space, and own further cells", function()
	local here, society = t.world(1, 1)
	local there = t.world(2, 0)
	local agent = society:get(1)
	agent:move(there:get(0, 0))
	agent.placement:add(there:get(1, 1))
	equal(
		{ loads(here), loads(there), t.visits(forEachCell, agent, t.point), agent.cell },
		{ "0", "1000", { "0,0", "1,1" }, there:get(0, 0) }
	)
end)

test("returning false stops forEachNeighborAgent", function()
	local _, society = t.world(3, 9, nil, { strategy = "uniform" })
	local seen = 0
	local finished = forEachNeighborAgent(society:get(5), function()
		seen = seen + 1
		return seen < 2
	end)
	equal({ seen, finished }, { 2, false })
end)

test("loops over cells survive nesting, errors, and callbacks that move, kill and breed", function()
	for _, edited in ipairs { false, true } do
		local space, society = t.world(3, 9, nil, { strategy = "uniform" })
		local centre, seen = society:get(5), {}
		if edited then centre:getCell():getNeighborhood():setWeight(space:get(0, 0), 2) end
		forEachNeighborAgent(centre, function(other)
			table.insert(seen, other.id)
			fails("stop", forEachNeighborAgent, other, function() error("stop") end)
			forEachNeighborAgent(other, function() end)
			if other.id == "1" then
				society:get("7"):die()
				other:reproduce():move(space:get(2, 0))
				other:move(space:get(2, 2))
			end
		end)
		equal(table.concat(seen, " "), "1 4 2 8 3 6 9")
	end
end)

test("an agent that is nowhere is told so", function()
	local space, society = t.world(2, 1, nil, { strategy = "void" })
	local agent = society:get(1)
	equal(agent:getCell(), nil)
	fails("not in a cell", agent.walk, agent)
	agent:enter(space:get(0, 0))
	fails("already in a cell", agent.enter, agent, space:get(1, 1))
	fails("createPlacement", Agent {}.getCell, Agent {})
	fails("createPlacement", Cell {}.isEmpty, Cell {})
end)

test("an agent that changes Society is counted with its new one, wherever it is", function()
	local space, old = t.world(1, 1)
	Environment { space, old }:createPlacement { name = "work" }
	local new, sea = Society { instance = Agent {}, quantity = 0 }, ContinuousSpace { xdim = 1 }
	local agent, cell = old:get(1), space:get(0, 0)
	sea:add(agent, 0, 0)
	cell.work:add(agent)
	local function counts(society)
		return {
			cell:countAgents(society),
			cell:countAgents(society, "work"),
			#sea:getWithin({ x = 0, y = 0 }, 1, society),
		}
	end
	equal({ counts(old), counts(new) }, { { 1, 2, 1 }, { 0, 0, 0 } })
	new:add(agent)
	equal({ counts(old), counts(new) }, { { 0, 0, 0 }, { 1, 2, 1 } })
end)

test("a cell that is added after the placement takes agents", function()
	local space, society = t.world(1, 1)
	local agent, first, second = society:get(1), Cell { x = 1 }, Cell { x = 2 }
	equal({ space:sampleEmpty(), space:get(0, 0):countAgents() }, { nil, 1 })
	space:add(first)
	equal(
		{ first:isEmpty(), first:countAgents(), first:getAgents(), space:sampleEmpty() },
		{ true, 0, {}, first }
	)
	space:add(second)
	agent:move(second)
	equal({ second:getAgent(), second:countAgents(society), space:get(0, 0):isEmpty() }, { agent, 1, true })
end)

test("an agent that was listed in a further cell gives up that place only once", function()
	local space, society = t.world(1, 1)
	local cell, visitor = space:get(0, 0), society:get(1)
	cell.placement:add(visitor)
	society:remove(visitor)
	society:add():enter(cell)
	society:add():enter(cell)
	visitor:die()
	equal(t.ids(cell), "2 3")
end)
