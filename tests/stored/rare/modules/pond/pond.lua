local kept
defineModule {
	name = "pond",
	version = "1.0.0",
	timeunit = "month",
	timeframe = { from = 0, to = 30 },
	loadOrder = { after = { "other" } },
	parameters = {
		defineParameter { name = "rate", class = { "integer", "string" }, default = function() return 2 end, min = 0 },
	},
	inputObjects = {
		expectsInput { name = "rain", class = "number", optional = true },
		expectsInput { name = function() return "shade" end, class = "number", default = 3 },
	},
	outputObjects = { createsOutput { name = "fish", class = "integer" } },
	doEvent = {
		init = function(sim)
			sim.fish, sim.mod.draws, kept = 1, {}, sim:P()
			sim:scheduleEvent(6, "breed", "first")
			sim:scheduleConditionalEvent { type = "crowd", condition = function() return sim.fish > 30 end, maxTime = 99 }
		end,
		breed = function(sim)
			sim.fish = sim.fish * kept.rate + (sim.rain or 0) - sim.shade + 3
			table.insert(sim.mod.draws, Random():integer(1000))
			sim:scheduleEvent(sim:time() + 6, "breed")
		end,
		crowd = function(sim) print("crowded", sim:time(), table.concat(sim.mod.draws, " "), kept == sim:P()) end,
	},
}
