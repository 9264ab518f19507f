-- One run of a sweep or a calibration: what it records, and when.

local errors = require("base.errors")
local host = require("base.host")
local native = require("base.native")
local reading = require("experiment.reading")
local registry = require("model.registry")
local schedule = require("time.schedule")
local service = require("base.service")
local stream = require("random.stream")
local streams = require("base.streams")

require("experiment.files")

---@class Recording
---@field names string[]
---@field every? number
---@field times number[]

local MAX_READINGS = 1e6
local EXITED = "the model has called os.exit"

---How Rust is told that a value is missing.
local NONE = 0 / 0

local warn = host.warn

---The experiment shows each warning once, on one line.
---@param incident Incident
---@diagnostic disable-next-line: duplicate-set-field
function host.warn(incident)
	local frame = incident.frames[1]
	local place = frame and frame.path .. ":" .. frame.line .. ": " or ""
	service.noteWarning(place .. incident.message:gsub("\nhelp: ", "; "):gsub("\n", " "))
	warn(incident)
end

---The multiple of `every` at which readings start: zero, unless the clock is more like a calendar.
---@param waiting Schedule
---@param finalTime number
---@param every number
---@return integer
local function firstMultiple(waiting, finalTime, every)
	if waiting.now > -math.huge then
		return math.ceil(native.time_tidy(schedule.shown(waiting, waiting.now) / every))
	end
	local first = native.queue_next(waiting.queue)
	if first >= 0 and (first <= finalTime / 2 or first <= every or first == math.huge) then return 0 end
	return math.floor(native.time_tidy(first / every))
end

---A driver that takes the readings of a run, and hands them to Rust.
---@param recording Recording
---@return Driver
return function(recording)
	local readers, every, times = {}, recording.every, recording.times
	for at, name in ipairs(recording.names) do
		readers[at] = reading(name)
	end
	local subject, followed, series, index, latest = nil, nil, {}, 1, nil

	local flaw

	---A NaN spoils the run if it is among what the experiment is after: the observed times, or else the end.
	---@param name string
	---@param isFinal boolean
	local function noteNaN(name, isFinal)
		if isFinal == (times[1] == nil) then
			flaw = flaw or ("'" .. name .. "' is NaN, which is not a number")
		elseif not isFinal then
			service.noteWarning("'" .. name .. "' is NaN at some times, which the means leave out")
		end
	end

	local function read(into, isFinal)
		for at = 1, #readers do
			local value = readers[at](subject, isFinal)
			if value ~= value then noteNaN(recording.names[at], isFinal) end
			into[#into + 1] = value == nil and NONE or value
		end
		return into
	end

	local function drive(waiting, finalTime)
		subject = registry.instance
		if waiting ~= followed then
			followed, series, latest, flaw = waiting, {}, nil, nil
			index = every and firstMultiple(waiting, finalTime, every) or 1
		end
		while true do
			local time = every and native.time_tidy(index * every) or times[index]
			local due = time and native.time_tidy(time * waiting.scale)
			if not due or not native.time_is_due(due, finalTime) then return end
			if every and latest and latest >= waiting.now and native.queue_pending(waiting.queue) == 0 then
				return
			end
			if #series >= MAX_READINGS * (#readers + 1) then
				errors.usage("a run cannot have more than a million readings", "give a longer --every")
			end
			schedule.fireUntil(waiting, math.min(due, finalTime))
			series[#series + 1], index, latest = time, index + 1, due
			stream.aside(read, series, false)
		end
	end

	---@param runScript fun()
	---@return {isRandom: boolean, flaw?: string}
	local function run(runScript)
		local status
		rawset(_G.os, "exit", function(code)
			status = (code == nil or code == true) and 0 or code
			error(EXITED .. "(" .. tostring(code) .. ")", 2)
		end)
		local done, incident = errors.attempt(runScript)
		if not done and status ~= 0 then error(incident) end
		if times[index] then
			errors.usage(
				"the run ends before time " .. times[index] .. ", which is observed",
				"give the model a later finalTime"
			)
		end
		local isRandom = stream.isUsed()
		service.keepReadings(read({}, true), series)
		streams.finish()
		return { isRandom = isRandom, flaw = flaw }
	end

	return { run = run, drive = drive }
end
