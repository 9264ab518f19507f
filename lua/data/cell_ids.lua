-- Finds the cells that the ids of a weights file stand for.

local cellStore = require("space.cell_store")
local check = require("base.check")
local column = require("store.column")
local display = require("base.display")
local errors = require("base.errors")
local layout = require("space.layout")
local store = require("store.store")

local cellIds = {}

---A weights file, and what the model says of its ids.
---@class IdSource
---@field links {key?: string, count?: integer}
---@field source File
---@field key? string|0|1

---Gives the row of the cell that has an id.
---@alias Lookup fun(id: string): integer?

---What TerraME writes as the key when it means the ids that cells have anyway.
local OWN_ID = check.set("object_id_ object_id0 objectid_")

local HELP = 'name the attribute with the ids, as in key = "code"; '
	.. "for positions, give key = 0 or key = 1, the number of the first cell"

---@param key any
---@return string|0|1|nil
function cellIds.checkKey(key)
	if type(check.maybe("key", key, "string|number")) == "number" then check.integer("key", key, 0, 1) end
	return key
end

---The attribute of a name, in any letter case.
---@param space CellularSpace
---@param name string
---@return string?
local function attribute(space, name)
	if layout.known(space)[name] then return name end
	for _, other in ipairs(layout.attributes(space)) do
		if tostring(other):lower() == name:lower() then return other end
	end
end

---Finds a cell by its value of an attribute. The id 7.0 or 007 also finds the number 7.
---@param space CellularSpace
---@param name string
---@return Lookup
local function byAttribute(space, name)
	local rows, values = {}, store.column(space.store_, name)
	for row = 1, layout.count(space) do
		local id = column.get(values, row)
		if id ~= nil and id == id then
			if rows[id] then
				errors.fail("two cells have the " .. name .. " '" .. tostring(display.plain(id)) .. "'", HELP)
			end
			rows[id] = row
		end
	end
	return function(id) return rows[id] or rows[tonumber(id) or id] end
end

---@param space CellularSpace
---@param first integer The id of the first cell.
---@return Lookup
local function byPosition(space, first)
	local count = layout.count(space)
	return function(id)
		local row = (tonumber(id) or -1) + 1 - first
		return row % 1 == 0 and row >= 1 and row <= count and row or nil
	end
end

---Finds a cell by what its `getId` gives.
---@param space CellularSpace
---@return Lookup
local function byOwnId(space)
	local rows = {}
	for row = 1, layout.count(space) do
		rows[cellStore.id(space.store_, row)] = row
	end
	return function(id) return rows[id] end
end

---Whether a test holds for every id.
---@param lists string[][]
---@param test fun(id: string): any
---@return boolean
local function all(lists, test)
	for _, list in ipairs(lists) do
		for _, id in ipairs(list) do
			if not test(id) then return false end
		end
	end
	return true
end

---Guesses what the ids are in a GAL or GWT file that names no attribute. They may be positions from
---one (GeoDa), positions from zero (PySAL), or an id attribute. All the guesses that fit must agree.
---@param space CellularSpace
---@param idSource IdSource
---@param lists string[][]
---@return Lookup
local function guessLookup(space, idSource, lists)
	local readings, found = {}, nil
	if idSource.links.count == layout.count(space) then
		readings = { byPosition(space, 0), byPosition(space, 1) }
	end
	local name = attribute(space, "object_id0") or attribute(space, "object_id_") or attribute(space, "id")
	if name then readings[#readings + 1] = byAttribute(space, name) end
	for _, reading in ipairs(readings) do
		if all(lists, reading) then
			found = found or reading
			if not all(lists, function(id) return reading(id) == found(id) end) then
				errors.fail("the ids of '" .. idSource.source:name() .. "' can be read in two ways", HELP)
			end
		end
	end
	if not found then
		local text = "the ids of '%s', which is for %d cells, do not fit these %d"
		errors.fail(text:format(idSource.source:name(), idSource.links.count, layout.count(space)), HELP)
	end
	return found --[[@as Lookup]]
end

---Works out what the ids of a file are.
---@param space CellularSpace
---@param idSource IdSource
---@param lists string[][]
---@return Lookup
local function lookup(space, idSource, lists)
	local key = idSource.key or idSource.links.key
	if type(key) == "number" then return byPosition(space, key) end
	-- The names of a Shapefile are cut to ten characters.
	local name = key and (attribute(space, key) or attribute(space, key:sub(1, 10)))
	if name then return byAttribute(space, name) end
	if key and not OWN_ID[key:lower()] then
		local text = "the ids of '%s' are values of '%s', but the cells have no such attribute"
		errors.fail(text:format(idSource.source:name(), key), HELP)
	end
	if not key and idSource.links.count then return guessLookup(space, idSource, lists) end

	local own = byOwnId(space)
	return layout.known(space).id and not all(lists, own) and byAttribute(space, "id") or own
end

---A function that gives the row of an id on some line of the file, or fails.
---@param space CellularSpace
---@param idSource IdSource
---@param lists string[][] All the ids that the file has for this space.
---@return fun(id: string, line: integer): integer
function cellIds.finder(space, idSource, lists)
	local find = lookup(space, idSource, lists)
	return function(id, line)
		local row = find(id)
		if not row then
			errors.fail(
				("line %d of '%s' has the id '%s', which no cell has"):format(
					line,
					idSource.source:name(),
					id
				)
			)
		end
		return row --[[@as integer]]
	end
end

return cellIds
