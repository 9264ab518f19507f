-- Thermostat: how often does a heater switch on?
--
-- A state machine heats a room until it is too warm, and lets it cool until it is too cold.
-- The room follows Newton's law of cooling, so each phase lasts lag * ln(a ratio of gaps),
-- and with the defaults a whole cycle takes 2 * 60 * ln(12 / 8) = 48.7 minutes.

local STEP = 0.05 -- minutes

Thermostat = Model {
	low = 18, -- degrees at which it switches on
	high = 22, -- and off
	outside = 10, -- degrees towards which the room cools
	heated = 30, -- and warms
	lag = Choice { min = 1, default = 60 }, -- minutes
	finalTime = 300, -- minutes

	init = function(model)
		local starts = {}
		model.temperature, model.cycle = model.high, 0

		local function towards(goal)
			return Flow {
				function()
					model.temperature = goal + (model.temperature - goal) * math.exp(-STEP / model.lag)
				end,
			}
		end
		local function isCold(event)
			if model.temperature > model.low then return false end
			starts[#starts + 1] = event:getTime()
			model.cycle = (starts[#starts] - starts[1]) / math.max(#starts - 1, 1)
			return true
		end
		local function isWarm() return model.temperature >= math.max(model.high, model.low + 0.01) end
		model.heater = Agent {
			State { id = "off", Jump { isCold, target = "on" }, towards(model.outside) },
			State { id = "on", Jump { isWarm, target = "off" }, towards(model.heated) },
		}

		local function report() print(string.format("a cycle takes %.1f minutes", model.cycle)) end

		model.chart = Chart {
			target = model,
			select = "temperature",
			title = "The room",
			xLabel = "Minutes",
			yLabel = "Degrees",
		}
		model.timer = Timer {
			Event { period = STEP, action = model.heater },
			Event { period = 0.5, action = model.chart },
			Event { start = model.finalTime, priority = "low", action = report },
		}
	end,
}
