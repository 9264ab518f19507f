-- A fixed order for the keys of a table.
--
-- LuaJIT's own order changes from one process to the next, and a seeded run must not.
-- Ours is: numbers, strings, booleans, then the API's objects by age. Other keys,
-- such as plain tables, have nothing to be ordered by and come last.

local native = require("base.native")
local object = require("base.object")
local sort = require("base.sort")
local tableNew = require("table.new")

local order = {}

local isPrivate, precedesNatively, raw, type = object.isPrivate, native.text_precedes, object.raw, type

---Whether one string comes before another. As in TerraME, capitals come before all else.
---@param a string
---@param b string
---@return boolean
local function precedesText(a, b)
	local outcome = precedesNatively(a, b)
	return outcome < 0 or outcome == 0 and a < b
end
order.precedesText = precedesText

local TYPE_RANK =
	{ number = 1, string = 2, boolean = 3, table = 4, ["function"] = 5, thread = 6, userdata = 7, cdata = 8 }

---@param key any
---@return number
local function age(key) return type(key) == "table" and object.is(key) and key.serial_ or math.huge end

---Keys such as plain tables and functions have no natural order. Each gets a number when it is first
---compared.
---@type table<any, integer>
local arrivals, arrived = setmetatable({}, { __mode = "k" }), 0

---@param key any
---@return integer
local function arrival(key)
	if not arrivals[key] then
		arrivals[key], arrived = arrived, arrived + 1
	end
	return arrivals[key]
end

---Whether one key comes before another. No two keys tie.
---@param a any
---@param b any
---@return boolean
local function precedes(a, b)
	local kind = type(a)
	if kind ~= type(b) then return TYPE_RANK[kind] < TYPE_RANK[type(b)] end
	if kind == "string" then return (precedesText(a, b)) end
	if kind == "number" then return a < b end
	if kind == "boolean" then return b and not a end
	local ageOfA, ageOfB = age(a), age(b)
	if ageOfA ~= ageOfB then return ageOfA < ageOfB end
	return arrival(b) > arrival(a)
end
order.precedes = precedes

---@param key any
---@param sequence integer
---@return boolean
local function isWithin(key, sequence)
	return type(key) == "number" and key >= 1 and key <= sequence and key % 1 == 0
end
order.isWithin = isWithin

---Sorted lists of keys are cached. A table with more keys than this has its own entry. Smaller ones
---share an entry for each size, since tables of one size often have the same keys.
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

---@param map table
---@return table keys The object itself, or a table with its hidden keys as well as its own.
local function withHiddenKeys(map)
	local hidden = object.hiddenKeys(map)
	if not (hidden and hidden[1]) then return map end
	local all = {}
	for key in next, map do
		all[key] = true
	end
	for _, key in ipairs(hidden) do
		all[key] = true
	end
	return all
end

---The keys of a table in order, without an object's private fields. Do not change the list.
---@param map table
---@param sequence? integer Leaves out the keys from one to this.
---@return any[]
function order.keys(map, sequence)
	sequence = sequence or 0
	local isObject = object.is(map)
	if isObject then map = withHiddenKeys(map) end
	local count = 0
	for key in next, map do
		if not (isWithin(key, sequence) or isObject and isPrivate(key)) then count = count + 1 end
	end
	local owner = (isObject or count > WORTH_REMEMBERING) and map or count
	local keys = remembered[owner]
	if keys and #keys == count and hasAll(map, keys, sequence) then return keys end

	keys, count = tableNew(count, 0), 0
	for key in next, map do
		if not (isWithin(key, sequence) or isObject and isPrivate(key)) then
			count = count + 1
			keys[count] = key
		end
	end
	if count > 1 then sort(keys, precedes) end
	if count > WORTH_REMEMBERING or not isObject then remembered[owner] = keys end
	return keys
end

---The state of one traversal of a table, by `pairs` or `next`.
---@class Walk
---@field map table
---@field at integer The position in the sequence, and later in `rest`.
---@field rest any[]|false The keys after the sequence, once it has ended.
---@field key? any The last key, in a walk of `next`.
---@field hasFirstOnly? boolean Whether `rest` has only the first key so far.

---Makes a walk go on after a key that is outside the sequence. The key need no longer be in the table.
---@param walk Walk
---@param after any
---@param sequence integer The length of the sequence.
function order.resume(walk, after, sequence)
	local rest, passed = order.keys(walk.map, sequence), 0
	while rest[passed + 1] ~= nil and not precedes(after, rest[passed + 1]) do
		passed = passed + 1
	end
	walk.rest, walk.at = rest, passed
end

---Models often take any one key of a table with a loop that stops at once, and sorting all keys for
---that is slow. So for each large table without a sequence, this counts the walks in a row that did
---not finish. After a few, a walk finds only the first key, and sorts the others if it is asked for more.
---@type table<table, integer>
local abandoned, ENOUGH_ABANDONED = setmetatable({}, { __mode = "k" }), 3

---Takes a walk from the end of the sequence to the other keys.
---@param walk Walk
---@param sequence integer
local function passSequence(walk, sequence)
	local map = walk.map
	if sequence == 0 and (abandoned[map] or 0) >= ENOUGH_ABANDONED then
		walk.rest, walk.at, walk.hasFirstOnly = { (require("base.first_key").of(map)) }, 0, true
		return
	end
	walk.rest, walk.at = order.keys(map, sequence), 0
	if sequence == 0 and #walk.rest > WORTH_REMEMBERING and not object.is(map) then
		abandoned[map] = (abandoned[map] or 0) + 1
	end
end

---@param walk Walk
---@return any key
---@return any value
local function step(walk)
	local at, rest = walk.at + 1, walk.rest
	walk.at = at
	if not rest then
		local value = rawget(walk.map, at)
		if value ~= nil then return at, value end
		passSequence(walk, at - 1)
		return step(walk)
	end

	local key = rest[at]
	if key == nil then
		if at > WORTH_REMEMBERING or walk.hasFirstOnly then abandoned[walk.map] = nil end
		if not walk.hasFirstOnly or at == 1 then return nil end
		walk.hasFirstOnly = nil
		order.resume(walk, rest[1], 0)
		return step(walk)
	end
	local value = raw(walk.map, key)
	if value == nil then return step(walk) end
	return key, value
end
order.step = step

---Lua's `pairs` in a fixed order: the sequence from one, then the other keys in order.
---@param map table
---@return function step
---@return any state
---@return any start
function order.pairs(map)
	local meta = debug.getmetatable(map)
	if type(map) ~= "table" or meta and rawget(meta, "__pairs") then return pairs(map) end
	return step, { map = map, at = 0, rest = false }, nil
end

return order
