-- The names that a line at the prompt can use, and what they hold.

local errors = require("base.errors")
local frames = require("explore.frames")
local loading = require("language.loading")
local object = require("base.object")
local order = require("base.order")
local registry = require("model.registry")
local stepper = require("explore.stepper")

---@class Scope
---@field missed? string The latest name that a line has read and that holds nothing, for a spelling hint.
local scope = {}

---The environment of a line at the prompt. A name is looked for among the variables of the chosen
---call, the script's locals, the globals, and the attributes of the running instance, which is `model`.
scope.names = setmetatable({}, {
	__index = function(_, name)
		if frames.variable(name) then return frames.variable(name).get() end
		if stepper.slots[name] then return stepper.locals[name] end
		local value, model = _G[name], registry.instance
		if value == nil and model then value = name == "model" and model or rawget(model, name) end
		if value == nil then scope.missed = name end
		return value
	end,
	__newindex = function(_, name, value)
		local model, variable = registry.instance, frames.variable(name)
		if variable then
			variable.set(value)
			jit.flush() -- Compiled code may hold the old value as a constant.
		elseif stepper.slots[name] then
			stepper.setLocal(name, value)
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

---@return table<string, true>
local function allNames()
	local names = { model = registry.instance and true }
	addKeys(frames.list[frames.chosen] and frames.list[frames.chosen].byName, names)
	addKeys(stepper.slots, names)
	addKeys(_G, names)
	addKeys(registry.instance, names)
	return names
end

---A "did you mean" for the name that was missed, if one is spelt like it.
---@return string?
function scope.hint() return errors.suggest(scope.missed, allNames()) end

---The object of a type that is held by the first name, in alphabetical order.
---@param kind string
---@return table?
function scope.find(kind)
	for _, name in ipairs(order.keys(allNames())) do
		local value = scope.names[name]
		if type(value) == "table" and object.is(value) and object.kind(value) == kind then return value end
	end
end

---The names that can complete a path such as `model.cars:si`. It calls none of the model's functions.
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
	for _, name in ipairs(order.keys(owner and keys or allNames())) do
		if name:sub(1, #(start or path)) == (start or path) then found[#found + 1] = name end
	end
	return found
end

return scope
