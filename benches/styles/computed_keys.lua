-- Land use, with attributes named by a use and a year.
Random { seed = 5 }
local USES = { "forest", "pasture", "crop" }
local space = CellularSpace { xdim = 100 }
space:createNeighborhood()
forEachCell(space, function(cell)
	for _, use in ipairs(USES) do
		cell[use .. 2000] = Random():number()
	end
end)
for year = 2001, 2025 do
	forEachCell(space, function(cell)
		for _, use in ipairs(USES) do
			local mean = 0
			forEachNeighbor(
				cell,
				function(neighbor, weight) mean = mean + weight * neighbor[use .. (year - 1)] end
			)
			cell[use .. year] = mean
		end
	end)
end
print(string.format("%.6f", space:get(50, 50).crop2025))
