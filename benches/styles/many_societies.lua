-- Two hundred herds, each a Society with an Event of its own.
Random { seed = 9 }
local space, timer, herds = CellularSpace { xdim = 80, instance = Cell { grass = 5 } }, Timer {}, {}
space:createNeighborhood()
for at = 1, 200 do
	local appetite = at / 200
	local animal = Agent {
		weight = 0,
		execute = function(self)
			self:walk()
			local cell = self:getCell()
			local bite = math.min(cell.grass, appetite)
			self.weight, cell.grass = self.weight + bite, cell.grass - bite
		end,
	}
	herds[at] = Society { instance = animal, quantity = 20 }
	Environment { space, herds[at] }:createPlacement { strategy = "void" }
	forEachAgent(herds[at], function(each) each:enter(space:sample()) end)
	timer:add(Event { action = herds[at] })
end
timer:run(200)
print(math.floor(herds[200]:weight()))
