-- A majority vote, with its callbacks kept in variables.
Random { seed = 1 }
local space = CellularSpace { xdim = 150, instance = Cell { vote = Random { 0, 1 } } }
space:createNeighborhood { self = true, wrap = true }

local total
local function add(neighbor) total = total + neighbor.past.vote end
local function decide(cell)
	total = 0
	forEachNeighbor(cell, add)
	cell.vote = (total == 4 or total > 5) and 1 or 0
end

for _ = 1, 60 do
	space:synchronize()
	forEachCell(space, decide)
end
print(space:vote())
