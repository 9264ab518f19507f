-- Runs a script one event at a time, as the REPL or the viewer asks.
--
-- The script is a coroutine, which is suspended wherever it would run a Timer. The stepper then
-- fires that Timer's events itself, and resumes the script when they are done.

local errors = require("base.errors")
local ffi = require("ffi")
local frames = require("explore.frames")
local launch = require("model.launch")
local memory = require("base.memory")
local native = require("base.native")
local schedule = require("time.schedule")
local service = require("base.service")

---@class Stepper
---@field path? string
---@field thread? thread The script's coroutine. Nil once the script has ended.
---@field schedule? Schedule The schedule of the Timer that the script started last.
---@field finalTime number
---@field locals table<string, any> The script's top-level locals.
---@field slots table<string, integer> The number that `debug.getlocal` has for each of those locals.
---@field level? integer The level of the script's main chunk in the stack of its coroutine.
---@field interruptGrace number The seconds for which Ctrl-C lets the current event finish.
---@field hasRepeated? boolean Whether an event that had done part of its work was made due again.
local stepper = { finalTime = 0, locals = {}, slots = {}, interruptGrace = 0 }

---@type Driver
local driver = {}

---Suspends the script wherever it would run a Timer.
function driver.drive(waiting, finalTime)
	if coroutine.running() ~= stepper.thread or not rawget(coroutine, "isyieldable")() then return end
	stepper.schedule = waiting
	coroutine.yield(stepper, finalTime)
end

---Sets what is called now and then while the model is busy, so that the viewer can answer its pages.
---@param attend? fun()
function stepper.attendWith(attend)
	driver.attend, memory.mustSurvive = attend, attend ~= nil
end

---The most turns of the model's loops between two checks for a stop. Another thread sets the count
---to zero many times a second, so checks usually come sooner. The limit is for a compiled loop that
---keeps the count in a register, and so never sees that write.
local TURNS = 2e5
local turnsLeft = ffi.cast("int32_t *", service.countdown())

---Fails if the user has asked for a stop. The count is then left at zero, so if the model catches
---the error with `pcall`, its next poll fails again.
local function checkForStop()
	if native.monitor_interrupted() > stepper.interruptGrace then errors.fail("interrupted") end
	if driver.attend then driver.attend() end
	turnsLeft[0] = TURNS
end
jit.off(checkForStop)

---The loader puts a call of this in every loop, since compiled code runs no hooks.
local function poll()
	local left = turnsLeft[0] - 1
	turnsLeft[0] = left
	if left < 0 then checkForStop() end
end
_G.string.poll_ = poll

---Reads the top-level locals of the script, which is stopped.
function stepper.readLocals()
	if not (stepper.thread and stepper.level) then return end
	for slot = 1, math.huge do
		local name, value = debug.getlocal(stepper.thread, stepper.level, slot)
		if not name then break end
		if name:find("^[%a_]") and not name:find("^terrars_") then
			stepper.locals[name], stepper.slots[name] = value, slot
		end
	end
end

---@param name string
---@param value any
function stepper.setLocal(name, value)
	stepper.locals[name] = value
	if not (stepper.thread and stepper.level) then return end
	debug.setlocal(stepper.thread, stepper.level, stepper.slots[name], value)
	jit.flush() -- Compiled code may hold the old value as a constant.
end

---Lets the script go on until it starts another Timer, or ends.
local function resume(...)
	local thread = stepper.thread --[[@as thread]]
	stepper.readLocals()
	local done, result, finalTime = coroutine.resume(thread, ...)
	stepper.level = nil
	if coroutine.status(thread) == "dead" then
		stepper.thread = nil
		if not done then error(errors.describe(result, thread)) end
		return
	elseif result ~= stepper then
		stepper.thread = nil
		errors.fail("attempt to yield from outside a coroutine")
	end

	stepper.finalTime = finalTime
	for level = 0, 200 do
		local info = debug.getinfo(thread, level, "S")
		if info and info.source == "@" .. stepper.path then stepper.level = level end
	end
	stepper.readLocals()
end

---Runs a script up to its first event.
---@param script {path: string, source: string, request: Request}
---@return boolean done
---@return Incident? problem
function stepper.start(script)
	stepper.path, stepper.thread = script.path, coroutine.create(frames.keepingCalls(launch.script))
	return stepper.attempt(resume, script.path, script.source, script.request, driver)
end

---Like `errors.attempt`. An event that fails or is interrupted is left due again.
---@param action function
---@return boolean done
---@return any ...
function stepper.attempt(action, ...)
	local results = table.pack(errors.attempt(frames.keepingCalls(action), ...))
	stepper.interruptGrace = 0
	if not results[1] then
		local paused = stepper.thread and stepper.schedule
		stepper.hasRepeated = stepper.hasRepeated or paused and paused.firing ~= nil
		schedule.abandon(paused)
	end
	return table.unpack(results, 1, results.n)
end

---Fires the next event, if it is due by `limit`.
---@param limit? number
---@return Event?
function stepper.step(limit)
	while stepper.thread do
		local stop = (limit or math.huge) * stepper.schedule.scale
		stepper.interruptGrace = 1
		local event = schedule.step(stepper.schedule, math.min(stop, stepper.finalTime))
		stepper.interruptGrace = 0
		if event or stop < stepper.finalTime then return event end
		resume()
	end
end

---Fires the next event, and all others at its time.
function stepper.stepInstant()
	local current = stepper.step() and stepper.schedule
	while current and schedule.step(current, current.now) do
		if native.monitor_interrupted() > 0 then return end
		poll()
	end
end

---The time of the run. Nil before its first event.
---@return number?
function stepper.now()
	local now = stepper.schedule and schedule.shown(stepper.schedule, stepper.schedule.now)
	return now ~= -math.huge and now or nil
end

return stepper
