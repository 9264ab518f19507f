-- Answers the compiler's questions about the model, for one loop. See `src/compiler/world.rs`.
--
-- Each answer is true and some values, or false and the end of a sentence about the rule's line.

local callees = require("compiler.callees")
local cell = require("space.cell")
local column = require("store.column")
local gathering = require("store.gathering")
local homes = require("store.homes")
local native = require("base.native")
local object = require("base.object")
local operators = require("language.operators")
local originals = require("language.originals")
local places = require("compiler.places")
local standIns = require("compiler.stand_ins")

---@class World
---@field home CellStore
---@field places KnownPlaces
---@field dictionary Column It has the codes of every column that compiled code uses.
---@field isTrial boolean Whether the attributes are in the tables, and nothing is going to run.
local World = {}
World.__index = World

---The most entries of a table that a rule may search. They are copied for each loop.
local MAX_ENTRIES = 1024

local NO_PAST = "reads a past that is missing, or that the model has kept as a table"

---How many cells a trial looks at.
local SAMPLE = 64

---For each store, its dictionary, and how many of its codes are known to stand for texts.
---@type table<CellStore, {dictionary: Column, checked: integer}>
local dictionaries = setmetatable({}, { __mode = "k" })

---A dictionary with nothing but texts. Lua may have put something else in the last one.
---@param home CellStore
---@return Column
local function dictionaryOf(home)
	local kept = dictionaries[home]
	if not (kept and column.hasOnlyTexts(kept.dictionary, kept.checked)) then
		kept = { dictionary = column.new(0) }
	end
	kept.checked, dictionaries[home] = column.highestCode(kept.dictionary), kept
	return kept.dictionary
end

---@param home CellStore
---@param hasFrame boolean Whether the rule is written in the function that is running.
---@param isTrial boolean
---@return World
function World.new(home, hasFrame, isTrial)
	local self =
		{ home = home, places = places.new(hasFrame), dictionary = dictionaryOf(home), isTrial = isTrial }
	return setmetatable(self, World)
end

---@param value any A table or an object of the FFI.
---@return integer? row If it is one of the space's cells.
---@return boolean isFunction
function World:classify(value)
	if type(value) ~= "table" then return nil, callees.isNative(value) end
	local row = rawget(value, "index_")
	return rawequal(row and self.home.handles[row], value) and row or nil, false
end

---@param scope function|table
---@param name string
---@return boolean, any ...
function World:variable(scope, name) return places.variable(self.places, scope, name) end

---@param owner table
---@param key any
---@return boolean, any ...
function World:field(owner, key) return places.field(self.places, owner, key) end

---@param list table
---@return boolean, integer|string
function World.length(_, list)
	local isSpace = object.is(list) and list.type_ == "CellularSpace"
	if debug.getmetatable(list) and not isSpace then return false, "takes the length of an object" end
	return true, #list
end

---@param map table
---@return boolean, table|string
function World.entries(_, map)
	if debug.getmetatable(map) then return false, "searches a table that has a metatable" end
	local count = 0
	for _ in next, map do
		count = count + 1
		if count > MAX_ENTRIES then return false, "searches a table of over " .. MAX_ENTRIES .. " entries" end
	end
	return true, map
end

---@param called any
---@return boolean, Callee|string
function World.callee(_, called) return callees.describe(called) end

---@param name string
---@return boolean, function|string
function World.helper(_, name)
	if name ~= "sample" then return true, operators[name] end
	if Neighborhood_.sample == originals.tables.Neighborhood_.members.sample then
		return true, standIns.sample
	end
	return false, "calls a method that the model has replaced"
end

---Whether no cell has been given another value of a coordinate.
---@param home CellStore
---@param axis "x"|"y"
---@return boolean
local function isWhereItWas(home, axis)
	local original, grid = axis == "x" and native.grid_x or native.grid_y, home.grid
	for row, member in (home.isWhole and ipairs or pairs)(home.handles) do
		if rawget(member, axis) ~= original(grid, row) then return false end
	end
	return true
end

---@param member Cell
---@param name string
---@return any
local function readPast(member, name) return (rawget(member, "unsharedPast_") or {})[name] end

---The column of an attribute, or of its past. A trial gets the values of the first few cells.
---@param self World
---@param name string
---@param isPast boolean
---@return Column?
local function columnOf(self, name, isPast)
	local home = self.home
	if self.isTrial and (isPast or home.known[name]) then
		local sample = table.move(home.handles, 1, math.min(home.count, SAMPLE), 1, {})
		return gathering.column(sample, name, isPast and readPast or rawget)
	end
	if not isPast then return home.columns[name] end
	return home.isPastInColumns and home.pastColumns and home.pastColumns[name] or nil
end

---@param name string
---@param isPast boolean
---@return boolean isKnown
---@return Handle|string|nil rowsOrReason
---@return any inherited
---@return boolean? isComputed
function World:attribute(name, isPast)
	local home, getter = self.home, not isPast and standIns.getters[name]
	if getter and (name == "index_" or isWhereItWas(home, name)) then return true, nil, getter, true end
	if not isPast and name == "past" then
		if self.isTrial or home.isPastInColumns and home.pastColumns then return true end
		return false, NO_PAST
	end
	if not isPast and name == "geom" and not (home.origin or home.privates.geom) then return true end
	local isSpecial = getter or home.privates[name] or cell.getters[name] and home.class[name] == nil
	if isSpecial and not isPast then return false, "uses the '" .. name .. "' of a cell" end

	if debug.getmetatable(Cell_) then return false, "uses a cell, and Cell_ has a metatable" end

	local values = columnOf(self, name, isPast)
	if values and not column.adoptCodes(values, self.dictionary) then
		return false, "uses '" .. name .. "', which holds more than numbers, texts and booleans"
	elseif isPast and not values then
		return false, NO_PAST
	end
	if isPast then return true, values and values.handle end
	return true, values and values.handle, (homes.inherited(home, home.meta, name))
end

---The engine's copy of each list of weights.
---@type table<number[], Handle>
local weightLists = setmetatable({}, { __mode = "k" })

---@param name string
---@return boolean isKnown
---@return Handle|string linksOrReason
---@return number? weight That of every link. With neither this nor a list, a cell's links share one.
---@return Handle? weights
function World:neighborhood(name)
	local around = self.home.topologies[name]
	if not (around and around.links and around.target == self.home and around.rows == self.home.count) then
		return false, "uses a neighbourhood that createNeighborhood has not made within this space"
	elseif around.own then
		return false, "uses a neighbourhood that has been changed for some cell"
	end
	local weights = around.weights
	if type(weights) ~= "table" then return true, around.links, weights end
	if not weightLists[weights] then
		weightLists[weights] = native.numbers_new()
		for at = 1, #weights do
			native.numbers_push(weightLists[weights], weights[at])
		end
	end
	return true, around.links, nil, weightLists[weights]
end

---@param text string
---@return boolean, integer
function World:encode(text) return true, (column.encode(self.dictionary, text)) end

---@return integer
function World:codes() return (column.highestCode(self.dictionary)) end

return World
