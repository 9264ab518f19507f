-- The value of a name that an experiment records, such as `total`, `herd.energy` or `#herd`.

local errors = require("base.errors")
local forms = require("base.forms")
local loading = require("language.loading")
local object = require("base.object")
local order = require("base.order")

---Whether a word occurs anywhere in the model's files. One that does not is probably misspelt.
---@type table<string, boolean>
local isInSource = setmetatable({}, {
	__index = function(known, word)
		known[word] = false
		for _, loaded in pairs(loading.chunks) do
			known[word] = known[word] or loaded.source:find("%f[%w_]" .. word .. "%f[^%w_]") ~= nil
		end
		return known[word]
	end,
})

---Reads a field. A key that the source never has may match in another letter case, since it may
---come from the heading of a spreadsheet.
---@param owner table
---@param key string
---@return any
local function field(owner, key)
	local value = owner[tonumber(key) or key]
	if value ~= nil or isInSource[key] then return value end
	for _, other in ipairs(order.keys(owner)) do
		if type(other) == "string" and other:lower() == key:lower() then return owner[other] end
	end
end

---Makes the function that reads a name from a Model's instance, or else from the globals. A value that is
---not there reads as nil, unless the run has ended and the model's source never has that name.
---@param name string
---@return fun(subject: table?, isFinal: boolean): number|string|boolean|nil
return function(name)
	local counts, path = name:match("^%s*(#?)(.-)%s*$")
	local keys = {}
	for key in (path:gsub("%(%)", "") .. "."):gmatch("(.-)[.:]") do
		if not key:find("^[%w_]+$") then
			errors.usage(
				"cannot record '" .. name .. "'",
				"name an attribute or a function, as in herd.energy or #herd"
			)
		end
		keys[#keys + 1] = key
	end

	return function(subject, isFinal)
		local value, isCount = subject, false ---@type any, boolean
		if not subject or field(subject, keys[1]) == nil and rawget(_G, keys[1]) ~= nil then value = _G end
		for _, key in ipairs(keys) do
			local owner = value
			value = nil
			if type(owner) == "table" then value = field(owner, key) end
			if value == nil then
				if isFinal and not isInSource[key] then
					errors.usage(
						"the model has no '" .. name .. "' to record",
						type(owner) == "table" and errors.suggest(key, owner) or nil
					)
				end
				return isCount and 0 or nil
			end
			-- The summary of a text attribute counts its values, and leaves out those that no member has.
			isCount = type(value) == "function" and select(2, forms.recipeOf(value)) == "Summary"
			if type(value) == "function" then value = value(owner) end
		end
		if counts ~= "" and (type(value) == "table" or type(value) == "string") then return #value end
		if value == nil then return nil end
		if
			counts ~= ""
			or type(value) ~= "number" and type(value) ~= "string" and type(value) ~= "boolean"
		then
			errors.usage(
				"cannot record '" .. name .. "', since '" .. path .. "' is a " .. object.kind(value),
				type(value) == "table"
						and "record its size, as #" .. path .. ", or a field, as " .. path .. ".NAME"
					or nil
			)
		end
		return value
	end
end
