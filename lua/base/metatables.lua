-- What a model does with the metatables of the API's objects. A snapshot must store that too.

local object = require("base.object")

local getmetatable, rawget = debug.getmetatable, rawget

local metatables = {}

---What one of the API's metatables was when the model first got hold of it. It is kept in the
---metatable itself, as `shown_`, so a copy that the model makes of the metatable has it too.
---@class ShownMetatable
---@field metatable table
---@field owner table|string An object that had it.
---@field entries table

---The metatables that the model has got hold of.
---@type table<table, true>
metatables.shown = setmetatable({}, { __mode = "k" })

---For each object whose metatable the model has replaced, the one that the API gave it. A table of
---the model's that has been given a metatable of the API is here too, with false.
---@type table<table, table|false>
local given = setmetatable({}, { __mode = "kv" })

---For the same tables, the metatable that the model gave them, or false for none.
---@type table<table, table|false>
local assigned = setmetatable({}, { __mode = "kv" })

---Whether those two have ever had an entry. Using a new table as a key would stop LuaJIT from optimising it away.
local isAnyReplaced = false

---Whether a table still has the metatable that the model gave it.
---@param value table
---@return boolean
function metatables.isReplaced(value)
	return given[value] ~= nil and assigned[value] == (getmetatable(value) or false)
end

---Whether a table has a metatable of the API, or a copy of one, only because the model has said so.
---@param value table
---@return boolean
function metatables.isImitation(value) return given[value] == false and metatables.isReplaced(value) end

---Notes that the model has got hold of a metatable of the API.
---@param meta table
---@param owner table|string
---@return ShownMetatable
function metatables.note(meta, owner)
	if not metatables.shown[meta] then
		object.pin(owner)
		metatables.shown[meta] = true
		meta.shown_ = { metatable = meta, owner = owner, entries = object.extend({}, meta) }
	end
	return meta.shown_
end

---Call this before the model gets the metatable of a value.
---@param value any
function metatables.show(value)
	local meta = getmetatable(value)
	if type(value) == "string" then
		metatables.note(meta, "")
	elseif meta and rawget(meta, "object_") == true then
		if not metatables.isImitation(value) then object.pin(value) end
		if not metatables.isReplaced(value) then metatables.note(meta, value) end
	end
end

---@param meta any
---@return ShownMetatable? shown If it is a metatable of the API that the model has got hold of, or a copy of one.
function metatables.originOf(meta) return type(meta) == "table" and rawget(meta, "shown_") or nil end

---Call this before the model gives a table a metatable, or takes it away.
---@param map any
---@param new any
function metatables.replace(map, new)
	local old = getmetatable(map)
	if old and rawget(old, "object_") == true or isAnyReplaced and metatables.isReplaced(map) then
		if not metatables.isImitation(map) then object.pin(map) end
		if not metatables.isReplaced(map) then given[map] = old end
	elseif metatables.originOf(new) and type(map) == "table" then
		given[map] = false
	else
		return
	end
	assigned[map], isAnyReplaced = new or false, true
end

---Runs an action while each object has the metatable that the API gave it.
---@param action fun(replacements: table<table, table|false>) Gets the model's metatable for each such object.
function metatables.without(action)
	local replacements = {}
	for value, meta in pairs(given) do
		if meta and metatables.isReplaced(value) and meta ~= assigned[value] then
			replacements[value] = assigned[value]
			debug.setmetatable(value, meta)
		end
	end
	local done, problem = pcall(action, replacements)
	for value, meta in pairs(replacements) do
		debug.setmetatable(value, meta or nil)
	end
	if not done then error(problem, 0) end
end

return metatables
