-- Gives plain tables the metatables of an agent and of objects of other types.

local function twinOf(object) return setmetatable({ count = 0 }, getmetatable(object)) end

BorrowedMetatables = Model {
	finalTime = 3,
	init = function(model)
		local land = CellularSpace { xdim = 2, instance = Cell { depth = 1 } }
		local herd = Society { quantity = 3, instance = Agent { age = 2 } }
		local coast = Trajectory { target = land }
		local ofAgent, ofCell = twinOf(herd:get(1)), twinOf(land:get(0, 0))
		local twins = { ofAgent, ofCell, twinOf(Agent {}), twinOf(Cell {}), twinOf(coast), twinOf(Timer {}) }

		local function grow()
			for at, twin in ipairs(twins) do
				twin.count = twin.count + at
			end
		end
		local function report()
			for _, twin in ipairs(twins) do
				print(type(twin), twin.count)
			end
			print(ofAgent.age, ofAgent.parent == herd, getmetatable(ofAgent) == getmetatable(herd:add()), #herd)
			print(ofCell.parent == land, land:depth(), #coast)
		end
		model.timer = Timer { Event { action = grow }, Event { start = 3, priority = 1, action = report } }
	end,
}
