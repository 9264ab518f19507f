local SIDE, N = 100, 1000

local function herd(torus)
	return spades(simInit {
		modules = { "caribouMovement" },
		times = { finalTime = 0 },
		globals = { N = N, torus = torus, plots = false },
		objects = { landscape = CellularSpace { xdim = SIDE, instance = Cell { habitatQuality = 1 } } },
	})
end

-- The mean of what `measure` makes of each caribou's move and turn in some months.
local function mean(months, measure)
	local sim, before, sum = herd(true), {}, 0
	forEachAgent(
		sim.caribou,
		function(caribou) before[caribou] = { caribou.x, caribou.y, caribou.heading } end
	)
	spades(sim, { finalTime = months })
	forEachAgent(sim.caribou, function(caribou)
		local x, y, heading = table.unpack(before[caribou])
		local dx, dy =
			(caribou.x - x + SIDE / 2) % SIDE - SIDE / 2, (caribou.y - y + SIDE / 2) % SIDE - SIDE / 2
		sum = sum + measure(dx ^ 2 + dy ^ 2, math.rad(caribou.heading - heading))
	end)
	return sum / N
end

return {
	onlyATorusKeepsAll = function(unitTest)
		unitTest:assertEquals(#spades(herd(true), { finalTime = 60 }).caribou, N)
		unitTest:assert(#spades(herd(false), { finalTime = 60 }).caribou < 0.8 * N)
	end,

	theWalkFollowsTheory = function(unitTest)
		unitTest:assertEquals(mean(1, math.sqrt), 1.284, 0.003)
		unitTest:assertEquals(mean(1, function(_, turn) return math.cos(turn) end), 0.872, 0.02)
		unitTest:assertEquals(mean(12, function(squared) return squared end), 147.8, 6)
	end,
}
