-- Runoff: where does the rain on a landscape end up?
--
-- From the highest cell down, water flows to the neighbour whose surface is lowest, until
-- the two are level. What reaches the south edge runs into the sea. Rivers and lakes form,
-- and no water is lost: the rain equals what stays plus what runs off.

Runoff = Model {
	rain = Choice { min = 0, max = 1, default = 0.01 }, -- metres a step
	dim = Choice { min = 5, max = 3000, step = 1, default = 80 }, -- cells per side
	finalTime = 60, -- steps
	random = true,

	init = function(model)
		local noise = Raster { xdim = model.dim, value = function() return Random():number() end }
		local hills = noise:focal("mean", { radius = 3 }):focal("mean", { radius = 3 })
		model.fallen, model.drained = 0, 0

		local cell = Cell {
			water = 0,
			init = function(self) self.height = 0.25 * self.y + 80 * hills:get(self.x, self.y) end,
			surface = function(self) return self.height + self.water end,

			execute = function(self)
				self.water, model.fallen = self.water + model.rain, model.fallen + model.rain
				local lowest = self
				forEachNeighbor(self, function(neighbor)
					if neighbor:surface() < lowest:surface() then lowest = neighbor end
				end)
				local flow = math.min(self.water, (self:surface() - lowest:surface()) / 2)
				self.water, self.passed = self.water - flow, math.min(self.water, 100 * model.rain)
				lowest.water = lowest.water + flow
				if self.y == 0 then
					model.drained, self.water = model.drained + self.water, 0
				end
			end,
			passed = 0, -- the water that it held at its turn, up to the top of the legend
		}
		model.land = CellularSpace { xdim = model.dim, instance = cell }
		model.land:createNeighborhood()

		local function report()
			local text = "rain: %.2f = %.2f on the land + %.2f in the sea"
			print(text:format(model.fallen, model.land:water(), model.drained))
		end

		model.map = Map {
			target = model.land,
			select = "passed",
			min = 0,
			max = 1e-9 + 100 * model.rain,
			slices = 8,
			color = "Blues",
			title = "Water, in metres",
		}
		model.chart = Chart {
			target = model,
			select = { "fallen", "drained" },
			title = "Rain and runoff",
			yLabel = "Metres over one cell",
		}
		model.timer = Timer {
			Event { action = Trajectory { target = model.land, greater = greaterByAttribute("height", ">") } },
			Event { action = model.map },
			Event { action = model.chart },
			Event { start = model.finalTime, priority = "low", action = report },
		}
	end,
}
