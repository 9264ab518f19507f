-- Small functions that models use beside the API's objects.

local check = require("base.check")
local display = require("base.display")
local errors = require("base.errors")
local forms = require("base.forms")
local object = require("base.object")
local order = require("base.order")

---Whether a value is a table, be it an object of the API or not.
---@param value any
---@return boolean
function isTable(value) return type(value) == "table" end

---Whether a value is a Model or an instance of one.
---@param value any
---@return boolean
function isModel(value)
	return object.kind(value) == "Model"
		or type(value) == "table" and object.kind(rawget(value, "parent")) == "Model"
end

---@param position integer
---@param value any
---@return table
local function anyTable(position, value)
	if type(value) ~= "table" then check.refuse(position, "a table", value) end
	return value
end

---Like `pairs`, in any order. Only an object needs the slower walk, which finds its hidden fields.
---@param map table
---@return function, any, any
local function fieldsOf(map) return (object.is(map) and order.pairs or pairs)(map) end

---Whether a value is among those of a table.
---@param value any
---@param values table
---@return boolean
function belong(value, values)
	for _, other in fieldsOf(anyTable(2, values)) do
		if other == value then return true end
	end
	return false
end

---The number of fields in a table, named or not.
---@param map table
---@return integer
function getn(map)
	local count = 0
	for _ in fieldsOf(anyTable(1, map)) do
		count = count + 1
	end
	return count
end

---The keys of a table, in the order of `forEachOrderedElement`.
---@param map table
---@return any[]
function getNames(map)
	local keys = order.keys(anyTable(1, map))
	return table.move(keys, 1, #keys, 1, {})
end

---A deep copy of a plain table. Objects inside it are shared.
---@generic T: table
---@param original T
---@return T
function clone(original)
	local copy = {}
	for key, value in pairs(check.is(1, original, "table")) do
		copy[key] = type(value) == "table" and value.type_ == nil and clone(value) or value
	end
	return copy
end

---Rounds to a number of decimal places; halves go up.
---@param number number
---@param places? integer Default: 0.
---@return number
function round(number, places)
	local scale = 10 ^ check.maybe(2, places, "number", 0)
	return math.floor(check.is(1, number, "number") * scale + 0.5) / scale
end

---Whether two numbers differ by less than `sessionInfo().round`.
---@param a number
---@param b number
---@return boolean
function equals(a, b) return math.abs(check.is(1, a, "number") - check.is(2, b, "number")) < check.tolerance end

---A value as Lua source.
---@type fun(value: any, indent?: string): string
vardump = display.dump

---@param owner table
---@param name string
---@return fun(event: Event)
local function caller(owner, name)
	local recipe = forms.recipe("Call", { owner = owner, name = name })
	return function(event) recipe.owner[recipe.name](recipe.owner, event) end
end

---An Event action that calls one method of an object.
---@param owner table
---@param name string
---@return fun(event: Event)
function call(owner, name)
	if type(anyTable(1, owner)[check.is(2, name, "string")]) ~= "function" then
		errors.fail("the object has no function '" .. name .. "'", errors.suggest(name, owner))
	end
	return caller(owner, name)
end

return { caller = caller }
