-- Checks of the arguments that a model passes to the API.
--
-- An argument is named by its key or its position. Most checks return the value.

local display = require("base.display")
local errors = require("base.errors")
local object = require("base.object")
local order = require("base.order")
local unknownArguments = require("base.unknown_arguments")

local kind, next, type = object.kind, next, type

local check = {}

---Numbers closer than this count as equal in arguments. A model sets it as `sessionInfo().round`.
check.tolerance = 1e-5

---The name of an argument, or its position.
---@alias ArgumentName string|integer

---@param name ArgumentName
---@return string
local function label(name)
	return type(name) == "number" and "argument #" .. name or "argument '" .. name .. "'"
end

check.label = label

---Says that an argument is not what it must be.
---@param name ArgumentName
---@param expected string
---@param value any
---@return string
function check.refusal(name, expected, value)
	if value == nil then return string.format("%s is missing; it must be %s", label(name), expected) end
	local got = kind(value) == "<Dead Agent>" and "a dead Agent" or display.brief(value)
	return string.format("%s must be %s, not %s", label(name), expected, got)
end

---@param orZero? boolean
---@return string
function check.positiveText(orZero) return orZero and "zero or a positive number" or "a positive number" end

---The set of the words in a text.
---@param words string
---@return table<string, true>
function check.set(words)
	local set = {}
	for word in words:gmatch("[^%s|]+") do
		set[word] = true
	end
	return set
end

---The set of the names in a text such as `"Society|Group"`, made when it is first needed.
---@type table<string, table<string, true>>
local unions = setmetatable({}, {
	__index = function(known, types)
		known[types] = check.set(types)
		return known[types]
	end,
})

---Fails because of an argument's value.
---@param name ArgumentName
---@param expected string
---@param value any
---@param help? string
function check.refuse(name, expected, value, help) errors.fail(check.refusal(name, expected, value), help) end

---Turns `"Society|Group"` into "a Society or Group".
---@param types string
---@return string
local function oneOfTypes(types)
	return (types:find("^[AEIOUaeiou]") and "an " or "a ")
		.. types:gsub("|([^|]*)$", " or %1"):gsub("|", ", ")
end

check.oneOfTypes = oneOfTypes

---Requires one of some types, written as `"Society|Group"`.
---@generic T
---@param name ArgumentName
---@param value T
---@param types string
---@return T
function check.is(name, value, types)
	local actual = kind(value)
	if actual ~= types and not unions[types][actual] then check.refuse(name, oneOfTypes(types), value) end
	return value
end

local is = check.is

---Like `check.is`, but nil gives the default.
---@param name ArgumentName
---@param value any
---@param types string
---@param default? any
---@return any
function check.maybe(name, value, types, default)
	if value == nil then return default end
	return (is(name, value, types))
end

---The key of `options` that may be a misspelling of a missing one.
---@param options table
---@param key string
---@param known? table<string, any> Keys that are valid, and so cannot be the misspelling.
---@return string?
local function misspelling(options, key, known)
	for _, given in ipairs(options[key] == nil and order.keys(options) or {}) do
		if not (known and known[given]) and errors.suggest(given, { [key] = true }) then return given end
	end
end

---Like `check.is` for an option, which may be missing because it is misspelt.
---@param options table
---@param key string
---@param types string
---@return any
function check.required(options, key, types)
	local given = options[key] == nil and misspelling(options, key)
	if given then check.refuse(key, oneOfTypes(types), nil, "is '" .. given .. "' a misspelling of it?") end
	return (is(key, options[key], types))
end

---For a constructor that takes any name as an attribute, looks for names that are spelt almost like
---an option that is missing. If the value would suit that option this fails, and otherwise it warns.
---@param options table
---@param types table<string, string> The types that each option takes, as `check.is` has them.
function check.misspelt(options, types)
	for _, key in ipairs(order.keys(types)) do
		local given = misspelling(options, key, types)
		if given then
			local complain = unions[types[key]][kind(options[given])] and errors.fail or errors.warn
			complain(
				string.format("unknown argument '%s'; did you mean '%s'?", given, key),
				"an attribute of that name can be set after this call"
			)
		end
	end
end

---Requires a number other than NaN and infinity.
---@param name ArgumentName
---@param value any
---@return number
function check.finite(name, value)
	if type(value) ~= "number" or value - value ~= 0 then check.refuse(name, "a finite number", value) end
	return value
end

---Requires a whole number, within limits if they are given.
---@param name ArgumentName
---@param value any
---@param min? number
---@param max? number
---@return integer
function check.integer(name, value, min, max)
	if type(value) ~= "number" or value % 1 ~= 0 then check.refuse(name, "a whole number", value) end
	if min and value < min then check.refuse(name, "at least " .. display.brief(min), value) end
	if max and value > max then check.refuse(name, "at most " .. display.brief(max), value) end
	return value
end

---Requires a number above zero, or from zero if `orZero`.
---@param name ArgumentName
---@param value any
---@param orZero? boolean
---@return number
function check.positive(name, value, orZero)
	if type(value) ~= "number" or not (value > 0 or orZero and value == 0) then
		check.refuse(name, check.positiveText(orZero), value)
	end
	return value
end

