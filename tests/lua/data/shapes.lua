-- Geometry and its coordinate system, from file to file.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

local function layer(name, code, ...)
	local features = {}
	for at, shape in ipairs { ... } do
		features[at] = '{"type":"Feature","properties":{"n":' .. at .. '},"geometry":' .. shape .. "}"
	end
	local crs = code and '{"type":"name","properties":{"name":"EPSG:' .. code .. '"}}' or "null"
	local text = '{"type":"FeatureCollection","crs":%s,"features":[%s]}'
	return CellularSpace { file = t.file(name, text:format(crs, table.concat(features, ","))) }
end

local function point(x) return '{"type":"Point","coordinates":[' .. x .. ",0]}" end

test("heights, empty shapes and the winding of RFC 7946 survive a Shapefile and a .trs", function()
	local clockwise = '{"type":"Polygon","coordinates":[[[0,0,1],[0,1,2],[1,1,3]]]}'
	layer("a.geojson", 32723, "null", clockwise):save("a.shp")
	local modules = {
		t.module("holder", { inputObjects = { expectsInput { name = "space", class = "CellularSpace" } } }),
	}
	spades(simInit {
		modules = modules,
		times = { finalTime = 0 },
		objects = { space = CellularSpace { file = "a.shp" } },
		outputs = { { objectName = "space", file = "a.trs" } },
		paths = { outputPath = "kept" },
	})
	local inputs = { { objectName = "space", file = "kept/" .. Directory("kept"):list()[1] } }
	spades(simInit { modules = modules, times = { finalTime = 0 }, inputs = inputs }).space:save("b.geojson")
	local shapes = {}
	for shape in t.contents("b.geojson"):gsub("%.0", ""):gmatch('"geometry":([^\n]*)}') do
		shapes[#shapes + 1] = shape
	end
	equal(shapes, { "null", '{"type":"Polygon","coordinates":[[[0,0,1],[1,1,3],[0,1,2],[0,0,1]]]}' })
end)

test("layers in two coordinate systems are not measured as one", function()
	local here = layer("c.geojson", 32722, point(0))
	here:save("c.shp")
	local far = layer("d.geojson", 32723, point(3)).cells[1]
	fails("coordinate system", far.distance, far, here.cells[1])
	equal(layer("d.geojson", 32722, point(3)).cells[1]:distance(CellularSpace { file = "c.shp" }.cells[1]), 3)
end)

test("the cells of rasters in two coordinate systems are not related", function()
	local function cells(crs)
		return Raster { xdim = 2, west = 0, north = 2, resolution = 1, crs = crs }:toCellularSpace()
	end
	local here, far = cells("EPSG:32722"), cells("EPSG:32723")
	fails("coordinate system", here.createNeighborhood, here, { strategy = "coord", target = far })
	fails("coordinate system", here.cells[1].distance, here.cells[1], far.cells[1])
	equal(here:get(0, 0):distance(cells("EPSG:32722"):get(1, 0)), 1)
end)

test("an unknown system does not become longitude and latitude", function()
	CellularSpace { xdim = 1 }:save("e.geojson")
	CellularSpace { file = "e.geojson" }:save("e.shp")
	equal(isFile("e.prj"), false)
end)

test("a save or a copy removes what described the old shapes", function()
	local stale = { "f.qix", "f.SBN", "f.sbx", "f.qpj", "f.prj", "f.NAME.atx", "f.ind" }
	for _, name in ipairs(stale) do
		t.file(name, "old")
	end
	t.file("f.2.qix", "of another layer")
	CellularSpace { xdim = 1 }:save("f.shp")
	for _, name in ipairs(stale) do
		equal({ name, isFile(name) }, { name, false })
	end
	File("f.shp"):copy(File("c.shp"))
	equal({ isFile("f.2.qix"), isFile("c.prj") }, { true, false })
end)

test("a Shapefile refuses mixed kinds of shapes", function()
	local space = layer("g.geojson", nil, point(0), '{"type":"LineString","coordinates":[[0,0],[1,1]]}')
	fails("cell 2 has another kind of shape", space.save, space, "g.shp")
end)
