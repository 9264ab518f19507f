-- What all the API's objects share: a type name, private fields and computed attributes.

local object = {}

local byte, type = string.byte, type
local UNDERSCORE = byte("_")

---TerraME's `type`: the `type_` of an object, else Lua's own name.
---@param value any
---@return string
function object.kind(value)
	local name = type(value)
	if name ~= "table" then return name end
	-- A table whose `__index` gives a default, such as zero, has that for its `type_` too.
	local given = value.type_
	return type(given) == "string" and given or name
end

---@param key any
---@return boolean
function object.isPrivate(key) return type(key) == "string" and byte(key, -1) == UNDERSCORE end

---Whether a table is one of the API's objects.
---@param value table
---@return boolean
function object.is(value)
	local meta = getmetatable(value)
	return type(meta) == "table" and meta.object_ == true
end

local serial = 0

---The next serial number. It orders objects by their creation, which unlike an address is the same in
---every run.
---@param count? integer How many consecutive numbers to reserve.
---@return integer
function object.serial(count)
	local first = serial + 1
	serial = serial + (count or 1)
	return first
end

---@param self table
---@return string
local function describe(self) return require("base.display").summary(self) end

---@alias Getters table<any, fun(self: any): any>

---A metatable that looks for a key in `class`, then among the `getters`, then in `fallback`.
---
---Getters let an object show attributes, such as `cell.agents`, that it does not store.
---@param class table
---@param getters? Getters
---@param fallback? table
---@return table metatable
function object.metatable(class, getters, fallback)
	local meta = { __index = class, __tostring = describe, object_ = true }
	if getters then
		local last = fallback or {}
		meta.__index = function(self, key)
			local value = class[key]
			if value ~= nil then return value end
			local get = getters[key]
			if get then return get(self) end
			return last[key]
		end
	end
	return meta
end

---The keys of the fields that an object has but its table lacks, such as attributes in a column.
---@param self table
---@return any[]?
function object.hiddenKeys(self)
	local meta = debug.getmetatable(self)
	local list = meta and rawget(meta, "hiddenKeys_")
	return list and list(self)
end

---Like `rawget`, but it also finds the fields that `object.hiddenKeys` lists.
---@param self table
---@param key any
---@param isGlance? boolean True if the caller skips table values, so that a costly one, such as `past`, need not be made.
---@return any
function object.raw(self, key, isGlance)
	local value = rawget(self, key)
	if value ~= nil then return value end
	local meta = debug.getmetatable(self)
	local find = meta and rawget(meta, "hidden_")
	return find and find(self, key, isGlance)
end

---Makes a value's hidden attributes ordinary fields for good, since the model is about to change its metatable.
---@param value any
function object.pin(value)
	local meta = debug.getmetatable(value)
	local pin = meta and rawget(meta, "pin_")
	if pin then pin(value) end
end

---The table whose fields are listed when an object is printed or observed. For an agent, it is a
---copy that also has the attributes inherited from its instance.
---@param self table
---@return table
function object.shown(self) return object.is(self) and object.kind(self) == "Agent" and self:whole_() or self end

---An attribute's value, or what its function gives.
---@param self table
---@param name any
---@return any
function object.read(self, name)
	local value = self[name]
	if type(value) == "function" then return (value(self)) end
	return value
end

---Copies the fields of `source` into `target`.
---@generic T: table
---@param target T
---@param source table
---@return T
function object.extend(target, source)
	for key, value in pairs(source) do
		target[key] = value
	end
	return target
end

return object
