-- The operations to time. Each is a name, a subject, and what to do with it: once, or with "each", for each member.

local subjects = require("operations.subjects")

local herd, strip, FOLDER = subjects.herd, subjects.cells, Directory { tmp = true }

local function nothing() end

local function times(n, action)
	for at = 1, n do
		action(at)
	end
end

return {
	{ "CellularSpace", "size", strip },
	{
		"CellularSpace:add",
		"size",
		function(n)
			local space = CellularSpace { xdim = 1 }
			times(n, function(x) space:add(Cell { x = x }) end)
		end,
	},
	{ "createNeighborhood", "cells", function(space) space:createNeighborhood() end },
	{
		"createNeighborhood, filtered",
		"cells",
		function(space) space:createNeighborhood { strategy = "mxn", filter = yes } end,
	},
	{ "synchronize", "linked", function(space) space:synchronize() end },
	{ "a summary of cells", "cells", function(space) return space:a() end },
	{ "CellularSpace:split", "cells", function(space) space:split("a") end },
	{ "CellularSpace:cut", "cells", function(space) space:cut { xmin = 1 } end },
	{
		"CellularSpace:save and read, CSV",
		"cells",
		function(space)
			space:save(FOLDER .. "a.csv")
			CellularSpace { file = FOLDER .. "a.csv" }
		end,
	},
	{ "CellularSpace:get", "cells", each = function(cell, space) return space:get(cell.x, cell.y) end },
	{ "CellularSpace:get by id", "cells", each = function(cell, space) return space:get(cell:getId()) end },
	{ "CellularSpace:sample", "cells", each = function(_, space) return space:sample() end },
	{ "sampleEmpty, one left", "full", each = function(agent, _, space) agent:move(space:sampleEmpty()) end },
	{ "forEachNeighbor", "linked", each = function(cell) forEachNeighbor(cell, nothing) end },
	{ "Cell:countNeighbors", "linked", each = function(cell) return cell:countNeighbors("a", 1) end },
	{ "Cell:sample", "linked", each = function(cell) return cell:sample() end },
	{ "Cell:getNeighborhood", "linked", each = function(cell) return cell:getNeighborhood() end },
	{ "Cell:synchronize", "cells", each = function(cell) cell:synchronize() end },
	{
		"Neighborhood:add, setWeight, remove",
		"cells",
		function(space)
			local near = Neighborhood()
			forEachCell(space, function(cell)
				near:add(cell)
				near:setWeight(cell, 2)
			end)
			forEachCell(space, function(cell) near:remove(cell) end)
		end,
	},
	{
		"Neighborhood:sample and remove",
		"cells",
		function(space)
			local near = Neighborhood()
			forEachCell(space, function(cell) near:add(cell) end)
			times(#space, function() near:remove(near:sample()) end)
		end,
	},
	{ "Trajectory:rebuild, sorted", "path", function(path) path:rebuild() end },
	{
		"Trajectory:filter, clone, randomize",
		"path",
		function(path)
			path:filter()
			path:clone():randomize()
		end,
	},
	{ "Trajectory:get", "path", each = function(cell, path) return path:get(cell.x, cell.y) end },
	{
		"Trajectory:add",
		"cells",
		function(space)
			local path = Trajectory { target = space, build = false }
			forEachCell(space, function(cell) path:add(cell) end)
		end,
	},
	{ "Society", "size", herd },
	{ "Society:execute", "herd", function(society) society:execute() end },
	{
		"Society:split",
		"herd",
		function(society)
			society:split(function(agent) return agent.age < 0.5 end)
		end,
	},
	{ "Society:clear", "herd", function(society) society:clear() end },
	{ "Society:remove", "herd", each = function(agent, society) society:remove(agent) end },
	{ "Society:add and get by id", "herd", each = function(_, society) society:get(society:add().id) end },
	{
		"Society:sample and die",
		"herd",
		function(society)
			times(#society, function() society:sample():die() end)
		end,
	},
	{
		"Society:get and die",
		"herd",
		function(society)
			times(#society, function() society:get(1):die() end)
		end,
	},
	{
		"die, reading society.agents",
		"herd",
		function(society)
			times(#society, function() society.agents[#society]:die() end)
		end,
	},
	{ "createPlacement", "size", function(n) Environment { strip(n), herd(n) }:createPlacement() end },
	{ "Agent:walk", "placed", each = function(agent) agent:walk() end },
	{ "Agent:walkToEmpty", "placed", each = function(agent) agent:walkToEmpty() end },
	{ "Agent:move", "placed", each = function(agent, _, space) agent:move(space:sample()) end },
	{ "Agent:reproduce", "placed", each = function(agent) agent:reproduce() end },
	{ "forEachNeighborAgent", "placed", each = function(agent) forEachNeighborAgent(agent, nothing) end },
	{
		"Agent:countNeighborAgents",
		"placed",
		each = function(agent, society) return agent:countNeighborAgents(society) end,
	},
	{
		"Agent:leave and getAgent, crowded",
		"crowded",
		each = function(_, _, cell) cell:getAgent():leave() end,
	},
	{
		"Cell:countAgents, crowded",
		"crowded",
		each = function(_, society, cell) return cell:countAgents(society) end,
	},
	{ "Cell:getAgents, crowded", "crowded", function(_, cell) return cell:getAgents() end },
	{
		"Agent:message, delayed",
		"herd",
		function(society)
			forEachAgent(
				society,
				function(agent) agent:message { receiver = agent, delay = math.random(100) } end
			)
			times(100, function() society:synchronize() end)
		end,
	},
	{ "Group:rebuild, sorted", "group", function(group) group:rebuild() end },
	{
		"Group:filter, clone, randomize",
		"group",
		function(group)
			group:filter()
			group:clone():randomize()
		end,
	},
	{ "Group:remove", "group", each = function(agent, group) group:remove(agent) end },
	{
		"die, counting a Group",
		"group",
		each = function(agent, group)
			agent:die()
			return #group
		end,
	},
	{
		"createSocialNetwork, quantity",
		"herd",
		function(society) society:createSocialNetwork { quantity = 4 } end,
	},
	{
		"createSocialNetwork, probability",
		"herd",
		function(society) society:createSocialNetwork { probability = 4 / #society } end,
	},
	{
		"createSocialNetwork, erdos",
		"herd",
		function(society) society:createSocialNetwork { strategy = "erdos", quantity = #society } end,
	},
	{
		"createSocialNetwork, barabasi",
		"herd",
		function(society) society:createSocialNetwork { strategy = "barabasi", start = 5, quantity = 2 } end,
	},
	{
		"createSocialNetwork, watts",
		"herd",
		function(society) society:createSocialNetwork { strategy = "watts", quantity = 2, probability = 0.1 } end,
	},
	{
		"createSocialNetwork, neighbor",
		"placed",
		function(society) society:createSocialNetwork { strategy = "neighbor" } end,
	},
	{ "forEachConnection", "friends", each = function(agent) forEachConnection(agent, nothing) end },
	{ "Agent:sample", "friends", each = function(agent) return agent:sample() end },
	{
		"SocialNetwork:add, count, remove",
		"herd",
		function(society)
			local network = SocialNetwork()
			forEachAgent(society, function(agent)
				network:add(agent)
				return #network
			end)
			forEachAgent(society, function(agent) network:remove(agent) end)
		end,
	},
	{
		"ContinuousSpace:add",
		"herd",
		function(society) Environment { ContinuousSpace { xdim = 9 }, society }:createPlacement() end,
	},
	{ "Agent:moveBy", "floating", each = function(agent) agent:moveBy(1, 1) end },
	{ "Agent:die, in continuous space", "floating", each = function(agent) agent:die() end },
	{ "forEachAgentWithin", "floating", each = function(agent) forEachAgentWithin(agent, 2, nothing) end },
	{ "Agent:countWithin, huddled", "huddled", each = function(agent) return agent:countWithin(2) end },
	{ "Agent:nearest", "floating", each = function(agent) return agent:nearest() end },
	{
		"ContinuousSpace:getNearest",
		"floating",
		each = function(agent, _, space) return space:getNearest(agent, 7) end,
	},
	{ "Timer:add", "size", subjects.timer },
	{ "Timer:run", "timer", function(timer) timer:run(1) end },
	{
		"Timer:getEvents and Event:config",
		"timer",
		function(timer)
			forEachElement(timer:getEvents(), function(_, event) event:config { time = math.random() } end)
		end,
	},
	{ "Timer:clear", "timer", function(timer) timer:clear() end },
	{
		"Environment:add and run",
		"size",
		function(n)
			local whole = Environment {}
			times(n, function() whole:add(Event { action = nothing }) end)
			whole:run(1)
		end,
	},
	{
		"Random of a long list",
		"size",
		function(n)
			local list = {}
			times(n, function(at) list[at] = at end)
			local random = Random(list)
			times(n, function() random:sample() end)
		end,
	},
	{
		"Random of many outcomes",
		"size",
		function(n)
			local shares = {}
			times(n, function(at) shares["k" .. at] = 1 / n end)
			local random = Random(shares)
			times(n, function() random:sample() end)
		end,
	},
	{
		"Raster arithmetic and statistics",
		"raster",
		function(raster) return (raster * 2 + raster):statistics() end,
	},
	{
		"Raster:focal and diffuse",
		"raster",
		function(raster) return raster:focal("mean"):diffuse(0.5):sum() end,
	},
	{ "Raster:distance", "raster", function(raster) return raster:distance() end },
	{ "Raster:patches and zonal", "raster", function(raster) return raster:patches():zonal(raster) end },
	{
		"Raster:spread",
		"raster",
		function(raster) return (raster / 3):spread { from = { { 0, 0 }, { 5, 50 } } } end,
	},
	{
		"Raster:map, get, set",
		"raster",
		function(raster)
			raster:map(function(value, x, y) return value + raster:get(x, y) end):set(0, 0, 1)
		end,
	},
	{ "Raster:toCellularSpace", "raster", function(raster) raster:toCellularSpace { attrname = "a" } end },
	{ "DataFrame:add", "size", subjects.frame },
	{
		"DataFrame:remove, from the end",
		"frame",
		function(frame)
			times(#frame, function() frame:remove(#frame) end)
		end,
	},
	{
		"File:write and read",
		"frame",
		function(frame)
			File(FOLDER .. "b.csv"):write(frame)
			File(FOLDER .. "b.csv"):read()
		end,
	},
	{
		"Map:update and save",
		"cells",
		function(space)
			Map { target = space, select = "a", value = { 1, 2 }, color = "Blues" }:save(FOLDER .. "a.svg")
		end,
	},
	{
		"Chart:update",
		"size",
		function(n)
			local chart = Chart { target = Cell { a = 1 } }
			times(n, function(at) chart:update(at) end)
		end,
	},
	{
		"Log:update",
		"size",
		function(n)
			local log = Log { target = Cell { a = 1 }, file = FOLDER .. "c.csv" }
			times(n, function() log:update() end)
		end,
	},
	{
		"pairs, with agents as keys",
		"herd",
		function(society)
			local set = {}
			forEachAgent(society, function(agent) set[agent] = true end)
			forEachElement(set, nothing)
		end,
	},
}
