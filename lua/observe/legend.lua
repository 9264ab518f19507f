-- The classes into which a Map sorts values, with their colours and labels.

local check = require("base.check")
local colors = require("observe.colors")
local observer = require("observe.observer")
local order = require("base.order")
local report = require("base.report")

local MAX_CLASSES = 255

---@class Legend
---@field entries {label: string, color: Color, symbol?: string}[]
---@field classOf fun(value: any): integer Zero for a value that is not drawn.
---@field values? any[] The value of each class, if each has one.

---@alias Sample fun(): any[] The values when the Map is made.

---@param sample Sample
---@param options table
---@return number[] sorted
local function numbersOf(sample, options)
	local numbers = {}
	for _, value in ipairs(sample()) do
		if check.is(options.select or "select", value, "number") == value then
			numbers[#numbers + 1] = value
		end
	end
	table.sort(numbers)
	return numbers
end

---Classes between bounds that rise. Each has its lower bound, and the last has both.
---@param bounds number[]
---@param options table
---@return Legend
local function between(bounds, options)
	local count, entries = #bounds - 1, {}
	local format = "%."
		.. check.integer("precision", options.precision or 4, 0, 15)
		.. (options.precision and "f" or "g")
	local function text(bound)
		return string.format(not options.precision and math.abs(bound) >= 1e4 and "%.0f" or format, bound)
	end
	for at, color in ipairs(colors.several(options.color, count, true)) do
		entries[at] = { label = text(bounds[at]) .. " – " .. text(bounds[at + 1]), color = color }
	end

	local low, high = bounds[1], bounds[count + 1]
	local scale = high > low and count / (high - low) or 0
	local function classOf(value)
		if type(value) ~= "number" or not (value >= low and value <= high) then return 0 end
		local class = math.min(math.floor((value - low) * scale) + 1, count)
		while value < bounds[class] do
			class = class - 1
		end
		while class < count and value >= bounds[class + 1] do
			class = class + 1
		end
		return class
	end
	return { entries = entries, classOf = classOf }
end

---@param options table
---@param sample Sample
---@return number min
---@return number max
---@return integer slices
local function rangeOf(options, sample)
	local numbers = not (options.min and options.max) and numbersOf(sample, options) or {}
	local min, max =
		check.finite("min", options.min or numbers[1] or 0),
		check.finite("max", options.max or numbers[#numbers] or 1)
	if max < min then report.fail("'min' must not be above 'max', but " .. min .. " is above " .. max) end
	return min, max, check.integer("slices", options.slices or 10, 1, MAX_CLASSES)
end

---@type table<string, fun(options: table, sample: Sample): Legend>
local GROUPINGS = {}

function GROUPINGS.equalsteps(options, sample)
	local min, max, slices = rangeOf(options, sample)
	local bounds = { [slices + 1] = max }
	for at = 1, slices do
		bounds[at] = min + (max - min) * (at - 1) / slices
	end
	return between(bounds, options)
end

function GROUPINGS.quantil(options, sample)
	local min, max, slices = rangeOf(options, sample)
	local numbers, bounds = numbersOf(sample, options), { min }
	for at = 1, slices - 1 do
		local bound = numbers[math.floor(#numbers * at / slices) + 1]
		if bound and bound > bounds[#bounds] and bound <= max then bounds[#bounds + 1] = bound end
	end
	bounds[#bounds + 1] = max
	return between(bounds, options)
end

local DEVIATIONS = { full = 1, half = 0.5, quarter = 0.25 }

function GROUPINGS.stddeviation(options, sample)
	local min, max = rangeOf(options, sample)
	local numbers, mean, variance = numbersOf(sample, options), 0, 0
	for _, number in ipairs(numbers) do
		mean = mean + number / #numbers
	end
	for _, number in ipairs(numbers) do
		variance = variance + (number - mean) ^ 2 / #numbers
	end

	local step = math.sqrt(variance)
		* check.choose("stdDeviation", options.stdDeviation or "full", DEVIATIONS)
	local bounds, below = { min }, 1
	for multiple = -12, 12 do
		local bound = mean + multiple * step
		if bound > bounds[#bounds] and bound < max then
			bounds[#bounds + 1], below = bound, multiple < 0 and below + 1 or below
		end
	end
	bounds[#bounds + 1] = max

	local self = between(bounds, options)
	for at, color in ipairs(options.stdColor and colors.several(options.color, below, true) or {}) do
		self.entries[at].color = color
	end
	for at, color in
		ipairs(options.stdColor and colors.several(options.stdColor, #self.entries - below, true) or {})
	do
		self.entries[below + at].color = color
	end
	return self
end

function GROUPINGS.uniquevalue(options, sample)
	local values, classes, entries = observer.list("value", options.value, "string|number|boolean"), {}, {}
	if not values then
		local seen = {}
		for _, value in ipairs(sample()) do
			if value == value then seen[value] = true end
		end
		values = order.keys(seen)
	end
	if #values == 0 or #values > MAX_CLASSES then
		report.fail(
			"a Map can show from 1 to " .. MAX_CLASSES .. " values, not " .. #values,
			"list them in 'value', or give 'slices'"
		)
	end
	for at, color in ipairs(colors.several(options.color, #values)) do
		local value = check.is("value", values[at], "string|number|boolean")
		if classes[value] or value ~= value then
			report.fail("'value' has " .. tostring(value) .. " twice")
		end
		classes[value], entries[at] = at, { label = observer.text(value), color = color }
	end
	return { entries = entries, values = values, classOf = function(value) return classes[value] or 0 end }
end

function GROUPINGS.placement(options, sample)
	return GROUPINGS.uniquevalue(
		{ value = { "empty", "full" }, color = options.color or { "white", "black" } },
		sample
	)
end

function GROUPINGS.none(options)
	return {
		entries = { { label = "", color = colors.several(options.color, 1)[1] } },
		classOf = function() return 1 end,
	}
end

---@param self Legend
---@param name string
---@param given any One for each class, or one for all.
local function setEach(self, name, given)
	local list = observer.list(name, given, "string")
	if list and #list ~= 1 and #list ~= #self.entries then
		report.fail("'" .. name .. "' needs " .. #self.entries .. " values, not " .. #list)
	end
	for at, entry in ipairs(list and self.entries or {}) do
		---@cast list any[]
		entry[name] = observer.text(list[at] or list[1])
	end
end

---@param options table The arguments of a Map.
---@param sample Sample
---@param symbol? string The default, for agents.
---@return Legend
return function(options, sample, symbol)
	local grouping = options.grouping
		or options.value ~= nil and "uniquevalue"
		or (options.slices or options.min or options.max) and "equalsteps"
		or (options.stdColor or options.stdDeviation) and "stddeviation"
		or options.select and "uniquevalue"
		or "none"
	local self = check.choose("grouping", grouping, GROUPINGS)(options, sample)
	local entries = self.entries
	for at = 1, check.maybe("invert", options.invert, "boolean") and #entries / 2 or 0 do
		local other = entries[#entries + 1 - at]
		entries[at].color, other.color = other.color, entries[at].color
	end
	setEach(self, "label", options.label)
	setEach(self, "symbol", symbol and (options.symbol or symbol))
	return self
end
