-- Rules that a compiler easily gets wrong. Each prints what it has done, or its error.

local function try(rule, prepare)
	local space = CellularSpace { xdim = 4, instance = Cell { n = 0, m = 2 } }
	space:createNeighborhood()
	local cells = prepare and prepare(space) or space
	print(select(2, pcall(forEachCell, cells, rule)), space:n())
	return space
end

-- A field that is removed shows what its table inherits.
local child = setmetatable({ rate = 1 }, { __index = { rate = 5 } })
try(function(cell)
	child.rate = nil
	cell.n = child.rate or -1
end)

-- The number of results differs from cell to cell.
local function some(cell)
	if cell.x > 1 then return 1, 2 end
	return 1
end
try(function(cell) cell.n = select("#", some(cell)) end)

try(function(cell)
	local _, list, start = ipairs(child)
	cell.n = list == child and start + 1
end)

-- Lua reads the local after the call.
try(function(cell)
	local n = 1
	local function change()
		n = 10
		return 0
	end
	cell.n = (true and n) + change()
end)

try(function(cell)
	forEachNeighbor(cell:getNeighborhood(), function() cell.n = 1 end)
end)

try(function(cell) cell.n = cell:countNeighbors("typo", 1) end, function(space) space:synchronize("typo") end)

-- Most cells have an empty past.
try(function(cell) cell.n = cell:countNeighbors("rare", 1) end, function(space)
	space:get(2, 2).rare = 1
	space:synchronize("rare")
end)

CellularSpace_.tally = 0
try(function(cell)
	CellularSpace_.tally = CellularSpace_.tally + 1
	cell.n = cell.parent.tally
end)

try(function(cell) cell.n = 1 end, function(space)
	local cut = Trajectory { target = space }
	cut.parent = nil
	return cut
end)

local reads = 0
setmetatable(Cell_, {
	__index = function(_, key)
		if key == "ticket" then
			reads = reads + 1
			return reads
		end
	end,
})
try(function(cell) cell.n = cell.ticket end)
setmetatable(Cell_, nil)

-- One cell is listed twice, so another keeps its older past.
local space = try(function(cell) cell.n = cell.past.n + 1 end, function(space)
	space:synchronize()
	space.cells[1] = space.cells[2]
	space:synchronize("n")
end)
print(space:get(0, 0).past.m)
