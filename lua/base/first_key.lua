-- The first key of a table in the order of `base.order`, without a search of all keys each time.
--
-- A large table gets a heap of its keys, and a metatable that adds each new key to the heap.
-- Keys that have been cleared are dropped when they reach the top. Neither a model nor a
-- snapshot sees that metatable, and a table that has one of its own is searched instead.

local order = require("base.order")

local floor, getmetatable, precedes, rawget = math.floor, debug.getmetatable, order.precedes, rawget

local firstKey = {}

---Tables with fewer keys than this are searched.
local WORTH_A_HEAP = 16

---@class KeyHeap
---@field [integer] any
---@field size integer
---@field room integer How many more keys may be added. After that the heap is dropped, since cleared keys pile up in it.

---The heap of each watched table. Heaps are held weakly too: a key that refers to its own table
---would otherwise keep both alive for ever. A heap that has been collected is built again.
---@type table<table, KeyHeap>
local heaps = setmetatable({}, { __mode = "kv" })

---Puts a key at a place in the heap, or as far below it as it belongs.
---@param heap KeyHeap
---@param at integer
---@param key any
local function sink(heap, at, key)
	while 2 * at <= heap.size do
		local child = 2 * at
		if child < heap.size and precedes(heap[child + 1], heap[child]) then child = child + 1 end
		if not precedes(heap[child], key) then break end
		heap[at], at = heap[child], child
	end
	heap[at] = key
end

---@param map table
---@param key any
local function noteKey(map, key)
	local heap = heaps[map]
	if not heap or heap.room == 0 then
		heaps[map] = nil
		setmetatable(map, nil)
		return
	end
	if key == nil or key ~= key then return end
	heap.size, heap.room = heap.size + 1, heap.room - 1
	local at = heap.size
	while at > 1 and precedes(key, heap[floor(at / 2)]) do
		heap[at], at = heap[floor(at / 2)], floor(at / 2)
	end
	heap[at] = key
end

---@param map table
---@param key any
---@param value any
local function assign(map, key, value)
	rawset(map, key, value)
	if value ~= nil then noteKey(map, key) end
end

local WATCHER = { __newindex = assign, rawset_ = assign }

---A metatable as a model or a snapshot should see it.
---@param meta any
---@return any
function firstKey.visibleMetatable(meta)
	if rawequal(meta, WATCHER) then return nil end
	return meta
end

---@param map table
---@return KeyHeap
local function watch(map)
	local heap = { size = 0, room = 0 }
	for key in next, map do
		heap.size = heap.size + 1
		heap[heap.size] = key
	end
	for at = floor(heap.size / 2), 1, -1 do
		sink(heap, at, heap[at])
	end
	heaps[map], heap.room = heap, heap.size + 4 * WORTH_A_HEAP
	setmetatable(map, WATCHER)
	return heap
end

---@param map table
---@param heap KeyHeap
---@return any key
local function top(map, heap)
	while heap.size > 0 and rawget(map, heap[1]) == nil do
		local last = heap[heap.size]
		heap[heap.size], heap.size = nil, heap.size - 1
		if heap.size > 0 then sink(heap, 1, last) end
	end
	return heap[1]
end

---The key that comes first in `order.keys`, of a table that is not one of the API's objects.
---@param map table
---@return any key
function firstKey.of(map)
	if rawequal(getmetatable(map), WATCHER) then return (top(map, heaps[map] or watch(map))) end

	-- The API sets globals with `rawset`, which no metatable sees.
	local mayWatch, first, count = getmetatable(map) == nil and map ~= _G, nil, 0
	for key in next, map do
		count = count + 1
		if count == WORTH_A_HEAP and mayWatch then return (top(map, watch(map))) end
		if count == 1 or precedes(key, first) then first = key end
	end
	return first
end

return firstKey
