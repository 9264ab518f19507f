-- A container that places agents in space and runs several Timers as one.

local check = require("base.check")
local errors = require("base.errors")
local loops = require("base.loops")
local object = require("base.object")
local order = require("base.order")
local schedule = require("time.schedule")
local timer = require("time.timer")

local needs = ... ---@type TimeNeeds

local kind = object.kind

---@class Environment
---@field id string
---@field parent? Environment
---@field clock_? Timer The owner of the schedule that its Timers share.
---@field [any] any
Environment_ = {
	type_ = "Environment",
	createPlacement = require("placement.strategies"),
	notify = require("collections.notify"),
	execute = rawget(Timer_, "execute"),
}

local ELEMENTS =
	"Agent|Automaton|Cell|CellularSpace|ContinuousSpace|Environment|Group|Society|Timer|Trajectory"
local IS_ELEMENT = check.set(ELEMENTS)

---The elements whose `parent` an Environment becomes.
local GETS_PARENT = check.set("Agent CellularSpace ContinuousSpace Environment Society Timer")

---@param self Environment
---@param element any
local function adopt(self, element)
	if GETS_PARENT[kind(element)] and kind(element.parent) ~= "Society" then element.parent = self end
end

---What `findTimers` has found so far.
---@class FoundTimers
---@field timers Timer[]
---@field finalTime? number The latest final time of the Models that it met.
---@field seen table<table, true>

---Finds the Timers in an element, through Environments and instances of Models.
---@param element any
---@param found? FoundTimers
---@return FoundTimers
local function findTimers(element, found)
	found = found or { timers = {}, seen = {} }
	if type(element) ~= "table" or found.seen[element] then return found end
	found.seen[element] = true

	local isInstance = kind(element) ~= "Model" and isModel(element)
	if kind(element) == "Timer" then
		table.insert(found.timers, element)
	elseif isInstance or kind(element) == "Environment" then
		if isInstance then found.finalTime = math.max(element.finalTime, found.finalTime or -math.huge) end
		for _, key in ipairs(order.keys(element)) do
			if key ~= "parent" then findTimers(element[key], found) end
		end
		findTimers(element.timer_, found)
	end
	return found
end

---Adds an object, or an Event in a Timer of its own. During a run, its events join in at once.
---@param element any
function Environment_:add(element)
	if kind(element) == "table" then element = Event(element) end
	if kind(element) == "Event" then element = Timer({ element }) end
	if not isModel(element) then check.is(1, element, ELEMENTS) end

	local outermost = self
	while outermost and not outermost.running_ do
		outermost = outermost.parent
	end
	for _, other in ipairs(outermost and findTimers(element).timers or {}) do
		schedule.transfer(other, outermost.clock_.schedule_)
	end
	adopt(self, element)
	self[#self + 1] = element
end

---The time of the Timer that is furthest behind.
---@return number
function Environment_:getTime()
	if self.running_ then return (self.clock_:getTime()) end
	local time = math.huge
	for _, other in ipairs(findTimers(self).timers) do
		time = math.min(time, other:getTime())
	end
	return time
end

---Runs all its Timers, with those of its Models and Environments, on one queue.
---@param finalTime? number Default: the latest `finalTime` of its Models.
function Environment_:run(finalTime)
	local contents = findTimers(self)
	finalTime = check.is(1, finalTime or contents.finalTime, "number")

	self.clock_ = self.clock_ or Timer()
	local shared = self.clock_.schedule_
	shared.now = contents.timers[1] and self:getTime() or shared.now
	for _, other in ipairs(contents.timers) do
		schedule.transfer(other, shared)
	end

	self.running_ = true
	timer.run(shared, finalTime)
	self.running_ = false
	if finalTime < math.huge then shared.now = math.max(shared.now, finalTime) end
end

---Reads a GPM file that links the cells of one of its spaces to those of another.
---@param options {file: File|string, name?: string, bidirect?: boolean}
function Environment_:loadNeighborhood(options) needs.readNeighborhood(self, options) end

local meta = object.metatable(Environment_)

---Makes an Environment of spaces, agents, Timers, instances of Models and other Environments.
---
---    local herd = Society{instance = Agent{}, quantity = 5}
---    Environment{CellularSpace{xdim = 10}, herd}:createPlacement()
---@param elements table
---@return Environment
function Environment(elements)
	local self = check.table(elements or false)
	self.id, self.serial_ = check.maybe("id", self.id, "string", "1"), object.serial()
	setmetatable(self, meta)
	local kinds = {}
	for _, key in ipairs(order.keys(self)) do
		local element = self[key]
		if key ~= "id" and not IS_ELEMENT[kind(element)] and not isModel(element) then
			errors.warn(
				"an Environment has no use for the " .. kind(element) .. " in '" .. tostring(key) .. "'"
			)
		end
		adopt(self, element)
		kinds[kind(element)] = true
	end
	if kinds.Automaton and not kinds.CellularSpace then
		errors.fail("an Environment with an Automaton needs a CellularSpace")
	end
	return self
end

---@param keys any[]
---@param k integer
---@param environment Environment
---@return boolean present
---@return table model
---@return any key
local function modelAt(keys, k, environment)
	return isModel(environment[keys[k]]), environment[keys[k]], keys[k]
end

---Calls a function with each instance of a Model in an Environment, and its key.
---@type fun(environment: Environment, callback: fun(model: table, key: any): boolean?): boolean
forEachModel = loops.define(function(environment, name)
	local keys = order.keys(check.is(1, environment, "Environment"))
	loops.unnamed(name)
	return loops.close, modelAt, keys, 1, #keys, environment
end)

return { metatable = meta }
