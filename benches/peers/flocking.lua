-- The outcome is the mean number of neighbours that a bird sees.
local SIZES = {
	small = { side = 100, birds = 200, vision = 5 },
	large = { side = 150, birds = 400, vision = 15 },
}

local random = Random()

require("support")(SIZES, function(model)
	local seen = 0
	local bird = Agent {
		speed = 1,
		separation = 1,
		vision = model.vision,
		cohere = 0.03,
		separate = 0.015,
		match = 0.05,

		init = function(self)
			local angle = 2 * math.pi * random:number()
			self.vx, self.vy = math.cos(angle), math.sin(angle)
		end,

		execute = function(self)
			local count, x, y = 0, 0, 0
			forEachAgentWithin(self, self.vision, function(other, dx, dy, distance)
				local pull = distance < self.separation and self.cohere - self.separate or self.cohere
				count, x, y =
					count + 1, x + pull * dx + self.match * other.vx, y + pull * dy + self.match * other.vy
			end)
			x, y = self.vx + x / math.max(count, 1), self.vy + y / math.max(count, 1)
			local length = math.sqrt(x * x + y * y)
			self.vx, self.vy, seen = x / length, y / length, seen + count
			self:moveBy(self.vx * self.speed, self.vy * self.speed)
		end,
	}
	local flock = Society { instance = bird, quantity = model.birds }
	Environment { ContinuousSpace { xdim = model.side, wrap = true }, flock }:createPlacement()
	Timer { Event { action = Group { target = flock, random = true } } }:run(100)
	return seen / 100 / model.birds
end)
