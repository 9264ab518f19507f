-- Life: what grows from Conway's two rules?
--
-- A living cell survives with two or three living neighbours, and a dead one comes
-- alive with exactly three. Given time, a random soup settles at 3% alive. A glider keeps
-- its shape, and moves one cell diagonally every four steps.

local GLIDER = { { 1, 0 }, { 2, 1 }, { 0, 2 }, { 1, 2 }, { 2, 2 } }

Life = Model {
	pattern = Choice { "soup", "glider" },
	density = Choice { min = 0, max = 1, default = 0.3 }, -- share of a soup that starts alive
	dim = Choice { min = 5, max = 5000, step = 1, default = 100 }, -- cells per side of the torus
	finalTime = 200, -- steps
	random = true,

	init = function(model)
		local density = model.pattern == "soup" and model.density or 0
		local cell = Cell {
			state = Random { alive = density, dead = 1 - density },

			execute = function(self)
				local alive = 0
				forEachNeighbor(self, function(neighbor)
					if neighbor.past.state == "alive" then alive = alive + 1 end
				end)
				local lives = alive == 3 or (alive == 2 and self.past.state == "alive")
				self.state = lives and "alive" or "dead"
			end,
		}

		model.world = CellularSpace { xdim = model.dim, instance = cell }
		model.world:createNeighborhood { wrap = true }
		for _, point in ipairs(model.pattern == "glider" and GLIDER or {}) do
			model.world:get(point[1], point[2]).state = "alive"
		end

		local function report() print("alive: " .. (model.world:state().alive or 0) .. " of " .. #model.world) end

		model.map = Map {
			target = model.world,
			select = "state",
			value = { "alive", "dead" },
			color = { "#1b5e20", "white" },
		}

		model.timer = Timer {
			Event { action = model.world },
			Event { action = model.map },
			Event { start = model.finalTime, priority = "low", action = report },
		}
	end,
}
