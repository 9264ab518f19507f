-- What TerraME's FAQ says about Timer and Event.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

test("events fire by time, then priority, then by which was queued for that time first", function()
	local order = ""
	local function say(letter, options)
		options.action = function() order = order .. letter end
		return Event(options)
	end
	Timer {
		say("A", { start = 2, period = 2, priority = "high" }),
		say("B", {}),
		say("C", { start = 2, period = 3, priority = "low" }),
		say("D", { period = 2 }),
	}:run(4)
	equal(order, "B" .. "ADBC" .. "B" .. "ADB")
end)

test("an event that returns false is dropped, and a Timer with none stops early", function()
	local times = {}
	local timer = Timer {
		Event {
			action = function(event)
				table.insert(times, event:getTime())
				return event:getTime() <= 1
			end,
		},
	}
	timer:run(10)
	equal({ times, timer:getTime(), #timer }, { { 1, 2 }, 2, 0 })
end)

test("clear stops a run, but the clearing event must return false too", function()
	local function lastTime(result)
		local timer = Timer {
			Event { action = function() end },
			Event {
				start = 3,
				action = function(_, own)
					own:clear()
					return result
				end,
			},
		}
		timer:run(10)
		return timer:getTime()
	end
	equal({ lastTime(false), lastTime(nil) }, { 3, 10 })
end)

test("an action can schedule a delayed one, so a shower overshoots", function()
	local warmth = 0
	local function warm()
		warmth = warmth + 1
		return false
	end
	Timer {
		Event {
			action = function(event, timer)
				if warmth < 1 then timer:add { start = event:getTime() + 5, action = warm } end
			end,
		},
	}:run(20)
	equal(warmth, 5)
	fails("action", Event, {})
end)
