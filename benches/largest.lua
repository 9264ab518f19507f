-- Ten million cells with neighbours, and five million agents that walk over them.
local space = CellularSpace { xdim = 4000, ydim = 2500, instance = Cell { grass = 1 } }
space:createNeighborhood()
local sheep = Agent {
	energy = Random { min = 0, max = 1 },
	execute = function(self)
		self:walk()
		self.energy, self:getCell().grass = self.energy + self:getCell().grass, 0
	end,
}
local flock = Society { instance = sheep, quantity = 5e6 }
Environment { space, flock }:createPlacement()
Timer { Event { action = flock }, Event { action = space } }:run(3)
