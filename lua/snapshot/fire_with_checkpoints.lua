-- Fires a schedule's events, and stops between them whenever a checkpoint is due.

local host = require("base.host")
local native = require("base.native")
local schedule = require("time.schedule")
local service = require("base.service")

---When and how checkpoints are written.
---@class CheckpointTiming
---@field file string
---@field every? number In the schedule's own time.
---@field from number A time at which a checkpoint is due.
---@field save fun()

---@param self CheckpointTiming
---@param waiting Schedule
---@param finalTime number
return function(self, waiting, finalTime)
	local function stopIfAsked()
		if not native.monitor_must_stop() then return end
		self.save()
		local time = waiting.now > -math.huge and " at time " .. schedule.shown(waiting, waiting.now) or ""
		host.note("stopped" .. time .. "; '" .. self.file .. "' holds the run")
		service.stopAtCheckpoint()
	end

	service.deferStops(true)
	local next = native.queue_next(waiting.queue)
	while next < math.huge and native.time_is_due(next, finalTime) do
		local periods = self.every and math.ceil(native.time_tidy((next - self.from) / self.every))
		local due = periods and math.max(native.time_tidy(self.from + periods * self.every), next)
			or math.huge
		while schedule.step(waiting, math.min(due, finalTime)) do
			stopIfAsked()
		end
		if periods and native.time_is_due(due, finalTime) then self.save() end
		next = native.queue_next(waiting.queue)
	end
	service.deferStops(false)
	stopIfAsked()
end
