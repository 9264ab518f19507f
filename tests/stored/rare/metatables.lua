-- Keeps, copies, changes and replaces the metatables of cells and agents.

Metatables = Model {
	finalTime = 3,
	init = function(model)
		local land = CellularSpace { xdim = 3, instance = Cell { depth = 1 } }
		local sea = CellularSpace { xdim = 2, instance = Cell { depth = 5 } }
		local herd = Society { quantity = 3, instance = Agent { age = 2 } }
		Environment { land, herd }:createPlacement { strategy = "uniform" }
		local wrapped, bare, named, leader = land:get(0, 0), land:get(0, 1), land:get(1, 1), herd:get(1)

		local ofLand, ofHerd, copy = getmetatable(wrapped), getmetatable(leader), {}
		for key, value in pairs(ofLand) do
			copy[key] = value
		end
		function copy.__tostring(cell) return "cell " .. cell:getId() end
		function ofHerd.__tostring(agent) return "agent " .. agent.id end
		getmetatable(sea:get(0, 0)).__add = function(a, b) return a.depth + b.depth end

		local function withMagic(meta)
			return { __index = function(self, key) return key == "magic" and 42 or meta.__index(self, key) end }
		end
		setmetatable(wrapped, withMagic(ofLand))
		setmetatable(leader, withMagic(ofHerd))
		setmetatable(bare, nil)
		setmetatable(named, copy)
		local step = ipairs {}

		local function grow()
			wrapped.depth, bare.depth, leader.age = wrapped.depth + 1, bare.depth + 2, leader.age + 3
		end
		local function report()
			print(wrapped.magic, leader.magic, getmetatable(bare), named, herd:add(), sea:get(0, 1) + sea:get(1, 1))
			print(land:depth(), herd:age(), leader:getCell() == wrapped, getmetatable(land:get(2, 2)) == ofLand)
			print(step({ 7 }, 0))
		end
		model.timer = Timer { Event { action = grow }, Event { start = 3, priority = 1, action = report } }
	end,
}
