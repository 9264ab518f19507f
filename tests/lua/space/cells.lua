-- Cell, CellularSpace and Trajectory.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

test("a virtual space lists its cells by x, then y", function()
	local space = CellularSpace { xdim = 2, ydim = 3 }
	equal(t.visits(forEachCell, space, t.point), { "0,0", "0,1", "0,2", "1,0", "1,1", "1,2" })
	equal(
		{ type(space), #space, space.xMax, space.yMax, space:get(1, 0):getId() },
		{ "CellularSpace", 6, 1, 2, "4" }
	)
	equal({ space:get("4"), space:get(2, 0), space:get(2 ^ 32, 0) }, { rawget(space.cells, 4) })
	equal({ space.cells[1].parent, space:get(0, 0):distance(space:get(1, 2)) }, { space, math.sqrt(5) })
end)

test("bad sizes are refused", function()
	fails("whole number", CellularSpace, { xdim = 1.5 })
	fails("at least 1", CellularSpace, { xdim = 0 })
	fails("limit", CellularSpace, { xdim = 1e6 })
	fails("misspelling", CellularSpace, { xdin = 3 })
	fails("did you mean 'instance'", CellularSpace, { xdim = 3, instanse = Cell {} })
end)

test("an added cell joins lookups, bounds, neighbourhoods and synchronize", function()
	local space, extra = CellularSpace { xdim = 2 }, Cell { x = -1, y = 0, id = "pier", depth = 4 }
	space:add(extra)
	space:createNeighborhood()
	space:synchronize()
	equal(
		{ space:get(-1, 0), space:get("pier"), space.xMin, #extra:getNeighborhood() },
		{ extra, extra, -1, 2 }
	)
	equal(extra.past.depth, 4)
	fails("already a cell", space.add, space, Cell { x = 1, y = 1 })
end)

test("each attribute of the instance gets a summary, on Trajectories too", function()
	local space = CellularSpace {
		xdim = 2,
		instance = Cell {
			water = 1.5,
			wet = false,
			cover = "grass",
			init = function(self) self.height = self.x end,
			flood = function(self, depth)
				self.water, self.wet, self.cover = depth, true, "lake"
			end,
		},
	}
	local low = Trajectory { target = space, select = function(cell) return cell.height == 0 end }
	low:flood(10)
	equal(
		{ space:water(), space:wet(), space:cover(), space:height() },
		{ 23, 2, { grass = 2, lake = 2 }, 2 }
	)
	equal({ low:water(), low:cover() }, { 20, { lake = 2 } })
	space.cells[1].water = "deep"
	fails("must be a number in every cell", space.water, space)
	fails("colon", space.water)
end)

test("synchronize copies attributes that only some cells have, under any name", function()
	local space = CellularSpace { xdim = 2, instance = Cell { ["land-use"] = "farm" } }
	space:synchronize()
	space.cells[3].rare, space.cells[3]['odd"\n'] = 1, 2
	rawset(space.cells[4], "raw", 3)
	space:synchronize()
	equal({ space.cells[3].past.rare, space.cells[3].past['odd"\n'], space.cells[4].past.raw }, { 1, 2, 3 })
	equal({ space.cells[1].past["land-use"], space.cells[1].past.rare }, { "farm" })

	space.cells[3].rare, space.cells[2][2000] = nil, "year"
	space:synchronize()
	equal({ space.cells[2].past[2000], space.cells[3].past.rare }, { "year" })
end)

test("synchronize with names leaves nothing else in past", function()
	local calls = 0
	local space = CellularSpace {
		xdim = 1,
		instance = Cell { a = 1, b = 2, on_synchronize = function() calls = calls + 1 end },
	}
	local cell = space.cells[1]
	space:synchronize()
	space:synchronize("a")
	equal({ cell.past.a, cell.past.b }, { 1 })
	cell:synchronize()
	space:synchronize { "a" }
	equal({ cell.past.a, calls, cell.past.b }, { 1, 4 })
end)

test("split and cut give Trajectories, and draw no random number", function()
	local space = CellularSpace { xdim = 4, instance = Cell { cover = Random { forest = 1, city = 0 } } }
	Random { seed = 5 }
	local parts = space:split("cover")
	local after = Random():number()
	Random { seed = 5 }
	equal({ #parts.forest, #parts.city, after }, { 16, 0, Random():number() })

	space.cells[1].cover = "city"
	parts.city:rebuild()
	equal({ #parts.city, #space:split(function(cell) return cell.x < 1 or nil end)[true] }, { 1, 4 })
	equal(t.visits(forEachCell, space:cut { xmin = 1, xmax = 2, ymin = 3 }, t.point), { "1,3", "2,3" })
	fails("did you mean 'cover'", space.split, space, "cuver")
end)

test("a Trajectory sorts stably, also with >=", function()
	local space = CellularSpace { xdim = 10 }
	for _, operator in ipairs { ">", ">=" } do
		local sorted = Trajectory { target = space, greater = greaterByAttribute("y", operator) }
		forEachCell(
			sorted,
			function(cell, at) equal(t.point(cell), (at - 1) % 10 .. "," .. 9 - (at - 1) // 10) end
		)
	end
	equal(Trajectory { target = space, greater = greaterByCoord(">") }.cells[2], space:get(9, 8))
end)

test("a Trajectory can be built, filtered, cloned, shuffled and cleared", function()
	local space = CellularSpace { xdim = 5, instance = Cell { open = true } }
	local path = Trajectory { target = space, build = false, select = function(cell) return cell.open end }
	path:add(space:get(1, 1))
	path:add(space:get(2, 2))
	fails("already has", path.add, path, space:get(2, 2))
	local twin = path:clone()
	space:get(1, 1).open = false
	path:filter()
	equal(
		{ #path, #twin, path:sample(), path:get(2, 2), path:get(1, 1) },
		{ 1, 2, space:get(2, 2), space:get(2, 2) }
	)
	path:clear()
	fails("empty", path.sample, path)

	local shuffled = Trajectory { target = space, random = true }
	equal({
		#shuffled,
		table.concat(t.visits(forEachCell, shuffled, t.point))
			== table.concat(t.visits(forEachCell, space, t.point)),
	}, { 25, false })
end)

test("forEachCellPair and forEachAttribute", function()
	local a, b, sum = CellularSpace { xdim = 2 }, CellularSpace { xdim = 4, ydim = 1 }, 0
	forEachCellPair(a, b, function(left, right, at) sum = sum + left.y * right.x * at end)
	equal(sum, 1 * 2 + 3 * 4)
	fails("same size", forEachCellPair, a, CellularSpace { xdim = 1 }, print)
	equal(t.visits(forEachAttribute, Cell { x = 1, wet = true, age = 2 }), { "age", "wet" })
end)

test("a summary leaves out a file's missing data, also in the first cell", function()
	local file = io.open("gaps.asc", "w")
	file:write("ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value -1\n-1 3\n-1 4\n")
	file:close()
	equal(CellularSpace({ file = "gaps.asc" }):b0(), 7)
	local made = CellularSpace { xdim = 2, instance = Cell { n = 1 } }
	made.cells[2].n = "none"
	fails("must be a number in every cell", made.n, made)
end)

test("a key that no table can have is refused, and leaves the space as it was", function()
	local space = CellularSpace { xdim = 2, instance = Cell { n = 1 } }
	local cell = space:get(0, 0)
	fails("index is NaN", function() cell[0 / 0] = 1 end)
	fails("index is nil", function() cell[nil] = 1 end)
	space:synchronize()
	equal(cell.past, { n = 1 })
	space:save("cells.csv")
	equal(t.contents("cells.csv"):match("[%a,]*"), "x,y,n")
end)

test("a file's column gets the summary of its type, whichever values are missing", function()
	local space = CellularSpace {
		file = t.file("gaps.csv", "x,y,soil,isWet\n0,0,,\n0,1,sand,true\n0,2,sand,false\n0,3,,\n"),
	}
	equal({ space:soil(), space:isWet() }, { { sand = 2 }, 1 })
end)

test("a cell without a shape has no area, and an id takes no coordinate", function()
	local space = CellularSpace { xdim = 2 }
	fails("has no geometry", space:get(0, 0).area, space:get(0, 0))
	fails("an id or two coordinates", space.get, space, "1", 1)
end)

test("an added cell joins the list of cells that the model holds", function()
	local space, added = CellularSpace { xdim = 1 }, Cell { x = 1 }
	local cells = space.cells
	space:add(added)
	equal(
		{ #space, rawequal(cells[2], added), t.visits(forEachCell, space, t.point) },
		{ 2, true, { "0,0", "1,0" } }
	)
end)
