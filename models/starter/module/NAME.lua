-- NAME: counts the years. Replace its objects and events with your own.

defineModule {
	name = "NAME",
	version = "0.1.0",
	description = "Adds to a total every year.",
	timeunit = "year",

	parameters = {
		defineParameter { name = "rate", class = "number", default = 1, min = 0, desc = "Added each year." },
	},
	inputObjects = {
		expectsInput { name = "NAMETotal", class = "number", default = 0, desc = "The total at the start." },
	},
	outputObjects = {
		createsOutput { name = "NAMETotal", class = "number", desc = "The total so far." },
	},

	doEvent = {
		init = function(sim) sim:scheduleEvent(sim:time() + 1, "grow") end,

		grow = function(sim)
			sim.NAMETotal = sim.NAMETotal + sim:P().rate
			sim:scheduleEvent(sim:time() + 1, "grow")
		end,
	},
}
