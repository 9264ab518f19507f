-- The parameters of modules: `--set` beats `params`, which beats `globals`, which beats the default.

local check = require("base.check")
local classes = require("modules.classes")
local display = require("base.display")
local errors = require("base.errors")
local object = require("base.object")
local order = require("base.order")
local registry = require("model.registry")

local parameters = {}

---What every module has, unless it declares its own.
---@type Declaration[]
local STANDARD = {}
for name, class in
	order.pairs({
		seed = "table",
		plots = { "table", "string" },
		plotInitialTime = "number",
		plotInterval = "number",
		saveInitialTime = "number",
		saveInterval = "number",
		saveObjects = { "table", "string" },
		savePath = "string",
	})
do
	local default = name == "plots" and "screen"
	table.insert(STANDARD, { name = name, class = classes.of(class), default = default, isStandard = true })
end

---The parameters of a module with the standard ones, as a list and by name.
---@param metadata Metadata
---@return Declaration[]
---@return table<string, Declaration>
local function declarationsOf(metadata)
	local list, named = {}, {}
	for _, declared in ipairs(metadata.parameters) do
		if named[declared.name] then
			errors.failAt(declared.at, "parameter '" .. declared.name .. "' is declared twice")
		end
		list[#list + 1], named[declared.name] = declared, declared
	end
	for _, declared in ipairs(STANDARD) do
		if not named[declared.name] then
			list[#list + 1], named[declared.name] = declared, declared
		end
	end
	return list, named
end

---Whether `false` may stand for no value, as it does for a time that never comes.
---@param declared Declaration
---@return boolean
local function mayBeFalse(declared)
	return declared.default == false or declared.class.kinds.number == "all" or declared.name == "plots"
end

---@param class Class
---@param min? number|false
---@param max? number|false
---@return string
local function accepts(class, min, max)
	return classes.describe(class) .. (min and " from " .. min or "") .. (max and " up to " .. max or "")
end

---@param module string
---@param declared Declaration
---@param value any
---@param min? number|false
---@param max? number|false
---@return string? problem
local function problemWith(module, declared, value, min, max)
	local fits = classes.admits(declared.class, value)
		and (type(value) ~= "number" or value >= (min or -math.huge) and value <= (max or math.huge))
	if fits or value == nil or value == false and mayBeFalse(declared) then return nil end
	local text = "parameter '%s' of module '%s' must be %s, not %s"
	return text:format(declared.name, module, accepts(declared.class, min, max), display.brief(value))
end

---Checks the defaults that need no simulation to be known.
---@param metadata Metadata
function parameters.checkDefaults(metadata)
	local function known(value)
		if type(value) ~= "function" then return value end
	end
	for _, declared in ipairs((declarationsOf(metadata))) do
		local problem = problemWith(
			metadata.name,
			declared,
			known(declared.default),
			known(declared.min),
			known(declared.max)
		)
		if problem then errors.failAt(declared.at, problem) end
	end
end

---@param text string As typed after `--set`.
---@param class Class
---@return any
local function parse(text, class)
	if text:lower() == "false" or class.kinds.boolean then return registry.parse(text, "boolean") end
	if class.kinds.number then return registry.parse(text, "number") end
	if not class.kinds.table or class.kinds.string and not text:find(",") then return text end
	local list = {}
	for item in text:gmatch("[^,]+") do
		list[#list + 1] = registry.parse(item, "number")
	end
	return list
end

---Makes an empty table show the parameters of a module. It cannot be changed, and knows their names.
---@param shown table
---@param module Module
---@return table shown
function parameters.protect(shown, module)
	local _, named = declarationsOf(module.metadata)
	local function absent(_, key)
		if named[key] or object.isPrivate(key) then return nil end
		errors.fail(
			"module '" .. module.name .. "' has no parameter '" .. tostring(key) .. "'",
			errors.suggest(key, named)
		)
	end
	local values = module.values
	return setmetatable(shown, {
		stored_ = "ModuleParameters",
		module_ = module,
		__index = setmetatable(values, { __index = absent }),
		__newindex = function(_, key)
			errors.fail("parameter '" .. tostring(key) .. "' is read-only", "keep what changes in sim.mod")
		end,
		__pairs = function() return order.pairs(values) end,
		__tostring = function() return display.dump(values) end,
	})
end

---Gives one module the values of its parameters, and checks them.
---@param module Module
---@param params table<string, any>
---@param globals table<string, any>
---@param rows table[] Gains a row for `--params` for each parameter.
---@return table<string, Declaration>
local function resolve(module, params, globals, rows)
	local list, named = declarationsOf(module.metadata)
	local values, typed, set = module.values, {}, registry.request.set
	module.parameters = parameters.protect({}, module)
	for _, name in ipairs(order.keys(params)) do
		local _ = module.parameters[name] -- This fails if the module has no such parameter.
	end
	for name, declared in pairs(named) do
		typed[name] = set[module.name .. "." .. name] or set[name]
		values[name] = globals[name]
		if params[name] ~= nil then values[name] = params[name] end
		if typed[name] then values[name] = parse(typed[name], declared.class) end
	end

	local function evaluate(value)
		if type(value) == "function" then return value(module.sim) end
		return value
	end
	for _, declared in ipairs(list) do
		local name = declared.name
		local isDefault = values[name] == nil
		if isDefault then values[name] = evaluate(declared.default) end
		local min, max = evaluate(declared.min), evaluate(declared.max)
		local problem = problemWith(module.name, declared, values[name], min, max)
		if problem and typed[name] then errors.usage(problem) end
		if problem then errors.failAt(isDefault and declared.at or nil, problem) end
		rows[#rows + 1] = {
			name = module.name .. "." .. name,
			alias = name,
			value = values[name] or false,
			accepts = accepts(declared.class, min, max),
			module = module.name,
			declaration = declared,
			min = min,
			max = max,
			step = declared.class.kinds.number == "whole" and 1 or nil,
			isDerived = isDefault and type(declared.default) == "function",
			isHidden = rawget(declared, "isStandard") and values[name] == declared.default,
		}
	end
	return named
end

---Why a module would refuse a value that is typed for one of its parameters, if it would.
---@param row Parameter As `parameters.resolve` gave it.
---@param text string
---@return string?
function parameters.problemWithText(row, text)
	local declared = row.declaration --[[@as Declaration]]
	return problemWith(row.module, declared, parse(text, declared.class), row.min, row.max)
end

---Gives each module its parameters.
---@param core Core
---@param params table<string, table>
---@param globals table<string, any>
---@return table[] rows For `--params`.
function parameters.resolve(core, params, globals)
	for _, name in ipairs(order.keys(params)) do
		if not core.named[name] then
			errors.fail(
				"'params' names '" .. tostring(name) .. "', which is not a module of this simulation",
				errors.suggest(name, core.named)
			)
		end
	end
	local rows, known = {}, {}
	for _, module in ipairs(core.modules) do
		object.extend(
			known,
			resolve(module, check.maybe(module.name, params[module.name], "table", {}), globals, rows)
		)
	end
	for _, name in ipairs(order.keys(globals)) do
		if not known[name] then
			errors.warn(
				"no module has the global parameter '" .. tostring(name) .. "'",
				errors.suggest(name, known)
			)
		end
	end
	return rows
end

return parameters
