-- Rumour: how fast does news spread from neighbour to neighbour?
--
-- Change the rules below to ask your own question. `terrars run FILE --params`
-- lists the parameters, and `--set chance=0.5` changes one.

Rumour = Model {
	chance = Choice { min = 0, max = 1, default = 0.2 }, -- of hearing it from one neighbour in a step
	dim = 40, -- cells per side
	finalTime = 30, -- steps

	init = function(model)
		local listens = Random { p = model.chance }

		local person = Cell {
			knows = false,
			execute = function(self)
				forEachNeighbor(self, function(neighbor)
					if neighbor.past.knows and listens:sample() then self.knows = true end
				end)
			end,
		}

		model.town = CellularSpace { xdim = model.dim, instance = person }
		model.town:createNeighborhood()
		model.town:sample().knows = true

		local function report(event)
			print(
				"step " .. event:getTime() .. ": " .. model.town:knows() .. " of " .. #model.town .. " know"
			)
		end

		model.map = Map {
			target = model.town,
			select = "knows",
			value = { true, false },
			color = { "orange", "lightGray" },
		}
		model.chart = Chart { target = model.town, select = "knows" }

		model.timer = Timer {
			Event { action = model.map },
			Event { action = model.chart },
			Event { action = model.town },
			Event { period = 5, action = report },
		}
	end,
}
