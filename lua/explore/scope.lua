-- The names that a line at the prompt can use, and what they hold.

local loading = require("language.loading")
local object = require("base.object")
local order = require("base.order")
local pilot = require("explore.pilot")
local session = require("base.session")

local scope = {}

---The script's locals, then the globals, then `model` and its attributes.
scope.names = setmetatable({}, {
	__index = function(_, name)
		if pilot.slots[name] then return pilot.locals[name] end
		local value, model = _G[name], session.instance
		if value ~= nil or not model then return value end
		if name == "model" then return model end
		return rawget(model, name)
	end,
	__newindex = function(_, name, value)
		local model = session.instance
		if pilot.slots[name] then
			pilot.setLocal(name, value)
		elseif model and _G[name] == nil and rawget(model, name) ~= nil then
			model[name] = value
		else
			_G[name] = value
		end
	end,
})

---Compiles an expression, or fails.
---@param text string
---@param names? table
---@return function
function scope.expression(text, names)
	local chunk, problem = loading.compile("return " .. text, "=prompt", names or scope.names)
	return chunk or error(problem, 0)
end

---@param value any
---@param into table<string, true>
local function addKeys(value, into)
	for key in next, type(value) == "table" and value or {} do
		if type(key) == "string" and key:find("^[%a_][%w_]*$") and not object.isPrivate(key) then
			into[key] = true
		end
	end
end

---@return string[]
local function allNames()
	local names = { model = session.instance and true }
	addKeys(pilot.slots, names)
	addKeys(_G, names)
	addKeys(session.instance, names)
	return order.keys(names)
end

---The first object of a type that has a name.
---@param kind string
---@return table?
function scope.find(kind)
	for _, name in ipairs(allNames()) do
		local value = scope.names[name]
		if type(value) == "table" and object.is(value) and object.kind(value) == kind then return value end
	end
end

---The names that can end a path such as `model.cars:si`. It calls none of the model's functions.
---@param path string
---@return string[]
function scope.complete(path)
	local owner, start = path:match("^(.*)[.:]([%w_]*)$")
	local value = scope.names
	for name in (owner or ""):gmatch("[%w_]+") do
		value = type(value) == "table" and (value == scope.names and value[name] or rawget(value, name))
			or nil
	end

	local keys, found = {}, {}
	addKeys(value, keys)
	if owner and type(value) == "table" and object.is(value) then
		addKeys(rawget(_G, isModel(value) and "Model_" or object.kind(value) .. "_"), keys)
		addKeys(getmetatable(value).__index, keys)
	end
	for _, name in ipairs(owner and order.keys(keys) or allNames()) do
		if name:sub(1, #(start or path)) == (start or path) then found[#found + 1] = name end
	end
	return found
end

return scope
