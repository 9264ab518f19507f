-- Replaces the metatables of a Society and of objects of other types.

local function withMagic(index)
	return function(self, key)
		if key == "magic" then return 42 end
		if type(index) == "function" then return index(self, key) end
		return index[key]
	end
end

local function wrap(object)
	local old = getmetatable(object)
	return setmetatable(object, { __index = withMagic(old.__index), __newindex = old.__newindex, __len = old.__len })
end

local function copy(object)
	local meta = {}
	for key, value in pairs(getmetatable(object)) do
		meta[key] = value
	end
	meta.__index = withMagic(meta.__index)
	return setmetatable(object, meta)
end

ReplacedMetatables = Model {
	finalTime = 3,
	init = function(model)
		local land = CellularSpace { xdim = 3, instance = Cell { depth = 1 } }
		local herd = Society { quantity = 3, instance = Agent { age = 2 } }
		local flock = Society { quantity = 2, instance = Agent { age = 7 } }
		Environment { land, herd }:createPlacement { strategy = "uniform" }
		local eldest = wrap(Group { target = herd, select = function(agent) return agent.id == "1" end })
		local coast = wrap(Trajectory { target = land, select = function(cell) return cell.x == 0 end })
		local pond, stray, lamb = wrap(Cell { depth = 4 }), copy(Agent { age = 9 }), wrap(Agent { legs = 4 } {})
		local dice, rain = wrap(Random { min = 1, max = 1000, step = 1 }), copy(DataFrame { mm = { 3, 8 } })
		forEachCell(land, function(cell) wrap(cell) end)
		wrap(land)
		wrap(herd)
		copy(flock)

		local function grow()
			herd:add { age = dice:sample() }
			flock:get(1).age = flock:get(1).age + 1
		end
		local function report(event)
			print(herd.magic, type(herd), #herd, herd:age(), flock.magic, #flock, flock:age())
			print(land.magic, #land, land:depth(), land:get(2, 2).magic, eldest.magic, #eldest, coast.magic, #coast)
			print(pond.magic, pond:getId(), stray.magic, stray.age, lamb.magic, lamb.legs)
			print(dice.magic, rain.magic, rain.mm[2], event.magic, model.timer.magic, model.magic)
		end
		model.timer = wrap(Timer { Event { action = grow }, copy(Event { start = 3, priority = 1, action = report }) })
		copy(model)
	end,
}
