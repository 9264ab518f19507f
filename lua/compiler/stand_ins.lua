-- What the compiler reads in place of the API's functions that depend on the homes of attributes,
-- and of two of LuaJIT's own.
--
-- It inlines every other function of the API from its source. These few say the same in terms of
-- what it knows itself: attributes, neighbours, and a cell's position. Lua never calls them.

local counting = require("space.counting")
local native = require("base.native")
local store = require("store.store")
local stream = require("random.stream")
local topology = require("space.topology")
local traversal = require("language.traversal")

---@class StandIns
---@field home? CellStore That of the loop that is being compiled.
local standIns = {}

---@param cell Cell
---@return integer
local function position(cell) return cell.index_ end

---@param row integer
---@return Cell
local function cellAt(row) return (store.handle(standIns.home, row)) end

---The functions that the compiler knows by a name.
---@type table<function, string>
standIns.builtins = {
	[cellAt] = "cellAt",
	[forEachNeighbor] = "forEachNeighbor",
	[ipairs] = "ipairs",
	[next] = "next",
	[position] = "position",
	[select] = "select",
	[setmetatable] = "setmetatable",
	[topology.neighborhood] = "neighborhood",
	[traversal.ipairs] = "ipairs",
	[type] = "type",
}
for name, value in pairs(math) do
	if type(value) == "function" then standIns.builtins[value] = name end
end

---One of the cells of a Neighborhood.
---@param around any
---@return Cell
function standIns.sample(around)
	if #around == 0 then error("it is empty") end
	local left, chosen = stream.index(#around), cellAt(1)
	forEachNeighbor(around, function(neighbor)
		left = left - 1
		if left == 0 then chosen = neighbor end
	end)
	return chosen
end

---@type table<function, function>
standIns.functions = {}

standIns.functions[pairs] = function(map) return next, map, nil end

standIns.functions[table.move] = function(from, first, last, to, into)
	if next(into) ~= nil then error("the two may be one table") end
	for at = first, last do
		into[to + at - first] = from[at]
	end
	return into
end

standIns.functions[topology.sample] = function(cell, name)
	return standIns.sample(topology.neighborhood(cell, name))
end

standIns.functions[counting] = function(cell, attribute, value, name)
	if not cell.store_.known[attribute] then error("no cell has it") end
	local count = 0
	forEachNeighbor(cell, name, function(neighbor)
		if neighbor.past[attribute] == value then count = count + 1 end
	end)
	return count
end

standIns.functions[store.handle] = function(home, row)
	if home ~= standIns.home then error("it is another space") end
	if row >= 1 and row <= home.count then return cellAt(row) end
end

standIns.functions[store.set] = function(home, row, name, value)
	if home ~= standIns.home then error("it is another space") end
	cellAt(row)[name] = value
end

---The attributes that are worked out from a cell's position.
---@type table<string, fun(cell: Cell): integer>
standIns.getters = { index_ = position }

function standIns.getters.x(cell) return native.grid_x(cell.store_.grid, position(cell)) end

function standIns.getters.y(cell) return native.grid_y(cell.store_.grid, position(cell)) end

return standIns
