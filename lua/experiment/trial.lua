-- One run of a sweep or a calibration: what it records, and when.

local native = require("base.native")
local reading = require("experiment.reading")
local report = require("base.report")
local schedule = require("time.schedule")
local service = require("base.service")
local session = require("base.session")
local stream = require("random.stream")

require("experiment.files")

---@class Recording
---@field names string[]
---@field every? number
---@field times number[]

local MAX_READINGS = 1e6
local EXITED = "the model has called os.exit"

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

---Runs a script, and hands its readings to Rust.
---@param recording Recording
---@param run fun()
---@return {isRandom: boolean}
return function(recording, run)
	local readers, every, times = {}, recording.every, recording.times
	for at, name in ipairs(recording.names) do
		readers[at] = reading(name)
	end
	local subject, followed, series, index, latest = nil, nil, {}, 1, nil

	local function read(into, isFinal)
		for at = 1, #readers do
			into[#into + 1] = readers[at](subject, isFinal)
		end
		return into
	end

	function session.pause(waiting, finalTime)
		subject = session.instance
		if waiting ~= followed then
			followed, series, latest = waiting, {}, nil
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
				report.usage("a run cannot have more than a million readings", "give a longer --every")
			end
			schedule.fireUntil(waiting, math.min(due, finalTime))
			series[#series + 1], index, latest = time, index + 1, due
			stream.aside(read, series, false)
		end
	end

	local status
	rawset(_G.os, "exit", function(code)
		status = (code == nil or code == true) and 0 or code
		error(EXITED .. "(" .. tostring(code) .. ")", 2)
	end)
	local done, incident = report.attempt(run)
	if not done and status ~= 0 then error(incident) end
	if times[index] then
		report.usage(
			"the run ends before time " .. times[index] .. ", which is observed",
			"give the model a later finalTime"
		)
	end
	local isRandom = stream.isUsed()
	service.keepReadings(read({}, true), series)
	return { isRandom = isRandom }
end
