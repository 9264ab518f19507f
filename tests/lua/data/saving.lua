-- Cells to files.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

local function sample()
	return CellularSpace {
		xdim = 3,
		ydim = 2,
		instance = Cell {
			level = Random { min = 0, max = 1e-7 },
			name = '=São, "007"',
			open = true,
			twice = function(self) return 2 * self.x end,
		},
	}
end

test("every format gives back the same values at the same coordinates", function()
	local space = sample()
	for extension, attribute in pairs {
		csv = "level",
		shp = "level",
		geojson = "level",
		tif = "b0",
		asc = "b0",
	} do
		space:save("a." .. extension, attribute == "b0" and "level" or nil)
		local again = CellularSpace { file = "a." .. extension }
		forEachCell(space, function(cell)
			local twin = again:get(cell.x, cell.y)
			equal({ twin[attribute], twin.name or cell.name }, { cell.level, cell.name })
		end)
	end
	equal(
		{ t.contents("a.csv"):find("\"'=São", 1, true) ~= nil, CellularSpace { file = "a.shp" }:open() },
		{ true, 6 }
	)
end)

test("a function is saved by its result, and cells that are left out have no data", function()
	sample():cut { xmin = 1 }:save("b.tif", { "twice", "open" })
	local again = CellularSpace { file = "b.tif" }
	equal({ again:get(2, 0).b0, again:get(2, 0).b1, again:get(0, 0).b0 }, { 4, 1 })
end)

test("the place on the map survives from raster to shapes and back", function()
	local first = Raster {
		xdim = 4,
		ydim = 3,
		west = 500,
		north = 900,
		resolution = 25,
		crs = "EPSG:32723",
		value = function(x, y) return x - y end,
	}
	first:toCellularSpace { attrname = "v" }:save("c.geojson", "v")
	CellularSpace { file = "c.geojson" }:save("c.tif", "v")
	local last = Raster { file = "c.tif" }
	equal(
		{ last.west, last.north, last.resolution, last.crs, last:ne(first):sum() },
		{ 500, 900, 25, "EPSG:32723", 0 }
	)
end)

test("a value that equals the nodata marker is not lost", function()
	local raster =
		Raster { xdim = 2, ydim = 1, nodata = 255, value = function(x) return x == 0 and 255 or nil end }
	for _, name in ipairs { "d.tif", "d.asc" } do
		raster:save(name)
		equal({ Raster { file = name }:get(0, 0), Raster { file = name }:count() }, { 255, 1 })
	end
end)

test("a save that fails leaves the old files whole", function()
	local space = sample()
	space:save("e.shp", "level")
	local before = { t.contents("e.shp"), (t.contents("e.dbf")), Directory("."):list(true) }
	forEachCell(space, function(cell)
		cell.population_2000, cell.population_2010 = 1, 2
	end)
	fails(
		"would both be named 'population'",
		space.save,
		space,
		"e.shp",
		{ "population_2000", "population_2010" }
	)
	fails("did you mean 'level'", space.save, space, "e.shp", "levle")
	fails("holds numbers", space.save, space, "e.tif", "name")
	fails("one attribute", space.save, space, "e.asc", { "level", "open" })
	equal({ t.contents("e.shp"), (t.contents("e.dbf")), Directory("."):list(true) }, before)
end)

test("a Project reaches files by layer, and saves new layers", function()
	local gis = getPackage("gis")
	sample():save("farms.shp", "level")
	gis.Project { file = "study.tview", title = "Study", farms = "farms.shp" }

	local space = CellularSpace { project = "study.tview", layer = "farms", instance = Cell { yield = 2 } }
	space:save("harvest", "yield")
	local project = gis.Project { file = "study.tview" }
	local harvest = CellularSpace { layer = gis.Layer { project = project, name = "harvest" } }
	equal({ project.title, harvest:yield(), harvest:level() }, { "Study", 12, space:level() })
	fails("not supported", gis.Layer, { project = project, name = "cells", input = "farms", resolution = 1 })
	fails("not supported", harvest.layer.fill, harvest.layer, {})
end)

test("a project of format 1 opens", function()
	local path = File("farms.shp").filename
	t.file("old.tview", '{"format": 1, "title": "T", "author": "A", "layers": {"farms": "' .. path .. '"}}')
	equal(#CellularSpace { project = "old.tview", layer = "farms" }, 6)
	fails("cannot read", CellularSpace, { project = t.file("theirs.tview", "<?xml?>"), layer = "farms" })
end)
