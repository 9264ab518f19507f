-- When Play fires the next step.
--
-- Until the user chooses a speed, it is ten steps a second. A model with very many steps between
-- changes of its pictures, as a queue has, goes faster: it shows ten changes a second, but takes at
-- least a minute in all.

local native = require("base.native")
local pilot = require("explore.pilot")
local schedule = require("time.schedule")

local USUAL, LEAST_SECONDS = 10, 60

---The most that Play makes up for when it has fallen behind, in seconds.
local MAX_LAG = 0.1

local pace = {
	---When the next step is, by the monitor's clock.
	due = 0,
	---The steps a second that suit the model, as far as it has gone.
	natural = USUAL,
}

---The schedule that is being measured, the time of its first step, and the steps since then.
local measured, start, steps = nil, 0, 0

---How much of its time should pass in a second.
local flow = 0

---The speed and the state of Play for which `due` was found.
local chosen, isPlaying = nil, false

---The time between changes of the pictures: the least period of a Map or a Chart. Without one it is
---a unit of time, or nothing if the run has no final time to get to.
---@param waiting Schedule
---@return number
local function picturePeriod(waiting)
	local least = math.huge
	for _, event in ipairs(schedule.pending(waiting.owner)) do
		local isPicture = event.subject_ == "Map" or event.subject_ == "Chart"
		if isPicture and event.period > 0 then least = math.min(least, event.period) end
	end
	return least < math.huge and least or pilot.finalTime < math.huge and waiting.scale or 0
end

local function measure()
	local current = pilot.schedule
	if not current then return end
	if current ~= measured then
		measured, start, steps = current, current.now, 0
		flow = math.min(USUAL * picturePeriod(current), (pilot.finalTime - start) / LEAST_SECONDS)
	elseif current.now > start then
		steps = steps + 1
		pace.natural = math.max(flow * steps / (current.now - start), USUAL)
	end
end

---Notes the user's choices. A new speed, or a press of Play, takes effect at once.
---@param speed? number
---@param playing boolean
function pace.choose(speed, playing)
	if speed ~= chosen or playing ~= isPlaying then pace.due = native.monitor_clock() end
	chosen, isPlaying = speed, playing
end

---Notes a step that Play or Step has fired.
---@param now number When it started.
function pace.count(now)
	if not chosen then measure() end
	if chosen ~= 0 then pace.due = math.max(pace.due, now - MAX_LAG) + 1 / (chosen or pace.natural) end
end

return pace
