-- Each cell takes the commonest kind around it, counted in a new table.
Random { seed = 10 }
local space =
	CellularSpace { xdim = 100, instance = Cell { kind = Random { "oak", "pine", "birch", "grass" } } }
space:createNeighborhood()
for _ = 1, 40 do
	space:synchronize()
	forEachCell(space, function(cell)
		local counts, most = {}, 0
		forEachNeighbor(
			cell,
			function(neighbor) counts[neighbor.past.kind] = (counts[neighbor.past.kind] or 0) + 1 end
		)
		for kind, count in pairs(counts) do
			if count > most or count == most and kind < cell.kind then
				cell.kind, most = kind, count
			end
		end
	end)
end
print(space:kind().birch)
