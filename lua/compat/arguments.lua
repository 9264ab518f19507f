-- TerraME's functions for checking arguments, which models and packages call. Each passes on to `base.check`.

local check = require("base.check")
local display = require("base.display")
local errors = require("base.errors")
local host = require("base.host")
local object = require("base.object")
local order = require("base.order")

---@param types string|string[]
---@return string
local function union(types)
	return type(check.is("type", types, "string|table")) == "table"
			and table.concat(types --[[@as table]], "|")
		or tostring(types)
end

---@param name ArgumentName
---@return string
local function missing(name) return check.label(name) .. " is missing" end

---A list of names as a set. A set stays as it is.
---@param names table
---@return table
local function setOf(names)
	local set = {}
	for _, name in ipairs(names) do
		set[name] = true
	end
	return names[1] and set or names
end

---Stops the model with a message, at the modeller's line.
---@param message string
function customError(message) errors.fail(check.is(1, message, "string")) end

---Warns at the modeller's line.
---@param message string
function customWarning(message) errors.warn(check.is(1, message, "string")) end

---Like `customWarning`, but silent unless the run is strict.
---@param message string
function strictWarning(message)
	if host.settings.strict then customWarning(message) end
end

---Stops the model with a message unless a condition holds.
---@param condition any
---@param message string
function verify(condition, message)
	if not condition then customError(message) end
end

---Fails unless its argument is a table in which everything has a name.
---@param options any
function verifyNamedTable(options) check.named(check.is(1, options, "table")) end

---Warns of the arguments that are not in a list, and takes them out.
---@param options table
---@param names string[]
---@return integer count
function verifyUnnecessaryArguments(options, names)
	local allowed, count = setOf(names), 0
	for _, key in ipairs(order.keys(check.leniently(options, allowed))) do
		if not allowed[key] then
			options[key], count = nil, count + 1
		end
	end
	return count
end

---Fails unless a value has a type.
---@param position ArgumentName
---@param types string|string[]
---@param value any
function mandatoryArgument(position, types, value) check.is(position, value, union(types)) end

---Fails unless a value is nil or has a type.
---@param position ArgumentName
---@param types string|string[]
---@param value any
function optionalArgument(position, types, value) check.maybe(position, value, union(types)) end

---Fails unless a table has an argument, and of a type if one is given.
---@param options table
---@param key string
---@param types? string|string[]
function mandatoryTableArgument(options, key, types)
	if types then
		check.required(options, key, union(types))
	elseif options[key] == nil then
		errors.fail(missing(key))
	end
end

---Fails if a table has an argument of another type.
---@param options table
---@param key string
---@param types string|string[]
function optionalTableArgument(options, key, types) check.maybe(key, options[key], union(types)) end

---Gives an argument its default, or checks that it has the default's type.
---@param options table
---@param key string
---@param default any
function defaultTableValue(options, key, default)
	options[key] = check.maybe(key, options[key], object.kind(default), default)
end

---@param position ArgumentName
---@param value any
function integerArgument(position, value) check.integer(position, value) end

---@param options table
---@param key string
function integerTableArgument(options, key) check.integer(key, options[key]) end

---@param position ArgumentName
---@param value any
---@param orZero? boolean
function positiveArgument(position, value, orZero) check.positive(position, value, orZero) end

---@param options table
---@param key string
---@param orZero? boolean
function positiveTableArgument(options, key, orZero) check.positive(key, options[key], orZero) end

---The option that a word is most likely a misspelling of.
---@param word string
---@param options table A list of names, or a table with them as keys.
---@return string?
function suggestion(word, options)
	local names = order.keys(setOf(check.is(2, options, "table")))
	for _, name in ipairs(names) do
		check.is(2, name, "string")
	end
	return host.closest(check.is(1, word, "string"), names)
end

local refusal, label = check.refusal, check.label

