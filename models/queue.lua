-- Queue: how long do customers wait for one server?
--
-- Customers arrive at random and are served in turn, each for a random time: the M/M/1
-- queue. Their mean wait is arrival / (service * (service - arrival)), which is 4 minutes
-- when the server is busy 80% of the time, and 9 minutes at 90%.

Queue = Model {
	arrival = Choice { min = 0.001, max = 1000, default = 0.8 }, -- customers a minute
	service = Choice { min = 0.001, max = 1000, default = 1 }, -- customers a busy minute
	finalTime = 100000, -- minutes
	random = true,

	init = function(model)
		local gap = Random { distrib = "exponential", lambda = model.arrival }
		local duration = Random { distrib = "exponential", lambda = model.service }
		local arrivals, arrived, served, waited = {}, 0, 0, 0
		model.present, model.meanWait = 0, 0

		-- The end of a service is one Event, which goes back in the Timer for each customer.
		local departure
		local function serve(now)
			served = served + 1
			waited, arrivals[served] = waited + now - arrivals[served], nil
			model.meanWait = waited / served
			departure:config { time = now + duration:sample() }
			model.timer:add(departure)
		end
		departure = Event {
			period = false,
			action = function(event)
				model.present = model.present - 1
				if model.present > 0 then serve(event:getTime()) end
			end,
		}

		local function arrive(event)
			arrived, model.present = arrived + 1, model.present + 1
			arrivals[arrived] = event:getTime()
			if model.present == 1 then serve(event:getTime()) end
			event:config { period = gap:sample() }
		end
		local function report()
			print(string.format("%d served, after %.2f minutes each", served, model.meanWait))
		end

		model.chart = Chart {
			target = model,
			select = { "present", "meanWait" },
			title = "Customers, and their mean wait",
			xLabel = "Minutes",
			width = { 1, 2 },
		}
		model.timer = Timer {
			Event { start = gap:sample(), action = arrive },
			Event { period = model.finalTime / 400, action = model.chart },
			Event { start = model.finalTime, priority = "low", action = report },
		}
	end,
}
