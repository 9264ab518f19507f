-- The classes into which a Map sorts values, with their colours and labels.

local check = require("base.check")
local colors = require("observe.colors")
local column = require("store.column")
local columns = require("data.columns")
local errors = require("base.errors")
local groupings = require("observe.groupings")
local observer = require("observe.observer")
local service = require("base.service")

local legend = {}

local MAX_CLASSES = groupings.MAX_CLASSES

---When a provisional legend is made final, up to this many different numbers get a class each. More get
---ranges.
local MAX_DISTINCT = 12

---@alias LegendEntry {label: string, color: Color, symbol?: string}

---With neither `bounds` nor `values`, it has one class for everything.
---@class Legend
---@field entries LegendEntry[]
---@field bounds? number[] The lower bound of each class, and then the upper bound of the last.
---@field values? any[] The value of each class.
---@field isGrowing? boolean Whether a new value gets a new class, since the model listed none.
---@field hasBelow? boolean Whether the first class has held a number below it.
---@field hasAbove? boolean
---@field isProvisional? boolean Whether all values were one number when the Map was made, so that the classes are chosen only when it is drawn. See `legend.forNumbers`.

---Sets the label or the symbol of every class.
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
	local self = check.choose("grouping", grouping, groupings.byName)(options, sample)
	local entries = self.entries
	for at = 1, check.maybe("invert", options.invert, "boolean") and #entries / 2 or 0 do
		local other = entries[#entries + 1 - at]
		entries[at].color, other.color = other.color, entries[at].color
	end
	setEach(self, "label", options.label)
	setEach(self, "symbol", symbol and (options.symbol or symbol))
	if self.bounds and self.bounds[1] == self.bounds[#self.bounds] then self.entries = { entries[1] } end
	return self
end

---Whether the classes depend on the first values, and those are all one number.
---@param self Legend
---@param options table
---@param sample Sample
---@return boolean
local function lacksRange(self, options, sample)
	local isRanged = self.bounds and not (options.min and options.max and groupingOf(options) == "equalsteps")
	local isImplied = self.isGrowing
		and not (options.grouping or options.label)
		and type(options.color) ~= "table"
	if not (isRanged or isImplied) then return false end
	return (service.isOneNumber(sample().handle))
end

---@param options table The arguments of a Map.
---@param sample Sample
---@param symbol? string The default, for agents.
---@return Legend
function legend.new(options, sample, symbol)
	local self = build(groupingOf(options), options, sample, symbol)
	self.isProvisional = lacksRange(self, options, sample) or nil
	return self
end

---The final legend of a Map whose first one was provisional, made from all the numbers in its frames.
---@param options table The arguments of its Map.
---@param numbers Column
---@param symbol? string The default, for agents.
---@return Legend
function legend.forNumbers(options, numbers, symbol)
	local function sample() return column.length(numbers) > 0 and numbers or column.new(1, 0) end
	local grouping = groupingOf(options)
	if grouping == "uniquevalue" and #columns.distinct(numbers, MAX_DISTINCT + 1) > MAX_DISTINCT then
		grouping = "equalsteps"
	end
	return build(grouping, options, sample, symbol)
end

local SIMPLE = check.set("string number boolean")

---The class of each value that has one of its own.
---@param self Legend
---@return table<any, integer>
local function classesByValue(self)
	local classes = {}
	for class, value in ipairs(self.values) do
		classes[value] = class
	end
	return classes
end

---Gives classes to the values that have none yet. The last class takes all that are left.
---@param self Legend
---@param values Column
local function addNewValues(self, values)
	local entries, classes = self.entries, classesByValue(self)
	for _, value in ipairs(columns.distinct(values, 2 * MAX_CLASSES)) do
		local isNew = SIMPLE[type(value)] and not classes[value]
		if isNew and #entries == MAX_CLASSES then
			entries[MAX_CLASSES].label = "others"
		elseif isNew then
			entries[#entries + 1] =
				{ label = observer.text(value), color = colors.another(entries), symbol = entries[1].symbol }
			self.values[#entries] = value
		end
	end
end

---How the engine is to find the classes of a column. Class zero is not drawn.
---@param self Legend
---@param values Column
---@return table
local function ruleFor(self, values)
	local entries = self.entries
	if self.bounds then
		-- A number beyond the bounds goes in the first or last class, whose label then says so. If that
		-- class has no label, its colour would mislead, so the number is not drawn.
		local below, above =
			entries[1].label == "" and 0 or 1, entries[#entries].label == "" and 0 or #entries
		return { coded = {}, bounds = self.bounds, below = below, above = above }
	end
	if not self.values then return { coded = {} } end

	if self.isGrowing then addNewValues(self, values) end
	local classes = classesByValue(self)
	local other = self.isGrowing and #entries == MAX_CLASSES and MAX_CLASSES or 0
	local rule = { coded = { 0 }, numbers = {}, other = other }
	for code = 2, #values.values do
		local value = values.values[code]
		rule.coded[code] = classes[value] or SIMPLE[type(value)] and other or 0
	end
	for value, class in pairs(classes) do
		if type(value) == "number" then rule.numbers[value] = class end
	end
	return rule
end

---Sorts some cells or agents into classes, and notes what the legend must then say.
---@param self Legend
---@param classify function The service for cells, or the one for agents.
---@param items MapItems
---@return MapMarks
function legend.apply(self, classify, items)
	local rule = ruleFor(self, items.values)
	local marks, isBelow, isAbove = classify(items.places, items.rows, items.values.handle, rule)
	self.hasBelow = self.hasBelow or isBelow and rule.below > 0 or nil
	self.hasAbove = self.hasAbove or isAbove and rule.above > 0 or nil
	return marks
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