---The text of each kind of problem. `NAMEMsg` gives it, and `NAMEError` fails with it.
---@type table<string, fun(...): string>
local PROBLEMS = {
	incompatibleType = function(name, types, value)
		return refusal(name, check.oneOfTypes(types or "nil"), value)
	end,
	incompatibleValue = function(name, expected, value) return refusal(name, expected or "nil", value) end,
	invalidFileExtension = function(name, extension)
		return label(name) .. " cannot be a ." .. extension .. " file"
	end,
	mandatoryArgument = missing,
	resourceNotFound = function(name, path)
		return "'" .. path .. "', in " .. label(name) .. ", does not exist"
	end,
	valueNotFound = function(name, value)
		return display.brief(value) .. ", in " .. label(name) .. ", was not found"
	end,
}

---Texts that have no error function of the same name.
---@type table<string, fun(...): string>
local TEXTS = {
	defaultValue = function(name, value)
		return label(name) .. " is already " .. display.brief(value) .. " by default"
	end,
	deprecatedFunction = function(old, new) return "'" .. old .. "' has been replaced by '" .. new .. "'" end,
	integerArgument = function(name, value) return refusal(name, "a whole number", value) end,
	namedArguments = function() return "every argument needs a name" end,
	positiveArgument = function(name, value, orZero) return refusal(name, check.positiveText(orZero), value) end,
	suggestion = function(meant) return meant and "\nhelp: did you mean '" .. meant .. "'?" or "" end,
	switchInvalidArgument = function(value, name, options)
		return refusal(name, "one of " .. check.list(options), value)
	end,
	tableArgument = function() return "this takes a table of arguments" end,
}

function TEXTS.switchInvalidArgumentSuggestion(value, name, meant)
	return label(name) .. " cannot be " .. display.brief(value) .. TEXTS.suggestion(meant)
end

function TEXTS.unnecessaryArgument(name, meant) return "unknown " .. label(name) .. TEXTS.suggestion(meant) end

local api = getfenv(1)
for name, text in pairs(PROBLEMS) do
	api[name .. "Msg"], api[name .. "Error"] = text, function(...) errors.fail(text(...)) end
end
for name, text in pairs(TEXTS) do
	api[name .. "Msg"] = text
end

---Says, in a strict run, that an argument repeats its default.
---@param name string
---@param value any
function defaultValueWarning(name, value)
	strictWarning(TEXTS.defaultValue(check.is(1, name, "string"), value))
end

---Fails because a function has been replaced.
---@param old string
---@param new string
function deprecatedFunction(old, new)
	errors.fail(TEXTS.deprecatedFunction(check.is(1, old, "string"), check.is(2, new, "string")))
end

---Fails because a value is not among the keys of a table.
---@param name string
---@param value string
---@param options table
function switchInvalidArgument(name, value, options)
	check.is(1, name, "string")
	errors.fail(
		TEXTS.switchInvalidArgument(check.is(2, value, "string"), name, check.is(3, options, "table")),
		errors.suggest(value, options)
	)
end

---Chooses a function by the value of an argument.
---
---    switch({shape = "disc"}, "shape"):caseof{disc = function() print("round") end, default = print}
---@param options table
---@param key string
---@return {caseof: fun(self: table, cases: table<string, function>): any}
function switch(options, key)
	mandatoryTableArgument(check.is(1, options, "table"), check.is(2, key, "string"))
	local value = options[key]
	local function caseof(self, cases)
		local case = check.named(cases)[value] or cases.default or check.choose(key, value, cases)
		return check.is(tostring(value), case, "function")(value, self)
	end
	return { casevar = value, caseof = caseof }
end

---The name of a parameter as messages show it.
---@param name string|number
---@param group? string
---@return string
function toLabel(name, group)
	local prefix = check.maybe(2, group, "string") and group .. "." or ""
	return "'" .. prefix .. check.is(1, name, "string|number") .. "'"
end

---A string with its accented letters in Latin-1 instead of UTF-8.
---@param text string
---@return string
function replaceLatinCharacters(text)
	return (
		check
			.is(1, text, "string")
			:gsub("\xC3([\x80-\xBF])", function(last) return string.char(last:byte() + 64) end)
	)
end

---The number of edits that turn one string into another.
---@param a string
---@param b string
---@return integer
function levenshtein(a, b)
	return (require("base.service").editDistance(check.is(1, a, "string"), check.is(2, b, "string")))
end
