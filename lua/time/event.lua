-- Something that happens at a time, and usually again every period.

local check = require("base.check")
local errors = require("base.errors")
local forms = require("base.forms")
local literalOptions = require("base.literal_options")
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
	literalOptions.check(options or false, CONFIG_KEYS)
	local time, period, priority = options.time, options.period, options.priority
	local isWaiting = self.slot_ ~= UNQUEUED
	if time ~= nil then finite("time", time) end
	if time ~= nil and isWaiting then schedule.checkTime(self.parent.schedule_, time) end

	if period ~= nil then self.period = positive("period", period, true) end
	if priority ~= nil then self.priority = priorityOf(priority) end
	self.time = time or self.time
	if isWaiting and (time or priority) then schedule.add(self.parent, self) end
end

literalOptions.declare(Event_.config, CONFIG_KEYS)

---For each kind of object that can be an action, what makes the function that an Event calls.
---@type table<string, fun(recipe: {target: any}): fun(event: Event): boolean?>
local ACTIONS = {}

function ACTIONS.agent(recipe)
	return function(event) return not recipe.target.dead_ and recipe.target:execute(event) end
end

function ACTIONS.society(recipe)
	return function(event)
		if event.period > 0 then recipe.target:synchronize(event.period) end
		return recipe.target:execute(event)
	end
end

function ACTIONS.cells(recipe)
	return function(event)
		recipe.target:synchronize()
		if recipe.target.execute then return recipe.target:execute(event) end
	end
end

function ACTIONS.selection(recipe)
	return function(event)
		recipe.target:rebuild()
		if recipe.target.execute then return recipe.target:execute(event) end
	end
end

function ACTIONS.observer(recipe)
	return function(event) recipe.target:update(event) end
end

function ACTIONS.model(recipe)
	return function(event)
		if recipe.target.execute then return recipe.target:execute(event) end
	end
end

---@param kind string A key of `ACTIONS`.
---@param target table
---@return fun(event: Event): boolean?
local function actionOn(kind, target)
	return ACTIONS[kind](forms.recipe("EventAction", { kind = kind, target = target }))
end

---How an Event treats one type of object as its action.
---@class ActionKind
---@field name string A key of `ACTIONS`.
---@field priority? number Default: 0.
---@field start? number Default: the period.
---@field execute? "required"|"optional" Whether its `execute` is checked when the Event is made.

---@type table<string, ActionKind>
local KINDS = {}
for types, kind in pairs({
	["Agent Automaton"] = { name = "agent", execute = "required" },
	["Society"] = { name = "society", execute = "required" },
	["Cell CellularSpace"] = { name = "cells", execute = "optional", priority = PRIORITIES.high },
	["Group Trajectory"] = { name = "selection" },
	["Map Chart Log TextScreen VisualTable Clock"] = {
		name = "observer",
		priority = PRIORITIES.verylow,
		start = 0,
	},
}) do
	for name in pairs(check.set(types)) do
		KINDS[name] = kind
	end
end

---@type ActionKind
local MODEL = { name = "model" }

---@param target any What an Event was given as its action, which is not a function.
---@return ActionKind
local function kindOfAction(target)
	local kind = KINDS[object.kind(target)] or isModel(target) and MODEL
	if not kind then check.refuse("action", "a function or an object that can execute", target) end
	local needsFunction = kind.execute == "required" or kind.execute and target.execute ~= nil
	if needsFunction and type(target.execute) ~= "function" then
		errors.fail("the 'execute' of an Event's " .. object.kind(target) .. " must be a function")
	end
	return kind
end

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
	options = literalOptions.check(options, EVENT_KEYS)
	local action, kind = options.action, nil
	if type(action) ~= "function" then
		kind = kindOfAction(action)
		action = actionOn(kind.name, action)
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

literalOptions.declare(Event, EVENT_KEYS)

return {
	keys = EVENT_KEYS,
	metatable = meta,
	actionOn = actionOn,
	---What lists of events call one: the type of the object that it acts on, or a module's label.
	---@type fun(event: Event): string?
	subjectOf = function(event) return event.subject_ end,
	---@type fun(event: table, subject: string)
	setSubject = function(event, subject) event.subject_ = subject end,
}
