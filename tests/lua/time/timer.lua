-- Timer and Event.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

local function recorder(log, name, options)
	options.action = function(event) table.insert(log, name .. event:getTime()) end
	return Event(options)
end

test("decimal periods reach their end, and tie with other periods by priority", function()
	local log = {}
	Timer { recorder(log, "a", { period = 0.1 }), recorder(log, "b", { period = 0.3, priority = 1 }) }:run(
		0.3
	)
	equal(log, { "a0.1", "a0.2", "a0.3", "b0.3" })
end)

test("small periods advance without drift", function()
	local function lastOf(period, finalTime)
		local count, last = 0, nil
		Timer {
			Event {
				period = period,
				action = function(event)
					count, last = count + 1, event:getTime()
				end,
			},
		}:run(finalTime)
		return { count, last }
	end
	equal(lastOf(1e-6, 1), { 1000000, 1 })
	equal(lastOf(1 / 12, 3), { 36, 3 })
	fails("too small", function()
		Timer { Event { start = 1e9, period = 1e-9, action = function() end } }:run(2e9)
	end)
end)

test("config moves a waiting event", function()
	local log = {}
	local late, urgent =
		recorder(log, "late", { start = 9, period = false }), recorder(log, "urgent", { start = 3 })
	local timer = Timer { recorder(log, "first", { start = 3 }), late, urgent }
	late:config { time = 2 }
	urgent:config { priority = "high" }
	equal(timer:getEvents()[1], late)
	timer:run(3)
	equal(log, { "late2", "urgent3", "first3" })
end)

test("inside its action, an event's next time is its new time plus its new period", function()
	local timer = Timer { Event { action = function(event) event:config { time = 10, period = 5 } end } }
	timer:run(1)
	equal(timer.events[1].time, 15)
end)

test("an action can queue its own event again", function()
	local times = {}
	local function action(event, timer)
		table.insert(times, event:getTime())
		event:config { time = 2 * event:getTime() }
		timer:add(event)
	end
	Timer { Event { action = action } }:run(10)
	equal(times, { 1, 2, 4, 8 })
end)

test("the past and NaN are refused, and the queue stays whole", function()
	local event = Event { action = function() end }
	local timer = Timer { event }
	timer:run(5)
	fails("already 5", timer.add, timer, { start = 4, action = print })
	fails("already 5", event.config, event, { time = 4 })
	fails("finite", Event, { start = 0 / 0, action = print })
	fails("finite", event.config, Event { action = print }, { time = 0 / 0 })
	fails("already 5", timer.run, timer, 2)
	fails("must be a time", timer.run, timer, 0 / 0)
	equal({ #timer, event:getTime(), event:getParent() }, { 1, 6, timer })
	timer:reset()
	timer:add { start = 4, action = print }
	equal(#timer, 2)
end)

test("an event starts at its period, with a priority that depends on its action", function()
	local event, cells = Event { period = 4, action = print }, Event { action = CellularSpace { xdim = 1 } }
	equal({ event:getTime(), event:getPeriod(), event:getPriority(), cells:getPriority() }, { 4, 4, 0, -5 })
	fails("did you mean 'period'", Event, { peroid = 2, action = print })
	fails("did you mean 'high'", Event, { priority = "hihg", action = print })
end)

test("cells synchronize, societies deliver and groups rebuild before they execute", function()
	local log = {}
	local cell = Cell { n = 1, execute = function(self) table.insert(log, "past" .. self.past.n) end }
	local society = Society {
		quantity = 1,
		instance = Agent {
			ready = false,
			on_message = function(self) self.ready = true end,
			execute = function(self) table.insert(log, tostring(self.ready)) end,
		},
	}
	local ready = Group { target = society, select = function(agent) return agent.ready end }
	society:get(1):message { receiver = society:get(1), delay = 2 }
	Timer {
		Event { period = 2, action = society },
		Event { period = 2, action = ready },
		Event { period = 2, action = cell },
	}:run(2)
	equal(log, { "past1", "true", "true" })
end)

test("the event of an agent ends with its death", function()
	local timer = Timer { Event { action = Agent { execute = function(self) self:die() end } } }
	timer:run(5)
	equal(#timer, 0)
end)

test("an Environment run in parts equals one longer run", function()
	local function run(...)
		local log = {}
		local environment = Environment {
			Timer { recorder(log, "once", { period = false, start = 1 }), recorder(log, "a", { period = 2 }) },
			Environment { Timer { recorder(log, "b", {}) } },
		}
		for _, finalTime in ipairs { ... } do
			environment:run(finalTime)
			equal(environment:getTime(), finalTime)
		end
		return log
	end
	equal(run(4), { "once1", "b1", "a2", "b2", "b3", "a4", "b4" })
	equal(run(2, 4), run(4))
end)

test("during an Environment's run its Timers tell the time and take events", function()
	local log, timer, environment = {}, Timer(), Environment {}
	timer:add {
		start = 2,
		period = false,
		action = function()
			table.insert(log, timer:getTime())
			timer:add(recorder(log, "timer", { start = 3, period = false }))
			environment:add(recorder(log, "environment", { start = 4 }))
		end,
	}
	environment:add(timer)
	environment:run(4)
	equal(log, { 2, "timer3", "environment4" })
end)

test("a Timer that has run in an Environment can go on alone", function()
	local log = {}
	local mine = Timer { recorder(log, "mine", {}) }
	local environment = Environment { mine, Timer { recorder(log, "other", {}) } }
	environment:run(1)
	equal(#mine, 1)
	mine:run(2)
	equal(log, { "mine1", "other1", "mine2" })
	environment:run(3)
	equal(log, { "mine1", "other1", "mine2", "other2", "mine3", "other3" })
end)

test("an Environment refuses to add a number", function()
	local environment = Environment {}
	fails("not 5", environment.add, environment, 5)
end)
