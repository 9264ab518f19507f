-- Land use: where does a yearly demand for farmland clear the forest?
--
-- Each year the demand goes to the parcels of a Shapefile that are most attractive:
-- near a road, and beside cleared land. Reserves are never cleared. The cleared area
-- grows by exactly the demand. Without `parcels`, the model makes a region of its own.

-- Parcels of one square kilometre, crossed by a road, with a reserve in the north-east.
local function makeRegion(file, dim)
	local road = Raster {
		xdim = dim,
		value = function(x, y) return y == round(dim / 3 + dim / 8 * math.sin(x / 6)) end,
		west = 600000,
		north = 9500000,
		resolution = 1000,
		crs = "EPSG:31981",
	}
	local parcel = Cell {
		init = function(self)
			self.reserve = math.sqrt((self.x - 0.7 * dim) ^ 2 + (self.y - 0.55 * dim) ^ 2) < dim / 6 and 1
				or 0
			self.cleared = self.road + self.reserve == 0 and 0.5 or 0
		end,
	}
	local kilometres = road:distance() / 1000
	kilometres
		:toCellularSpace { attrname = "road", instance = parcel }
		:save(file, { "road", "cleared", "reserve" })
	return file
end

LandUse = Model {
	parcels = "", -- a Shapefile with `road` (km), `cleared` (0 to 1) and `reserve` (0 or 1)
	dim = Choice { min = 10, max = 1000, step = 1, default = 60 }, -- parcels per side, without a file
	demand = Choice { min = 0, default = 40 }, -- km² a year
	output = "", -- a .shp or .geojson for the result
	finalTime = 25, -- years
	random = true,

	init = function(model)
		local luck = Random { min = 0, max = 0.3 }
		local parcel = Cell {
			appeal = 0,
			init = function(self) self.km2 = self:area() / 1e6 end,
			judge = function(self)
				local around = 0
				forEachNeighbor(
					self,
					function(neighbor, weight) around = around + weight * neighbor.cleared end
				)
				self.appeal = around + 1 / (1 + self.road) + luck:sample()
			end,
		}

		local file = model.parcels ~= "" and model.parcels
			or makeRegion(Directory { tmp = true } .. "region.shp", model.dim)
		model.region = CellularSpace { file = file, instance = parcel }
		model.region:createNeighborhood { strategy = "borders" }
		model.frontier = Trajectory {
			target = model.region,
			select = function(self) return self.reserve == 0 and self.cleared < 1 end,
			greater = greaterByAttribute("appeal", ">"),
		}
		model.cleared = 0
		forEachCell(model.region, function(self) model.cleared = model.cleared + self.cleared * self.km2 end)
		model.map = Map {
			target = model.region,
			select = "cleared",
			min = 0,
			max = 1,
			slices = 4,
			color = { "darkGreen", "#f2d98d" },
			title = "Share cleared",
		}
		model.map:update(0)
	end,

	execute = function(model, event)
		model.region:judge()
		model.frontier:rebuild()
		local wanted = model.demand
		forEachCell(model.frontier, function(parcel)
			local taken = math.min(wanted, 0.5 * parcel.km2, (1 - parcel.cleared) * parcel.km2)
			parcel.cleared, model.cleared, wanted =
				parcel.cleared + taken / parcel.km2, model.cleared + taken, wanted - taken
			return wanted > 0
		end)

		model.map:update()
		if event:getTime() < model.finalTime then return end
		print(string.format("cleared: %.1f of %.0f km²", model.cleared, model.region:km2()))
		if model.output ~= "" then model.region:save(model.output, { "road", "cleared", "reserve" }) end
	end,
}
