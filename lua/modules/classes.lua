-- The classes that modules declare for their parameters and objects.

local check = require("base.check")
local object = require("base.object")
local order = require("base.order")

local classes = {}

---The types that a parameter or an object may have.
---@class Class
---@field text string Its names, as in `"number|string"`.
---@field kinds table<string, "all"|"whole"> For each type, whether it admits all values or only whole numbers.

---@param declared any A name that `type` gives, `"integer"`, or a list of them.
---@return Class
function classes.of(declared)
	local names = type(check.is("class", declared, "string|table")) == "string" and { declared } or declared
	local kinds = {}
	check.is("class", names[1], "string")
	for _, name in ipairs(names) do
		if check.is("class", name, "string") == "integer" then
			kinds.number = kinds.number or "whole"
		else
			kinds[name] = "all"
		end
	end
	return { text = table.concat(names, "|"), kinds = kinds }
end

---@param class Class
---@param value any
---@return boolean
function classes.admits(class, value)
	local admitted = class.kinds[object.kind(value)]
	return admitted == "all" or admitted == "whole" and value % 1 == 0
end

---The class of the values that both classes admit. Nil if there are none.
---@param a Class
---@param b Class
---@return Class?
function classes.common(a, b)
	local kinds, names = {}, {}
	for _, kind in ipairs(order.keys(a.kinds)) do
		kinds[kind] = b.kinds[kind] == "all" and a.kinds[kind] or b.kinds[kind]
		names[#names + 1] = kinds[kind] == "whole" and "integer" or kinds[kind] and kind
	end
	return names[1] and { text = table.concat(names, "|"), kinds = kinds }
end

---@param class Class
---@return string
function classes.describe(class) return (check.oneOfTypes(class.text)) end

return classes
