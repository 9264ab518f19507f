-- The mean number of cells burnt, on 100 x 100 cells.
local function burnt(burns, parameters, cell)
	parameters.plots = false
	local sim = spades(simInit {
		modules = { "fireSpread" },
		times = { finalTime = burns },
		params = { fireSpread = parameters },
		objects = { landscape = CellularSpace { xdim = 100, instance = cell } },
	})
	local total = 0
	for _, count in ipairs(sim.nPixelsBurned) do
		total = total + count
	end
	return total / burns
end

return {
	certainFiresBurnNothingOrAll = function(unitTest)
		unitTest:assertEquals(burnt(2, { spreadprob = 0, nFires = 100 }), 100)
		unitTest:assertEquals(burnt(2, { spreadprob = 1 }), 10000)
		unitTest:assertEquals(burnt(1, { spreadprob = 0.05, persistprob = 1 }), 10000)
		unitTest:assertEquals(burnt(2, { spreadprob = 1, byPine = true }, Cell { percentPine = 0 }), 10)
	end,

	-- With the border, a cell has 7.88 neighbours on average.
	oneRoundReachesEachNeighbourOnce = function(unitTest)
		unitTest:assertEquals(burnt(1000, { spreadprob = 0.5, nFires = 1, its = 1 }), 1 + 7.88 * 0.5, 0.15)
	end,

	-- A burn has a deviation of 580 cells.
	theDefaultsBurn1290Cells = function(unitTest) unitTest:assertEquals(burnt(400, {}), 1290, 100) end,
}
