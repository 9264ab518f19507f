-- Decides when the viewer's Play fires the next step. A step is all the events at one time.
--
-- Until the user chooses a speed, it is ten steps a second. Some models, such as a queue, have very
-- many steps between two updates of their pictures. Those go faster, at ten updates a second, but
-- not so fast that the whole run takes less than a minute.

local native = require("base.native")
local schedule = require("time.schedule")
local stepper = require("explore.stepper")

local subjectOf = require("time.event").subjectOf

local USUAL_PER_SECOND, SHORTEST_RUN_SECONDS = 10, 60

---When Play has fallen behind, it catches up by at most this many seconds.
local MAX_LAG = 0.1

local playSpeed = {
	---When the next step is due, as a reading of `native.monitor_clock`.
	due = 0,
	---The steps a second that suit the model, as far as it has gone.
	natural = USUAL_PER_SECOND,
}

---The schedule that is being measured, the time of its first step, and the steps since then.
local measured, start, steps = nil, 0, 0

---How much simulated time should pass in one second of Play.
local timePerSecond = 0

---The speed and the state of Play for which `due` was found.
local chosen, isPlaying = nil, false

---The simulated time between updates of the pictures, which is the shortest period of a Map or a
---Chart. If there is no such picture it is one unit of time, or zero for a run that has no final time.
---@param waiting Schedule
---@return number
local function picturePeriod(waiting)
	local least = math.huge
	for _, event in ipairs(schedule.pending(waiting.owner)) do
		local isPicture = subjectOf(event) == "Map" or subjectOf(event) == "Chart"
		if isPicture and event.period > 0 then least = math.min(least, event.period) end
	end
	return least < math.huge and least or stepper.finalTime < math.huge and waiting.scale or 0
end

---Counts a step, and estimates the natural speed from how many steps a unit of time has had.
local function measure()
	local current = stepper.schedule
	if not current then return end
	if current ~= measured then
		measured, start, steps = current, current.now, 0
		timePerSecond = math.min(
			USUAL_PER_SECOND * picturePeriod(current),
			(stepper.finalTime - start) / SHORTEST_RUN_SECONDS
		)
	elseif current.now > start then
		steps = steps + 1
		playSpeed.natural = math.max(timePerSecond * steps / (current.now - start), USUAL_PER_SECOND)
	end
end

---Notes the user's choices. A new speed, or a press of Play, takes effect at once.
---@param speed? number
---@param playing boolean
function playSpeed.choose(speed, playing)
	if speed ~= chosen or playing ~= isPlaying then playSpeed.due = native.monitor_clock() end
	chosen, isPlaying = speed, playing
end

---Notes a step that Play or Step has fired.
---@param now number When it started.
function playSpeed.noteStep(now)
	if not chosen then measure() end
	if chosen ~= 0 then
		playSpeed.due = math.max(playSpeed.due, now - MAX_LAG) + 1 / (chosen or playSpeed.natural)
	end
end

return playSpeed
