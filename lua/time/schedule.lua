-- Pending events and the clock that they advance.
--
-- A Timer has a schedule of its own. While an Environment runs, all its Timers share one.

local display = require("base.display")
local errors = require("base.errors")
local native = require("base.native")
local tableNew = require("table.new")

local schedule = {}

local pop, release, timeOf = native.queue_pop, native.queue_release, native.queue_time
local repeatSlot, showTime, startFiring = native.queue_repeat, native.monitor_time, native.queue_fire
local push, countPending = native.queue_push, native.queue_pending

local MAX_PENDING = 1e8

---The most events that may be scheduled for one time while it is that time.
local MAX_UNDELAYED = 1e7

---The slot of an event that is in no queue.
local UNQUEUED = 0
schedule.UNQUEUED = UNQUEUED

---@class Schedule
---@field queue Handle
---@field events table<integer, Event|false> By slot.
---@field scale number The length of the modeller's unit of time. It is 1, except for modules, whose queue counts seconds.
---@field unit? string The name of that unit, if it has one.
---@field now number
---@field undelayed integer How many events were scheduled with no delay at the time `undelayedAt`.
---@field undelayedAt? number
---@field firing? integer The slot that `step` is firing.
---@field dial? Dial
---@field owner Timer What actions get as their second argument.

---@param owner Timer
---@param now number
---@return Schedule
function schedule.new(owner, now)
	return { queue = native.queue_new(), events = {}, now = now, owner = owner, scale = 1, undelayed = 0 }
end

---The hooks by which the command that started the script, such as the REPL, takes part in each run.
---@class Supervisor
---@field beforeRun? fun() Called whenever a Timer starts to run.
---@field drive? fun(waiting: Schedule, finalTime: number) Fires the events of an outermost run itself.
---@field attend? fun() Called between batches of events.
local supervisor = {}

---@param given Supervisor
function schedule.supervise(given) supervisor = given end

---The schedule that a Timer's events are in.
---@param timer Timer
---@return Schedule
function schedule.of(timer) return timer.schedule_ end

---A schedule that belongs to no Timer, for a simulation of modules. Pass its `owner` wherever a Timer is
---expected.
---@param now number
---@return Schedule
function schedule.withoutTimer(now)
	local owner = {}
	owner.schedule_ = schedule.new(owner, now)
	return owner.schedule_
end

---An event that happens once, for a schedule from `schedule.withoutTimer`.
---@param action fun(event: table)
---@return table
function schedule.bareEvent(action) return { period = 0, action = action, slot_ = UNQUEUED } end

---A time of a schedule, in the modeller's unit.
---@param self Schedule
---@param time number
---@return number
function schedule.shown(self, time) return self.scale == 1 and time or native.time_tidy(time / self.scale) end

---Fails unless an event can happen at `time`.
---@param self Schedule
---@param time any
function schedule.checkTime(self, time)
	if type(time) ~= "number" or time - time ~= 0 then
		errors.fail("the time of an Event must be a finite number, not " .. display.brief(time))
	elseif time < self.now and not native.time_is_due(self.now, time) then
		errors.fail("cannot schedule an Event at time " .. time .. ", since it is already " .. self.now)
	end
end

---@param self Schedule
---@param slot integer
local function free(self, slot)
	release(self.queue, slot)
	self.events[slot] = false
end

---Takes an event out of its queue, if it is in one.
---@param event Event
function schedule.cancel(event)
	if event.slot_ == UNQUEUED then return end
	free(event.parent.schedule_, event.slot_)
	event.slot_ = UNQUEUED
end

local cancel = schedule.cancel

---@param self Schedule
local function countUndelayed(self)
	self.undelayed, self.undelayedAt = self.undelayedAt == self.now and self.undelayed + 1 or 1, self.now
	if self.undelayed > MAX_UNDELAYED then
		errors.fail(
			"time stands still: 10 million events have been scheduled with no delay",
			"give this event a later time"
		)
	end
end

