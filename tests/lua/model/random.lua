-- Random, and math.random.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

local function moments(random)
	local sum, squares, count = 0, 0, 20000
	for _ = 1, count do
		local value = random:sample()
		value = value == true and 1 or value or 0
		sum, squares = sum + value, squares + value ^ 2
	end
	return sum / count, squares / count - (sum / count) ^ 2
end

test("each distribution is inferred from its arguments, and has the theoretical moments", function()
	for _, case in ipairs {
		{ "bernoulli", { p = 0.3 }, 0.3, 0.21 },
		{ "continuous", { min = 2, max = 8 }, 5, 3 },
		{ "step", { min = 0, max = 10, step = 5 }, 5, 50 / 3 },
		{ "discrete", { 1, 2, 6 }, 3, 14 / 3 },
		{ "categorical", { [10] = 0.25, [20] = 0.75 }, 17.5, 18.75 },
		{ "normal", { mean = -4, sd = 3 }, -4, 9 },
		{ "poisson", { lambda = 6 }, 6, 6 },
		{ "weibull", { lambda = 3, k = 1 }, 3, 9 },
		{ "beta", { alpha = 3 }, 0.75, 3 / 80 },
		{ "exponential", { distrib = "exponential", lambda = 2 }, 0.5, 0.25 },
		{ "lognormal", { distrib = "lognormal", mean = 4, sd = 1 }, 4, 1 },
	} do
		local name, options, mean, variance = table.unpack(case)
		local random = Random(options)
		local average, spread = moments(random)
		equal(random.distrib, name)
		t.near(average, mean, 4 * math.sqrt(variance / 20000))
		t.near(spread / variance, 1, 0.08)
	end
end)

test("decimal steps reach their maximum", function()
	local random, seen = Random { min = 0, max = 0.3, step = 0.1 }, {}
	for _ = 1, 200 do
		seen[random:sample()] = true
	end
	equal(getNames(seen), { 0, 0.1, 0.2, 0.3 })
end)

test("integer and number keep to their bounds", function()
	local function range(draw, ...)
		local low, high = math.huge, -math.huge
		for _ = 1, 2000 do
			local value = draw(Random(), ...)
			low, high = math.min(low, value), math.max(high, value)
		end
		return { round(low, 1), round(high, 1) }
	end
	local integer, number = Random().integer, Random().number
	equal(
		{ range(integer), range(integer, 3), range(integer, -3), range(integer, 2, 4) },
		{ { 0, 1 }, { 0, 3 }, { -3, 0 }, { 2, 4 } }
	)
	equal(
		{ range(number), range(number, 3), range(number, -3), range(number, 4, 2) },
		{ { 0, 1 }, { 0, 3 }, { -3, 0 }, { 2, 4 } }
	)
end)

test("math.random and math.randomseed are part of the seeded stream", function()
	Random { seed = 7 }
	local expected = { Random():number(), Random():integer(1, 6), Random():integer(-5, 5) }
	math.randomseed(7)
	equal({ math.random(), math.random(6), math.random(-5, 5) }, expected)
	Random():reSeed(7)
	equal(math.random(), expected[1])
end)

test("bad arguments are refused", function()
	fails("add up to 1", Random, { a = 0.5, b = 0.6 })
	fails("from 0 to 1", Random, { p = 1.5 })
	fails("such as 0.9 or 1.2", Random, { min = 0, max = 1, step = 0.3 })
	fails("other than zero", Random, { seed = 0 })
	fails("no whole number", Random().integer, Random(), 3, 2)
	fails("colon", Random().number, 1)
	fails("no distribution", Random().sample, Random())
end)

test("an exponential may be given by its mean", function()
	t.near(moments(Random { distrib = "exponential", mean = 20 }), 20, 4 * 20 / math.sqrt(20000))
	fails("not both", Random, { distrib = "exponential", mean = 20, lambda = 2 })
end)

test("numbered outcomes that are not a list have probabilities", function()
	equal(Random { [0] = 0, [1] = 1, [2] = 0 }:sample(), 1)
	equal(Random { [1] = 0, [2] = 0, [4] = 1 }:sample(), 4)
	equal(Random { [1] = 0, [1.5] = 1 }:sample(), 1.5)
	equal(Random { 0.5, 0.5 }:sample(), 0.5)
	fails("without gaps", Random, { distrib = "discrete", [0] = "a", "b" })
end)

test("a range may hold one value", function()
	equal({ Random { min = 1, max = 1, step = 1 }:sample(), Random { min = 2, max = 2 }:sample() }, { 1, 2 })
	fails("less than", Random, { min = 2, max = 1 })
end)
