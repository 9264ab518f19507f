-- Runoff, with a callback that is made anew for each cell and then passed by name.
Random { seed = 2 }
local cell = Cell {
	height = Random { min = 0, max = 100 },
	water = 1,
	flow = function(self)
		local lowest = self
		local function compare(neighbor)
			if neighbor.height + neighbor.past.water < lowest.height + lowest.past.water then
				lowest = neighbor
			end
		end
		forEachNeighbor(self, compare)
		self.water = self.water - self.past.water / 2
		lowest.water = lowest.water + self.past.water / 2
	end,
}
local space = CellularSpace { xdim = 150, instance = cell }
space:createNeighborhood()
for _ = 1, 50 do
	space:synchronize()
	space:flow()
end
print(math.floor(space:water() + 0.5))
