-- Foragers weigh each neighbouring cell by the food around it, less their rivals there.
Random { seed = 3 }
local space = CellularSpace { xdim = 60, instance = Cell { food = Random { min = 0, max = 1 } } }
space:createNeighborhood()
local forager = Agent {
	eaten = 0,
	execute = function(self)
		local best, most = self:getCell(), -math.huge
		forEachNeighbor(self:getCell(), function(candidate)
			local worth = 0
			forEachNeighbor(candidate, function(further)
				worth = worth + further.food
				forEachAgent(further, function(rival)
					if rival ~= self then worth = worth - 1 end
				end)
			end)
			if worth > most then
				best, most = candidate, worth
			end
		end)
		self:move(best)
		self.eaten, best.food = self.eaten + best.food, 0
	end,
}
local band = Society { instance = forager, quantity = 600 }
Environment { space, band }:createPlacement()
for _ = 1, 60 do
	band:execute()
	forEachCell(space, function(cell) cell.food = math.min(cell.food + 0.1, 1) end)
end
print(math.floor(band:eaten()))
