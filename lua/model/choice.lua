-- The declarations that limit a Model's parameters.

local check = require("base.check")
local display = require("base.display")
local errors = require("base.errors")
local object = require("base.object")
local order = require("base.order")
local stream = require("random.stream")

---The values that a parameter may take: a list, named values, or a range.
---@class Choice
---@field default any
---@field values? table
---@field min? number
---@field max? number
---@field step? number
Choice_ = { type_ = "Choice" }

local UNBOUNDED = 2 ^ 52

---One of the values at random, or one of the names if they have any.
---@return any
function Choice_:sample()
	if self.values then
		local options = self.values[1] ~= nil and self.values or order.keys(self.values)
		return options[stream.index(#options)]
	elseif self.step then
		return self.min + self.step * stream.integer(0, (check.steps(self.max, self.min, self.step)))
	end
	return (Random():number(self.min or -UNBOUNDED, self.max or UNBOUNDED))
end

---@param values table
local function checkOneType(values)
	local first
	for _, key in ipairs(order.keys(values)) do
		first = first or object.kind(values[key])
		if object.kind(values[key]) ~= first then
			errors.fail(
				"the values of a Choice must have one type, not "
					.. first
					.. " and "
					.. object.kind(values[key])
			)
		end
	end
end

local ONLY_DEFAULT = check.set("default")

---@param options table
---@return table
local function ofList(options)
	local values, named = table.move(options, 1, #options, 1, {}), {}
	check.is(1, values[1], "number|string")
	checkOneType(values)
	for _, key in ipairs(order.keys(options, #values)) do
		named[key] = options[key]
	end
	check.options(named, ONLY_DEFAULT)

	local default = options.default or values[1]
	if not belong(default, values) then
		errors.fail("the default, " .. display.brief(default) .. ", is not in the Choice")
	end
	return { values = values, default = default }
end

---@param options table
---@return table
local function ofNames(options)
	local values = object.extend({}, options)
	values.default = nil
	local names = order.keys(values)
	if #names == 0 then errors.fail("a Choice needs values, or a 'min' or 'max'") end
	for _, name in ipairs(names) do
		if type(name) ~= "string" then errors.fail("the values of a Choice need names, or to be a list") end
	end
	checkOneType(values)
	local default = options.default or names[1]
	check.choose("default", default, values)
	return { values = values, default = default }
end

local RANGE = check.set("min max step slices default")

---@param options table
---@return table
local function ofRange(options)
	local self = {}
	for _, key in ipairs(order.keys(RANGE)) do
		self[key] = check.maybe(key, check.options(options, RANGE)[key], "number")
	end
	local min, max = self.min or -math.huge, self.max or math.huge
	if max <= min then errors.fail("'max' must be greater than 'min'") end
	self.default = self.default or self.min or self.max
	if self.default < min or self.default > max then
		check.refuse("default", "between 'min' and 'max'", self.default)
	end
	if not (self.step or self.slices) then return self end

	if not (self.min and self.max) then errors.fail("'step' and 'slices' need both 'min' and 'max'") end
	if self.step and self.slices then errors.fail("give 'step' or 'slices', not both") end
	if self.step then
		check.onStep("max", max, min, check.positive("step", self.step))
		check.onStep("default", self.default, min, self.step)
	else
		self.step, self.values = (max - min) / (check.integer("slices", self.slices, 3, 1e6) - 1), {}
		for at = 1, self.slices do
			self.values[at] = at == self.slices and max or min + (at - 1) * self.step
		end
	end
	return self
end

local choiceMeta = object.metatable(Choice_)

---Declares what a parameter may be. The first value, or the least, is the default.
---
---    Choice{"lights", "steps"}
---    Choice{min = 0, max = 1, step = 0.1, default = 0.5}
---    Choice{slow = 0.1, fast = 2} -- is given by name, and becomes the value
---@param options {default?: any, min?: number, max?: number, step?: number, slices?: integer, [any]: any}
---@return Choice
function Choice(options)
	check.table(options or false)
	local make = options[1] ~= nil and ofList
		or (options.min ~= nil or options.max ~= nil) and ofRange
		or ofNames
	return setmetatable(make(options), choiceMeta)
end

---A parameter that has no default.
---@class Mandatory
---@field value string The type that it must have.
Mandatory_ = { type_ = "Mandatory" }

local mandatoryMeta = object.metatable(Mandatory_)

---Declares a parameter that must be given.
---
---    Mandatory("number")
---@param typeName string
---@return Mandatory
function Mandatory(typeName)
	if belong(check.is(1, typeName, "string"), { "boolean", "string", "userdata" }) then
		errors.fail(
			"a " .. typeName .. " parameter cannot be mandatory",
			"give it a default, or use a Choice"
		)
	end
	return setmetatable({ value = typeName }, mandatoryMeta)
end
