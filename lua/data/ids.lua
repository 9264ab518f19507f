-- Finds the cells that the ids of a weights file stand for.

local check = require("base.check")
local display = require("base.display")
local errors = require("base.errors")

local ids = {}

---A weights file, and what the model says of its ids.
---@class Naming
---@field links {key?: string, count?: integer}
---@field source File
---@field key? string|0|1

---@alias Lookup fun(id: string): Cell?

---What TerraME writes as the key when it means the ids that cells have anyway.
local OWN_ID = check.set("object_id_ object_id0 objectid_")

local HELP = 'name the attribute with the ids, as in key = "code"; '
	.. "for positions, give key = 0 or key = 1, the number of the first cell"

---@param key any
---@return string|0|1|nil
function ids.checkKey(key)
	if type(check.maybe("key", key, "string|number")) == "number" then check.integer("key", key, 0, 1) end
	return key
end

---The attribute of a name, in any letter case.
---@param space CellularSpace
---@param name string
---@return string?
local function attribute(space, name)
	if space.store_.known[name] then return name end
	for _, other in ipairs(require("space.layout").attributes(space)) do
		if tostring(other):lower() == name:lower() then return other end
	end
end

---Finds a cell by its value of an attribute. The id 7.0 or 007 also finds the number 7.
---@param space CellularSpace
---@param name string
---@return Lookup
local function byAttribute(space, name)
	local cells = {}
	for _, cell in ipairs(space.cells) do
		local id = cell[name]
		if id ~= nil then
			if cells[id] then
				errors.fail("two cells have the " .. name .. " '" .. tostring(display.plain(id)) .. "'", HELP)
			end
			cells[id] = cell
		end
	end
	return function(id) return cells[id] or cells[tonumber(id) or id] end
end

---@param space CellularSpace
---@param first integer
---@return Lookup
local function byPosition(space, first)
	return function(id) return require("store.store").handles(space.store_)[(tonumber(id) or -1) + 1 - first] end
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

---For a GAL or GWT file that names no attribute. GeoDa then counts cells from one and PySAL from
---zero, and either may have been given ids. All the readings that fit must agree.
---@param space CellularSpace
---@param naming Naming
---@param lists string[][]
---@return Lookup
local function onlyReading(space, naming, lists)
	local readings, found = {}, nil
	if naming.links.count == space.store_.count then
		readings = { byPosition(space, 0), byPosition(space, 1) }
	end
	local name = attribute(space, "object_id0") or attribute(space, "object_id_") or attribute(space, "id")
	if name then readings[#readings + 1] = byAttribute(space, name) end
	for _, reading in ipairs(readings) do
		if all(lists, reading) then
			found = found or reading
			if not all(lists, function(id) return reading(id) == found(id) end) then
				errors.fail("the ids of '" .. naming.source:name() .. "' can be read in two ways", HELP)
			end
		end
	end
	if not found then
		local text = "the ids of '%s', which is for %d cells, do not fit these %d"
		errors.fail(text:format(naming.source:name(), naming.links.count, space.store_.count), HELP)
	end
	return found --[[@as Lookup]]
end

---@param space CellularSpace
---@param naming Naming
---@param lists string[][]
---@return Lookup
local function lookup(space, naming, lists)
	local key = naming.key or naming.links.key
	if type(key) == "number" then return byPosition(space, key) end
	-- The names of a Shapefile are cut to ten characters.
	local name = key and (attribute(space, key) or attribute(space, key:sub(1, 10)))
	if name then return byAttribute(space, name) end
	if key and not OWN_ID[key:lower()] then
		local text = "the ids of '%s' are values of '%s', but the cells have no such attribute"
		errors.fail(text:format(naming.source:name(), key), HELP)
	end
	if not key and naming.links.count then return onlyReading(space, naming, lists) end

	local function byOwnId(id) return space:get(id) end
	return space.store_.known.id and not all(lists, byOwnId) and byAttribute(space, "id") or byOwnId
end

---A function that gives the cell of an id on some line of the file, or fails.
---@param space CellularSpace
---@param naming Naming
---@param lists string[][] All the ids that the file has for this space.
---@return fun(id: string, line: integer): Cell
function ids.finder(space, naming, lists)
	local find = lookup(space, naming, lists)
	return function(id, line)
		local cell = find(id)
		if not cell then
			errors.fail(
				("line %d of '%s' has the id '%s', which no cell has"):format(line, naming.source:name(), id)
			)
		end
		return cell --[[@as Cell]]
	end
end

return ids
