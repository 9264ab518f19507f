-- `next`, in the order of `order.pairs`, and Lua 5.3's `ipairs`.

local coerce = require("language.coerce")
local firstKeys = require("base.first_key")
local object = require("base.object")
local order = require("base.order")

local getmetatable, rawequal, rawget, type = debug.getmetatable, rawequal, rawget, type

local traversal = {}

---For each table, the walk that `next` is in.
---@type table<table, Walk>
local cursors = setmetatable({}, { __mode = "kv" })

---For each table, the last position of its sequence that `next` has given. With this a traversal can
---go on after its cursor has been collected, even if the model has cleared the earlier items.
---@type table<table, integer>
local reached = setmetatable({}, { __mode = "k" })

---@param map table
---@return any key
local function firstKey(map)
	if rawget(map, 1) ~= nil then return 1 end
	if object.is(map) then return order.keys(map)[1] end
	return (firstKeys.of(map))
end

---A walk that goes on from a key, which may have been cleared.
---@param map table
---@param after any
---@return Walk
local function walkFrom(map, after)
	local length, walk = reached[map] or 0, { map = map, at = after, rest = false }
	while not order.isWithin(after, length) and rawget(map, length + 1) ~= nil do
		length = length + 1
	end
	if not order.isWithin(after, length) then order.resume(walk, after, length) end
	return walk
end

---@param map table
---@param after? any
---@return any key
---@return any value
function traversal.next(map, after)
	if type(map) ~= "table" then coerce.refuseType(map, 1, "next", "table") end

	if after == nil then
		local key = firstKey(map)
		if key == nil then return nil end
		cursors[map], reached[map] = nil, key == 1 and 1 or nil
		return key, (object.raw(map, key))
	end

	local walk = cursors[map]
	if not (walk and rawequal(walk.key, after)) then walk = walkFrom(map, after) end
	local key, value = order.step(walk)
	if not walk.rest then reached[map] = walk.at end
	walk.key, cursors[map] = key, key ~= nil and walk or nil
	if key == nil then return nil end
	return key, value
end

---LuaJIT's `next` scans a list from its start, which is slow for a queue whose first items have been
---cleared. If the first key was found beyond position `NEAR`, this remembers it for the next search.
---@type table<table, number>
local positions, NEAR = setmetatable({}, { __mode = "k" }), 64

---@param map table
---@return any key Any of its keys.
local function someKey(map)
	local key = positions[map] ---@type any
	if key and rawget(map, key) == nil then
		-- The position is no longer valid if the table has been resized.
		local isValid, following = pcall(next, map, key)
		key = isValid and following or nil
	end
	if key == nil then key = next(map) end
	if type(key) == "number" and key > NEAR then
		positions[map] = key
	elseif positions[map] then
		positions[map] = nil
	end
	return key
end

---The loader calls this in place of `next(map)` where that only tests whether a table is empty.
---@param called function The value of `next` there, which the model may have replaced.
---@param map any
---@param after? any
---@return any key
function traversal.anyKey(called, map, after)
	if called ~= traversal.next or after ~= nil or type(map) ~= "table" or object.is(map) then
		return (called(map, after))
	end
	local key = someKey(map)
	-- The key `false` would look like an empty table, so then the true first key is needed.
	if key == false then return (firstKey(map)) end
	return key
end

local rawStep = ipairs({})

---@param list any
---@param at integer
---@return integer? position
---@return any value
local function indexedStep(list, at)
	local value = list[at + 1]
	if value == nil then return nil end
	return at + 1, value
end

---LuaJIT's `ipairs` ignores `__index`, so it serves only where there is no metatable.
---@param list any
---@return function step
---@return any state
---@return any start
function traversal.ipairs(list)
	if getmetatable(list) == nil then
		if type(list) ~= "table" then coerce.refuseType(list, 1, "ipairs", "table") end
		return rawStep, list, 0
	end
	local handler = coerce.metafield(list, "__ipairs")
	if not handler then return indexedStep, list, 0 end
	local step, state, start = handler(list)
	return step, state, start
end

return traversal
