-- El Farol: how many go to a bar that is only fun when it is not crowded?
--
-- In Arthur's problem, each person has a few ways to forecast attendance from past weeks,
-- trusts the one that has lately done best, and goes if that promises room. Nobody
-- coordinates, and yet attendance hovers around the bar's capacity.

local MEMORY = 8 -- weeks
local random = Random()

-- A forecast is a past week, the mirror image of one, or the mean of the last few.
local function newForecast(people)
	local weeks, kind = random:integer(1, MEMORY), random:integer(1, 3)
	return function(history)
		if kind == 1 then return history[#history + 1 - weeks] end
		if kind == 2 then return people - history[#history + 1 - weeks] end
		local total = 0
		for week = #history + 1 - weeks, #history do
			total = total + history[week]
		end
		return total / weeks
	end
end

ElFarol = Model {
	people = Choice { min = 1, max = 1e5, step = 1, default = 100 },
	capacity = Choice { min = 0, default = 60 }, -- the most that still have fun
	forecasts = Choice { min = 1, max = 50, step = 1, default = 6 }, -- for each person
	finalTime = 200, -- weeks
	random = true,

	init = function(model)
		local history, total = {}, 0
		for week = 1, MEMORY do
			history[week] = random:integer(0, model.people)
		end

		local patron = Agent {
			goes = false,
			init = function(self)
				self.ideas = {}
				for at = 1, model.forecasts do
					self.ideas[at] = {
						forecast = newForecast(model.people),
						bias = random:number(-0.2, 0.2) * model.people,
						error = 0,
					}
				end
			end,
			decide = function(self)
				local best = self.ideas[1]
				for _, idea in ipairs(self.ideas) do
					idea.guess = idea.forecast(history) + idea.bias
					if idea.error < best.error then best = idea end
				end
				self.goes = best.guess <= model.capacity
			end,
			learn = function(self, attendance)
				for _, idea in ipairs(self.ideas) do
					idea.error = 0.95 * idea.error + math.abs(idea.guess - attendance)
				end
			end,
		}
		model.patrons = Society { instance = patron, quantity = model.people }
		model.attendance, model.mean = history[MEMORY], history[MEMORY]

		local function week(event)
			model.patrons:decide()
			model.attendance = model.patrons:goes()
			model.patrons:learn(model.attendance)
			history[#history + 1], total = model.attendance, total + model.attendance
			model.mean = total / event:getTime()
		end
		local function report() print(string.format("mean attendance: %.1f", model.mean)) end

		model.chart = Chart {
			target = model,
			select = { "attendance", "mean", "capacity" },
			title = "People at the bar",
			xLabel = "Weeks",
			width = { 1, 2, 1 },
		}
		model.timer = Timer {
			Event { action = week },
			Event { action = model.chart },
			Event { start = model.finalTime, priority = "low", action = report },
		}
	end,
}
