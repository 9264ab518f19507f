-- Cells and agents from files.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

local GRID = "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 10\nNODATA_value -9\n1 2 3\n4 -9 6\n"

test("a CSV gives cells at x and y, whatever their case", function()
	local space =
		CellularSpace { file = t.file("a.CSV", "\xEF\xBB\xBFX;Y;id;depth\r\n5;1;well;2,5\r\n6;1;pit;\r\n") }
	equal(
		{ #space, space.xMin, space:get(5, 1).depth, space:get("pit").x, space:get(6, 1).depth },
		{ 2, 5, 2.5, 6 }
	)
	equal(CellularSpace { file = "a.CSV", missing = -1, as = { level = "depth" } }:level(), 1.5)
	fails("did you mean 'depth'", CellularSpace, { file = "a.CSV", as = { level = "dpeth" } })
	fails("did you mean 'a.CSV'", CellularSpace, { file = "a.csv" })
end)

test("col and row count from the bottom, unless xy or zero says otherwise", function()
	t.file("b.csv", "col,row,v\n0,0,1\n1,4,2\n")
	local function first(options)
		options.file = "b.csv"
		return t.point(CellularSpace(options).cells[1])
	end
	equal({ first {}, first { zero = "top" }, first { xy = { "v", "row" } } }, { "0,4", "0,0", "1,0" })
	equal(first { xy = function(row) return row.v * 10, row.row end }, "10,0")
end)

test("the instance is the default, and data wins", function()
	local instance = Cell { depth = 9, age = Random { 7 }, wet = true }
	local space =
		CellularSpace { file = t.file("c.csv", "x,y,depth,age\n0,0,1,2\n0,1,,\n"), instance = instance }
	equal({ space:depth(), space:age(), space:wet() }, { 10, 9, 2 })
end)

test("rows that cannot be cells are named", function()
	fails("row 2 of 'd.csv' is at (0.5, 1)", CellularSpace, { file = t.file("d.csv", "x,y\n0,0\n0.5,1\n") })
	fails("two rows of 'd.csv' are at (1, 1)", CellularSpace, { file = t.file("d.csv", "x,y\n1,1\n1,1\n") })
	fails("no columns x and y", CellularSpace, { file = t.file("d.csv", "a,b\n1,1\n") })
	fails("line 2 is not UTF-8", CellularSpace, { file = t.file("d.csv", "x,y,n\n1,1,S\xE3o\n") })
	equal(CellularSpace { file = "d.csv", encoding = "latin1" }.cells[1].n, "São")
end)

test("a raster has north up, b0, col and row, and nodata stays nil", function()
	local space = CellularSpace { file = t.file("e.asc", GRID) }
	local northWest = space:get(0, 1)
	equal(
		{ #space, northWest.b0, northWest.col, northWest.row, northWest:area(), space:get(1, 0).b0 },
		{ 6, 1, 0, 0, 100 }
	)
	equal(CellularSpace { file = "e.asc", missing = 0, attrname = "height" }:height(), 16)
	equal(space:b0(), 16)
end)

test("a PGM is read by its specification, and names its attribute", function()
	local space = CellularSpace { file = t.file("sugar.pgm", "P2\n3 2\n9\n1 2\n3 4 5 6") }
	equal({ space.xdim, space.ydim, space:get(0, 1).sugar }, { 3, 2, 4 })
end)

test("a directory of GeoTIFFs gives an attribute for each", function()
	Directory("maps"):create()
	local height = Raster { file = t.file("f.asc", GRID) }
	height:save("maps/height.tif");
	(height * 2):save("maps/twice.TIF")
	local cell = CellularSpace { directory = Directory("maps") }:get(2, 0)
	equal({ cell.height, cell.twice }, { 6, 12 })
	Raster { xdim = 3, ydim = 2 }:save("maps/elsewhere.tif")
	fails("same place", CellularSpace, { directory = "maps" })
end)

local function feature(properties, west, east, north)
	local ring =
		string.format("[[%d,0],[%d,0],[%d,%d],[%d,%d],[%d,0]]", west, east, east, north, west, north, west)
	return '{"type":"Feature","properties":'
		.. properties
		.. ',"geometry":{"type":"Polygon","coordinates":['
		.. ring
		.. "]}}"
end

test("shapes without columns and rows are distinct cells, with areas, gaps and borders", function()
	local features =
		{ feature('{"n":1}', 0, 2, 2), feature('{"n":2}', 2, 3, 1), feature('{"n":null}', 7, 8, 1) }
	t.file("g.geojson", '{"type":"FeatureCollection","features":[' .. table.concat(features, ",") .. "]}")
	fails("row 3 of 'g.geojson' has no value for 'n'", CellularSpace, { file = "g.geojson" })

	local space = CellularSpace { file = "g.geojson", missing = 0 }
	local big, small, far = table.unpack(space.cells)
	fails("no columns and rows", space.createNeighborhood, space, { strategy = "moore" })
	space:createNeighborhood()
	equal(
		{ big:area(), big:distance(far), big:sample(), #far:getNeighborhood(), space:get("2") },
		{ 4, 5, small, 0, far }
	)
	equal(CellularSpace { file = "g.geojson", missing = 0, geometry = false }.cells[1].geom, nil)
end)

test("a Society has an agent for each row", function()
	local instance = Agent { age = Random { 1 }, init = function(self) self.adult = self.age >= 18 end }
	local society =
		Society { file = t.file("h.csv", "id,name,age\n7,Ana,30\n2,Rui,4\n"), instance = instance }
	equal({ society:age(), society:adult(), society:get("2").name, society:add().id }, { 34, 1, "Rui", "8" })
end)

test("neighbourhoods come from GAL, GWT and GPM files", function()
	local towns = CellularSpace { file = t.file("towns.csv", "x,y,id\n0,0,a\n1,0,b\n2,0,c\n") }
	local wells = CellularSpace { file = t.file("wells.csv", "x,y\n0,0\n") }
	towns:loadNeighborhood { file = t.file("n.gal", "0 3 towns id\na 2\nb c\nb 0\nc 0\n") }
	towns:loadNeighborhood { file = t.file("n.gwt", "0 3 towns id\nc a 2.5\n"), name = "far" }
	equal(
		{ #towns:get("a"):getNeighborhood(), towns:get("c"):getNeighborhood("far"):getWeight(towns:get("a")) },
		{ 2, 2.5 }
	)

	t.file("n.gpm", "1 towns.csv wells.csv km\nb 1\n1 4\n")
	Environment { towns, wells }:loadNeighborhood { file = "n.gpm", name = "water", bidirect = true }
	equal(
		{ towns:get("b"):sample("water"), wells.cells[1]:sample("water") },
		{ wells.cells[1], towns:get("b") }
	)
	fails("links two layers", towns.loadNeighborhood, towns, { file = "n.gpm" })
	fails("made for the layer 'towns'", wells.loadNeighborhood, wells, { file = "n.gal" })
	fails(
		"line 2 of 'n.gwt' has the id 'z'",
		towns.loadNeighborhood,
		towns,
		{ file = t.file("n.gwt", "0 3 towns id\nc z 1\n") }
	)
end)

test("every cut of every format is refused with the file's name, or loses nothing", function()
	local space = CellularSpace { xdim = 3, instance = Cell { v = Random { min = 1, max = 2 } } }
	for _, name in ipairs { "cut.tif", "cut.shp", "cut.geojson", "cut.dbf" } do
		local main = name:gsub("dbf", "shp")
		space:save(main, "v")
		local whole = t.contents(name)
		for length = 0, #whole - 3, 7 do
			t.file(name, whole:sub(1, length))
			local done, result = pcall(CellularSpace, { file = main })
			if done then t.near((result.v or result.b0)(result), space:v(), 1e-12) end
			equal(done or result:find("cannot read '.*" .. main) ~= nil, true)
		end
	end
	os.remove("cut.dbf")
	fails("cut.dbf", CellularSpace, { file = "cut.shp" })
end)
