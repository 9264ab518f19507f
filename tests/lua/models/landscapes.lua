-- The shipped models that read and write spatial data.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

local run = t.run

test("a certain fire burns all, or, with a firebreak, one side", function()
	t.model("wildfire")
	Raster { xdim = 21, value = 100, west = 10, north = 500, resolution = 5 }:save("fuel.tif")
	local options = { fuel = "fuel.tif", dryness = 1, strikes = 1, finalTime = 1, output = "burns.tif" }
	equal({ run(Wildfire(options)).burnt, Raster { file = "burns.tif" }.north }, { 441, 500 })
	options.firebreak = true
	equal(belong(run(Wildfire(options)).burnt, { 10 * 21, 9 * 21, 10 * 21 + 1, 9 * 21 + 1 }), true)
	fails("no file", Wildfire, { fuel = "missing.tif" })
end)

test("the cleared area grows by the demand, outside the reserve", function()
	t.model("land_use")
	local model = LandUse { dim = 20, demand = 7, finalTime = 10, output = "result.geojson" }
	local before = model.region:cleared()
	run(model)
	local result = CellularSpace { file = "result.geojson" }
	t.near(result:cleared() - before, 70, 1e-9)
	equal(result:split("reserve")[1]:cleared(), 0)
end)
