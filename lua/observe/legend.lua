-- The classes into which a Map sorts values, with their colours and labels.

local check = require("base.check")
local colors = require("observe.colors")
local errors = require("base.errors")
local observer = require("observe.observer")
local order = require("base.order")

local legend = {}

local MAX_CLASSES = 255

---Numbers that came to differ after the Map was made get a class each only if they are this few.
local MAX_DISTINCT = 12

---What `classOf` gives for a number beyond the bounds.
local BELOW, ABOVE = -1, -2

---@alias LegendEntry {label: string, color: Color, symbol?: string}

---@class Legend
---@field entries LegendEntry[]
---@field classOf fun(value: any): integer Its class among those that were made at first, or zero or less.
---@field values? any[] The value of each class, if each has one.
---@field later? table<any, integer> The classes of values that came later, if none were listed.
---@field hasBelow? boolean Whether the first class has held a number below it.
---@field hasAbove? boolean
---@field isPoint? boolean Whether its bounds are all the same.
---@field open? {options: table, symbol?: string} If the first values gave no range: see `legend.over`.

---@alias Sample fun(): any[] The values when the Map is made.

---@param sample Sample
---@param options table
---@return number[] finite
local function numbersOf(sample, options)
	local numbers = {}
	for _, value in ipairs(sample()) do
		if check.is(options.select or "select", value, "number") * 0 == 0 then
			numbers[#numbers + 1] = value
		end
	end
	return numbers
end

---@param bound number
---@param digits integer
---@param isFixed? boolean Whether the digits are decimals, not significant ones.
---@return string
local function written(bound, digits, isFixed)
	if isFixed then return ("%." .. digits .. "f"):format(bound) end
	local whole = math.abs(bound) < 1e15 and #("%.0f"):format(math.abs(bound)) or 0
	return ("%." .. math.max(digits, whole) .. "g"):format(bound)
end

---The fewest digits that tell bounds apart. Unless `precision` is given, they also tell each class's width.
---@param bounds number[]
---@param precision? integer
---@return integer
local function digitsFor(bounds, precision)
	local digits, at = check.integer("precision", precision or 4, 0, 15), 1
	while at < #bounds and digits < 17 do
		local low, high = bounds[at], bounds[at + 1]
		local isFixed = precision ~= nil
		local shown = tonumber(written(high, digits, isFixed)) - tonumber(written(low, digits, isFixed))
		if low == high or shown > 0 and (isFixed or math.abs(shown / (high - low) - 1) < 0.1) then
			at = at + 1
		else
			digits, at = digits + 1, 1
		end
	end
	return digits
end

---Classes between bounds that rise. Each has its lower bound, and the last has both.
---@param bounds number[]
---@param options table
---@return Legend
local function between(bounds, options)
	local count, entries = #bounds - 1, {}
	local digits = digitsFor(bounds, options.precision)
	local function text(bound) return written(bound, digits, options.precision ~= nil) end
	for at, color in ipairs(colors.several(options.color, count, true)) do
		local from, to = text(bounds[at]), text(bounds[at + 1])
		entries[at] = { label = from == to and from or from .. " – " .. to, color = color }
	end

	local low, high = bounds[1], bounds[count + 1]
	local scale = high > low and count / (high - low) or 0
	local function classOf(value)
		if type(value) ~= "number" then return 0 end
		if not (value >= low and value <= high) then
			return value < low and BELOW or value > high and ABOVE or 0
		end
		if scale == 0 then return 1 end
		local class = math.min(math.floor((value - low) * scale) + 1, count)
		while value < bounds[class] do
			class = class - 1
		end
		while class < count and value >= bounds[class + 1] do
			class = class + 1
		end
		return class
	end
	return { entries = entries, classOf = classOf, isPoint = low == high }
end

---@param options table
---@param sample Sample
---@return number min
---@return number max
---@return integer slices
local function rangeOf(options, sample)
	local least, most = math.huge, -math.huge
	for _, number in ipairs(not (options.min and options.max) and numbersOf(sample, options) or {}) do
		least, most = math.min(least, number), math.max(most, number)
	end
	if least > most then
		least, most = 0, 1
	end
	local max = options.max and check.finite("max", options.max)
	local min = check.finite("min", options.min or math.min(least, max or least))
	max = max or math.max(most, min)
	if max < min then errors.fail("'min' must not be above 'max', but " .. min .. " is above " .. max) end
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
	table.sort(numbers)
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

---@param values any[]
---@param enough? integer A count at which to stop.
---@return any[]
local function distinct(values, enough)
	local seen, count = {}, 0
	for _, value in ipairs(values) do
		if value == value and not seen[value] then
			seen[value], count = true, count + 1
			if count == enough then break end
		end
	end
	return order.keys(seen)
end

function GROUPINGS.uniquevalue(options, sample)
	local values, classes, entries = observer.list("value", options.value, "string|number|boolean"), {}, {}
	local later = not values and {} or nil
	values = values or distinct(sample())
	if #values == 0 or #values > MAX_CLASSES then
		errors.fail(
			"a Map can show from 1 to " .. MAX_CLASSES .. " values, not " .. #values,
			"list them in 'value', or give 'slices'"
		)
	end
	for at, color in ipairs(colors.several(options.color, #values)) do
		local value = check.is("value", values[at], "string|number|boolean")
		if classes[value] or value ~= value then
			errors.fail("'value' has " .. tostring(value) .. " twice")
		end
		classes[value], entries[at] = at, { label = observer.text(value), color = color }
	end
	local function classOf(value) return classes[value] or 0 end
	return { entries = entries, values = values, later = later, classOf = classOf }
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
		errors.fail("'" .. name .. "' needs " .. #self.entries .. " values, not " .. #list)
	end
	for at, entry in ipairs(list and self.entries or {}) do
		---@cast list any[]
		entry[name] = observer.text(list[at] or list[1])
	end
end

---@param options table
---@return string
local function groupingOf(options)
	return options.grouping
		or options.value ~= nil and "uniquevalue"
		or (options.slices or options.min or options.max) and "equalsteps"
		or (options.stdColor or options.stdDeviation) and "stddeviation"
		or options.select and "uniquevalue"
		or "none"
end

---@param grouping string
---@param options table
---@param sample Sample
---@param symbol? string
---@return Legend
local function build(grouping, options, sample, symbol)
	local self = check.choose("grouping", grouping, GROUPINGS)(options, sample)
	local entries = self.entries
	for at = 1, check.maybe("invert", options.invert, "boolean") and #entries / 2 or 0 do
		local other = entries[#entries + 1 - at]
		entries[at].color, other.color = other.color, entries[at].color
	end
	setEach(self, "label", options.label)
	setEach(self, "symbol", symbol and (options.symbol or symbol))
	if self.isPoint then self.entries = { entries[1] } end
	return self
end

---Whether the classes depend on the first values, and those are all one number.
---@param self Legend
---@param options table
---@param sample Sample
---@return boolean
local function lacksRange(self, options, sample)
	local isRanged = self.isPoint ~= nil
		and not (options.min and options.max and groupingOf(options) == "equalsteps")
	local isImplied = self.later
		and not (options.grouping or options.label)
		and type(options.color) ~= "table"
	if not (isRanged or isImplied) then return false end
	local values = sample()
	for _, value in ipairs(values) do
		if type(value) ~= "number" or value ~= values[1] then return false end
	end
	return true
end

---@param options table The arguments of a Map.
---@param sample Sample
---@param symbol? string The default, for agents.
---@return Legend
function legend.new(options, sample, symbol)
	local self = build(groupingOf(options), options, sample, symbol)
	self.open = lacksRange(self, options, sample) and { options = options, symbol = symbol } or nil
	return self
end

---The legend that an open one becomes, for all the numbers that are to be drawn.
---@param self Legend
---@param numbers number[]
---@return Legend
function legend.over(self, numbers)
	local function sample() return numbers[1] and numbers or { 0 } end
	local options = self.open.options
	local grouping = groupingOf(options)
	if grouping == "uniquevalue" and #distinct(numbers, MAX_DISTINCT + 1) > MAX_DISTINCT then
		grouping = "equalsteps"
	end
	return build(grouping, options, sample, self.open.symbol)
end

local SIMPLE = check.set("string number boolean")

---Gives a class to a value that was not there at first. The last class takes all that are left.
---@param self Legend
---@param value any
---@return integer
local function admit(self, value)
	local entries = self.entries
	if not SIMPLE[type(value)] or value ~= value then return 0 end
	if #entries == MAX_CLASSES then
		entries[MAX_CLASSES].label = "others"
		return MAX_CLASSES
	end
	local class = #entries + 1
	entries[class] =
		{ label = observer.text(value), color = colors.another(entries), symbol = entries[1].symbol }
	self.later[value], self.values[class] = class, value
	return class
end

---The class of a value, or zero if it is not drawn.
---@param self Legend
---@param value any
---@return integer
function legend.classify(self, value)
	local class = self.classOf(value)
	if class > 0 then return class end
	if class == 0 then return self.later and (self.later[value] or admit(self, value)) or 0 end

	local last = class == BELOW and 1 or #self.entries
	-- With no label to say that the class reaches further, its colour would mislead.
	if self.entries[last].label == "" then return 0 end
	self[class == BELOW and "hasBelow" or "hasAbove"] = true
	return last
end

---The entries, with labels that tell of the values beyond the bounds.
---@param self? Legend
---@return LegendEntry[]
function legend.shown(self)
	local shown = {}
	for at, entry in ipairs(self and self.entries or {}) do
		---@cast self Legend
		local below = at == 1 and self.hasBelow and ", and below" or ""
		local above = at == #self.entries and self.hasAbove and ", and above" or ""
		shown[at] = { label = entry.label .. below .. above, color = entry.color, symbol = entry.symbol }
	end
	return shown
end

return legend
