-- Raster files, the files beside them, and coordinate systems.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

local HEADER = "ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n"

local function cells(raster) return { raster:get(0, 0), raster:get(1, 0), raster:get(2, 0) } end

local function inSystem(crs) return Raster { xdim = 3, ydim = 1, value = 1, west = 0, crs = crs } end

test(
	"a cell without data is nil, also as the last argument of a call",
	function() equal(select("#", Raster { xdim = 1 }:get(5, 5)), 1) end
)

test("nodata survives a save, whatever word marked it", function()
	for _, word in ipairs { "nan", "null", "NA", "-3.4e38", "-inf" } do
		t.file("a.asc", HEADER .. "NODATA_value " .. word .. "\n" .. word .. " 0 0.5")
		for _, name in ipairs { "copy.tif", "copy.asc" } do
			Raster { file = "a.asc" }:save(name)
			equal(cells(Raster { file = name }), { nil, 0, 0.5 })
		end
	end
end)

test("an .aux.xml gives nodata, scale and offset, and goes with the file that it described", function()
	local band = "<NoDataValue>4</NoDataValue><Scale>0.5</Scale><Offset>10</Offset>"
	t.file("b.asc", HEADER .. "2 4 6")
	Raster { file = "b.asc" }:save("b.tif")
	for _, name in ipairs { "b.asc", "b.tif" } do
		t.file(
			name .. ".aux.xml",
			'<PAMDataset><PAMRasterBand band="1">' .. band .. "</PAMRasterBand></PAMDataset>"
		)
		equal(cells(Raster { file = name, scaled = false }), { 2, nil, 6 })
		equal(CellularSpace { file = name, scaled = false }:get(2, 0).b0, 6)
		Raster { file = name }:save(name)
		equal(cells(Raster { file = name }), { 11, nil, 13 })
	end
end)

test("a damaged file beside a raster is an error that names it", function()
	inSystem():save("c.tif")
	for _, text in ipairs { "<PAMDataset><SRS>", ("<a>"):rep(1e5) } do
		t.file("c.tif.aux.xml", text)
		fails("c.tif.aux.xml", Raster, { file = "c.tif" })
	end
	inSystem():save("c.tif")
	t.file("c.tif.msk", "no image")
	fails("c.tif.msk", Raster, { file = "c.tif" })
end)

test("no operation combines two coordinate systems", function()
	local west, east, unknown = inSystem("EPSG:32722"), inSystem("EPSG:32723"), inSystem()
	for _, combine in ipairs {
		function() return west + east end,
		function() return unknown * west - east end,
		function() return west:where(east) end,
		function() return west:zonal(east) end,
		function() return west:spread { from = east } end,
		function() return unknown:spread { from = west } & east end,
		function() return unknown:map(math.max, west, east) end,
		function() return Raster { like = west, nodata = 9 } + east end,
		function() return Raster { like = west, crs = "EPSG:32723" } end,
	} do
		fails("two coordinate systems, EPSG:32722 and EPSG:32723", combine)
	end
	equal((west + inSystem("+proj=utm +zone=22 +south +datum=WGS84")):sum(), 6)

	Directory("zones"):create()
	unknown:save("zones/a.tif")
	west:save("zones/b.tif")
	east:save("zones/c.tif")
	fails("two coordinate systems", CellularSpace, { directory = "zones" })
end)

test("like keeps all that the other arguments do not change", function()
	local first = Raster { xdim = 2, west = 500, north = 900, resolution = 30 }
	local second = Raster { like = first, crs = "ESRI:54009", nodata = -1 }
	equal({ second.west, second.north, second.resolution, second.crs }, { 500, 900, 30, "ESRI:54009" })
	fails("'like' gives the size", Raster, { like = first, xdim = 3 })
end)

test("a save never changes the coordinate system of another file", function()
	inSystem("EPSG:32722"):toCellularSpace():save("d.shp", "b0")
	local before = t.contents("d.prj")
	inSystem("EPSG:32723"):save("d.tif")
	inSystem("EPSG:32723"):save("d.tif")
	inSystem("EPSG:32722"):save("d.asc")
	fails("will have that of", Raster_.save, inSystem(), "d.asc")
	fails("share its .prj", Raster_.save, inSystem("EPSG:32723"), "d.asc")
	equal(t.contents("d.prj"), before)
end)

test("a system that a .prj cannot hold is refused, and a GeoTIFF keeps it", function()
	local raster = inSystem("ESRI:102719")
	fails("save a .tif", raster.save, raster, "e.asc")
	raster:save("e.tif")
	equal({ File("e.asc"):exists(), Raster { file = "e.tif" }.crs }, { false, "ESRI:102719" })
end)
