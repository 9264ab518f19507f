-- The state of a run as rows of text, for the REPL and the viewer.

local object = require("base.object")
local observer = require("observe.observer")
local order = require("base.order")
local schedule = require("time.schedule")

local inspect = {}

local subjectOf, text = require("time.event").subjectOf, observer.text

---The names of the simple attributes that any of some objects has.
---@param members table[]
---@return string[]
function inspect.attributes(members)
	local names = {}
	for _, member in ipairs(members) do
		local shown = object.shown(member)
		for _, name in ipairs(order.keys(shown)) do
			local value = object.raw(shown, name, true)
			local isSimple = type(value) ~= "table" and type(value) ~= "function"
			if isSimple and type(name) == "string" then names[name] = true end
		end
	end
	return { table.unpack(order.keys(names)) }
end

---What an event does: the type of its object, or where its function is written.
---@param event Event
---@return string
function inspect.action(event)
	if subjectOf(event) then return text(subjectOf(event)) end
	local info = debug.getinfo(event.action, "S")
	return text(
		info.source:sub(1, 1) == "@" and info.source:match("[^@/\\]*$") .. ":" .. info.linedefined
			or "function"
	)
end

---A heading, and the first waiting events.
---@param waiting? Schedule
---@param limit integer
---@return string[][] rows
---@return integer count
function inspect.events(waiting, limit)
	local rows, events =
		{ { "time", "period", "priority", "action" } }, waiting and schedule.pending(waiting.owner) or {}
	for at = 1, math.min(#events, limit) do
		local event = events[at]
		rows[at + 1] = {
			text(schedule.shown(schedule.of(event.parent), event.time)),
			event.period == 0 and "once" or text(event.period),
			text(event.priority),
			inspect.action(event),
		}
	end
	return rows, #events
end

return inspect
