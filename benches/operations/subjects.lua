-- What the operations work on. Each takes a size, and gives an object and perhaps a second.

local function nothing() end
local function yes() return true end

local function herd(n)
	return Society {
		instance = Agent { age = Random { min = 0, max = 1 }, on_message = nothing, execute = nothing },
		quantity = n,
	}
end

local function strip(n)
	return CellularSpace { xdim = n // 100, ydim = 100, instance = Cell { a = Random { 1, 2 } } }
end

local subjects = {}
function subjects.size(n) return n end
function subjects.cells(n) return strip(n) end
function subjects.herd(n) return herd(n) end
function subjects.group(n)
	return Group { target = herd(n), greater = greaterByAttribute("age"), select = yes }
end
function subjects.path(n)
	return Trajectory { target = strip(n), greater = greaterByAttribute("a"), select = yes }
end
function subjects.raster(n)
	return Raster { xdim = n // 100, ydim = 100, value = function() return math.random(0, 3) end }
end

function subjects.linked(n)
	local space = strip(n)
	space:createNeighborhood()
	space:synchronize()
	return space
end

function subjects.placed(n)
	local society, space = herd(n), subjects.linked(2 * n)
	Environment { space, society }:createPlacement()
	return society, space
end

function subjects.full(n)
	local society, space = herd(n - 1), strip(n)
	Environment { space, society }:createPlacement()
	return society, space
end

function subjects.crowded(n)
	local society = herd(n)
	Environment { CellularSpace { xdim = 1 }, society }:createPlacement { strategy = "uniform" }
	return society, society:get(1):getCell()
end

function subjects.friends(n)
	local society = herd(n)
	society:createSocialNetwork { quantity = 4 }
	return society
end

local function floating(n, side)
	local society, space = herd(n), ContinuousSpace { xdim = side, wrap = true }
	forEachAgent(
		society,
		function(agent) space:add(agent, math.random() * math.sqrt(n), math.random() * math.sqrt(n)) end
	)
	return society, space
end
function subjects.floating(n) return floating(n, math.sqrt(n)) end
function subjects.huddled(n) return floating(n, 100 * math.sqrt(n)) end

function subjects.timer(n)
	local timer = Timer()
	for _ = 1, n do
		timer:add { start = math.random(), action = nothing }
	end
	return timer
end

function subjects.frame(n)
	local frame = DataFrame {}
	for at = 1, n do
		frame:add { a = at, b = "x" }
	end
	return frame
end

return subjects
