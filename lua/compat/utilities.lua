-- Ready-made `greater` functions, for a Trajectory or a Group.

local check = require("base.check")
local forms = require("base.forms")

---@alias Comparison "<"|">"|"<="|">="

---@type table<Comparison, fun(a: any, b: any): boolean>
local COMPARISONS = {
	["<"] = function(a, b) return a < b end,
	[">"] = function(a, b) return a > b end,
	["<="] = function(a, b) return a <= b end,
	[">="] = function(a, b) return a >= b end,
}

---A `greater` function that orders by one attribute.
---@param attribute string
---@param operator? Comparison Default: `"<"`.
---@return fun(a: table, b: table): boolean
function greaterByAttribute(attribute, operator)
	check.is(1, attribute, "string")
	local compare = check.choose(2, operator or "<", COMPARISONS)
	local recipe = forms.recipe("GreaterByAttribute", { attribute = attribute, operator = operator or "<" })
	local function greater(a, b) return compare(a[recipe.attribute], b[recipe.attribute]) end
	require("collections.selection").rankings[greater] = { attribute = attribute, descends = compare(1, 0) }
	return greater
end

---A `greater` function that orders cells by x, then y.
---@param operator? Comparison Default: `"<"`.
---@return fun(a: Cell, b: Cell): boolean
function greaterByCoord(operator)
	check.choose(1, operator or "<", COMPARISONS)
	local recipe = forms.recipe("GreaterByCoord", { operator = operator or "<" })
	return function(a, b)
		local compare = COMPARISONS[recipe.operator]
		if a.x == b.x then return compare(a.y, b.y) end
		return compare(a.x, b.x)
	end
end
