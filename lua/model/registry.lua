-- The Models that a run has defined, and what the command line asks of them.

local errors = require("base.errors")
local object = require("base.object")
local order = require("base.order")
local parameters = require("model.parameters")
local script = require("base.script")

---A Model as it was declared, or a simulation of modules, which also has parameters.
---@class Definition
---@field model? table What the modeller calls. A simulation of modules has none.
---@field declarations table
---@field parameters Parameter[]
---@field name? string The variable that it was assigned to.
---@field path? string The file that defined it.
---@field values? table<string, any> What its latest instance was given, by full name.

---What the command line asks of a script.
---@class Request
---@field model? string The name given with `--model`.
---@field set table<string, string> Values as typed, by full name.
---@field checkpoint? {file: string, every?: number}
---@field resume? string
---@field out? string
---@field recording? Recording
---@field describe boolean Whether only to list the parameters, without running anything.
---@field profile? boolean
---@field mayView boolean Whether someone is there to use the viewer.

---How a command takes part in the runs of its script. A plain `terrars run` has an empty one.
---@class Driver
---@field run? fun(runScript: fun()): table? Runs the script. It may give the outcome for Rust.
---@field substitute? fun(subject: any, finalTime: number): any, number Swaps an instance or a simulation that is about to run for the one in a checkpoint.
---@field drive? fun(waiting: Schedule, finalTime: number) Fires some or all of the events of an outermost run.
---@field attend? fun() Called between batches of events, so that the viewer can answer its pages.

local registry = {
	---@type Driver
	driver = {},
	---The latest instance to start running, or the objects of the latest simulation.
	---@type table?
	instance = nil,
	---Whether a resumed run has not yet restored its checkpoint. Until it has, there are no results to keep.
	awaitsCheckpoint = false,
	---@type Definition[]
	definitions = {},
	---@type Request
	request = { set = {}, describe = false, mayView = false },
}

---The name of a Model: the variable on the line that defined it, or else a global that holds it.
---@param definition Definition
---@return string?
function registry.nameOf(definition)
	for _, name in ipairs((definition.name or not definition.model) and {} or order.keys(_G)) do
		if rawequal(rawget(_G, name), definition.model) then definition.name = name end
	end
	return definition.name
end

---@param definition Definition
---@return boolean
local function isRequested(definition)
	return registry.request.model == nil or registry.request.model == registry.nameOf(definition)
end

local BOOLEANS = { ["true"] = true, ["false"] = false }

---Converts a value that was typed on the command line.
---@param text string
---@param typeName string
---@return any value The text itself, if it is not of that type.
function registry.parse(text, typeName)
	if typeName == "number" then return tonumber(text) or text end
	if typeName == "boolean" and BOOLEANS[text:lower()] ~= nil then return BOOLEANS[text:lower()] end
	return text
end

---The value that `--set` gives to a parameter, if any.
---@param definition Definition
---@param parameter Parameter
---@return any
function registry.override(definition, parameter)
	local text = registry.request.set[parameter.name]
	if text == nil or not isRequested(definition) then return nil end
	local value = registry.parse(text, parameters.type(parameter.declared))
	parameters.check(parameter, value, errors.usage)
	return value
end

---Registers a simulation of modules in place of any earlier one, so that `--set` and `--params` reach
---it. If a Model already has an instance, the parameters are that Model's, and nothing is registered.
---@param rows {name: string, alias?: string, value: any, accepts: string, isHidden?: boolean}[]
---@return table<string, any> values The values of its parameters, which `run.json` will show.
function registry.addSimulation(rows)
	local kept, values = {}, {}
	for _, definition in ipairs(registry.definitions) do
		if definition.model and definition.values then return values end
		if definition.model then kept[#kept + 1] = definition end
	end
	for _, row in ipairs(rows) do
		values[row.name] = row.value
	end
	kept[#kept + 1] = { parameters = rows, values = values, path = script.path }
	registry.definitions = kept
	return values
end

---Refuses a `--model` or `--set` that matches nothing among some Models.
---@param definitions Definition[]
function registry.verify(definitions)
	local request, models, known = registry.request, {}, {}
	for _, definition in ipairs(definitions) do
		models[registry.nameOf(definition) or false] = true
		for _, parameter in ipairs(isRequested(definition) and definition.parameters or {}) do
			if object.kind(parameter.declared) ~= "function" then
				known[parameter.name], known[parameter.alias or parameter.name] = true, true
			end
		end
	end

	if request.model and not models[request.model] then
		errors.usage(
			"the file has no Model named '" .. request.model .. "'",
			errors.suggest(request.model, models)
		)
	end
	if #definitions == 0 and (request.describe or next(request.set)) then
		errors.usage("the file defines no Model, so it has no parameters")
	end
	for _, name in ipairs(order.keys(request.set)) do
		if not known[name] then
			errors.usage(
				"the Model has no parameter '" .. name .. "'",
				errors.suggest(name, known) or "--params lists them"
			)
		end
	end
end

return registry
