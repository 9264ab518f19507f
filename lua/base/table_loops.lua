-- Loops over the fields of tables and objects.

local check = require("base.check")
local loops = require("base.loops")
local object = require("base.object")
local order = require("base.order")

local kind = object.kind

---@param map any
---@param name any
local function checkTable(map, name)
	if type(map) ~= "table" then check.refuse(1, "a table", map) end
	loops.unnamed(name)
end

---The next field of a table, from the iterator that `pairs` gives.
---@param walk any The iterator's state.
---@param _ integer
---@param step function The iterator.
---@param last {key: any} Holds the key of the turn before.
---@return boolean? present
---@return any key
---@return any value
---@return string? type
local function nextElement(walk, _, step, last)
	local key, value = step(walk, last.key)
	if key == nil then return nil end
	last.key = key
	return true, key, value, kind(value)
end

---Calls a function with the key, value and type of each field, in the order of `pairs`.
---
---    forEachElement({a = 1, b = 2}, function(name, value) print(name, value) end)
---@type fun(map: table, callback: fun(key: any, value: any, type: string): boolean?): boolean
forEachElement = loops.define(function(map, name)
	checkTable(map, name)
	local step, walk, start = order.pairs(map)
	return loops.close, nextElement, walk, 1, 2 ^ 31 - 2, step, { key = start }
end)

---@param keys any[]
---@param k integer
---@param map table
---@return boolean present
---@return any key
---@return any value
---@return string type
local function elementAt(keys, k, map)
	local value = map[keys[k]]
	return true, keys[k], value, kind(value)
end

---Like `forEachElement`, but number keys come in order, even below one, and then strings.
---@type fun(map: table, callback: fun(key: any, value: any, type: string): boolean?): boolean
forEachOrderedElement = loops.define(function(map, name)
	checkTable(map, name)
	local keys = order.keys(map)
	return loops.close, elementAt, keys, 1, #keys, map
end)

---The fields that belong to terrars rather than to the model.
local BUILT_IN = {
	Cell = check.set("x y past parent geom"),
	Agent = check.set("id parent cell socialnetworks geometry"),
}

---Calls a function with the name and value of each of the modeller's attributes, in order.
---@type fun(owner: Cell|Agent, callback: fun(name: string, value: any): boolean?): boolean
forEachAttribute = loops.define(function(owner, name)
	local builtIn = BUILT_IN[kind(check.is(1, owner, "Cell|Agent"))]
	loops.unnamed(name)
	local keys = {}
	for _, key in ipairs(order.keys(owner)) do
		if not builtIn[key] then keys[#keys + 1] = key end
	end
	return loops.close, elementAt, keys, 1, #keys, owner
end)