---Requires a number from zero to one.
---@param name ArgumentName
---@param value any
---@return number
function check.probability(name, value)
	if type(value) ~= "number" or not (value >= 0 and value <= 1) then
		check.refuse(name, "a number from 0 to 1", value)
	end
	return value
end

---The keys of a table as a list of literals.
---@param options table
---@return string
function check.list(options)
	local names = {}
	for at, key in ipairs(order.keys(options)) do
		names[at] = display.brief(key)
	end
	return table.concat(names, ", ")
end

---Requires one of the keys of `options`, and returns its entry.
---@generic T
---@param name ArgumentName
---@param value any
---@param options table<any, T>
---@return T
function check.choose(name, value, options)
	if options[value] == nil then
		check.refuse(name, "one of " .. check.list(options), value, errors.suggest(value, options))
	end
	return options[value]
end

---Requires a plain table; nil counts as an empty one.
---@param value any
---@return table
function check.table(value)
	if value ~= nil and kind(value) ~= "table" then
		errors.fail(
			"this takes a table of arguments, not " .. display.brief(value),
			"write {...} instead of (...)"
		)
	end
	return value or {}
end

---Requires a table of named arguments; nil counts as an empty one.
---@param value any
---@return table
function check.named(value)
	local options = check.table(value)
	if options[1] ~= nil then errors.fail("every argument needs a name", "write name = value") end
	return options
end

---Fails or warns about an unknown argument. `isMistake` is true if it was probably meant for a known one.
---@alias Complaint fun(message: string, help?: string, isMistake: boolean)

---@param options table
---@param allowed table<string, any>
---@param complain Complaint
local function complainOfUnknownKeys(options, allowed, complain)
	for _, key in ipairs(order.keys(options)) do
		if type(key) ~= "string" then errors.fail("every argument needs a name", "write name = value") end
		if allowed[key] == nil then
			local mistake = unknownArguments.mistake(key, options, allowed)
			local help = errors.suggest(key, allowed)
				or next(allowed) and "this takes " .. check.list(allowed)
			if mistake then
				complain("unknown argument '" .. key .. "'; " .. mistake, nil, true)
			else
				complain("unknown argument '" .. key .. "'", help, false)
			end
		end
	end
end

---Whether `key` and the keys after it are allowed. This may run for every event. It is recursive
---because LuaJIT compiles recursion together with its caller, but a loop separately, which is slower.
---@param options table
---@param allowed table<string, any>
---@param key any
---@return boolean
local function areKnown(options, allowed, key)
	return key == nil or allowed[key] ~= nil and areKnown(options, allowed, (next(options, key)))
end

---Whether every name of some arguments is a key of `allowed`.
---@param options table
---@param allowed table<string, any>
---@return boolean
function check.areKnown(options, allowed) return (areKnown(options, allowed, (next(options)))) end

---@param complain Complaint
---@return fun(value: any, allowed: table<string, any>): table
local function optionsChecker(complain)
	return function(value, allowed)
		local options = check.table(value)
		if not areKnown(options, allowed, (next(options))) then
			complainOfUnknownKeys(options, allowed, complain)
		end
		return options
	end
end

---Requires a table of named arguments. A name that is not a key of `allowed` is an error if it looks
---like a misspelling or an old name of one. Otherwise it is a warning.
check.options = optionsChecker(
	function(message, help, isMistake) (isMistake and errors.fail or errors.warn)(message, help) end
)

---Like `check.options`, but every unknown name is an error.
check.exactly = optionsChecker(errors.fail)

---Like `check.options`, but every unknown name is a warning.
check.leniently = optionsChecker(function(message, help) errors.warn(message, help) end)

---For a function with variants, such as strategies: complains of each argument that only other variants take.
---@param options table
---@param variants table<string, {keys?: table<string, true>}>
---@param chosen string
---@param what string What a variant is called.
---@param complain fun(message: string, help: string)
---@return table others The remaining arguments.
function check.variant(options, variants, chosen, what, complain)
	local allowed, others = variants[chosen].keys or {}, {}
	for _, key in ipairs(order.keys(options)) do
		local owners = {}
		for name, variant in pairs(variants) do
			owners[name] = variant.keys and variant.keys[key]
		end
		if allowed[key] or not next(owners) then
			others[key] = options[key]
		else
			complain(
				string.format("the %s %s has no '%s'; it takes %s", chosen, what, key, check.list(allowed)),
				string.format("'%s' goes with %s", key, check.list(owners))
			)
		end
	end
	return others
end

---Requires `value` to lie a whole number of steps from `start`, and returns that number.
---@param name ArgumentName
---@param value number
---@param start number
---@param step number
---@return integer
function check.onStep(name, value, start, step)
	local steps, problem = check.steps(value, start, step)
	if problem then errors.fail(label(name) .. " " .. problem) end
	return steps
end

---The number of steps from `start` to `value`, and a complaint if it is not whole.
---@param value number
---@param start number
---@param step number
---@return integer steps
---@return string? problem
function check.steps(value, start, step)
	local exact = (value - start) / step
	local steps = math.floor(exact + 0.5)
	if math.abs(exact - steps) <= check.tolerance then return steps end
	local below = start + math.floor(exact) * step
	return steps,
		string.format("must lie on a step of %s, such as %s or %s, not %s", step, below, below + step, value)
end

return check
