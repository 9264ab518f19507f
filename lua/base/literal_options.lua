-- Checks of named arguments, for the functions that run for every event.
--
-- Compiled code need not allocate the table in `Event{start = 1}`, unless something loops over its
-- keys, as the check for unknown names does. So where the table is written in the call, the loader
-- passes its names to `literalOptions.announce` as one string, and each such string is checked once.
-- Any other table is checked as usual. `src/host/loader/arguments.rs` is the other half.

local check = require("base.check")
local object = require("base.object")

local rawget, type = rawget, type

local literalOptions = {}

---For each declared function, whether it takes all the names in a string such as "start period".
---@type table<function, table<string, boolean>>
local acceptedNames = {}

---Whether `announce` has found that the call which is about to start has only valid names.
local isKnownGood = false

---Declares the names that a function takes. Its first check must be `literalOptions.check`.
---@param called function
---@param allowed table<string, any>
function literalOptions.declare(called, allowed)
	acceptedNames[called] = setmetatable({}, {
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

---Reads a field without running any code of the model. The methods `config` and `add` are
---inherited, so only they are read through the metatable, and only on the API's own objects.
---@param owner any
---@param key string
---@return any
local function field(owner, key)
	if type(owner) ~= "table" then return nil end
	local value = rawget(owner, key)
	if value == nil and (key == "config" or key == "add") and object.is(owner) then return owner[key] end
	return value
end

---The loader adds this as the last argument of a call. It returns nothing, so the arguments stay
---as they were written. The function being called is `called`, `called[first]` or `called[first][second]`.
---@param names string The names in the call's table, with spaces between them.
---@param called any
---@param first? string
---@param second? string
function literalOptions.announce(names, called, first, second)
	if first then called = field(called, first) end
	if second then called = field(called, second) end
	local known = acceptedNames[called]
	isKnownGood = known ~= nil and known[names]
end

return literalOptions
