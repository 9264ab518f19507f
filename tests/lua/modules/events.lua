local support = require("support")
local test, equal, fails, module, agenda =
	support.test, support.equal, support.fails, support.module, support.agenda

local function nothing() end

-- A module whose `tick` comes every `step` of its unit.
local function ticker(name, unit, step)
	local function again(sim) sim:scheduleEvent(sim:time() + step, "tick") end
	return module(name, { timeunit = unit, doEvent = { init = again, tick = again } })
end

local function runInit(init, more)
	return spades(
		simInit { modules = { module("m", { doEvent = { init = init, a = more or nothing, b = nothing } }) } }
	)
end

test("events go by time, then priority, then arrival", function()
	local sim = runInit(function(sim)
		sim:scheduleEvent(2, "a", "first")
		sim:scheduleEvent(1, "a", "last")
		sim:scheduleEvent(1, "b")
		sim:scheduleEvent(1, "a", 5)
		sim:scheduleEvent(false, "a")
		sim:scheduleEvent(1, "b", 4.5)
	end)
	equal(agenda(sim:completed()), "m.init@0 m.b@1 m.b@1 m.a@1 m.a@1 m.a@2")
	equal(
		support.visits(forEachElement, sim:completed(), function(_, row) return row.eventPriority end),
		{ 1, 4.5, 5, 5, 10, 1 }
	)
end)

test("week 52, month 12 and year 1 tie", function()
	local sim = simInit {
		modules = {
			ticker("y", "year", 1),
			ticker("w", "week", 1),
			ticker("m", "month", 1),
			ticker("t", "year", 0.1),
		},
		times = { start = 2000, finalTime = 2001, timeunit = "year" },
	}
	local rows = spades(sim):completed()
	equal(#rows, 4 + 1 + 52 + 12 + 10)
	equal(agenda { table.unpack(rows, #rows - 3) }, "y.tick@2001 t.tick@2001 m.tick@2001 w.tick@2001")
	equal({ sim:start("month"), sim:time("week"), sim:finalTime("day") }, { 24000, 2001 * 52, 2001 * 365.25 })
end)

test("the unit is the smallest of the modules', or else the year", function()
	equal(simInit({ modules = { ticker("y", "year", 1), ticker("d", "day", 1) } }):finalTime("hour"), 240)
	equal(simInit({ modules = { ticker("n", nil, 1) } }):finalTime("month"), 120)
end)

test("the clock ends at the final time, and going on equals one longer run", function()
	local function new(finalTime)
		return simInit { modules = { ticker("y", "year", 2) }, times = { finalTime = finalTime } }
	end
	local sim = spades(new(5))
	equal({ sim:time(), agenda(sim:events()) }, { 5, "y.tick@6" })
	equal(agenda(spades(sim, { finalTime = 8 }):completed()), agenda(spades(new(8)):completed()))
	fails("in the past", spades, sim, { finalTime = 7 })
	equal(runInit(nothing):time(), 10)
end)

test("a time within a billionth of now is now", function()
	equal(agenda(runInit(function(sim) sim:scheduleEvent(-1e-10, "a") end):completed()), "m.init@0 m.a@0")
end)

test("bad events are refused, with the module, event and time", function()
	local function refuses(text, ...)
		local arguments = table.pack(...)
		fails(
			text,
			runInit,
			function(sim) sim:scheduleEvent(3, "a") end,
			function(sim) sim:scheduleEvent(table.unpack(arguments, 1, 3)) end
		)
	end
	refuses("in the past, at year 2, in event 'a' of module 'm', at year 3", 2, "b")
	refuses("at time nil", nil, "b")
	refuses("at time nan", 0 / 0, "b")
	refuses('no event "plot"', 4, "plot")
	refuses('one of "first", "last", "normal"', 4, "b", "high")
	fails("only a module can", function() runInit(nothing):scheduleEvent(11, "a") end)
end)

test("a conditional event fires once, when its condition first holds inside its window", function()
	local function fired(window)
		window.type, window.condition = "alarm", function(sim) return sim:time() >= 3 end
		local init = function(sim) sim:scheduleConditionalEvent(window) end
		local sim = simInit {
			modules = { ticker("y", "year", 1), module("c", { doEvent = { init = init, alarm = nothing } }) },
		}
		return (
			agenda(spades(sim):completed())
				:gsub("%S+", function(word) return word:match("alarm@(.*)") or "" end)
				:gsub(" ", "")
		)
	end
	equal(
		{ fired {}, fired { minTime = 5 }, fired { maxTime = 3 }, fired { maxTime = 2.5 } },
		{ "3", "5", "3", "" }
	)
end)

test("a seeded event repeats its draws, and leaves the outer stream alone", function()
	local function draws(seed, count)
		local seen = {}
		local doEvent = {
			init = function(sim)
				for time = 1, count do
					sim:scheduleEvent(time, "burn")
				end
			end,
			burn = function() seen[#seen + 1] = Random():number() end,
		}
		Random { seed = 5 }
		spades(simInit { modules = { module("f", { doEvent = doEvent }) }, params = { f = { seed = seed } } })
		return seen, Random():number()
	end
	local seeded, after = draws({ burn = 7 }, 2)
	Random { seed = 7 }
	equal(seeded, { Random():number(), seeded[1] })
	equal(after, select(2, draws(nil, 0)))
	fails("did you mean 'burn'", draws, { brun = 7 }, 1)
end)

test("debug prints each event, and elapsedTime sums the completed", function()
	local sim = simInit { modules = { ticker("y", "year", 4) } }
	local lines = support.printed(function() spades(sim, { debug = true }) end)
	equal(lines, { "year 0: y init, priority 1", "year 4: y tick, priority 5", "year 8: y tick, priority 5" })
	local rows, sums = sim:completed(), sim:elapsedTime()
	equal({ #sums, sums[2].moduleName, sums[2].eventType }, { 2, "y", "tick" })
	support.near(sums[2].elapsed, rows[2].elapsed + rows[3].elapsed, 1e-12)
end)
