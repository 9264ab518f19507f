-- Flocking: how do birds come to fly as one, with no leader?
--
-- Each of Reynolds's birds steers towards those that it sees, matches their heading, and
-- keeps clear of the nearest. Alignment is the length of the mean heading: about
-- 1 / sqrt(birds) for birds that ignore each other, and near 1 for a flock.

local COMPASS = { "east", "north", "west", "south" }

Flocking = Model {
	birds = Choice { min = 1, max = 1e7, step = 1, default = 300 },
	side = Choice { min = 1, default = 100 }, -- of the sky, which wraps, in steps of flight
	vision = Choice { min = 0, default = 8 },
	separation = Choice { min = 0, default = 2 }, -- the distance that a bird likes to keep
	cohere = 0.01, -- the weights of the three rules
	match = 0.3,
	separate = 0.1,
	finalTime = 300, -- steps
	random = true,

	init = function(model)
		local bird = Agent {
			init = function(self)
				local angle = Random():number(2 * math.pi)
				self.vx, self.vy = math.cos(angle), math.sin(angle)
			end,

			execute = function(self)
				local seen, x, y, awayX, awayY = 0, 0, 0, 0, 0
				forEachAgentWithin(self, model.vision, function(other, dx, dy, distance)
					seen = seen + 1
					x, y =
						x + model.cohere * dx + model.match * other.vx,
						y + model.cohere * dy + model.match * other.vy
					if distance < model.separation then
						awayX, awayY = awayX - dx, awayY - dy
					end
				end)
				x = self.vx + x / math.max(seen, 1) + model.separate * awayX
				y = self.vy + y / math.max(seen, 1) + model.separate * awayY
				local length = math.sqrt(x * x + y * y)
				if length > 0 then
					self.vx, self.vy = x / length, y / length
				end
				self:moveBy(self.vx, self.vy)
			end,

			heading = function(self)
				if math.abs(self.vx) > math.abs(self.vy) then return self.vx > 0 and "east" or "west" end
				return self.vy > 0 and "north" or "south"
			end,
		}
		model.sky = ContinuousSpace { xdim = model.side, wrap = true }
		model.flock = Society { instance = bird, quantity = model.birds }
		Environment { model.sky, model.flock }:createPlacement()

		function model.alignment() return math.sqrt(model.flock:vx() ^ 2 + model.flock:vy() ^ 2) / model.birds end
		local function report() print(string.format("alignment: %.3f", model.alignment())) end

		model.map = Map {
			target = model.flock,
			select = "heading",
			value = COMPASS,
			symbol = COMPASS,
			color = "Dark2",
			size = 1.2,
		}
		model.chart = Chart { target = model, select = "alignment", title = "Alignment" }
		model.timer = Timer {
			Event { action = Group { target = model.flock, random = true } },
			Event { action = model.map },
			Event { action = model.chart },
			Event { start = model.finalTime, priority = "low", action = report },
		}
	end,
}
