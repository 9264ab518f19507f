-- The other shipped models, against known results.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

local run = t.run

test("a glider moves one cell diagonally every four steps", function()
	t.model("life")
	local function living(finalTime, shift)
		local world = run(Life { pattern = "glider", dim = 20, finalTime = finalTime }).world
		return t.visits(
			forEachCell,
			world:split("state").alive,
			function(cell) return { cell.x - shift, cell.y - shift } end
		)
	end
	equal(living(12, 3), living(0, 0))
	equal(#living(80, 0), 5)
	fails("density", Life, { density = 2 })
end)

test("wanting 30% similar neighbours ends with about 75%", function()
	t.model("schelling")
	local residents = run(Schelling {}).residents
	equal(residents:happy(), #residents)
	t.near(residents:similarity() / #residents, 0.75, 0.04)
	residents = run(Schelling { wanted = 0 }).residents
	t.near(residents:similarity() / #residents, 0.5, 0.03)
end)

test("wolves and sheep last together, and wolves starve alone", function()
	t.model("wolf_sheep")
	local both = run(WolfSheep {})
	equal({ #both.flock > 50, #both.pack > 20 }, { true, true })
	equal(#run(WolfSheep { sheep = { quantity = 0 }, finalTime = 50 }).pack, 0)
end)
