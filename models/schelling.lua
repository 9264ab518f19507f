-- Schelling: can a mild wish for similar neighbours segregate a city?
--
-- Two groups of residents start mixed. Whoever has too small a share of neighbours
-- from their own group moves to a random empty home. Wanting only 30% ends with
-- about 75%, where chance would give 50%.

Schelling = Model {
	wanted = Choice { min = 0, max = 1, default = 0.3 }, -- least share of similar neighbours
	occupied = Choice { min = 0.01, max = 0.99, default = 0.9 }, -- share of homes
	dim = Choice { min = 10, max = 3000, step = 1, default = 50 }, -- homes per side of the torus
	finalTime = 50, -- rounds
	random = true,

	init = function(model)
		local resident = Agent {
			group = Random { "orange", "blue" },
			happy = false,
			similarity = 0,

			look = function(self)
				local neighbors, alike = 0, 0
				forEachNeighborAgent(self, function(other)
					neighbors = neighbors + 1
					if other.group == self.group then alike = alike + 1 end
				end)
				self.similarity = neighbors > 0 and alike / neighbors or 1
				self.happy = self.similarity >= model.wanted
			end,

			execute = function(self)
				self:look()
				if self.happy then return end
				self:move(model.city:sampleEmpty())
			end,
		}

		model.city = CellularSpace { xdim = model.dim }
		model.city:createNeighborhood { wrap = true }
		model.residents = Society { instance = resident, quantity = math.floor(model.occupied * #model.city) }
		Environment { model.city, model.residents }:createPlacement()

		local function report()
			model.residents:look()
			print("happy: " .. model.residents:happy() .. " of " .. #model.residents)
			print(
				string.format(
					"similar neighbours: %.1f%%",
					100 * model.residents:similarity() / #model.residents
				)
			)
		end

		model.residents:look()
		model.map = Map {
			target = model.residents,
			select = "group",
			value = { "orange", "blue" },
			color = { "orange", "#0072b2" },
			symbol = "square",
			size = 1.3,
		}
		model.chart = Chart { target = model.residents, select = "happy", yLabel = "Residents" }

		model.timer = Timer {
			Event { action = model.map },
			Event { action = model.chart },
			Event { action = Group { target = model.residents, random = true } },
			Event { start = model.finalTime, priority = "low", action = report },
		}
	end,
}
