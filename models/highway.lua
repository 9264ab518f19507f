-- Highway: where do traffic jams come from, with nothing in the way?
--
-- Nagel and Schreckenberg's cars speed up, keep their distance, and now and then dawdle.
-- Above a critical density, jams form and drift backwards. At a top speed of 1, the flow
-- is exactly (1 - sqrt(1 - 4 (1 - dawdle) density (1 - density))) / 2.

local HISTORY = 150 -- steps in the picture

Highway = Model {
	density = Choice { min = 0.01, max = 1, default = 0.2 }, -- cars in a cell
	topSpeed = Choice { min = 1, max = 10, step = 1, default = 5 }, -- cells a step
	dawdle = Choice { min = 0, max = 1, default = 0.25 }, -- chance in a step
	length = Choice { min = 100, max = 1e6, step = 1, default = 300 }, -- cells in the ring
	finalTime = 1000, -- steps
	random = true,

	init = function(model)
		local road, dawdles = CellularSpace { xdim = model.length, ydim = 1 }, Random { p = model.dawdle }
		local function ahead(car, cells) return road:get((car:getCell().x + cells) % model.length, 0) end

		local car = Agent {
			speed = 0,
			decide = function(self)
				local speed = 0
				while speed <= self.speed and speed < model.topSpeed and ahead(self, speed + 1):isEmpty() do
					speed = speed + 1
				end
				self.speed = dawdles:sample() and math.max(speed - 1, 0) or speed
			end,
			drive = function(self) self:move(ahead(self, self.speed)) end,
		}
		model.cars = Society { instance = car, quantity = round(model.density * model.length) }
		Environment { road, model.cars }:createPlacement()

		-- The last steps, from the top down, with the speed of each car where it is.
		local trace = Raster { xdim = model.length, ydim = HISTORY, value = function() return nil end }
		local driven, steps = 0, 0
		local function step(event)
			model.cars:decide()
			model.cars:drive()
			local left = math.floor(model.finalTime - event:getTime())
			if left < HISTORY then
				forEachAgent(model.cars, function(each) trace:set(each:getCell().x, left, each.speed) end)
			end
			if left < 0.9 * model.finalTime then
				driven, steps = driven + model.cars:speed(), steps + 1
				model.flow = driven / steps / model.length
			end
			if left == 0 then print(string.format("flow: %.3f cars a step", model.flow)) end
		end

		model.map = Map {
			target = trace,
			min = 0,
			max = model.topSpeed,
			slices = 5,
			color = { "#b71c1c", "#fbc02d", "#a5d6a7" },
			title = "Speeds along the road, with time running down",
		}
		model.timer = Timer { Event { action = step } }
	end,
}
