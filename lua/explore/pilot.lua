-- A run that goes only as far as it is told. The REPL and the viewer both steer one.
--
-- The script is a coroutine, which stops wherever it would run a Timer. The pilot fires
-- that Timer's events itself, and lets the script go on when they are done.

local errors = require("base.errors")
local ffi = require("ffi")
local frames = require("explore.frames")
local launch = require("model.launch")
local memory = require("base.memory")
local native = require("base.native")
local schedule = require("time.schedule")
local service = require("base.service")

---@class Pilot
---@field path? string
---@field thread? thread The script, until it ends.
---@field schedule? Schedule The latest that the script has run.
---@field finalTime number
---@field locals table<string, any> The script's top-level locals.
---@field slots table<string, integer> Their positions in its frame.
---@field level? integer That frame.
---@field patience number The seconds for which Ctrl-C waits for the end of an event.
---@field hasRepeated? boolean Whether an event that had done part of its work was made due again.
local pilot = { finalTime = 0, locals = {}, slots = {}, patience = 0 }

---@type Driver
local driver = {}

---Suspends the script wherever it would run a Timer.
function driver.drive(waiting, finalTime)
	if coroutine.running() ~= pilot.thread or not rawget(coroutine, "isyieldable")() then return end
	pilot.schedule = waiting
	coroutine.yield(pilot, finalTime)
end

---Sets what is called now and then while the model is busy, so that the viewer can answer its pages.
---@param attend? fun()
function pilot.attendWith(attend)
	driver.attend, memory.mustSurvive = attend, attend ~= nil
end

---The most turns of the model's loops between two checks for a stop. A thread of the host cuts the
---count short many times a second, which a compiled loop that calls nothing would never see.
local TURNS = 2e5
local turnsLeft = ffi.cast("int32_t *", service.countdown())

---If it fails, the count stays at its end, so a `pcall` of the model only leads to the next check.
local function checkForStop()
	if native.monitor_interrupted() > pilot.patience then errors.fail("interrupted") end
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
function pilot.readLocals()
	if not (pilot.thread and pilot.level) then return end
	for slot = 1, math.huge do
		local name, value = debug.getlocal(pilot.thread, pilot.level, slot)
		if not name then break end
		if name:find("^[%a_]") and not name:find("^terrars_") then
			pilot.locals[name], pilot.slots[name] = value, slot
		end
	end
end

---@param name string
---@param value any
function pilot.setLocal(name, value)
	pilot.locals[name] = value
	if not (pilot.thread and pilot.level) then return end
	debug.setlocal(pilot.thread, pilot.level, pilot.slots[name], value)
	jit.flush() -- Compiled code may hold the old value as a constant.
end

---Lets the script go on until its next run, or its end.
local function resume(...)
	local thread = pilot.thread --[[@as thread]]
	pilot.readLocals()
	local done, result, finalTime = coroutine.resume(thread, ...)
	pilot.level = nil
	if coroutine.status(thread) == "dead" then
		pilot.thread = nil
		if not done then error(errors.describe(result, thread)) end
		return
	elseif result ~= pilot then
		pilot.thread = nil
		errors.fail("attempt to yield from outside a coroutine")
	end

	pilot.finalTime = finalTime
	for level = 0, 200 do
		local info = debug.getinfo(thread, level, "S")
		if info and info.source == "@" .. pilot.path then pilot.level = level end
	end
	pilot.readLocals()
end

---Runs a script up to its first event.
---@param script {path: string, source: string, request: Request}
---@return boolean done
---@return Incident? problem
function pilot.start(script)
	pilot.path, pilot.thread = script.path, coroutine.create(frames.watched(launch.script))
	return pilot.attempt(resume, script.path, script.source, script.request, driver)
end

---Like `errors.attempt`. An event that fails or is interrupted is left due again.
---@param action function
---@return boolean done
---@return any ...
function pilot.attempt(action, ...)
	local results = table.pack(errors.attempt(frames.watched(action), ...))
	pilot.patience = 0
	if not results[1] then
		local paused = pilot.thread and pilot.schedule
		pilot.hasRepeated = pilot.hasRepeated or paused and paused.firing ~= nil
		schedule.abandon(paused)
	end
	return table.unpack(results, 1, results.n)
end

---Fires the next event, if it is due by `limit`.
---@param limit? number
---@return Event?
function pilot.step(limit)
	while pilot.thread do
		local stop = (limit or math.huge) * pilot.schedule.scale
		pilot.patience = 1
		local event = schedule.step(pilot.schedule, math.min(stop, pilot.finalTime))
		pilot.patience = 0
		if event or stop < pilot.finalTime then return event end
		resume()
	end
end

---Fires the next event, and all others at its time.
function pilot.instant()
	local current = pilot.step() and pilot.schedule
	while current and schedule.step(current, current.now) do
		if native.monitor_interrupted() > 0 then return end
		poll()
	end
end

---The time, once an event has happened.
---@return number?
function pilot.now()
	local now = pilot.schedule and schedule.shown(pilot.schedule, pilot.schedule.now)
	return now ~= -math.huge and now or nil
end

return pilot
