-- Wildfire: how much of a landscape burns, and does a firebreak help?
--
-- Fire spreads from a few strikes over a GeoTIFF of fuel, with a chance that grows
-- with each cell's fuel. Lakes have no data, and never burn. Without `fuel`, the
-- model makes a landscape of its own.

local random = Random()

-- Patchy fuel from 0 to 100, on 30 m cells in central Brazil, with lakes in the hollows.
local function makeLandscape(file, dim)
	local noise = Raster {
		xdim = dim,
		value = function() return random:number() end,
		west = 190000,
		north = 8260000,
		resolution = 30,
		crs = "EPSG:32723",
	}
	local smooth = noise:focal("mean", { radius = 4 }):focal("mean", { radius = 4 })
	local fuel = (50 + 20 * (smooth - smooth:mean()) / smooth:sd()):atMost(100)
	fuel:where(fuel:gt(20)):as("byte"):save(file)
	return file
end

Wildfire = Model {
	fuel = "", -- a raster of fuel, from 0 to 100
	dim = Choice { min = 20, max = 10000, step = 1, default = 300 }, -- cells per side, without a file
	dryness = Choice { min = 0, max = 1, default = 0.5 }, -- chance of catching at full fuel
	strikes = Choice { min = 1, max = 1000, step = 1, default = 3 }, -- a year
	firebreak = false, -- whether a bare strip runs from north to south
	output = "", -- a .tif or .asc for the number of times that each cell burnt
	finalTime = 5, -- years
	random = true,

	init = function(model)
		local file = model.fuel ~= "" and model.fuel
			or makeLandscape(Directory { tmp = true } .. "fuel.tif", model.dim)
		model.full = Raster { file = file }
		if model.firebreak then
			model.full = model.full:map(
				function(fuel, x) return math.abs(x - model.full.xdim / 2) < 1 and 0 or fuel end
			)
		end
		model.load, model.burns, model.burnt = model.full, model.full * 0, 0
		model.map = Map {
			target = function() return model.load end,
			min = 0,
			max = 100,
			color = "YlGn",
			background = "lightBlue",
			title = "Fuel",
		}
		model.chart = Chart {
			target = model,
			select = "burnt",
			style = "sticks",
			width = 8,
			title = "Cells burnt",
			xLabel = "Year",
		}
		model.map:update(0)
	end,

	execute = function(model, event)
		local strikes = {}
		for at = 1, model.strikes do
			strikes[at] = { random:integer(model.load.xdim - 1), random:integer(model.load.ydim - 1) }
		end
		local burning = (model.load / 100 * model.dryness):spread { from = strikes }:gt(0)

		-- Fire takes all the fuel, and a fifth grows back each year.
		model.load = (model.load * burning:eq(0) + model.full / 5):atMost(model.full)
		model.burns, model.burnt = model.burns + burning, burning:sum()
		model.map:update()
		model.chart:update()
		print(
			string.format(
				"year %d: %d cells burnt, in %d scars",
				event:getTime(),
				model.burnt,
				select(2, burning:patches())
			)
		)
		if event:getTime() == model.finalTime and model.output ~= "" then model.burns:save(model.output) end
	end,
}
