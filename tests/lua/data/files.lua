-- File, Directory, DataFrame and packages.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

test("a File has parts, lines and a life", function()
	local file = File("notes.v2.txt")
	equal(
		{ file:name(), file:extension(), file:path(), file:exists() },
		{ "notes.v2.txt", "txt", currentDir() .. "", false }
	)
	file:writeLine({ "a b", 2 }, ";")
	file:writeLine("last")
	fails("opened for writing", file.readLine, file)
	file:close()
	file = File("notes.v2.txt")
	equal(
		{ file:readLine(";"), file:readLine(), file:readLine(";"), file.line },
		{ { "a b", "2" }, "last", {}, 2 }
	)
	file:close()
	file:touch(1000, 2000)
	equal({ file:attributes("size"), file:attributes("modification") }, { 11, 2000 })
	equal(file:deleteIfExists():exists(), false)
	fails("does not exist", File, "nowhere/notes.txt")
end)

test("a Directory lists, walks, copies and deletes", function()
	local top = Directory("top")
	Directory("top/inner"):create()
	CellularSpace { xdim = 1 }:save("top/inner/a.shp")
	File("top/inner/a.shp"):copy(top)
	File("top/inner/a.shp"):delete()
	t.file("top/inner/z.txt", "")
	equal(
		{ top:list(), Directory("top/inner"):relativePath(top) },
		{ { "a.cpg", "a.dbf", "a.shp", "a.shx", "inner" }, "inner" }
	)
	equal(t.visits(forEachRecursiveDirectory, top, function(file) return file:name() end)[1], "z.txt")
	top:delete()
	equal({ top:exists(), Directory { tmp = true }:exists() }, { false, true })
end)

test("a File that has been read is not emptied by a write", function()
	local source = File(t.file("kept.csv", "a\n1\n"))
	source:read()
	t.fails("was opened for reading", source.writeLine, source, "oops")
	t.equal(t.contents("kept.csv"), "a\n1\n")
end)

test("a CSV is read as written", function()
	local frame = File(t.file("a.csv", '\xEF\xBB\xBFcode,n\r\n"007",1\r\n"x",\r\n')):read()
	equal({ #frame, frame.code[1], frame[1].n, frame[2].n }, { 2, "007", 1 })
	fails("line 3 has 1 values", File(t.file("a.csv", "a,b\n1,2\n3\n4,5\n")).read, File("a.csv"))
end)

test("a DataFrame with its own row numbers is saved, extended and cut whole", function()
	local plan =
		DataFrame { first = 2000, step = 10, demand = { 7, 0.1 + 0.2, 9 }, ["end"] = { "a", "b", "c" } }
	plan:add { demand = 10 }
	plan:remove(2000)
	plan:save("plan.csv")
	plan:save("plan.lua")
	equal(t.contents("plan.csv"), 'demand,end\n0.30000000000000004,"b"\n9,"c"\n10,\n')
	local again = DataFrame { file = "plan.lua" }
	equal({ t.visits(forEachElement, again), again[2010].demand }, { { 2010, 2020, 2030 }, 0.1 + 0.2 })
end)

test("rows and columns are views of one table", function()
	local frame = DataFrame { { x = 1 }, { x = 2 }, { x = 3 }, instance = { unit = "m" } }
	frame[1].y, frame.x[2], frame.z = 5, 20, { 0, 0, 0 }
	frame:remove(1)
	equal(
		{ #frame, frame[1].x, frame.x[2], frame[1].unit, frame:columns() },
		{ 2, 20, 3, "m", { x = true, y = true, z = true } }
	)
	fails("has 1 values, not 2", DataFrame, { a = { 1, 2 }, b = { 1 } })
end)

test("a package is found, loaded in its order, and checked against its needs", function()
	for _, folder in ipairs { "soil/lua", "soil/data", "crop/lua" } do
		Directory(folder):create()
	end
	t.file("soil/description.lua", 'version = "0.10"')
	t.file("soil/load.lua", 'files = {"b.lua", "a.lua"}')
	t.file("soil/lua/b.lua", "DEPTH = 9 // 2")
	t.file("soil/lua/a.lua", "DEPTH = DEPTH + 1")
	t.file("soil/data/map.csv", "")
	equal(
		{ getPackage("soil").DEPTH, isLoaded("soil"), filePath("map.csv", "soil"):name() },
		{ 5, false, "map.csv" }
	)
	fails("did you mean 'map.csv'", filePath, "mpa.csv", "soil")

	t.file("crop/description.lua", 'version = "1" depends = "terrame (>= 2.0), soil (>= 0.11)"')
	fails("needs soil >= 0.11", getPackage, "crop")
	t.file("crop/description.lua", 'version = "1" depends = "soil (>= 0.9)"')
	import("crop")
	equal({ DEPTH, isLoaded("soil"), #filesByExtension("soil", "csv") }, { 5, true, 1 })
	fails("no package 'rock'", import, "rock")
end)

test("a raster is copied with its world file and its mask, and the replaced one's go", function()
	Raster { xdim = 2 }:save("scan.tif")
	for name, text in pairs { ["scan.TFW"] = "world", ["scan.tif.msk"] = "mask", ["copy.tiff.ovr"] = "old" } do
		t.file(name, text)
	end
	File("scan.tif"):copy(File("copy.tiff"))
	equal(
		{ t.contents("copy.TFW"), t.contents("copy.tiff.msk"), isFile("copy.tiff.ovr") },
		{ "world", "mask", false }
	)
	File("copy.tiff"):delete()
	equal({ isFile("copy.TFW"), isFile("copy.tiff.msk"), isFile("scan.TFW") }, { false, false, true })
end)

test("a coordinate system that another file uses is neither replaced nor deleted", function()
	Raster { xdim = 2, crs = "EPSG:32723" }:save("utm.asc")
	Raster { xdim = 2, crs = "EPSG:4326" }:toCellularSpace():save("towns.shp")
	local system = t.contents("towns.prj")
	fails("which belongs to", File("utm.asc").copy, File("utm.asc"), File("towns.asc"))
	equal(isFile("towns.asc"), false)
	File(t.file("towns.asc", "")):delete()
	equal(t.contents("towns.prj"), system)
end)
