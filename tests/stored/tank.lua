-- The module of modules.lua. It must never change.

local fills = 0

defineModule {
	name = "tank",
	version = "1.0.0",
	timeunit = "month",
	parameters = { defineParameter { name = "rate", class = "number", default = 2 } },
	inputObjects = { expectsInput { name = "levels", class = "table" } },
	outputObjects = { createsOutput { name = "lake", class = "CellularSpace" } },
	doEvent = {
		init = function(sim)
			sim.lake = CellularSpace { xdim = 2, instance = Cell { depth = 12.5 } }
			sim.mod.chart = Chart { target = sim.lake, select = "depth" }
			sim:scheduleEvent(1, "fill")
			sim:scheduleConditionalEvent { type = "spill", condition = function() return fills == 50 end }
		end,
		fill = function(sim)
			assert(not (sim:time() == 40 and os.getenv("FAIL")))
			fills = fills + 1
			table.insert(sim.levels, sim:P().rate * Random():number())
			sim:scheduleEvent(sim:time() + 1, "fill")
		end,
		spill = function(sim) print("spilt", sim:time()) end,
		plot = function(sim) sim:plot { depth = sim.mod.chart } end,
	},
}
