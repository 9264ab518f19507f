-- A space against a plain list of tables, on random sequences of calls.
--
-- A small space has its attributes in tables from the start, unless TERRARS_HOMES says otherwise.
-- A large one keeps them in columns until Lua has used it enough.

local t = require("support")
local test, equal = t.test, t.equal

local NAMES = { "count", "kind", "isWet", "later", 7 }
local SHARED = {}
local VALUES = { 0, -0.5, 3, 1e300, "sand", "clay", "", true, false, SHARED, print }

local random = Random()
local function pick(list) return list[random:integer(1, #list)] end

local function copy(map)
	local same = {}
	for key, value in pairs(map) do
		same[key] = value
	end
	return same
end

-- The reference has a table for each cell, with its attributes, and its past beside it.
local function newWorld(width, height)
	local instance = { count = 1, kind = "sand", isWet = false }
	local world = { width = width, height = height, rows = {}, pasts = {}, kept = {}, handles = {} }
	world.instance, world.space =
		instance, CellularSpace { xdim = width, ydim = height, instance = Cell(copy(instance)) }
	world.space:createNeighborhood { strategy = "vonneumann" }
	for row = 1, width * height do
		world.rows[row], world.pasts[row] = copy(instance), {}
	end
	return world
end

local function seen(world, row, name)
	if world.rows[row][name] == nil then return world.instance[name] end
	return world.rows[row][name]
end

local function rowOf(world, cell) return cell.x * world.height + cell.y + 1 end

-- Most calls go to a few cells, so that they meet what earlier ones have left.
local function someCell(world)
	local cell = world.space:get(random:integer(0, math.min(world.width - 1, 2)), random:integer(0, 2))
	local row = rowOf(world, cell)
	assert(rawequal(world.handles[row] or cell, cell), "a cell is the same table ever after")
	world.handles[row] = cell
	return cell, row
end

local function synchronize(world, row, names)
	local past = {}
	for _, name in ipairs(names or NAMES) do
		past[name] = seen(world, row, name)
	end
	world.pasts[row] = past
end

local light = {}

function light.write(world)
	local name, value, cell, row = pick(NAMES), pick(VALUES), someCell(world)
	if name == 7 and random:number() < 0.9 then name = "count" end
	if name == "later" and random:number() < 0.3 then value = nil end
	world.rows[row][name] = value
	if random:number() < 0.2 then
		rawset(cell, name, value)
	else
		cell[name] = value
	end
end

function light.clear(world)
	local cell, row = someCell(world)
	cell.count, world.rows[row].count = nil, nil
	equal({ cell.count, rawget(cell, "count") }, { 1 })
	cell.count, world.rows[row].count = 2, 2
end

function light.read(world)
	local name, cell, row = pick(NAMES), someCell(world)
	assert(
		rawequal(cell[name], seen(world, row, name)) and rawequal(rawget(cell, name), world.rows[row][name])
	)
	assert(rawequal(cell.past[name], world.pasts[row][name]))
	assert(rawequal(world.space:get(cell.x, cell.y).past.kind, world.pasts[row].kind))
end

function light.walk(world)
	local cell, row = someCell(world)
	local found = {}
	if random:number() < 0.5 then
		found = copy(cell)
		equal(found.past or {}, world.pasts[row])
		found.x, found.y, found.past = nil, nil, nil
	else
		forEachAttribute(cell, function(name, value) found[name] = value end)
	end
	equal(found, world.rows[row])
end

function light.keepPast(world)
	local cell, row = someCell(world)
	local past = cell[("tsap"):reverse()]
	assert(past == cell.past)
	if random:number() < 0.5 then
		past.kind, world.pasts[row].kind = "edited", "edited"
	end
	world.kept[past] = world.pasts[row]
end

function light.replacePast(world)
	local cell, row = someCell(world)
	cell.past, world.pasts[row] = { kind = "given" }, { kind = "given" }
end

function light.synchronizeCell(world)
	local cell, row = someCell(world)
	cell:synchronize()
	synchronize(world, row)
end

function light.synchronizeSpace(world)
	local names = pick({ false, false, { "kind" }, { "later", "count" } }) or nil
	world.space:synchronize(names)
	for row = 1, #world.rows do
		synchronize(world, row, names)
	end
end

function light.summarize(world)
	local total, wet, kinds = 0, 0, {}
	for _, row in ipairs(world.rows) do
		total = total and type(row.count) == "number" and total + row.count
		wet, kinds[row.kind] = wet + (row.isWet and 1 or 0), (kinds[row.kind] or 0) + 1
	end
	local isSummed, sum = pcall(world.space.count, world.space)
	equal({ isSummed and sum, world.space:isWet(), world.space:kind() }, { total, wet, kinds })
end

function light.lookAround(world)
	local cell, row = someCell(world)
	local expected, found, sandy = {}, {}, 0
	for _, step in ipairs({ { 0, -1 }, { -1, 0 }, { 1, 0 }, { 0, 1 } }) do
		local x, y = cell.x + step[1], cell.y + step[2]
		if x >= 0 and y >= 0 and x < world.width and y < world.height then
			expected[#expected + 1] = x * world.height + y + 1
			sandy = sandy + (world.pasts[expected[#expected]].kind == "sand" and 1 or 0)
		end
	end
	forEachNeighbor(cell, function(other, weight)
		found[#found + 1] = rowOf(world, other)
		equal(weight, 1 / #expected)
	end)
	equal(found, expected)
	if next(world.pasts[expected[1]]) and next(world.pasts[1]) and next(world.pasts[row]) then
		equal(cell:countNeighbors("kind", "sand"), sandy)
	end
end

-- These make every cell.
local heavy = {}

function heavy.loop(world)
	forEachCell(world.space, function(cell, row)
		equal({ cell.kind, cell.past.count }, { world.rows[row].kind, world.pasts[row].count })
		cell.count, world.rows[row].count = row, row
	end)
end

function heavy.list(world)
	local cell, row = someCell(world)
	assert(world.space.cells[row] == cell and rawget(world.space, "cells") == world.space.cells)
end

function heavy.synchronizePart(world)
	Trajectory({ target = world.space, select = function(cell) return cell.y == 1 end }):synchronize("isWet")
	for row = 2, #world.rows, world.height do
		synchronize(world, row, { "isWet" })
	end
end

local function play(width, height, calls)
	local world = newWorld(width, height)
	for _ = 1, calls do
		local kind = random:number() < 0.03 and heavy or light
		kind[pick(getNames(kind))](world)
	end
	for past, expected in pairs(world.kept) do
		equal(past, expected)
	end
	heavy.loop(world)
end

test("small spaces agree with the reference", function()
	for _ = 1, 150 do
		play(random:integer(1, 5), random:integer(3, 5), 80)
	end
end)

test("large spaces agree with the reference", function()
	for _ = 1, 3 do
		play(65, 64, 80)
	end
end)

test("a space of a hundred million cells makes only those that are used", function()
	if os.getenv("TERRARS_HOMES") then return end
	local space = CellularSpace { xdim = 10000, instance = Cell { depth = 2 } }
	space:createNeighborhood { wrap = true }
	space:synchronize()
	local corner = space:get(0, 0)
	corner.depth = 5
	equal({ corner.depth, corner.past.depth, corner:countNeighbors("depth", 2), #space }, { 5, 2, 8, 1e8 })
	equal(t.visits(forEachNeighbor, corner, t.point)[1], "9999,9999")
	assert(tostring(space):find("100000000 cells") and collectgarbage("count") < 100000)
end)

test("a cell keeps its attributes under a metatable of the model's", function()
	local cell = CellularSpace({ xdim = 80, instance = Cell { depth = 2 } }):get(1, 1)
	equal(setmetatable(cell, {}).depth, 2)
end)

test("a walk over a cell sees what the loop has changed", function()
	local cell, values = CellularSpace({ xdim = 80, instance = Cell { a = 1, b = 2 } }):get(0, 0), {}
	for name, value in pairs(cell) do
		cell.b, values[name] = 3, value
	end
	equal(values, { a = 1, b = 3, x = 0, y = 0 })
end)

test("the cells of a space are among its fields before anything has asked for them", function()
	equal(#copy(CellularSpace { xdim = 2 }).cells, 4)
	equal(#rawget(CellularSpace { xdim = 2 }, "cells"), 4)
end)
