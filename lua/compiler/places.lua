-- The variables and the fields that a compiled rule reads and writes.
--
-- Each gets one Place, by whatever name it is reached, so that a write under one name is seen under another.

local object = require("base.object")

local getmetatable, rawget = debug.getmetatable, rawget

local places = {}

---A field, an upvalue, or a local of the function in which the loader has made the rule a loop.
---@class Place
---@field owner? table|function The table, or the function with the upvalue.
---@field key any The key, the upvalue's number or the local's.

---@class KnownPlaces The places of one loop.
---@field known table<any, table<any, Place>> By their table or their upvalue's identity, and by their key.
---@field locals? table<string, integer[]> The numbers of the locals with each name.

---Stands for the function that has the loop, with the locals that it has there.
places.FRAME = {}

---How many `__index` tables a field is looked for in.
local MAX_INHERITANCE = 20

---The model's innermost function, and its level as the caller of this counts.
---@return function
---@return integer level
local function modelFrame()
	local level = 1
	repeat
		level = level + 1
		local info = debug.getinfo(level, "S")
	until info.what ~= "C" and not info.source:find("^=terrars:")
	return debug.getinfo(level, "f").func, level - 1
end
places.modelFrame = modelFrame

---@param hasFrame boolean Whether the rule is written in the function that is running.
---@return KnownPlaces
function places.new(hasFrame)
	if not hasFrame then return { known = {} } end
	local locals, _, level = {}, modelFrame()
	for slot = 1, math.huge do
		local name = debug.getlocal(level, slot)
		if not name then break end
		locals[name] = locals[name] or {}
		table.insert(locals[name], slot)
	end
	return { known = {}, locals = locals }
end

---@param place Place
---@return any
local function get(place)
	if type(place.owner) == "table" then
		return rawget(place.owner --[[@as table]], place.key)
	end
	if place.owner then
		return (
			select(2, debug.getupvalue(place.owner --[[@as function]], place.key))
		)
	end
	local _, level = modelFrame()
	local _, value = debug.getlocal(level, place.key)
	return value
end

---@param place Place
---@param value any
function places.set(place, value)
	if type(place.owner) == "table" then
		rawset(place.owner --[[@as table]], place.key, value)
	elseif place.owner then
		debug.setupvalue(place.owner --[[@as function]], place.key, value)
	else
		local _, level = modelFrame()
		debug.setlocal(level, place.key, value)
	end
end

---@param self KnownPlaces
---@param identity any
---@param name any
---@param place Place What to keep, if it is new.
---@return Place
local function unique(self, identity, name, place)
	self.known[identity] = self.known[identity] or {}
	self.known[identity][name] = self.known[identity][name] or place
	return self.known[identity][name]
end

---@param self KnownPlaces
---@param slot integer
---@return Place
local function ofLocal(self, slot) return unique(self, places.FRAME, slot, { key = slot }) end

---An upvalue may be a local of the running function. Only a write to one shows that.
---@param self KnownPlaces
---@param closure function
---@param index integer
---@param name string
---@return Place
local function ofUpvalue(self, closure, index, name)
	local place = unique(self, debug.upvalueid(closure, index), true, { owner = closure, key = index })
	for _, slot in ipairs(self.locals and self.locals[name] or {}) do
		local value = get(place)
		places.set(place, self)
		local isSame = rawequal(get(ofLocal(self, slot)), self)
		places.set(place, value)
		if isSame then return ofLocal(self, slot) end
	end
	return place
end

---Whether the API works a missing field of a table out with no effect, and from nothing that a rule can change.
---@param owner table
---@param key any
---@param index function Its `__index`.
---@return boolean
local function isSafeToIndex(owner, key, index)
	if debug.getinfo(index, "S").source == "=terrars:base.check" then return true end
	return object.is(owner) and owner.type_ == "CellularSpace" and key ~= "cells"
end

---Which values a field can be given with no effect on anything else; nil if none.
---@alias Access "any"|"not nil"

---@param owner table
---@param key any
---@return Access?
local function accessTo(owner, key)
	-- Cells and spaces inherit from these by way of a function.
	local isClass = rawequal(owner, Cell_) or rawequal(owner, CellularSpace_)
	if isClass or object.is(owner) and owner.type_ == "Cell" then return nil end
	if type(key) ~= "number" and not getmetatable(owner) then return "any" end
	-- A gap would bring the metatable in, or change the length of a list.
	return rawget(owner, key) ~= nil and "not nil" or nil
end

---A field of a table, wherever it inherits that from.
---@param self KnownPlaces
---@param owner table
---@param key any
---@return boolean isKnown
---@return Place|string placeOrReason
---@return any value
---@return Access? access
---@return table? holder
function places.field(self, owner, key)
	local holder = owner
	for _ = 1, MAX_INHERITANCE do
		local value, meta = rawget(holder, key), getmetatable(holder)
		local index = value == nil and meta and rawget(meta, "__index")
		if type(index) == "function" and isSafeToIndex(holder, key, index) then
			return true, {}, holder[key]
		elseif index and type(index) ~= "table" then
			break
		elseif not index then
			local place = unique(self, holder, key, { owner = holder, key = key })
			return true, place, value, rawequal(holder, owner) and accessTo(owner, key) or nil, holder
		end
		holder = index
	end
	return false,
		"reads '" .. tostring(type(key) == "string" and key or "a field") .. "', which a metatable works out"
end

---A name that a function uses and does not declare. It gives what `places.field` gives.
---@param self KnownPlaces
---@param scope function|table A function, or `places.FRAME`.
---@param name string
---@return boolean, Place|string, any, Access?, table?
function places.variable(self, scope, name)
	if scope == places.FRAME then
		local slots = self.locals[name]
		local place = slots and ofLocal(self, slots[#slots])
		if place then return true, place, get(place), "any" end
		scope = modelFrame()
	end
	---@cast scope function
	for index = 1, math.huge do
		local found, value = debug.getupvalue(scope, index)
		if not found then break end
		if found == name then return true, ofUpvalue(self, scope, index, name), value, "any" end
	end
	return places.field(self, getfenv(scope), name)
end

return places
