-- Caribou: how do three modules, written apart, run as one simulation?
--
-- This is the simulation of SpaDES's guide to modules. One module makes a landscape, one
-- burns it every ten years, and one moves caribou over it every month. Twenty years have
-- three burns and 240 moves, and on a torus no caribou is lost.
--
-- `terrars module samples modules` copies the modules out, to be read and changed.

local sim = simInit {
	modules = { "sampleModules" },
	times = { start = 0, finalTime = 20, timeunit = "year" },
	globals = { stackName = "landscape", burnStats = "nPixelsBurned" },
	params = {
		randomLandscapes = { nx = 100, ny = 100 },
		fireSpread = {
			nFires = 10,
			spreadprob = 0.225,
			returnInterval = 10,
			startTime = 0,
			plotInterval = 10,
		},
		caribouMovement = { N = 100, torus = true, plotInitialTime = 1 },
	},
}

spades(sim)

local east = 0
forEachAgent(sim.caribou, function(caribou) east = east + caribou.x end)
print("cells burnt: " .. table.concat(sim.nPixelsBurned, ", "))
print(string.format("caribou: %d, at a mean x of %.3f", #sim.caribou, east / math.max(#sim.caribou, 1)))
