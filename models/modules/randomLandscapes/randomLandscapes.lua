-- Makes a forest landscape of smooth random fields.

local random = Random()

-- A field from 0 to 1, by midpoint displacement. Each halving of the distance between
-- points multiplies the displacement by `roughness`.
local function field(nx, ny, roughness)
	local side = 2 ^ math.ceil(math.log(math.max(nx, ny) - 1, 2))
	local heights, reach = {}, 1
	for x = 0, side do
		heights[x] = {}
	end

	local function displace(x, y, offsets, distance)
		local sum, count = 0, 0
		for _, offset in ipairs(offsets) do
			local height = (heights[x + offset[1] * distance] or {})[y + offset[2] * distance]
			if height then
				sum, count = sum + height, count + 1
			end
		end
		heights[x][y] = sum / math.max(count, 1) + random:number(-reach, reach)
	end

	local corners = { { -1, -1 }, { -1, 1 }, { 1, -1 }, { 1, 1 } }
	local sides = { { -1, 0 }, { 1, 0 }, { 0, -1 }, { 0, 1 } }
	for _, corner in ipairs(corners) do
		displace(math.max(corner[1], 0) * side, math.max(corner[2], 0) * side, {}, 0)
	end
	local half = side / 2
	while half >= 1 do
		for x = half, side, 2 * half do
			for y = half, side, 2 * half do
				displace(x, y, corners, half)
			end
		end
		for x = 0, side, half do
			for y = (x + half) % (2 * half), side, 2 * half do
				displace(x, y, sides, half)
			end
		end
		half, reach = half / 2, reach * roughness
	end

	local low, high = math.huge, -math.huge
	for x = 0, nx - 1 do
		for y = 0, ny - 1 do
			low, high = math.min(low, heights[x][y]), math.max(high, heights[x][y])
		end
	end
	return function(cell) return (heights[cell.x][cell.y] - low) / (high - low) end
end

local function init(sim)
	local nx, ny, best = sim:P().nx, sim:P().ny, 0
	local height, age, pine = field(nx, ny, 0.3), field(nx, ny, 0.7), field(nx, ny, 0.5)
	local cell = Cell { DEM = 0, forestAge = 0, percentPine = 0, habitatQuality = 0 }
	local landscape = CellularSpace { xdim = nx, ydim = ny, instance = cell }

	forEachCell(landscape, function(each)
		each.DEM = 30 * round(10 * height(each))
		each.forestAge = round(100 * age(each))
		each.percentPine = 10 * round(10 * pine(each))
		each.habitatQuality = each.DEM + 10 * each.forestAge + 35
		best = math.max(best, each.habitatQuality)
	end)
	forEachCell(landscape, function(each) each.habitatQuality = each.habitatQuality / best end)
	sim[sim:P().stackName] = landscape
end

local function plot(sim)
	local function map(select, title, max, color)
		local target = sim[sim:P().stackName]
		return Map { target = target, select = select, title = title, min = 0, max = max, color = color }
	end
	sim.mod.views = sim.mod.views
		or {
			DEM = map("DEM", "Elevation", 300, "YlOrBr"),
			forestAge = map("forestAge", "Forest age", 100, "YlGn"),
			percentPine = map("percentPine", "Pine, in percent", 100, "BuGn"),
		}
	sim:plot(sim.mod.views)
end

defineModule {
	name = "randomLandscapes",
	version = "0.1.0",
	description = "Makes a forest landscape of smooth random fields.",
	timeunit = "year",

	parameters = {
		defineParameter { name = "stackName", class = "string", default = "landscape" },
		defineParameter { name = "nx", class = "integer", default = 100, min = 10, max = 500 },
		defineParameter { name = "ny", class = "integer", default = 100, min = 10, max = 500 },
		defineParameter {
			name = "plotInitialTime",
			class = "number",
			default = function(sim) return sim:start() end,
		},
	},
	outputObjects = {
		createsOutput { name = function(sim) return sim:P().stackName end, class = "CellularSpace" },
	},
	doEvent = { init = init, plot = plot },
}
