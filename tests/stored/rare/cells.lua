-- Holds the less common states of cells, spaces and neighbourhoods.

local function points(cells)
	local texts = {}
	for at, cell in ipairs(cells) do
		texts[at] = cell.x .. "," .. cell.y
	end
	return table.concat(texts, " ")
end

local function around(cell, name)
	local texts = {}
	forEachNeighbor(cell, name, function(other, weight) texts[#texts + 1] = points { other } .. "*" .. weight end)
	return table.concat(texts, " ")
end

local function write(name, text)
	local file = io.open(name, "w")
	file:write(text)
	file:close()
end

local plainSample = Cell_.sample
function Cell_:sample(name) return plainSample(self, name or "far") end

Cells = Model {
	finalTime = 3,
	init = function(model)
		local instance = Cell { depth = Random { min = 1, max = 9, step = 1 }, wet = false, notes = {} }
		local land, sea = CellularSpace { xdim = 4, ydim = 3, instance = instance, owner = "me" }, CellularSpace { xdim = 2 }
		function instance:twice() return 2 * self.depth end
		land:createNeighborhood { strategy = "vonneumann", wrap = true }
		land:createNeighborhood { name = "far", strategy = "mxn", weight = function(a, b) return a.x + b.y end }
		land:createNeighborhood { name = "sea", strategy = "coord", target = sea, inmemory = false }
		land:createNeighborhood { name = "bay", strategy = "mxn", target = sea }
		land:createNeighborhood { name = "corners", strategy = "diagonal", self = true, inmemory = false }
		land:createNeighborhood {
			name = "deeper",
			strategy = "function",
			inmemory = false,
			filter = function(a, b) return b.depth > a.depth + 3 end,
		}
		land:synchronize()
		local keptPast, keptCells, keptNeighbors = land:get(0, 1).past, sea.cells, land:get(1, 1):getNeighborhood()
		land:get(2, 2):getNeighborhood("far"):remove(land:get(1, 1))
		land:get(2, 1):addNeighborhood(function() return keptNeighbors end, "own")
		land:get(3, 0):setId("corner")
		land:get(3, 1).secret_, land:get(3, 2)[1], land:get(1, 0).friend = 7, "first", sea:get(1, 1)
		land:add(Cell { x = 9, y = -2, depth = 50, wet = true })
		land.cells[1], land.cells[2] = land.cells[2], land.cells[1]
		sea:get(0, 1).x = 77

		local island = Cell { x = 5, y = 5, id = "island", palms = 3 }
		island:addNeighborhood(keptNeighbors, "shore")
		island:synchronize()
		local reloaded = CellularSpace { xdim = 2, instance = Cell { age = 1 } }
		local former = reloaded.cells[2]
		former.age = 9
		reloaded:load()

		local parts = land:split("wet")
		local deep = Trajectory { target = land, select = function(cell) return cell.depth > 4 end, greater = greaterByCoord(">") }
		deep:get(0, 0)
		deep:createNeighborhood { name = "deep", inmemory = false }
		local byCell = { [land:get(2, 0)] = "c", [land:get(0, 2)] = "a", [island] = "i" }

		write("plots.csv", "x,y,id,soil,code_\n0,0,a,clay,1\n1,0,b,,2\n0,1,c,sand,3\n")
		local plots = CellularSpace { file = "plots.csv" }
		local function square(x) return ("[[[%d,0],[%d,0],[%d,1],[%d,1],[%d,0]]]"):format(x, x + 1, x + 1, x, x) end
		local function feature(kind, coordinates)
			return ('{"type":"Feature","properties":{"n":1},"geometry":{"type":"%s","coordinates":%s}}'):format(kind, coordinates)
		end
		write("farms.geojson", '{"type":"FeatureCollection","features":[' .. table.concat({
			feature("Polygon", square(0)),
			feature("MultiPolygon", "[" .. square(1) .. "," .. square(5) .. "]"),
			feature("Point", "[9,9]"),
			feature("MultiPoint", "[[9,8],[7,7]]"),
			feature("LineString", "[[0,3],[4,3]]"),
			feature("MultiLineString", "[[[0,5],[4,5]],[[0,6],[4,6]]]"),
		}, ",") .. "]}")
		local farms = CellularSpace { file = "farms.geojson" }
		farms:createNeighborhood { inmemory = false }
		local shape = farms.cells[2].geom
		local heights = Raster { xdim = 3, ydim = 2, type = "int16", value = function(x, y) return x - y end, west = 5, crs = "EPSG:4326" }
		local hills = heights:toCellularSpace()

		local function report()
			print(points(land.cells), land.owner, land:depth(), land:wet(), land:get(1, 2):twice())
			for _, name in ipairs { "1", "far", "sea", "bay", "corners", "deeper" } do
				print(name, around(land:get(1, 1), name), "/", around(land:get(2, 2), name))
			end
			print(around(sea:get(1, 0), "sea"), around(sea:get(1, 0), "bay"), around(deep.cells[1], "deep"))
			keptNeighbors:remove(land:get(0, 1))
			print(around(land:get(1, 1), "1"), around(land:get(2, 1), "own"), around(island, "shore"))
			print(keptPast == land:get(0, 1).past, keptPast.depth, land:get(3, 2).past.depth, land:get(9, -2).past.depth)
			print(keptCells == sea.cells, points(keptCells), land:get("corner").x, land:get(9, -2):getId())
			print(land:get(3, 1).secret_, land:get(3, 2)[1], land:get(1, 0).friend == sea:get(1, 1))
			print(land:get(0, 0).notes == instance.notes, points { land:get(1, 1):sample() })
			print(island:getId(), island.past.palms, former.age, former.parent == reloaded, reloaded:age())
			land:get(0, 0).wet = true
			parts[true]:rebuild()
			deep:rebuild()
			print(points(parts[true].cells), #parts[false], parts[false]:depth(), points(deep.cells))
			for cell, name in pairs(byCell) do
				print(name, points { cell })
			end
			print(plots:get("c").soil, plots:get("b").soil, plots:get(1, 0).code_, plots:soil().clay)
			for _, farm in ipairs(farms.cells) do
				print(farm:getId(), farm:area(), shape:distance(farm.geom), around(farm, "1"))
			end
			hills:save("hills.tif", "b0")
			print(hills:b0(), Raster { file = "hills.tif" }.west, heights.type, heights.crs, (heights * 2):min())
		end
		model.timer = Timer { Event { start = 3, action = report }, Event { action = function() end } }
	end,
}
