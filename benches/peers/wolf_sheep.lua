-- The outcome is the mean number of animals over the steps.
local SIZES = {
	small = { side = 25, sheep = 60, wolves = 40, regrowth = 20, lambs = 0.2, cubs = 0.1 },
	large = { side = 100, sheep = 1000, wolves = 500, regrowth = 10, lambs = 0.4, cubs = 0.2 },
}

local random = Random()

require("support")(SIZES, function(model)
	local field = CellularSpace {
		xdim = model.side,
		instance = Cell {
			init = function(self)
				self.countdown = random:number() < 0.5 and 0 or random:integer(1, model.regrowth)
			end,
			grow = function(self) self.countdown = math.max(self.countdown - 1, 0) end,
		},
	}
	field:createNeighborhood()

	local function dieOrBreed(animal, least)
		if animal.energy < least then
			animal:die()
		elseif random:number() < animal.fertility then
			animal.energy = animal.energy / 2
			animal:reproduce().energy = animal.energy
		end
	end

	local flock = Society {
		quantity = model.sheep,
		instance = Agent {
			gain = 5,
			fertility = model.lambs,
			execute = function(self)
				self:walk()
				self.energy = self.energy - 1
				local cell = self:getCell()
				if cell.countdown == 0 then
					self.energy, cell.countdown = self.energy + self.gain, model.regrowth
				end
				dieOrBreed(self, 1)
			end,
		},
	}
	local pack = Society {
		quantity = model.wolves,
		instance = Agent {
			gain = 13,
			fertility = model.cubs,
			execute = function(self)
				self:walk()
				self.energy = self.energy - 1
				forEachAgent(self:getCell(), function(other)
					if other.parent ~= flock then return end
					other:die()
					self.energy = self.energy + self.gain
					return false
				end)
				dieOrBreed(self, 0)
			end,
		},
	}
	for _, animals in ipairs { flock, pack } do
		forEachAgent(animals, function(animal) animal.energy = random:integer(1, 2 * animal.gain) end)
	end
	Environment { field, flock, pack }:createPlacement { strategy = "spread", max = math.huge }

	local total = 0
	Timer {
		Event { action = Group { target = flock, random = true } },
		Event { action = Group { target = pack, random = true } },
		Event {
			action = function()
				field:grow()
				total = total + #flock + #pack
			end,
		},
	}:run(100)
	return total / 100
end)
