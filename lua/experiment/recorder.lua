-- Takes the readings of one run of a sweep or a calibration, at the times that were asked for.

local errors = require("base.errors")
local host = require("base.host")
local native = require("base.native")
local registry = require("model.registry")
local schedule = require("time.schedule")
local service = require("base.service")
local stream = require("random.stream")
local streams = require("language.streams")
local valueReader = require("experiment.value_reader")

require("experiment.files")

---@class Recording
---@field names string[] What to read, such as `herd.energy`.
---@field every? number The interval between readings, for `--every`.
---@field times number[] The times of the readings, for a calibration against observations.

local MAX_READINGS = 1e6
local EXITED = "the model has called os.exit"

---How Rust is told that a value is missing.
local NONE = 0 / 0

local warn = host.warn

---Hands each warning to the experiment too, which shows it once for all runs, on one line.
---@param incident Incident
---@diagnostic disable-next-line: duplicate-set-field
function host.warn(incident)
	local place = errors.prefix(incident.frames[1])
	service.noteWarning(place .. incident.message:gsub("\nhelp: ", "; "):gsub("\n", " "))
	warn(incident)
end

---The multiple of `every` at which readings start. That is zero, unless the clock is already set or
---the first event is far from zero, as in a model that runs from 2000 to 2030.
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
		readers[at] = valueReader(name)
	end
	local subject, followed, series, index, latest = nil, nil, {}, 1, nil

	---Why the run counts as failed, though it has ended without an error.
	local flaw

	---A NaN fails the run if the experiment depends on it: at an observed time in a calibration, and
	---at the end in a sweep. At other times of a sweep it is only a warning.
	---@param name string
	---@param isFinal boolean
	local function noteNaN(name, isFinal)
		if isFinal == (times[1] == nil) then
			flaw = flaw or ("'" .. name .. "' is NaN, which is not a number")
		elseif not isFinal then
			service.noteWarning("'" .. name .. "' is NaN at some times, which the means leave out")
		end
	end

	---Appends the present value of each name to a list.
	local function read(into, isFinal)
		for at = 1, #readers do
			local value = readers[at](subject, isFinal)
			if value ~= value then noteNaN(recording.names[at], isFinal) end
			into[#into + 1] = value == nil and NONE or value
		end
		return into
	end

	---Fires events up to each time of a reading. If a script runs several Timers, the last one counts.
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
			stream.undoingDraws(read, series, false)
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
