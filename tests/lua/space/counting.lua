-- The queries that the engine answers, against loops that answer them in Lua.

local t = require("support")
local test, equal, near, fails = t.test, t.equal, t.near, t.fails

test("agents are counted by Society as they move, breed, die and change sides", function()
	local space = CellularSpace { xdim = 9, ydim = 7 }
	space:createNeighborhood()
	local reds, blues =
		Society { instance = Agent {}, quantity = 60 }, Society { instance = Agent {}, quantity = 30 }
	Environment { space, reds, blues }:createPlacement { strategy = "spread", max = 3 }
	for step = 1, 200 do
		reds:sample():walk()
		blues:sample():reproduce():move(space:sample())
		blues:sample():die()
		if step % 10 == 0 then
			local convert = reds:sample()
			local home = convert:getCell()
			reds:remove(convert)
			blues:add(convert):enter(home)
		end
		if step == 150 then space:get(4, 4):getNeighborhood():add(space:get(0, 0)) end

		local agent, all, red = blues:sample(), 0, 0
		forEachNeighborAgent(agent, function(other)
			all, red = all + 1, red + (other.parent == reds and 1 or 0)
		end)
		equal({ agent:countNeighborAgents(), agent:countNeighborAgents(reds) }, { all, red })
		local cell = agent:getCell()
		equal(cell:countNeighborAgents(blues), all - red)
		equal(cell:countAgents(reds) + cell:countAgents(blues), #cell:getAgents())
	end
	equal(space:get(4, 4):countNeighborAgents(Society { instance = Agent {}, quantity = 1 }), 0)
end)

test("every empty cell is as likely, however few they are", function()
	local space, society = t.world(30, 897)
	local counts = {}
	for _ = 1, 900 do
		local cell = space:sampleEmpty()
		counts[cell] = (counts[cell] or 0) + 1
	end
	equal(getn(counts), 3)
	for cell, count in pairs(counts) do
		near(count, 300, 50)
		society:add():enter(cell)
	end
	equal(space:sampleEmpty(), nil)
	local home = society:get(5):getCell()
	society:get(5):die()
	equal(space:sampleEmpty() == home, true)
end)

test("neighbours are counted as they were at the last synchronize", function()
	local space =
		CellularSpace { xdim = 12, instance = Cell { kind = Random { min = 1, max = 12, step = 1 } } }
	space:createNeighborhood { wrap = true }
	fails("synchronize", space:sample().countNeighbors, space:sample(), "kind", 1)
	for step = 1, 4 do
		space:synchronize()
		forEachCell(space, function(cell)
			local count = 0
			forEachNeighbor(
				cell,
				function(other) count = count + (other.past.kind == cell.kind and 1 or 0) end
			)
			equal(cell:countNeighbors("kind", cell.kind), count)
			cell.kind = count + 1
			if step == 3 then cell:synchronize() end
		end)
	end
	fails("did you mean 'kind'", space:sample().countNeighbors, space:sample(), "kidn", 1)
end)
