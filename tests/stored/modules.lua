-- A simulation with a checkpoint of its own. It must never change.

local levels, saves = {}, 0
local function count() saves = saves + 1 end

local sim = simInit {
	modules = { "tank" },
	times = { finalTime = 5, timeunit = "year" },
	params = { tank = { plotInitialTime = 0, plotInterval = 6 } },
	objects = { levels = levels },
	outputs = {
		{ objectName = "levels", file = "levels.csv" },
		{ objectName = "levels", file = "counted", saveTime = { 1, 2, 4 }, fun = count },
		{ objectName = "lake", saveTime = 0 },
	},
	checkpoint = { interval = 3, file = "sim.ck", resume = true },
}
spades(sim)
count()
print(#levels, levels[1], levels[60], saves, #sim:completed(), sim.lake:depth())
