-- Model, Choice and Mandatory.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

local Tank = Model {
	water = Mandatory("number"),
	material = Choice { "steel", "clay" },
	leak = Choice { min = 0, max = 1, step = 0.1, default = 0.5 },
	valve = Choice { open = 2, shut = 0, default = "shut" },
	pump = { power = 1, running = false },
	finalTime = 4,
	init = function(tank) tank.start = tank.water end,
	execute = function(tank) tank.water = tank.water - tank.leak - tank.valve end,
}

test("an instance has its defaults, its type, and an Event for its execute", function()
	local tank = Tank { water = 10, valve = "open", pump = { running = true } }
	tank:run()
	equal({ type(tank), type(Tank), isModel(tank), isModel({}) }, { "Tank", "Model", true, false })
	equal(
		{ tank.water, tank.start, tank.material, tank.pump },
		{ 0, 10, "steel", { power = 1, running = true } }
	)
	equal(
		{ tank:title(), Tank:isRandom(), Tank:getParameters().finalTime },
		{ "Running = true, Valve = Open, Water = 10", false, 4 }
	)
end)

test("values are checked against their declarations", function()
	fails("'water' is missing", Tank, {})
	fails("must be a number", Tank, { water = "full" })
	fails("did you mean 'steel'", Tank, { water = 1, material = "steal" })
	fails("steps of 0.1", Tank, { water = 1, leak = 0.25 })
	fails("up to 1", Tank, { water = 1, leak = 2 })
	fails("'pump.running' must be true or false", Tank, { water = 1, pump = { running = 1 } })
	fails("did you mean 'power'", Tank, { water = 1, pump = { powr = 1 } })
	fails("did you mean 'leak'", Tank, { water = 1, leek = 1 })
	equal(Tank { water = 1, leak = 0.3 }.leak, 0.3)
end)

test("a Model needs an init, a final time and exactly one thing to run", function()
	fails("'init'", Model, {})
	fails("cannot be a Cell", Model, { cell = Cell {}, init = print })
	fails("'finalTime'", Model { init = function(model) model.timer = Timer() end })
	fails("nothing to run", Model { finalTime = 1, init = function() end })
	fails(
		"only one",
		Model {
			finalTime = 1,
			init = function(model)
				model.a, model.b = Timer(), Timer()
			end,
		}
	)
	fails("instances", function() return Tank.water end)
end)

test("an Environment runs instances together, to the latest final time", function()
	local environment = Environment { short = Tank { water = 10 }, long = Tank { water = 10, finalTime = 6 } }
	environment:run()
	equal(
		t.visits(forEachModel, environment, function(tank, key) return key .. tank.water end),
		{ "long7", "short7" }
	)
end)

test("a Choice samples its own values, and refuses nonsense", function()
	equal(Choice { min = 0, max = 1, slices = 3 }.values, { 0, 0.5, 1 })
	for _ = 1, 50 do
		equal(
			{ belong(Choice { 2, 4 }:sample(), { 2, 4 }), Choice { min = 0, max = 9, step = 3 }:sample() % 3 },
			{ true, 0 }
		)
		t.near(Choice { min = 1, max = 2 }:sample(), 1.5, 0.5)
	end
	fails("one type", Choice, { 1, "two" })
	fails("not in the Choice", Choice, { 1, 2, default = 3 })
	fails("greater than", Choice, { min = 2, max = 1 })
	fails("needs values", Choice, {})
	fails("cannot be mandatory", Mandatory, "boolean")
end)
