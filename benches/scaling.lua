-- The cost of each item in jobs that must stay linear, at two sizes.

local function nothing() end

local function herd(n)
	return Society {
		instance = Agent { age = Random { min = 0, max = 1 }, on_message = nothing },
		quantity = n,
	}
end

local function strip(n) return CellularSpace { xdim = n // 100, ydim = 100, instance = Cell { a = 1 } } end

local JOBS = {
	["Timer:add"] = function(n)
		local timer = Timer()
		for _ = 1, n do
			timer:add { start = math.random(), period = false, action = nothing }
		end
		timer:run(1)
	end,
	["sample and die"] = function(n)
		local society = herd(n)
		while #society > 0 do
			society:sample():die()
		end
	end,
	["die, counting a Group"] = function(n)
		local group = Group { target = herd(n) }
		forEachAgent(group, function(agent)
			agent:die()
			return #group > 0
		end)
	end,
	["remove"] = function(n)
		local society = herd(n)
		forEachAgent(society, function(agent) society:remove(agent) end)
	end,
	["leave a crowded cell"] = function(n)
		local society = herd(n)
		Environment { CellularSpace { xdim = 1 }, society }:createPlacement { strategy = "uniform" }
		society:leave()
	end,
	["get(id) after a birth"] = function(n)
		local society = herd(1)
		for _ = 1, n do
			society:get(society:add().id)
		end
	end,
	["delayed messages"] = function(n)
		local society = herd(n)
		forEachAgent(
			society,
			function(agent) agent:message { receiver = agent, delay = math.random(1000) } end
		)
		for _ = 1, 1000 do
			society:synchronize()
		end
	end,
	["Neighborhood:add and remove"] = function(n)
		local near, space = Neighborhood(), strip(n)
		forEachCell(space, function(cell) near:add(cell) end)
		forEachCell(space, function(cell) near:remove(cell) end)
	end,
	["SocialNetwork:add and count"] = function(n)
		local network = SocialNetwork()
		forEachAgent(herd(n), function(agent)
			network:add(agent)
			return #network > 0
		end)
		network:sample()
	end,
	["Trajectory:add and cut"] = function(n)
		local path = Trajectory { target = strip(n), build = false }
		forEachCell(path.parent, function(cell) path:add(cell) end)
		path:cut { xmin = 1 }
	end,
	["CellularSpace:add"] = function(n)
		local space = CellularSpace { xdim = 1 }
		for x = 1, n do
			space:add(Cell { x = x })
		end
	end,
	["barabasi"] = function(n) herd(n):createSocialNetwork { strategy = "barabasi", start = 5, quantity = 2 } end,
	["network by quantity"] = function(n) herd(n):createSocialNetwork { quantity = 4 } end,
	["sorted Group"] = function(n) Group { target = herd(n), greater = greaterByAttribute("age") } end,
	["pairs over an array"] = function(n)
		local list = {}
		for at = 1, n do
			list[at] = at
		end
		for _ in pairs(list) do
			nothing()
		end
	end,
	["pairs over small tables"] = function(n)
		for at = 1, n do
			for _ in pairs { a = at, b = 2, c = 3 } do
				nothing()
			end
		end
	end,
	["Random of a list"] = function(n)
		for at = 1, n do
			Random { at, 2, 3 }:sample()
		end
	end,
}

print(string.format("%-30s %12s %12s", "ns for each item", "30,000", "300,000"))
forEachOrderedElement(JOBS, function(name, job)
	local function cost(n)
		collectgarbage()
		local started = os.clock()
		job(n)
		return (os.clock() - started) / n * 1e9
	end
	print(string.format("%-30s %12.0f %12.0f", name, cost(30000), cost(300000)))
end)
