-- Random numbers.

local check = require("base.check")
local distributions = require("random.distributions")
local errors = require("base.errors")
local object = require("base.object")
local stream = require("random.stream")

local integer, maybe, kind = check.integer, check.maybe, object.kind
local replaysTerraME, unit, wholeNumber = stream.replaysTerraME, stream.unit, stream.integer

---A source of random numbers. As an attribute of an instance, it gives each cell or agent a sample.
---@class Random
---@field distrib string
---@field values? any[] The outcomes of a categorical distribution.
---@field stream_? Handle
---@field gives_ string The type of its samples.
Random_ = { type_ = "Random", gives_ = "number" }

---@param self any
local function checkColon(self)
	if kind(self) ~= "Random" then errors.fail("call this function with a colon, as in random:number()") end
end

---A whole number from `low` to `high`; from 0 to `low` given one argument; 0 or 1 given none.
---@param low? integer
---@param high? integer
---@return integer
function Random_:integer(low, high)
	checkColon(self)
	if high == nil then
		local bound = integer(1, low == nil and 1 or low)
		return (wholeNumber(math.min(bound, 0), math.max(bound, 0)))
	end
	if integer(1, low) > integer(2, high) then
		errors.fail("there is no whole number from " .. low .. " to " .. high)
	end
	return (
		wholeNumber(low --[[@as integer]], high)
	)
end

---A number between the two bounds; between 0 and the only one; between 0 and 1 given none.
---@param a? number
---@param b? number
---@return number
function Random_:number(a, b)
	checkColon(self)
	a, b = maybe(1, a, "number"), maybe(2, b, "number", 0)
	if a == nil then return (unit()) end
	local low = math.min(a, b)
	return (math.max(a, b) - low) * unit() + low
end

---@param name ArgumentName
---@param seed any
local function reseed(name, seed)
	if integer(name, seed) == 0 then check.refuse(name, "a whole number other than zero", seed) end
	stream.reseed(seed)
end

---Seeds the run's generator.
---@param seed? integer Default: a number drawn from the generator, so that the run stays repeatable.
function Random_:reSeed(seed)
	checkColon(self)
	if seed then
		reseed(1, seed)
	else
		stream.reseed()
	end
end

---A value from the distribution.
---@return any
function Random_:sample()
	checkColon(self)
	if replaysTerraME and self.stream_ then stream.willDraw(self.stream_) end
	return (distributions[self.distrib].sample(self))
end

---Whether the numbers among a table's keys are 1, 2, 3 and so on.
---@param options table
---@return boolean
local function isList(options)
	local length, count = #options, 0
	for key in next, options do
		if type(key) == "number" then
			if key < 1 or key > length or key % 1 ~= 0 then return false end
			count = count + 1
		end
	end
	return count == length
end

---@param options table
---@return string
local function infer(options)
	if options.p ~= nil then return "bernoulli" end
	if options.lambda ~= nil then return options.k and "weibull" or "poisson" end
	if options.mean ~= nil or options.sd ~= nil then return "normal" end
	if options.min ~= nil and options.max ~= nil then
		return options.step ~= nil and "step" or "continuous"
	end
	if options.alpha or options.beta then return "beta" end
	if options[1] ~= nil and isList(options) then return "discrete" end
	local first = next(options)
	return (first == nil or first == "seed" and next(options, first) == nil) and "none" or "categorical"
end

---Refuses an unknown argument where a parameter is left to its default, as with `mu` for `mean`,
---or where the arguments add up to one, and so were meant as outcomes.
---@param options table
---@param name string
local function checkArguments(options, name)
	local keys = distributions[name].keys or {}
	if check.areKnown(options, keys) then return end

	local sum, hasDefault = 0, false
	for key, value in pairs(options) do
		if key ~= "seed" then sum = sum + (type(value) == "number" and value or math.huge) end
	end
	for key in pairs(keys) do
		hasDefault = hasDefault or options[key] == nil and key ~= "seed" and key ~= "distrib"
	end
	if not options.distrib and equals(sum, 1) then
		errors.fail(
			string.format("%s are not the arguments of the %s distribution", check.list(options), name),
			'if these are outcomes with their probabilities, add distrib = "categorical"'
		)
	end
	check.variant(options, distributions, name, "distribution", errors.fail)
	local checkRest = hasDefault and check.exactly or check.options
	checkRest(options, keys)
end

local meta = object.metatable(Random_)

---What `Random()` gives. It has no state, and models ask for it inside their loops.
local plain = setmetatable({ distrib = "none" }, meta)

---@class RandomOptions
---@field seed? integer Seeds the whole run.
---@field distrib? "bernoulli"|"beta"|"categorical"|"continuous"|"discrete"|"exponential"|"lognormal"|"none"|"normal"|"poisson"|"step"|"weibull" Default: inferred from the other arguments.
---@field p? number Bernoulli: the probability of true.
---@field min? number Continuous and step.
---@field max? number Continuous and step.
---@field step? number Step.
---@field mean? number Normal and lognormal, or the exponential in place of `lambda`. Default: 1.
---@field sd? number Normal and lognormal. Default: 1.
---@field lambda? number Poisson's mean, the exponential's rate or Weibull's scale. Default: 1.
---@field k? number Weibull's shape. Default: 1.
---@field alpha? number Beta. Default: 1.
---@field beta? number Beta. Default: 1.
---@field [any] any A list of equally likely values, or outcomes with their probabilities.

---Makes a source of random numbers, and seeds the run if `seed` is given.
---
---    Random{seed = 42}
---    local age = Random{min = 0, max = 80, step = 1}
---    local cover = Random{forest = 0.7, bare = 0.3}
---    print(age:sample(), cover:sample(), Random():number())
---@param options? RandomOptions
---@return Random
function Random(options)
	if options == nil then return plain end
	local name = check.table(options).distrib or infer(options)
	local distribution = check.choose("distrib", name, distributions)
	if options.distrib == "discrete" and not isList(options) then
		errors.fail("a discrete distribution needs a list of values, from 1 and without gaps")
	end
	if distribution.keys then checkArguments(options, name) end

	local self = setmetatable({ distrib = name }, meta)
	distribution.start(self, options)
	if options.seed ~= nil then reseed("seed", options.seed) end
	if name ~= "none" then self.stream_ = stream.fork() end
	return self
end

---The type of the values that a Random gives.
---@param self Random
---@return string
local function typeOfSamples(self) return self.gives_ end

return { metatable = meta, typeOfSamples = typeOfSamples }
