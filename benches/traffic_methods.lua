-- The mean age and the work of the traffic model's three methods. Run it with `--out none`.
dofile("../models/traffic.lua")

local say = print
rawset(_G, "print", function() end)

local function measure(method, cars, runs)
	local age, squares, updates, everyCar = 0, 0, 0, 0
	for _ = 1, runs do
		local model = Traffic { method = method, cars = cars }
		model:run()
		age, squares = age + model.meanAge / runs, squares + model.meanAge ^ 2 / runs
		updates = updates + (model.lightUpdates + model.carUpdates) / runs
		-- As the NetLogo model counts: every event calls every car, even one that has left.
		everyCar = everyCar + (model.lightUpdates + model.events * cars) / runs
	end
	local row = "| %d | %s | %.2f ± %.2f | %.0f | %s |"
	local counted = method == "events" and "" or string.format("%.0f", everyCar)
	say(row:format(cars, method, age, math.sqrt((squares - age ^ 2) / runs), updates, counted))
	return method == "events" and updates or everyCar
end

say("| Cars | Method | Mean age | Updates | Updates with departed cars |\n|---|---|---|---|---|")
local work = DataFrame {}
for _, cars in ipairs { 20, 50, 76, 100, 150 } do
	local row = {}
	for _, method in ipairs { "lights", "steps", "events" } do
		row[method] = measure(method, cars, cars == 20 and 2000 or 200)
	end
	work:add(row, cars)
end
Chart {
	target = work,
	symbol = "circle",
	title = "Work of each method",
	xLabel = "Cars",
	yLabel = "Updates, with departed cars",
}:save("traffic.png")
