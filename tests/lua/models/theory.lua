-- The shipped models that have an exact result.

local t = require("support")
local test, equal, near, run = t.test, t.equal, t.near, t.run

-- They make hundreds of pictures.
sessionInfo().graphics = false

local function mean(runs, outcome)
	local total = 0
	for _ = 1, runs do
		total = total + outcome() / runs
	end
	return total
end

test("fire crosses a square half the time at the percolation threshold", function()
	t.model("forest_fire")
	local function crossing(density, runs)
		return mean(
			runs,
			function() return run(ForestFire { density = density, dim = 40 }).crossed and 1 or 0 end
		)
	end
	near(crossing(0.5927, 300), 0.5, 0.1)
	near(crossing(0.45, 20), 0, 1e-9)
	near(crossing(0.75, 20), 1, 1e-9)
end)

test("an epidemic's final size solves z = 1 - exp(-R0 z)", function()
	t.model("sir")
	for _, contact in ipairs { 0.4, 0.8 } do
		local model = run(SIR { contact = contact, finalTime = 300 })
		local z = model.recovered / model.population
		near(z, 1 - math.exp(-contact / model.recovery * z), 1e-4)
		equal(z > 0.79, true)
	end
end)

test("an M/M/1 queue has the textbook's mean wait", function()
	t.model("queue")
	near(run(Queue { finalTime = 400000 }).meanWait, 4, 0.25)
	near(run(Queue { arrival = 1, service = 2 }).meanWait, 0.5, 0.03)
end)

test("traffic has the exact flow of a top speed of one, and of no dawdling", function()
	t.model("highway")
	local flow = (1 - math.sqrt(1 - 4 * 0.75 * 0.3 * 0.7)) / 2
	near(run(Highway { topSpeed = 1, density = 0.3, length = 1000 }).flow, flow, 0.004)
	near(run(Highway { dawdle = 0, density = 0.1 }).flow, 0.5, 1e-3)
	near(run(Highway { dawdle = 0, density = 0.4 }).flow, 0.6, 1e-3)
end)

test("runoff conserves water", function()
	t.model("runoff")
	local model = run(Runoff { dim = 30 })
	near(model.land:water() + model.drained, 0.01 * 900 * 60, 1e-8)
	equal({ model.drained > 0, model.land:water() > 0 }, { true, true })
end)

test("preferential attachment follows its degree law", function()
	t.model("hubs")
	local shares = run(Hubs { links = 3 }).shares
	for _, k in ipairs { 3, 4, 8, 20 } do
		near(shares[k] * k * (k + 1) / 12, 1, 0.12)
	end
end)

test("El Farol's attendance hovers around its capacity", function()
	t.model("el_farol")
	for _, capacity in ipairs { 40, 60 } do
		near(mean(5, function() return run(ElFarol { capacity = capacity }).mean end), capacity, 4)
	end
end)

test("birds align if they see each other, and else keep the alignment of chance", function()
	t.model("flocking")
	equal(mean(3, function() return run(Flocking { birds = 100, side = 40 }).alignment() end) > 0.9, true)
	local blind = mean(
		100,
		function() return run(Flocking { birds = 50, vision = 0, finalTime = 2 }).alignment() ^ 2 end
	)
	near(blind, 1 / 50, 0.006)
end)

test("gossip takes log2(n) + ln(n) days, and a little more", function()
	t.model("gossip")
	near(mean(20, function() return run(Gossip { people = 1024 }).days end), 10 + math.log(1024) + 1.18, 1)
end)

test("a thermostat's cycle follows from Newton's law of cooling", function()
	t.model("thermostat")
	near(
		run(Thermostat { outside = 2, lag = 100 }).cycle,
		100 * math.log(20 / 16) + 100 * math.log(12 / 8),
		0.2
	)
end)
