-- The distributions of `Random`: what each takes, and how it draws.

local check = require("base.check")
local errors = require("base.errors")
local native = require("base.native")
local order = require("base.order")
local stream = require("random.stream")

---@class Distribution
---@field keys? table<string, true> Its arguments, unless any key is one.
---@field start fun(self: table, options: table) Checks the arguments and keeps them.
---@field sample fun(self: table): any

---@type table<string, Distribution>
local distributions = {}

local MAX_CHOICES = 2 ^ 31 - 1

---@param names string
---@return table<string, true>
local function keys(names) return check.set("distrib seed " .. names) end

---@param self table
---@param options table
local function startRange(self, options)
	self.min, self.max = check.finite("min", options.min), check.finite("max", options.max)
	if self.max < self.min then errors.fail("'max' cannot be less than 'min'") end
end

---A distribution whose one or two parameters are positive and default to one.
---@param draw function
---@param first string
---@param second? string
---@return Distribution
local function positive(draw, first, second)
	return {
		keys = keys(first .. " " .. (second or "")),
		start = function(self, options)
			for _, name in ipairs({ first, second }) do
				self[name] = check.finite(name, check.positive(name, options[name] or 1))
			end
		end,
		sample = function(self)
			if second then return (draw(self.stream_, self[first], self[second])) end
			return (draw(self.stream_, self[first]))
		end,
	}
end

distributions.beta = positive(native.random_beta, "alpha", "beta")
distributions.lognormal = positive(native.random_lognormal, "mean", "sd")
distributions.poisson = positive(native.random_poisson, "lambda")
distributions.weibull = positive(native.random_weibull, "lambda", "k")

distributions.exponential = {
	keys = keys("lambda mean"),
	start = function(self, options)
		if options.lambda and options.mean then errors.fail("give 'lambda' or 'mean', not both") end
		local rate = options.mean and 1 / check.finite("mean", check.positive("mean", options.mean))
		self.lambda = check.finite("lambda", check.positive("lambda", rate or options.lambda or 1))
	end,
	sample = function(self) return (native.random_exponential(self.stream_, self.lambda)) end,
}

distributions.normal = {
	keys = keys("mean sd"),
	start = function(self, options)
		self.mean = check.finite("mean", options.mean or 1)
		self.sd = check.finite("sd", check.positive("sd", options.sd or 1, true))
	end,
	sample = function(self) return (native.random_normal(self.stream_, self.mean, self.sd)) end,
}

---TerraME takes any number for a probability, so a replay of its draws only warns.
---@param name string
---@param value any
---@param most number
---@return number
local function probability(name, value, most)
	if type(value) == "number" and value >= 0 and value <= most then return value end
	if not stream.replaysTerraME then check.probability(name, value) end
	check.finite(name, value)
	errors.warn(check.refusal(name, "a number from 0 to 1", value), "only --rng terrame goes on with it")
	return value
end

distributions.bernoulli = {
	keys = keys("p"),
	start = function(self, options)
		self.p, self.gives_ = probability("p", options.p, 1), "boolean"
	end,
	sample = function(self) return (native.random_bernoulli(self.stream_, self.p)) end,
}

distributions.continuous = {
	keys = keys("min max"),
	start = startRange,
	sample = function(self) return self.min + native.random_unit(self.stream_) * (self.max - self.min) end,
}

distributions.step = {
	keys = keys("min max step"),
	start = function(self, options)
		startRange(self, options)
		self.step = check.positive("step", options.step)
		self.count_ = check.onStep("max", self.max, self.min, self.step) + 1
		if self.count_ > MAX_CHOICES then errors.fail("'step' is too small: it gives over 2^31 values") end
	end,
	sample = function(self)
		local position = native.random_discrete(self.stream_, self.count_)
		-- Three steps of 0.1 overshoot 0.3, so the last value is `max` itself.
		return position == self.count_ and self.max or self.min + self.step * (position - 1)
	end,
}

distributions.discrete = {
	start = function(self, options)
		local count = #options
		if count == 0 then errors.fail("a discrete distribution needs a list of values") end
		for key in pairs(options) do
			if type(key) ~= "number" and key ~= "distrib" and key ~= "seed" then
				errors.fail("a list of values cannot have the named argument '" .. tostring(key) .. "'")
			end
		end
		self.choices_, self.gives_ = table.move(options, 1, count, 1, {}), type(options[1])
	end,
	sample = function(self) return self.choices_[native.random_discrete(self.stream_, #self.choices_)] end,
}

distributions.categorical = {
	start = function(self, options)
		local sum, highest = 0, -math.huge
		self.values, self.sums_ = {}, native.numbers_new()
		for _, value in ipairs(order.keys(options)) do
			if value ~= "distrib" and value ~= "seed" then
				sum = sum + probability(tostring(value), options[value], math.huge)
				-- The engine's search needs sums that never fall.
				highest = math.max(highest, sum)
				table.insert(self.values, value)
				native.numbers_push(self.sums_, highest)
			end
		end
		if math.abs(sum - 1) >= check.tolerance then
			errors.fail("the probabilities must add up to 1, not " .. sum)
		end
		self.gives_ = type(self.values[1])
	end,
	sample = function(self) return self.values[native.random_categorical(self.stream_, self.sums_)] end,
}

distributions.none = {
	keys = keys(""),
	start = function() end,
	sample = function()
		errors.fail("this Random has no distribution to sample", "use number() or integer(), or give it one")
	end,
}

return distributions
