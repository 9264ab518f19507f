-- SIR: how many people does an epidemic reach?
--
-- Kermack and McKendrick's equations move people from susceptible to infected to recovered.
-- With R0 = contact / recovery, the share z that falls ill solves z = 1 - exp(-R0 z).
-- For R0 = 2 that is 79.7%.

SIR = Model {
	contact = Choice { min = 0, max = 10, default = 0.4 }, -- infectious contacts a day
	recovery = Choice { min = 0, max = 10, default = 0.2 }, -- share that recovers a day
	population = Choice { min = 1, default = 10000 },
	finalTime = 150, -- days

	init = function(model)
		model.susceptible, model.infected, model.recovered = model.population - 1, 1, 0
		model.peak = 1

		local function infections(y) return model.contact * y[1] * y[2] / model.population end
		local equations = {
			function(_, y) return -infections(y) end,
			function(_, y) return infections(y) - model.recovery * y[2] end,
			function(_, y) return model.recovery * y[2] end,
		}
		local function advance(event)
			model.susceptible, model.infected, model.recovered = integrate {
				equation = equations,
				initial = { model.susceptible, model.infected, model.recovered },
				event = event,
				step = 0.25,
				method = "rungekutta",
			}
			model.peak = math.max(model.peak, model.infected)
		end
		local function report()
			print(string.format("peak: %.0f infected", model.peak))
			print(string.format("reached: %.1f%%", 100 * (1 - model.susceptible / model.population)))
		end

		model.chart = Chart {
			target = model,
			select = { "susceptible", "infected", "recovered" },
			title = "The epidemic",
			xLabel = "Days",
			yLabel = "People",
		}
		model.timer = Timer {
			Event { action = advance },
			Event { action = model.chart },
			Event { start = model.finalTime, priority = "low", action = report },
		}
	end,
}
