-- Life as modellers write it, on SIDE x SIDE cells. It prints the processor's nanoseconds for a cell and a step.
local side, steps = tonumber(os.getenv("SIDE") or 2000), 20
local cell = Cell {
	state = Random { alive = 0.3, dead = 0.7 },
	execute = function(self)
		local alive = 0
		forEachNeighbor(self, function(neighbor)
			if neighbor.past.state == "alive" then alive = alive + 1 end
		end)
		self.state = (alive == 3 or alive == 2 and self.past.state == "alive") and "alive" or "dead"
	end,
}
local world = CellularSpace { xdim = side, instance = cell }
world:createNeighborhood { wrap = true }
local started = os.clock()
Timer { Event { action = world } }:run(steps)
print(string.format("%.2f ns", (os.clock() - started) * 1e9 / (side * side * steps)))
