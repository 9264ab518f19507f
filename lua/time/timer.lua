-- A clock with a queue of events.

local check = require("base.check")
local errors = require("base.errors")
local literalOptions = require("base.literal_options")
local native = require("base.native")
local object = require("base.object")
local order = require("base.order")
local schedule = require("time.schedule")

local EVENT_KEYS = require("time.event").keys

local timer = {}

---Fires events by time, then priority, then arrival. `#timer` is the number that wait.
---@class Timer
---@field time number
---@field events Event[]
---@field parent? Environment
---@field schedule_ Schedule
Timer_ = { type_ = "Timer", unit_ = "event", notify = require("collections.notify") }

---Queues an event, which cannot be in the past.
---@param event Event|EventOptions
function Timer_:add(event)
	if object.kind(check.is(1, event, "Event|table")) == "table" then
		event = Event(event --[[@as EventOptions]])
	end
	---@cast event Event
	schedule.checkTime(self.schedule_, event.time)
	schedule.add(self, event)
end

literalOptions.declare(Timer_.add, EVENT_KEYS)

---Removes the waiting events. To stop a run, an action calls this and returns false.
function Timer_:clear()
	for _, event in ipairs(schedule.pending(self)) do
		schedule.cancel(event)
	end
end

---A new list of the waiting events, in firing order.
---@return Event[]
function Timer_:getEvents() return (schedule.pending(self)) end

---The time of the latest event, or where the latest run ended. It starts at minus infinity.
---@return number
function Timer_:getTime() return self.schedule_.now end

---Sets the clock back to minus infinity. Waiting events keep their times.
function Timer_:reset() self.schedule_.now = -math.huge end

---@param self Schedule
---@param finalTime any
function timer.run(self, finalTime)
	if check.is(1, finalTime, "number") ~= finalTime then check.refuse(1, "a time", finalTime) end
	if finalTime < self.now then
		errors.warn("nothing to run: it is already " .. self.now .. ", later than " .. finalTime)
	end
	schedule.run(self, native.time_tidy(finalTime))
end

---Fires events up to and including `finalTime`, or until none are left.
---@param finalTime number
function Timer_:run(finalTime)
	if self.schedule_.owner ~= self then schedule.transfer(self, schedule.new(self, self.schedule_.now)) end
	timer.run(self.schedule_, finalTime)
end

---@deprecated
function Timer_:execute()
	errors.fail("'execute' on a Timer or an Environment is from TerraME 1.x", "write run(finalTime)")
end

local meta = object.metatable(Timer_, { time = Timer_.getTime, events = Timer_.getEvents })
timer.metatable = meta

---@param self Timer
---@return integer
function meta.__len(self)
	if self.schedule_.owner == self then return (native.queue_pending(self.schedule_.queue)) end
	return #schedule.pending(self)
end

---Makes a Timer with some events.
---
---    Timer{Event{action = function(event) print(event:getTime()) end}}:run(3)
---@param events? Event[]
---@return Timer
function Timer(events)
	events = check.table(events)
	local self = setmetatable({ serial_ = object.serial() }, meta)
	self.schedule_ = schedule.new(self, -math.huge)
	for _, key in ipairs(order.keys(events)) do
		self:add(check.is(key, events[key], "Event"))
	end
	return self
end

return timer
