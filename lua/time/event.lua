-- Something that happens at a time, and usually again every period.

local check = require("base.check")
local errors = require("base.errors")
local frequent = require("base.frequent")
local object = require("base.object")
local schedule = require("time.schedule")

local finite, positive, serial, type, UNQUEUED =
	check.finite, check.positive, object.serial, type, schedule.UNQUEUED

---@class Event
---@field time number When it happens next.
---@field period number
---@field priority number
---@field action fun(event: Event, timer: Timer): boolean?
---@field parent? Timer
---@field slot_ integer
---@field subject_? string The type of the object that it was given as its action.
Event_ = { type_ = "Event" }

---@return number
function Event_:getTime() return self.time end

---@return number
function Event_:getPeriod() return self.period end

---@return number
function Event_:getPriority() return self.priority end

---The Timer that it is in.
---@return Timer?
function Event_:getParent() return self.parent end

local PRIORITIES = { veryhigh = -10, high = -5, medium = 0, low = 5, verylow = 10 }

---@param priority any
---@return number
local function priorityOf(priority)
	if type(priority) == "string" then return (check.choose("priority", priority, PRIORITIES)) end
	return (finite("priority", priority))
end

local CONFIG_KEYS = check.set("time period priority")

---Changes the event. A waiting event moves to its new place. Inside its own action, the
---next time is the new `time` plus the period.
---@param options {time?: number, period?: number, priority?: number|string}
function Event_:config(options)
	frequent.options(options or false, CONFIG_KEYS)
	local time, period, priority = options.time, options.period, options.priority
	local isWaiting = self.slot_ ~= UNQUEUED
	if time ~= nil then finite("time", time) end
	if time ~= nil and isWaiting then schedule.checkTime(self.parent.schedule_, time) end

	if period ~= nil then self.period = positive("period", period, true) end
	if priority ~= nil then self.priority = priorityOf(priority) end
	self.time = time or self.time
	if isWaiting and (time or priority) then schedule.add(self.parent, self) end
end

frequent.declare(Event_.config, CONFIG_KEYS)

---@param target table
local function requireExecute(target)
	if type(target.execute) ~= "function" then
		errors.fail("the 'execute' of an Event's " .. object.kind(target) .. " must be a function")
	end
end

---How an Event treats one type of action.
---@class ActionKind
---@field priority? number Default: 0.
---@field start? number Default: the period.
---@field make fun(target: table): fun(event: Event): boolean?

---@type table<string, ActionKind>
local ACTIONS = {}

ACTIONS.Agent = {
	make = function(agent)
		requireExecute(agent)
		return function(event) return not agent.dead_ and agent:execute(event) end
	end,
}

ACTIONS.Society = {
	make = function(society)
		requireExecute(society)
		return function(event)
			if event.period > 0 then society:synchronize(event.period) end
			return society:execute(event)
		end
	end,
}

ACTIONS.Cell = {
	priority = -5,
	make = function(cells)
		if cells.execute ~= nil then requireExecute(cells) end
		return function(event)
			cells:synchronize()
			if cells.execute then return cells:execute(event) end
		end
	end,
}

ACTIONS.Group = {
	make = function(members)
		return function(event)
			members:rebuild()
			if members.execute then return members:execute(event) end
		end
	end,
}

ACTIONS.Automaton = ACTIONS.Agent
ACTIONS.CellularSpace, ACTIONS.Trajectory = ACTIONS.Cell, ACTIONS.Group

---@type ActionKind
local OBSERVER = {
	priority = PRIORITIES.verylow,
	start = 0,
	make = function(observer)
		return function(event) observer:update(event) end
	end,
}

for name in pairs(check.set("Map Chart Log TextScreen VisualTable Clock")) do
	ACTIONS[name] = OBSERVER
end

---@type ActionKind
local MODEL = {
	make = function(model)
		return function(event)
			if model.execute then return model:execute(event) end
		end
	end,
}

local EVENT_KEYS = check.set("start period priority action")
local meta = object.metatable(Event_)

---@class EventOptions
---@field action function|table A function of the event and its Timer, which returns false to end the event; or an object to `execute`.
---@field start? number Default: the period, or 0 for an observer.
---@field period? number|false Zero or false for once. Default: 1.
---@field priority? number|"veryhigh"|"high"|"medium"|"low"|"verylow" Lower goes first. Default: 0; -5 for cells; 10 for observers.

---Makes an event. A Cell or CellularSpace synchronizes before it executes, a Society
---delivers its messages, and a Group or Trajectory rebuilds.
---
---    Event{start = 2, period = 5, action = function(event) print(event:getTime()) end}
---@param options EventOptions
---@return Event
function Event(options)
	options = frequent.options(options, EVENT_KEYS)
	local action, kind = options.action, nil
	if type(action) ~= "function" then
		kind = ACTIONS[object.kind(action)] or isModel(action) and MODEL
		if not kind then check.refuse("action", "a function or an object that can execute", action) end
		action = kind.make(action)
	end

	local period = options.period
	period = period == nil and 1 or positive("period", period or 0, true)
	return setmetatable({
		time = finite("start", options.start or kind and kind.start or period),
		period = period,
		priority = priorityOf(options.priority or kind and kind.priority or 0),
		action = action,
		subject_ = kind and object.kind(options.action),
		parent = nil,
		slot_ = UNQUEUED,
		serial_ = serial(),
	}, meta)
end

frequent.declare(Event, EVENT_KEYS)

return { keys = EVENT_KEYS }
