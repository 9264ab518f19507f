-- Keeps a run within the memory that it may use.

local errors = require("base.errors")
local native = require("base.native")

local memory = {}

---Whether the process must outlive a run that asks for too much, as it must for the viewer.
memory.mustSurvive = false

local BUDGET = native.memory_budget()

---The bytes of garbage that may always gather between collections. More would push a small model
---out of the processor's cache.
local SLACK = 3 * 2 ^ 20

---Freeing fewer bytes than this is not worth dropping all compiled code.
local WORTH_COMPILING_AGAIN = 32 * 2 ^ 20

---The size of Lua's heap after the latest collection, and its smallest size since compiled code was last
---dropped.
local surviving, least = 0, 0

---Sets when the next collection starts. Most of a model's heap lives long, so the collector waits
---until the heap has more than doubled, if there is room for that.
local function scheduleCollection()
	local held = 1024 * collectgarbage("count")
	surviving, least = held, math.min(least, held)
	local growth = math.min(math.max(1.5 * held, SLACK), (BUDGET - native.memory_in_use()) / 3)
	collectgarbage("setpause", 100 + 100 * math.max(growth / held, 0.1))
end

---Calls `scheduleCollection` after each collection, from the finalizer of an object that nothing refers to.
local function watchCollections()
	getmetatable(newproxy(true)).__gc = function()
		scheduleCollection()
		watchCollections()
	end
end

scheduleCollection()
watchCollections()
collectgarbage("restart", -1)

---@param bytes number
---@return string
local function inWords(bytes) return string.format("%.1f GB", bytes / 2 ^ 30) end

---Drops compiled code, and then collects. Compiled code keeps the objects that it was compiled for
---alive, even whole spaces that the model no longer uses.
local function collectAll()
	jit.flush()
	collectgarbage()
	least = 1024 * collectgarbage("count")
	surviving = least
end

---Frees the spaces that only compiled code keeps alive, if the heap has grown enough to suggest that
---there are some.
function memory.reclaim()
	if surviving > 1.5 * least + WORTH_COMPILING_AGAIN then collectAll() end
end

---@param bytes number
---@return boolean
function memory.hasRoom(bytes) return native.memory_in_use() + bytes <= BUDGET end

---Fails unless there is room for something large that the engine is about to make.
---@param bytes number
function memory.need(bytes)
	if memory.hasRoom(bytes) then return end
	collectAll()
	if memory.hasRoom(bytes) then return end
	local text = "out of memory: this needs about %s, and %s of the %s that a run may use are free"
	errors.fail(
		text:format(inWords(bytes), inWords(math.max(BUDGET - native.memory_in_use(), 0)), inWords(BUDGET))
	)
end

---Call this before an operation on a Raster. The engine ends the whole process when it is a quarter
---over the budget. Where the process must survive, this fails first if the operation could get that far.
---@param cells number
function memory.guardRaster(cells)
	local bytes = 2 * 8 * cells
	if memory.mustSurvive then memory.need(math.max(bytes - BUDGET / 4, 0)) end
end

return memory
