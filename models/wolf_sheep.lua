-- Wolves and sheep: can predators and prey last on a field of grass?
--
-- Animals wander, spend energy, eat, breed and starve. Sheep eat grass, which takes
-- time to grow back, and wolves eat sheep. Both populations last, in cycles in which
-- the wolves follow the sheep.

local random = Random()

local Animal = Agent {
	execute = function(self)
		self:walk()
		self.energy = self.energy - 1
		self:eat(self:getCell())
		if self.energy < 1 then
			self:die()
		elseif random:number() < self.fertility then
			self.energy = self.energy / 2
			self:reproduce { energy = self.energy }
		end
	end,
}

local function population(species, parameters, eat)
	local animal = Animal {
		species = species,
		fertility = parameters.fertility,
		gain = parameters.gain,
		energy = Random { min = 1, max = 2 * parameters.gain },
		eat = eat,
	}
	return Society { instance = animal, quantity = parameters.quantity }
end

WolfSheep = Model {
	sheep = {
		quantity = 400,
		fertility = 0.04, -- chance of a birth in each step
		gain = 4, -- energy from a cell of grass
	},
	wolves = {
		quantity = 100,
		fertility = 0.05,
		gain = 25, -- energy from a sheep
	},
	regrowth = Choice { min = 1, max = 1000, step = 1, default = 20 }, -- steps until grass is back
	dim = Choice { min = 2, max = 3000, step = 1, default = 80 }, -- cells per side of the torus
	finalTime = 500, -- steps
	random = true,

	init = function(model)
		model.field = CellularSpace {
			xdim = model.dim,
			instance = Cell {
				init = function(self)
					self.wait = random:number() < 0.5 and 0 or random:integer(1, model.regrowth)
				end,
				grow = function(self)
					if self.wait > 0 then self.wait = self.wait - 1 end
				end,
			},
		}
		model.field:createNeighborhood { wrap = true }

		model.flock = population("sheep", model.sheep, function(self, cell)
			if cell.wait > 0 then return end
			cell.wait = model.regrowth
			self.energy = self.energy + self.gain
		end)

		model.pack = population("wolf", model.wolves, function(self, cell)
			forEachAgent(cell, function(other)
				if other.species ~= "sheep" then return end
				other:die()
				self.energy = self.energy + self.gain
				return false
			end)
		end)

		Environment { model.field, model.flock, model.pack }:createPlacement {
			strategy = "spread",
			max = math.huge,
		}

		local function report()
			print("sheep: " .. #model.flock)
			print("wolves: " .. #model.pack)
		end

		local grass = Map {
			target = model.field,
			select = "wait",
			min = 0,
			max = model.regrowth,
			slices = 4,
			color = { "#9ccc65", "#efe6c8" },
		}
		model.map = Map {
			target = model.pack,
			background = grass,
			color = "black",
			symbol = "diamond",
			label = "wolf",
			size = 1.5,
			title = "Wolves, over the steps until grass is back",
		}
		model.chart = Chart {
			target = Cell {
				sheep = function() return #model.flock end,
				wolves = function() return #model.pack end,
			},
			select = { "sheep", "wolves" },
			yLabel = "Animals",
		}

		model.timer = Timer {
			Event { action = model.map },
			Event { action = model.chart },
			Event { action = Group { target = model.flock, random = true } },
			Event { action = Group { target = model.pack, random = true } },
			Event { action = call(model.field, "grow") },
			Event { start = model.finalTime, priority = "low", action = report },
		}
	end,
}
