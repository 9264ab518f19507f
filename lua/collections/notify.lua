-- The `notify` method of everything that can be observed.

local check = require("base.check")
local object = require("base.object")

---Updates the observers of an object.
---@param self table
---@param time? number|Event
return function(self, time)
	if time ~= nil and object.kind(time) ~= "Event" then check.positive(1, time, true) end
	for _, observer in ipairs(rawget(self, "observers_") or {}) do
		observer:update(time)
	end
end