---Queues an event for a Timer. If the event is already waiting somewhere, it is moved.
---@param timer Timer
---@param event Event
function schedule.add(timer, event)
	local self = timer.schedule_
	if event.time <= self.now then countUndelayed(self) end
	cancel(event)
	local slot = push(self.queue, math.max(event.time, self.now), event.priority)
	if slot > MAX_PENDING then
		release(self.queue, slot)
		errors.fail("more than 100 million events are waiting")
	end
	self.events[slot] = event
	event.time, event.slot_, event.parent = timeOf(self.queue, slot), slot, timer
end

---The waiting events in firing order.
---@param self Schedule
---@param timer? Timer Leaves out those of other Timers.
---@return Event[]
local function inOrder(self, timer)
	local events, slots = {}, native.queue_in_order(self.queue)
	for at = 1, native.indices_count(slots) do
		local event = self.events[native.indices_get(slots, at)] --[[@as Event]]
		if not timer or event.parent == timer then events[#events + 1] = event end
	end
	return events
end

---A Timer's waiting events in firing order. The owner of a schedule has them all.
---@param timer Timer
---@return Event[]
function schedule.pending(timer)
	local self = timer.schedule_
	return (inOrder(self, self.owner ~= timer and timer or nil))
end

---The fields that store a schedule: `now`, `queue`, `events` and `dial`.
---@param self Schedule
---@param saving Saving
---@return table
function schedule.save(self, saving)
	return { now = self.now, queue = self.queue, events = inOrder(self), dial = saving.as("Dial", self.dial) }
end

---Gives a new schedule what `schedule.save` has stored.
---@param self Schedule
---@param fields table
---@param loading Loading
function schedule.load(self, fields, loading)
	local slots = native.queue_in_order(fields.queue)
	loading.check(native.indices_count(slots) == #fields.events, "a queue does not match its events")
	self.now, self.queue, self.dial = fields.now, fields.queue, fields.dial
	self.events = tableNew(#fields.events, 0)
	for at, event in ipairs(fields.events) do
		local slot = native.indices_get(slots, at)
		loading.check(loading.need(event).slot_ == UNQUEUED, "an event waits twice")
		self.events[slot], event.slot_ = event, slot
	end
end

---Moves a Timer and its events to another schedule.
---@param timer Timer
---@param to Schedule
function schedule.transfer(timer, to)
	if timer.schedule_ == to then return end
	local events = schedule.pending(timer)
	for _, event in ipairs(events) do
		schedule.checkTime(to, event.time)
	end
	for _, event in ipairs(events) do
		schedule.cancel(event)
	end
	timer.schedule_ = to
	for _, event in ipairs(events) do
		schedule.add(timer, event)
	end
end

---Queues an event that has just fired for one period later.
---@param self Schedule
---@param event Event
---@param slot integer
local function queueNextPeriod(self, event, slot)
	local time = repeatSlot(self.queue, slot, event.time, event.period, event.priority)
	event.slot_ = slot
	if time > self.now and time < math.huge then
		event.time = time
		return
	end

	schedule.cancel(event)
	if event.period == math.huge then return end
	if time == event.time then
		errors.fail("a period of " .. event.period .. " is too small to advance time " .. time)
	end
	schedule.checkTime(self, time)
	event.time = time
	schedule.add(event.parent, event)
end

---@param self Schedule
---@param slot integer
local function fire(self, slot)
	local event = self.events[slot] --[[@as Event]]
	self.now, event.slot_ = startFiring(self.queue, slot, self.scale), UNQUEUED
	local result = event.action(event, self.owner)

	if event.slot_ ~= UNQUEUED then
		free(self, slot) -- The action has queued its own event again.
	elseif result == false or event.period == 0 then
		free(self, slot)
		event.parent = nil
	elseif event.parent.schedule_ == self then
		queueNextPeriod(self, event, slot)
	else
		free(self, slot) -- The action has moved the Timer to another schedule.
		event.time = event.time + event.period
		schedule.add(event.parent, event)
	end
end

---For the profiler: if a level of a thread's stack is a call of `fire`, the event that it is firing.
---That is read from the third local of `fire`.
---@param thread thread
---@param level integer
---@param called function
---@return Event?
function schedule.firingAt(thread, level, called)
	local event = called == fire and select(2, debug.getlocal(thread, level, 3))
	return type(event) == "table" and rawget(event, "action") and event or nil
end

---The innermost schedule that is running.
---@type Schedule?
local running

---The time of the schedule that is running, if one is.
---@return number?
function schedule.now() return running and schedule.shown(running, running.now) end

---A read-only view of a schedule's clock. A Map keeps this instead of the schedule, so that it
---neither keeps the events alive nor takes them into a snapshot.
---@class Dial
---@field time? number The time at which the schedule's latest run ended.
---@field follows? Dial A dial that was asked for between runs shows the time of the next run, whose dial this is.

---@type Dial
local dialOfNextRun = {}

---The dial of the schedule that is running, or else of the next that will.
---@return Dial
function schedule.dial() return running and running.dial or dialOfNextRun end

---@param dial Dial
---@return number? time
---@return boolean isRunning
function schedule.read(dial)
	dial = dial.follows or dial
	if running and running.dial == dial then return schedule.now(), true end
	return dial.time, false
end

---Fires the next event, if it is due by `limit`.
---@param self Schedule
---@param limit number
---@return Event?
function schedule.step(self, limit)
	local slot = pop(self.queue, limit)
	if slot == 0 then return nil end
	local event = self.events[slot] --[[@as Event]]
	self.firing = slot
	fire(self, slot)
	self.firing = nil
	return event
end

---Cleans up after an error in the REPL or the viewer. It forgets the runs that the error broke off,
---and queues the event that failed again.
---@param paused? Schedule The schedule that the user is stepping through, which is kept.
function schedule.abandon(paused)
	running = paused
	showTime(0 / 0)
	local slot = paused and paused.firing
	if not (paused and slot) then return end
	local event = paused.events[slot]
	paused.firing = nil
	if not event or event.slot_ == slot then return end
	free(paused, slot)
	if event.slot_ == UNQUEUED then schedule.add(event.parent, event) end
end

---Up to this many waiting events are assumed to be in the processor's cache.
local FITS_IN_CACHE, nextSlots = 4000, native.buffer(32)

---Brings the next events into the cache by reading their fields. They lie far apart in memory, and
---the processor can fetch many at once here, instead of one at each firing.
---@param self Schedule
---@return integer count
---@return number sum Of no use, but it keeps the reads from being optimised away.
local function prefetch(self)
	local events, count, sum = self.events, native.queue_foresee(self.queue, nextSlots), 0
	for at = 1, count do
		local event = events[nextSlots[at]]
		sum = sum + (event and event.time + event.period + event.priority + event.slot_ or 0)
	end
	return count, sum
end

---@param self Schedule
---@param limit number
function schedule.fireUntil(self, limit)
	local queue = self.queue
	while true do
		local batch = countPending(queue) > FITS_IN_CACHE and math.max(prefetch(self), 1) or FITS_IN_CACHE
		for _ = 1, batch do
			local slot = pop(queue, limit)
			if slot == 0 then return end
			fire(self, slot)
		end
		if supervisor.attend then supervisor.attend() end
	end
end

---Fires the events that are due by `finalTime`. The clock ends there, unless none are left.
---@param self Schedule
---@param finalTime number
---@param drive? fun(self: Schedule, finalTime: number) Fires the events itself.
function schedule.run(self, finalTime, drive)
	if supervisor.beforeRun then supervisor.beforeRun() end
	local outer, queue = running, self.queue
	running, self.dial = self, self.dial or {}
	dialOfNextRun.follows = self.dial
	dialOfNextRun = {}
	if not outer then native.monitor_span(native.queue_next(queue) / self.scale, finalTime / self.scale) end
	drive = drive or not outer and supervisor.drive or nil
	if drive then drive(self, finalTime) end
	schedule.fireUntil(self, finalTime)

	if native.queue_pending(queue) > 0 then self.now = math.max(self.now, finalTime) end
	running, self.dial.time = outer, schedule.shown(self, self.now)
	showTime(schedule.now() or (0 / 0))
end

return schedule
