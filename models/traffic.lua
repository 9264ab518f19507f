-- Traffic: how long do cars take to leave a grid of traffic lights?
--
-- Macal and North's example (Winter Simulation Conference 2008). Every cell has a
-- light. A car drives straight on while its own cell is green, and waits at the
-- border while the next one is red. It leaves after 27.87 minutes on average.
--
-- The three methods follow the same rules, and differ in when they apply them.

local SPEED = 0.6 -- cells a minute
local INSTANT = 1e-9 -- minutes; closer times are the same
local HEADINGS = { north = { 0, 1 }, east = { 1, 0 }, south = { 0, -1 }, west = { -1, 0 } }

local random = Random()

local function newLight(model)
	return Cell {
		-- Each light starts part of the way through a phase, as if it had long been running.
		init = function(light)
			local isGreen = random:number() < 0.8
			local shortest, longest = isGreen and 70 or 10, isGreen and 90 or 30
			light.color = isGreen and "green" or "red"
			if random:number() < shortest / longest then
				light.changesAt = random:number(0, shortest)
			else
				light.changesAt = longest - math.sqrt(random:number(0, 441))
			end
		end,

		update = function(light, now)
			model.lightUpdates = model.lightUpdates + 1
			if light.changesAt > now + INSTANT then return end
			light.color = light.color == "green" and "red" or "green"
			light.changesAt = light.changesAt
				+ (light.color == "green" and random:number(70, 91) or random:number(10, 31))
		end,
	}
end

local function newCar(model)
	return Agent {
		heading = Random { "north", "east", "south", "west" },

		init = function(car)
			car.x, car.y = random:number(0, model.dim - 1), random:number(0, model.dim - 1)
			car.dx, car.dy = table.unpack(HEADINGS[car.heading])
			car.time = 0
		end,

		nextLight = function(car)
			local light = car:getCell()
			return model.lights:get(light.x + car.dx, light.y + car.dy)
		end,

		minutesToBorder = function(car)
			local light = car:getCell()
			return ((light.x - car.x) * car.dx + (light.y - car.y) * car.dy + 0.5) / SPEED
		end,

		-- Drives from the car's own time up to now, with the lights as they are.
		drive = function(car, now)
			model.carUpdates = model.carUpdates + 1
			while car:getCell().color == "green" do
				local minutes = math.min(car:minutesToBorder(), now - car.time)
				car.x, car.y = car.x + car.dx * SPEED * minutes, car.y + car.dy * SPEED * minutes
				car.time = car.time + minutes
				if car:minutesToBorder() > INSTANT then break end

				local ahead = car:nextLight()
				if not ahead then
					model.ages[tonumber(car.id)] = car.time
					car:die()
					return
				end
				if ahead.color == "red" then break end
				car:move(ahead)
			end
			car.time = now
		end,
	}
end

-- Each method adds its events through `schedule(time, rule)`. A rule gives its next time, if any.
local methods = {}

-- One event a minute, which visits every car and every light.
function methods.steps(model, schedule)
	schedule(1, function(now)
		model.traffic:drive(now)
		model.lights:update(now)
		return now + 1
	end)
end

-- One event for each change of a light, which first brings every car up to that time.
function methods.lights(model, schedule)
	forEachCell(model.lights, function(light)
		schedule(light.changesAt, function(now)
			model.traffic:drive(now)
			light:update(now)
			return light.changesAt
		end)
	end)
end

-- One event for each change of a light, and one for each border that a car reaches.
function methods.events(model, schedule)
	-- Nothing for a car that has left, or that waits at a border until a light wakes it.
	local function arrivalOf(car)
		if model.ages[tonumber(car.id)] or car:minutesToBorder() <= INSTANT then return nil end
		local light = car:getCell()
		return (light.color == "green" and car.time or light.changesAt) + car:minutesToBorder()
	end

	local function wake(car, now)
		car:drive(now)
		local arrival = arrivalOf(car)
		if not arrival then return end
		car.arrival:config { time = arrival }
		model.timer:add(car.arrival)
	end

	forEachAgent(model.traffic, function(car)
		car.arrival = schedule(arrivalOf(car) or 0, function(now)
			car:drive(now)
			return arrivalOf(car)
		end)
	end)

	model.lights:createNeighborhood { strategy = "vonneumann" }
	forEachCell(model.lights, function(light)
		schedule(light.changesAt, function(now)
			local affected = light:getAgents()
			forEachNeighbor(light, function(neighbor)
				forEachAgent(neighbor, function(car)
					if car:nextLight() == light and not arrivalOf(car) then table.insert(affected, car) end
				end)
			end)

			for _, car in ipairs(affected) do
				car:drive(now)
			end
			light:update(now)
			for _, car in ipairs(affected) do
				if not model.ages[tonumber(car.id)] then wake(car, now) end
			end
			return light.changesAt
		end)
	end)
end

local function draw(model)
	local headings = { "north", "east", "south", "west" }
	local lights = Map {
		target = model.lights,
		select = "color",
		value = { "green", "red" },
		color = { "#a8dba8", "#f08a7e" },
		grid = true,
	}
	model.map = Map {
		target = model.traffic,
		background = lights,
		select = "heading",
		value = headings,
		symbol = headings,
		color = "black",
		title = "Lights and cars",
	}
	model.chart = Chart {
		target = model.traffic,
		select = "#",
		label = "Cars",
		style = "steps",
		title = "Cars left",
		xLabel = "Minutes",
	}
	model.traffic:notify(0)
end

local function report(model, now)
	local total = 0
	for _, age in ipairs(model.ages) do
		total = total + age
	end
	model.meanAge, model.updates = total / model.cars, model.lightUpdates + model.carUpdates
	-- In the NetLogo version, each event of these two methods calls every car, even one that has left.
	model.work = model.method == "events" and model.updates or model.lightUpdates + model.events * model.cars

	print(string.format("mean age: %.6f", model.meanAge))
	print(string.format("final time: %.6f", now))
	print("events: " .. model.events)
	print(string.format("mean time between events: %.6f", now / model.events))
	print("light updates: " .. model.lightUpdates)
	print("car updates: " .. model.carUpdates)
end

Traffic = Model {
	cars = Choice { min = 1, max = 1e6, step = 1, default = 20 },
	dim = Choice { min = 1, max = 1000, step = 1, default = 12 }, -- cells per side
	method = Choice { "lights", "steps", "events" },
	random = true,

	init = function(model)
		model.ages, model.events, model.lightUpdates, model.carUpdates = {}, 0, 0, 0
		model.lights = CellularSpace { xdim = model.dim, instance = newLight(model) }
		model.traffic = Society { quantity = model.cars, instance = newCar(model) }
		Environment { model.lights, model.traffic }:createPlacement { strategy = "void" }
		forEachAgent(model.traffic, function(car) car:enter(model.lights:get(round(car.x), round(car.y))) end)

		draw(model)

		model.timer, model.finalTime = Timer(), math.huge
		local function schedule(start, rule)
			local function action(event)
				model.events = model.events + 1
				local again = rule(event:getTime())
				model.traffic:notify(event)
				if #model.traffic == 0 then
					report(model, event:getTime())
					model.timer:clear()
				elseif again then
					event:config { time = again }
					model.timer:add(event)
				end
			end
			local event = Event { start = start, period = false, action = action }
			model.timer:add(event)
			return event
		end
		methods[model.method](model, schedule)
	end,
}
