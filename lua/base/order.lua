-- A fixed order for the keys of a table.
--
-- LuaJIT's own order changes from one process to the next, and a seeded run must not.
-- Ours is: numbers, strings, booleans, then the API's objects by age. Other keys,
-- such as plain tables, have nothing to be ordered by and come last.

local native = require("base.native")
local object = require("base.object")
local session = require("base.session")
local sort = require("base.sort")
local tableNew = require("table.new")

local order = {}

local isPrivate, precedesNatively, type = object.isPrivate, native.text_precedes, type

---Whether one string comes before another. As in TerraME, capitals come before all else.
---@param a string
---@param b string
---@return boolean
local function precedesText(a, b)
	local outcome = precedesNatively(a, b)
	return outcome < 0 or outcome == 0 and a < b
end
order.precedesText = precedesText

local TYPE_RANK = { number = 1, string = 2, boolean = 3, table = 4 }

---@param key any
---@return number
local function age(key) return type(key) == "table" and object.is(key) and key.serial_ or math.huge end

---@param a any
---@param b any
---@return boolean
local function precedes(a, b)
	local kind = type(a)
	if kind ~= type(b) then return (TYPE_RANK[kind] or 5) < (TYPE_RANK[type(b)] or 5) end
	if kind == "string" then return (precedesText(a, b)) end
	if kind == "number" then return a < b end
	if kind == "boolean" then return b and not a end
	return age(a) < age(b)
end

---@param key any
---@param sequence integer
---@return boolean
local function isWithin(key, sequence)
	return type(key) == "number" and key >= 1 and key <= sequence and key % 1 == 0
end

---Tables with more keys than this remember their order between walks. A smaller one is
---likely to have the keys of the last of its size.
local WORTH_REMEMBERING = 12

---@type table<table|integer, any[]>
local remembered = setmetatable({}, { __mode = "kv" })

---@param map table
---@param keys any[]
---@param sequence integer
---@return boolean
local function hasAll(map, keys, sequence)
	for at = 1, #keys do
		if rawget(map, keys[at]) == nil or isWithin(keys[at], sequence) then return false end
	end
	return true
end

---The keys of a table in order, without an object's private fields. Do not change the list.
---@param map table
---@param sequence? integer Leaves out the keys from one to this.
---@return any[]
function order.keys(map, sequence)
	sequence = sequence or 0
	local hides = object.is(map)
	if hides then
		object.identify(map)
		map = object.unveiled(map)
	end
	local count = 0
	for key in next, map do
		if not (isWithin(key, sequence) or hides and isPrivate(key)) then count = count + 1 end
	end
	local owner = (hides or count > WORTH_REMEMBERING) and map or count
	local keys = remembered[owner]
	if keys and #keys == count and hasAll(map, keys, sequence) then return keys end

	keys, count = tableNew(count, 0), 0
	for key in next, map do
		if not (isWithin(key, sequence) or hides and isPrivate(key)) then
			count = count + 1
			keys[count] = key
		end
	end
	if count > 1 then sort(keys, precedes) end
	if count > WORTH_REMEMBERING or not hides then remembered[owner] = keys end
	return keys
end

---A walk over a cell hands its `past` to the model, which may keep it.
---@param map table
function order.expose(map)
	if rawget(map, "past") then session.keepsPast = true end
end

---@class Walk
---@field map table
---@field at integer
---@field rest any[]|false The keys after the sequence, once it has ended.

---@param walk Walk
---@return any key
---@return any value
local function step(walk)
	local at, rest = walk.at + 1, walk.rest
	walk.at = at
	if not rest then
		local value = rawget(walk.map, at)
		if value ~= nil then return at, value end
		order.expose(walk.map)
		walk.rest, walk.at = order.keys(walk.map, at - 1), 0
		return step(walk)
	end

	local key = rest[at]
	if key == nil then return nil end
	local value = rawget(walk.map, key)
	if value == nil then return step(walk) end
	return key, value
end

---Lua's `pairs` in a fixed order: the sequence from one, then the other keys in order.
---@param map table
---@return function step
---@return any state
---@return any start
function order.pairs(map)
	local meta = getmetatable(map)
	if type(map) ~= "table" or type(meta) == "table" and meta.__pairs then return pairs(map) end
	return step, { map = meta and object.unveiled(map) or map, at = 0, rest = false }, nil
end

---For each table, the walk that `next` is in, and the last key that it gave.
---@type table<table, {walk: Walk, key: any}>
local cursors = setmetatable({}, { __mode = "kv" })

---Lua's `next`, in the order of `order.pairs`.
---@param map table
---@param after? any
---@return any key
---@return any value
function order.next(map, after)
	if type(map) ~= "table" then return next(map) end
	map = object.unveiled(map)

	local cursor = cursors[map]
	if after == nil or not cursor or not rawequal(cursor.key, after) then
		cursor = { walk = { map = map, at = 0, rest = false } }
		cursors[map] = cursor
		if isWithin(after, #map) then
			cursor.walk.at = after
		elseif after ~= nil then
			-- Another walk has moved on since, and `after` may have been cleared.
			local rest, passed = order.keys(map, #map), 0
			while rest[passed + 1] ~= nil and not precedes(after, rest[passed + 1]) do
				passed = passed + 1
				if rawequal(rest[passed], after) then break end
			end
			cursor.walk.rest, cursor.walk.at = rest, passed
		end
	end

	local key, value = step(cursor.walk)
	cursor.key = key
	if key == nil then
		cursors[map] = nil
		return nil
	end
	return key, value
end

return order
