-- The events of a simulation, on the same schedule as a Timer's.

local check = require("base.check")
local display = require("base.display")
local errors = require("base.errors")
local native = require("base.native")
local object = require("base.object")
local schedule = require("time.schedule")
local stream = require("random.stream")
local units = require("modules.units")

local events = {}

local clock, setSubject, type = native.monitor_clock, require("time.event").setSubject, type

---A simulation remembers only this many completed events, the latest.
local MAX_COMPLETED = 1e6

---One type of event of one module, or of terrars itself, such as the loading of inputs.
---@class EventKind
---@field core Core
---@field moduleName string
---@field eventType string
---@field label string Both names, for messages.
---@field unit Unit
---@field run fun(subject: any, row?: any) What an event of this type does.
---@field subject any The first argument of `run`: the module's `sim`, or the Core.
---@field seed? integer A seed with which each event of this type starts.
---@field elapsed number The wall seconds that its events have taken.

---Adds a type of event to a simulation.
---@param core Core
---@param fields {moduleName: string, eventType: string, run: function, subject: any, unit?: Unit}
---@return EventKind
function events.kind(core, fields)
	local label = fields.moduleName .. " " .. fields.eventType
	local kind = object.extend({ core = core, unit = core.unit, elapsed = 0, label = label }, fields)
	table.insert(core.kinds, kind)
	return kind
end

---Names the event that is firing, for an error message. Nil between events.
---@param core Core
---@return string?
function events.current(core)
	local kind = core.current
	if not kind then return nil end
	local time = display.brief(units.fromSeconds(kind.unit, core.schedule.now))
	return string.format(
		"in event '%s' of module '%s', at %s %s",
		kind.eventType,
		kind.moduleName,
		kind.unit.name,
		time
	)
end

---The same as text to append to a message. It is empty between events.
---@param core Core
---@return string
function events.context(core) return core.current and ", " .. events.current(core) or "" end

local dispatch

---A new event, which `events.prepare` must fill in.
---@return table event
function events.blank() return schedule.bareEvent(dispatch) end

---@param event table
---@param kind EventKind
---@param seconds number
---@param priority number
---@param row? any What the event is about.
function events.prepare(event, kind, seconds, priority, row)
	event.time, event.priority, event.kind, event.row = seconds, priority, kind, row or false
	setSubject(event, kind.label)
end

---@param kind EventKind
---@param seconds number
---@param priority number
---@param row? any The second argument of the type's `run`, such as the input to load.
function events.queue(kind, seconds, priority, row)
	local core = kind.core
	-- The table of the event that fired last is used again, so that a long run makes no garbage.
	local event = core.spare or events.blank()
	core.spare = false
	events.prepare(event, kind, seconds, priority, row)
	schedule.add(core.timer, event)
end

---Queues the conditional events whose condition has come true.
---@param core Core
local function testConditions(core)
	local waiting, now = core.conditions, core.schedule.now
	core.conditions = {}
	for _, each in ipairs(waiting) do
		local isOpen = native.time_is_due(now, each.maxTime)
		if isOpen and native.time_is_due(each.minTime, now) and each.condition(each.kind.subject) then
			events.queue(each.kind, now, each.priority)
		elseif isOpen then
			table.insert(core.conditions, each)
		end
	end
end

---@param kind EventKind
---@param row any
local function runSeeded(kind, row)
	stream.seedExactly(kind.seed)
	kind.run(kind.subject, row)
end

---The action of every event of a simulation. It runs the event, and adds it to the completed ones.
---@param event table
function dispatch(event)
	local kind = event.kind
	local core = kind.core
	core.current = kind
	if core.debug then
		_G.print(
			core.unit.name
				.. " "
				.. units.fromSeconds(core.unit, event.time)
				.. ": "
				.. kind.label
				.. ", priority "
				.. event.priority
		)
	end

	local started = clock()
	if kind.seed then
		stream.undoingDraws(runSeeded, kind, event.row or nil)
	else
		kind.run(kind.subject, event.row or nil)
	end
	local elapsed = clock() - started

	local done, at = core.done, core.done.count % MAX_COMPLETED + 1
	done.kinds[at], done.times[at], done.priorities[at], done.elapsed[at] =
		kind, event.time, event.priority, elapsed
	done.count, kind.elapsed = done.count + 1, kind.elapsed + elapsed
	if core.conditions[1] then testConditions(core) end
	core.current, core.spare = false, event
end

local PRIORITIES = { first = 1, normal = 5, last = 10 }

---Requires a priority, as a number or by its name.
---@param name ArgumentName
---@param priority any
---@return number
function events.priority(name, priority)
	if priority == nil then return PRIORITIES.normal end
	if type(priority) == "string" then return (check.choose(name, priority, PRIORITIES)) end
	return (check.finite(name, priority))
end

---Converts the time of an event to seconds. It must be a number, and not in the past.
---@param core Core
---@param unit Unit
---@param time any
---@param what string
---@return number
function events.seconds(core, unit, time, what)
	if type(time) ~= "number" or time - time ~= 0 then
		errors.fail(
			"cannot schedule '" .. what .. "' at time " .. display.brief(time) .. events.context(core),
			"give a finite number, or false for never"
		)
	end
	local seconds, now = units.toSeconds(unit, time), core.schedule.now
	if math.abs(seconds - now) * unit.per <= units.SNAP * unit.seconds then return now end
	if seconds < now and not native.time_is_due(now, seconds) then
		local text = "cannot schedule '%s' in the past, at %s %s%s"
		errors.fail(
			text:format(what, unit.name, time, events.context(core)),
			"times are absolute: write sim:time() + delay"
		)
	end
	return seconds
end

---Calls `visit` with each completed event that is remembered, from the earliest.
---@param core Core
---@param visit fun(kind: EventKind, seconds: number, priority: number, elapsed: number)
function events.eachCompleted(core, visit)
	local done = core.done
	for number = math.max(done.count - MAX_COMPLETED, 0), done.count - 1 do
		local at = number % MAX_COMPLETED + 1
		visit(done.kinds[at], done.times[at], done.priorities[at], done.elapsed[at])
	end
end

return events
