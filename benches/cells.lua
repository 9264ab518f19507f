-- SIDE x SIDE cells with one attribute, whose Moore neighbourhoods have been walked.
local land = CellularSpace { xdim = tonumber(os.getenv("SIDE")), instance = Cell { soil = 1 } }
land:createNeighborhood()
forEachCell(land, function(cell)
	forEachNeighbor(cell, function(neighbor) cell.soil = math.max(cell.soil, neighbor.soil) end)
end)
