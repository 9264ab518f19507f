-- createNeighborhood and Neighborhood.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

local function around(side, options, x, y)
	local space = CellularSpace { xdim = side }
	space:createNeighborhood(options)
	local points, total = {}, 0
	forEachNeighbor(space:get(x, y), function(neighbor, weight, cell)
		table.insert(points, t.point(neighbor))
		total = total + weight
		equal(cell, space:get(x, y))
	end)
	return { table.concat(points, " "), round(total, 9) }
end

test("each strategy lists neighbours by dy, then dx, in memory or not", function()
	for _, inmemory in ipairs { true, false } do
		local function with(options, x, y)
			options.inmemory = inmemory
			return around(3, options, x or 1, y or 1)
		end
		equal(with {}, { "0,0 1,0 2,0 0,1 2,1 0,2 1,2 2,2", 1 })
		equal(with({}, 0, 0), { "1,0 0,1 1,1", 1 })
		equal(with { strategy = "vonneumann", self = true }, { "1,0 0,1 1,1 2,1 1,2", 1 })
		equal(with({ strategy = "diagonal", wrap = true }, 0, 0), { "2,2 1,2 2,1 1,1", 1 })
		equal(with { strategy = "mxn", m = 3, n = 1 }, { "0,1 1,1 2,1", 3 })
		local function isEast(cell, other) return other.x > cell.x end
		local function height(_, other) return other.y end
		equal(with { strategy = "mxn", filter = isEast, weight = height }, { "2,0 2,1 2,2", 3 })
		equal(with { strategy = "function", filter = isEast, weight = height }, { "2,0 2,1 2,2", 3 })
	end
end)

test("a function that accepts all gives every cell all nine", function()
	local space = CellularSpace { xdim = 3 }
	space:createNeighborhood { strategy = "function", filter = function() return true end }
	forEachCell(space, function(cell) equal(#cell:getNeighborhood(), 9) end)
end)

test(
	"a wrapped 2 x 2 lists each neighbour once, and its weights add up to one",
	function() equal(around(2, { wrap = true }, 0, 0), { "1,1 0,1 1,0", 1 }) end
)

test("a neighbourhood that is not in memory follows the cells' state", function()
	local space = CellularSpace { xdim = 3, instance = Cell { open = true } }
	space:createNeighborhood {
		strategy = "mxn",
		inmemory = false,
		filter = function(_, other) return other.open end,
	}
	space:get(0, 0).open = false
	equal(#space:get(1, 1):getNeighborhood(), 8)
end)

test("a target links two spaces both ways", function()
	local land, sky = CellularSpace { xdim = 3 }, CellularSpace { xdim = 2 }
	land:createNeighborhood { strategy = "coord", target = sky }
	land:createNeighborhood { strategy = "mxn", target = sky, name = "wide" }
	equal({ land:get(1, 1):sample(), sky:get(1, 1):sample() }, { sky:get(1, 1), land:get(1, 1) })
	equal({
		#land:get(2, 2):getNeighborhood(),
		#land:get(2, 2):getNeighborhood("wide"),
		#sky:get(1, 1):getNeighborhood("wide"),
	}, { 0, 1, 9 })
end)

test("a Trajectory's neighbours are its own cells", function()
	local space = CellularSpace { xdim = 3 }
	space:cut { ymax = 0 }:createNeighborhood()
	equal({ #space:get(1, 0):getNeighborhood(), space:get(1, 1):getNeighborhood() }, { 2 })
end)

test("changing one cell's Neighborhood changes its loops and no other cell's", function()
	local space = CellularSpace { xdim = 2 }
	space:createNeighborhood { strategy = "vonneumann" }
	local corner, near = space:get(0, 0), space:get(0, 0):getNeighborhood()
	equal({ corner:getNeighborhood(), corner.neighborhoods["1"], #corner }, { near, near, 1 })
	near:remove(space:get(1, 0))
	near:add(space:get(1, 1), 7)
	near:setWeight(space:get(0, 1), 2)
	equal(t.visits(forEachNeighbor, corner, function(_, weight) return weight end), { 2, 7 })
	equal(
		{ near:isNeighbor(space:get(1, 0)), near:getWeight(space:get(1, 1)), near.weights },
		{ false, 7, { 2, 7 } }
	)
	equal(#t.visits(forEachNeighbor, space:get(1, 1)), 2)
	fails("already in", near.add, near, space:get(1, 1))
	fails("not in", near.getWeight, near, corner)
	near:clear()
	equal({ near:isEmpty(), t.visits(forEachNeighbor, corner) }, { true, {} })
end)

test("a loop may remove the neighbours that it visits", function()
	local hub, visited = Cell {}, 0
	hub:addNeighborhood(Neighborhood())
	forEachCell(CellularSpace { xdim = 10 }, function(cell) hub:getNeighborhood():add(cell) end)
	forEachNeighbor(hub, function(cell)
		visited = visited + 1
		hub:getNeighborhood():remove(cell)
	end)
	equal({ visited, #hub:getNeighborhood() }, { 100, 0 })
end)

test("mistakes are named", function()
	local space = CellularSpace { xdim = 3 }
	fails("createNeighborhood", forEachNeighbor, space:sample(), print)
	fails("did you mean 'moore'", space.createNeighborhood, space, { strategy = "more" })
	fails("odd", space.createNeighborhood, space, { strategy = "mxn", m = 4 })
	space:createNeighborhood { name = "roads" }
	fails("already", space.createNeighborhood, space, { name = "roads" })
	fails("did you mean 'roads'", forEachNeighbor, space:sample(), "raods", print)
end)

test("a space from a file can have its neighbours in one without", function()
	local land, sky =
		CellularSpace { file = t.file("land.csv", "x,y\n0,0\n0,1\n") }, CellularSpace { xdim = 2 }
	land:createNeighborhood { strategy = "coord", target = sky }
	assert(land:get(0, 1):sample() == sky:get(0, 1))
end)

test("a short Neighborhood samples a cell that is added after a removal", function()
	local near, seen = Neighborhood(), {}
	local gone, kept, late = Cell { x = 1 }, Cell { x = 2 }, Cell { x = 3 }
	near:add(gone)
	near:add(kept)
	near:remove(gone)
	assert(near:sample() == kept)
	near:add(late)
	for _ = 1, 50 do
		seen[near:sample().x] = true
	end
	equal(seen, { [2] = true, [3] = true })
end)
