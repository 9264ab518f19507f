-- Replaces the `__index` that all the cells of a space, or all the agents of a family, share.

local function addMagic(member, magic)
	local meta = getmetatable(member)
	local index = meta.__index
	function meta.__index(self, key) return key == "magic" and magic or index(self, key) end
end

ChangedIndex = Model {
	finalTime = 3,
	init = function(model)
		local land = CellularSpace { xdim = 3, instance = Cell { depth = 1, twice = function(cell) return 2 * cell.depth end } }
		local sea = CellularSpace { xdim = 2, instance = Cell { depth = 5 } }
		local herd = Society { quantity = 3, instance = Agent { age = 2 } }
		local flock = Society { quantity = 1, instance = Agent { age = 7 } }
		local lamb = Agent { legs = 4 } { age = 0 }
		Environment { land, herd }:createPlacement { strategy = "uniform" }

		addMagic(land:get(0, 0), 41)
		addMagic(herd:get(1), 42)
		addMagic(flock:get(1), 43)
		addMagic(lamb, 44)
		flock:clear()
		getmetatable(sea:get(0, 0)).__index = { magic = 45 }

		local function grow()
			land:synchronize()
			forEachCell(land, function(cell) cell.depth = cell.past.depth + cell.magic end)
			forEachAgent(herd, function(agent) agent.age = agent.age + agent.magic end)
		end
		local function report()
			print(land:depth(), land:get(2, 2):twice(), herd:age(), herd:get(2):getCell().magic)
			print(herd:add().magic, flock:add().magic, lamb.magic, lamb.legs)
			print(sea:get(1, 1).magic, sea:get(1, 1).depth, sea:get(1, 1).getId)
		end
		model.timer = Timer { Event { action = grow }, Event { start = 3, priority = 1, action = report } }
	end,
}
