-- The outcome is the number of moves.
local SIZES = {
	small = { side = 40, agents = 1000, radius = 1, needed = 3 },
	large = { side = 100, agents = 8000, radius = 2, needed = 8 },
}

require("support")(SIZES, function(model)
	local town, moves = CellularSpace { xdim = model.side }, 0
	town:createNeighborhood { strategy = "mxn", m = 2 * model.radius + 1 }

	local resident = Agent {
		happy = false,
		execute = function(self)
			-- The window holds its own centre, and so the agent itself.
			if self:countNeighborAgents(self.parent) - 1 >= model.needed then
				self.happy = true
			else
				self:move(town:sampleEmpty())
				moves = moves + 1
			end
		end,
	}
	local reds = Society { instance = resident { group = 1 }, quantity = model.agents / 2 }
	local blues = Society { instance = resident { group = 2 }, quantity = model.agents / 2 }
	Environment { town, reds, blues }:createPlacement()

	local everyone = Group { target = reds }
	forEachAgent(blues, function(agent) everyone:add(agent) end)
	for _ = 1, 20 do
		everyone:randomize()
		everyone:execute()
	end
	return moves
end)
