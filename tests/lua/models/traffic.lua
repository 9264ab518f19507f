-- The traffic model, against the exact solution of its rules.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

t.model("traffic")

local function run(options, prepare)
	local model = Traffic(options)
	if prepare then prepare(model) end
	return model, t.printed(function() model:run() end)
end

local function meanAge(method, runs)
	local sum, squares = 0, 0
	for _ = 1, runs do
		local age = run { method = method }.meanAge
		sum, squares = sum + age, squares + age ^ 2
	end
	return sum / runs, math.sqrt(squares / runs - (sum / runs) ^ 2)
end

test("the mean age is 27.87, and a run of 20 cars varies by 5.3", function()
	for _, method in ipairs { "lights", "events" } do
		local mean, deviation = meanAge(method, 1200)
		t.near(mean, 27.87, 0.55) -- 3.6 standard errors
		t.near(deviation, 5.3, 0.4)
	end
end)

test("whole minutes change the mean age by little", function() t.near(meanAge("steps", 600), 27.87, 0.9) end)

test("lights and events agree car by car", function()
	for seed = 1, 30 do
		Random { seed = seed }
		local expected = run { method = "lights", cars = 60 }.ages
		Random { seed = seed }
		local ages = run { method = "events", cars = 60 }.ages
		for car = 1, 60 do
			t.near(ages[car], expected[car], 1e-6)
		end
	end
end)

test("in the long run 2.851 lights change a minute", function()
	local model = Traffic { cars = 1 }
	model.traffic:get(1).drive = function() end
	model.timer:run(100000)
	t.near(model.lightUpdates / 100000, 2 * 144 / (80.5 + 20.5), 0.003)
end)

test("with all lights green for ever, an age is the distance to the edge over 0.6", function()
	local original = CellularSpace
	rawset(_G, "CellularSpace", function(options)
		options.instance.init = function(light)
			light.color, light.changesAt = "green", 1e6
		end
		return original(options)
	end)
	for _, method in ipairs { "lights", "steps", "events" } do
		local expected = {}
		local model = run({ method = method, cars = 50 }, function(model)
			forEachAgent(model.traffic, function(car, at)
				local toEdge =
					{ north = 11.5 - car.y, east = 11.5 - car.x, south = car.y + 0.5, west = car.x + 0.5 }
				expected[at] = toEdge[car.heading] / 0.6
			end)
		end)
		for car = 1, 50 do
			t.near(model.ages[car], expected[car], 1e-9)
		end
	end
	rawset(_G, "CellularSpace", original)
end)

test("it reports the mean age first, with six decimals", function()
	local model, lines = run {}
	equal({ #lines, lines[1] }, { 6, string.format("mean age: %.6f", model.meanAge) })
	fails("method", Traffic, { method = "teleport" })
end)
