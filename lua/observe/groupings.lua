-- The ways in which a Map divides values into classes.

local check = require("base.check")
local colors = require("observe.colors")
local column = require("store.column")
local columns = require("data.columns")
local errors = require("base.errors")
local observer = require("observe.observer")
local order = require("base.order")
local service = require("base.service")

local groupings = {}

---A frame has one byte for a class, and zero is transparent.
local MAX_CLASSES = 255
groupings.MAX_CLASSES = MAX_CLASSES

---Counting the different values stops here, when they are far too many in any case.
local MAX_COUNTED = 1e6

---Gives the values from which the classes are made.
---@alias Sample fun(): Column

---@param value any
---@return boolean
local function isPresent(value) return value ~= nil end

---The rows of the sample, which must be numbers or nil.
---@param sample Sample
---@param options table
---@return Handle
local function numbersOf(sample, options)
	local values = sample()
	local row = columns.firstRow(values, isPresent)
	if row then check.is(options.select or "select", column.get(values, row), "number") end
	return values.handle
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

---The fewest digits with which all bounds look different. Unless `precision` is given, there are also
---enough to show the width of each class to within a tenth.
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
	return { entries = entries, bounds = bounds }
end

---@param options table
---@param sample Sample
---@return number min
---@return number max
---@return integer slices
local function rangeOf(options, sample)
	local least, most = math.huge, -math.huge
	if not (options.min and options.max) then
		least, most = service.columnRange(numbersOf(sample, options))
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
groupings.byName = GROUPINGS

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
	local bounds = { min }
	for _, bound in ipairs(service.columnQuantiles(numbersOf(sample, options), slices)) do
		if bound > bounds[#bounds] and bound <= max then bounds[#bounds + 1] = bound end
	end
	bounds[#bounds + 1] = max
	return between(bounds, options)
end

local DEVIATIONS = { full = 1, half = 0.5, quarter = 0.25 }

function GROUPINGS.stddeviation(options, sample)
	local min, max = rangeOf(options, sample)
	local mean, variance = service.columnMoments(numbersOf(sample, options))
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

---The different values of a sample, in order.
---@param sample Sample
---@return any[]
local function distinct(sample)
	local values, seen = columns.distinct(sample(), MAX_COUNTED), {}
	if #values > MAX_CLASSES then return values end
	for _, value in ipairs(values) do
		seen[value] = true
	end
	return order.keys(seen)
end

function GROUPINGS.uniquevalue(options, sample)
	local listed, seen, entries = observer.list("value", options.value, "string|number|boolean"), {}, {}
	local values = listed or distinct(sample)
	if #values == 0 or #values > MAX_CLASSES then
		local count = #values .. (#values == MAX_COUNTED and " or more" or "")
		errors.fail(
			"a Map can show from 1 to " .. MAX_CLASSES .. " values, not " .. count,
			"list them in 'value', or give 'slices'"
		)
	end
	for at, color in ipairs(colors.several(options.color, #values)) do
		local value = check.is("value", values[at], "string|number|boolean")
		if seen[value] or value ~= value then errors.fail("'value' has " .. tostring(value) .. " twice") end
		seen[value], entries[at] = true, { label = observer.text(value), color = color }
	end
	return { entries = entries, values = values, isGrowing = not listed or nil }
end

function GROUPINGS.placement(options, sample)
	return GROUPINGS.uniquevalue(
		{ value = { "empty", "full" }, color = options.color or { "white", "black" } },
		sample
	)
end

function GROUPINGS.none(options)
	return { entries = { { label = "", color = colors.several(options.color, 1)[1] } } }
end

return groupings
