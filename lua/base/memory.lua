-- Keeps a run within the memory that it may use.

local errors = require("base.errors")
local native = require("base.native")

local memory = {}

---Whether the process must outlive a run that asks for too much, as it must for the viewer.
memory.mustSurvive = false

local BUDGET = native.memory_budget()

---The garbage that may always gather. More would push a small model out of the cache.
local SLACK = 3 * 2 ^ 20

local WORTH_COMPILING_AGAIN = 32 * 2 ^ 20

---The bytes that the latest collection left, and the least that any has left since compiled code was dropped.
local surviving, least = 0, 0

---Most of a model's heap lives long, so the collector waits until it has more than doubled, if there is room.
local function pace()
	local held = 1024 * collectgarbage("count")
	surviving, least = held, math.min(least, held)
	local growth = math.min(math.max(1.5 * held, SLACK), (BUDGET - native.memory_in_use()) / 3)
	collectgarbage("setpause", 100 + 100 * math.max(growth / held, 0.1))
end

---Calls `pace` after each collection.
local function watch()
	getmetatable(newproxy(true)).__gc = function()
		pace()
		watch()
	end
end

pace()
watch()
collectgarbage("restart", -1)

---@param bytes number
---@return string
local function inWords(bytes) return string.format("%.1f GB", bytes / 2 ^ 30) end

---Compiled code holds on to the objects that it was compiled for, even whole spaces that the model has let go.
local function collectAll()
	jit.flush()
	collectgarbage()
	least = 1024 * collectgarbage("count")
	surviving = least
end

---Frees what earlier spaces have left behind, if the heap has swollen.
function memory.reclaim()
	if surviving > 1.5 * least + WORTH_COMPILING_AGAIN then collectAll() end
end

---Fails unless there is room for something large that the engine is about to make.
---@param bytes number
function memory.need(bytes)
	if native.memory_in_use() + bytes <= BUDGET then return end
	collectAll()
	if native.memory_in_use() + bytes <= BUDGET then return end
	local text = "out of memory: this needs about %s, and %s of the %s that a run may use are free"
	errors.fail(
		text:format(inWords(bytes), inWords(math.max(BUDGET - native.memory_in_use(), 0)), inWords(BUDGET))
	)
end

---The engine ends the process when it has overdrawn the budget by a quarter. The viewer must
---outlive its run, so there this fails first, if the next operation on a Raster could get that far.
---@param cells number
function memory.guardRaster(cells)
	local bytes = 2 * 8 * cells
	if memory.mustSurvive then memory.need(math.max(bytes - BUDGET / 4, 0)) end
end

return memory
