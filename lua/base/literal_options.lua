-- Checks of named arguments, for the functions that run for every event.
--
-- Looking through a table forces compiled code to build it. Where the table is written in the
-- call, the loader hands its names to `literalOptions.announce` instead. Any other table is looked through.

local check = require("base.check")
local object = require("base.object")

local rawget, type = rawget, type

local literalOptions = {}

---For each frequent function, whether it takes all the names in a list such as "start period".
---@type table<function, table<string, boolean>>
local verdicts = {}

---Whether the call that is about to start is known to have only names that it takes.
local isKnownGood = false

---Declares the names that a function takes. Its first check must be `literalOptions.check`.
---@param called function
---@param allowed table<string, any>
function literalOptions.declare(called, allowed)
	verdicts[called] = setmetatable({}, {
		__index = function(known, names)
			known[names] = true
			for name in pairs(check.set(names)) do
				if allowed[name] == nil then known[names] = false end
			end
			return known[names]
		end,
	})
end

---Like `check.options`, in a declared function.
---@param value any
---@param allowed table<string, any>
---@return table
function literalOptions.check(value, allowed)
	if not isKnownGood then return (check.options(value, allowed)) end
	isKnownGood = false
	return value
end

---A field, found without running any code of the model.
---@param owner any
---@param key string
---@return any
local function field(owner, key)
	if type(owner) ~= "table" then return nil end
	local value = rawget(owner, key)
	if value == nil and (key == "config" or key == "add") and object.is(owner) then return owner[key] end
	return value
end

---Runs as the last argument of a call, and gives no value. What is called is `called[first][second]`.
---@param names string Those in the call's table.
---@param called any
---@param first? string
---@param second? string
function literalOptions.announce(names, called, first, second)
	if first then called = field(called, first) end
	if second then called = field(called, second) end
	local known = verdicts[called]
	isKnownGood = known ~= nil and known[names]
end

return literalOptions
