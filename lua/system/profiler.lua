-- Stopwatches for the named parts of a model.

local check = require("base.check")
local errors = require("base.errors")
local native = require("base.native")
local object = require("base.object")
local order = require("base.order")

---A part of a run that a Profiler times.
---@class Block
---@field name string
---@field count integer The times that it has started.
---@field running boolean
---@field steps? integer The times that it will.
---@field total number[] Seconds on the wall and on the processor, of the rounds that have ended.
---@field began number[]

---@class Profiler
---@field blocks table<string, Block>
---@field stack Block[] Those that are running, outermost first.
Profiler_ = { type_ = "Profiler" }

local WALL, PROCESSOR = 1, 2
local CLOCKS = { native.monitor_clock, os.clock }
local UNITS = { { "day", 86400 }, { "hour", 3600 }, { "minute", 60 }, { "second", 1 } }

---@param seconds number
---@return string words
---@return number seconds
local function inWords(seconds)
	for _, unit in ipairs(UNITS) do
		if seconds >= unit[2] then return string.format("%.1f %ss", seconds / unit[2], unit[1]), seconds end
	end
	return string.format("%.0f milliseconds", seconds * 1000), seconds
end

---@param block Block
---@param clock integer
---@return number
local function elapsed(block, clock)
	return block.total[clock] + (block.running and CLOCKS[clock]() - block.began[clock] or 0)
end

---@param self Profiler
---@param name? string Default: the innermost that is running.
---@return Block
local function find(self, name)
	return (check.choose(1, check.maybe(1, name, "string", self:current().name), self.blocks))
end

---@param self Profiler
---@param name string
---@return Block
local function findOrAdd(self, name)
	self.blocks[check.is(1, name, "string")] = self.blocks[name]
		or { name = name, count = 0, running = false, total = { 0, 0 } }
	return self.blocks[name]
end

---Starts a round of a block.
---@param name string
function Profiler_:start(name)
	local block = findOrAdd(self, name)
	if block.running then return errors.warn("the block '" .. name .. "' is already running") end
	block.began, block.running, block.count = { CLOCKS[WALL](), CLOCKS[PROCESSOR]() }, true, block.count + 1
	table.insert(self.stack, block)
end

---Ends a round of a block, and gives its length on the wall and on the processor.
---@param name? string
---@return {time: number, strTime: string, clock: number, strClock: string}
function Profiler_:stop(name)
	local block = find(self, name)
	local before, total = block.total, { elapsed(block, WALL), elapsed(block, PROCESSOR) }
	if block.running and block ~= self.stack[1] then
		block.total, block.running = total, false
		for at = #self.stack, 2, -1 do
			if self.stack[at] == block then table.remove(self.stack, at) end
		end
	else
		errors.warn(
			"the block '"
				.. block.name
				.. "' "
				.. (block.running and "lasts as long as the run" or "is not running")
		)
	end
	local time, clock = total[WALL] - before[WALL], total[PROCESSOR] - before[PROCESSOR]
	return { time = time, strTime = inWords(time), clock = clock, strClock = (inWords(clock)) }
end

---The innermost block that is running.
---@return Block
function Profiler_:current() return self.stack[#self.stack] end

---The number of times that a block has started.
---@param name? string
---@return integer
function Profiler_:count(name) return find(self, name).count end

---A block's time on the wall, in words and in seconds.
---@param name? string
---@return string, number
function Profiler_:uptime(name) return inWords(elapsed(find(self, name), WALL)) end

---A block's time on the processor, in words and in seconds.
---@param name? string
---@return string, number
function Profiler_:clock(name) return inWords(elapsed(find(self, name), PROCESSOR)) end

---Says how many rounds a block will have, for `eta`.
---@param name string
---@param quantity integer
function Profiler_:steps(name, quantity) findOrAdd(self, name).steps = check.integer(2, quantity, 1) end

---The time that a block's remaining rounds will take, in words and in seconds.
---@param name? string
---@return string, number
function Profiler_:eta(name)
	local block = find(self, name)
	if not block.steps then
		errors.fail("the block '" .. block.name .. "' has no number of rounds", "call steps() first")
	end
	return inWords(math.max(block.steps - block.count, 0) * elapsed(block, WALL) / math.max(block.count, 1))
end

---Forgets all blocks.
function Profiler_:clean()
	self.blocks, self.stack = {}, {}
	self:start("main")
end

---Prints the rounds and the times of every block.
function Profiler_:report()
	local line = "%-20s%8s%20s%20s"
	_G.print(line:format("block", "rounds", "time", "on the processor"))
	for name, block in order.pairs(self.blocks) do
		_G.print(line:format(name, block.count, self:uptime(name), self:clock(name)))
	end
end

local profiler = setmetatable({}, object.metatable(Profiler_))
profiler:clean()

---The run's one Profiler.
---@return Profiler
function Profiler() return profiler end
