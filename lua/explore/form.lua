-- The model's side of the viewer's form: its fields, and whether it accepts what was typed in them.

local launch = require("model.launch")
local object = require("base.object")
local order = require("base.order")
local parameters = require("model.parameters")
local registry = require("model.registry")
local service = require("base.service")

local form = {}

---The Model, with the values that its instance was given or else with its defaults.
---@return {model?: string, parameters: table[]}
function form.describe()
	-- The typed values are hidden meanwhile, since one that the Model has refused would fail here too.
	local request = registry.request
	registry.request = object.extend(object.extend({}, request), { set = {} })
	local described = launch.describe()
	registry.request = request
	return described
end

---The parameters of the Model that the script runs, by name.
---@return table<string, Parameter>
local function parametersByName()
	local definition, named = launch.definition(), {}
	for _, parameter in ipairs(definition and definition.parameters or {}) do
		named[parameter.name] = parameter
	end
	return named
end

---Sends the fields of the form to the page.
---@param hasFailed boolean If the script failed before it defined its Model, the page keeps its old fields.
function form.show(hasFailed)
	local rows, named = form.describe().parameters, parametersByName()
	if hasFailed and not launch.definition() then return end
	local fields = {}
	for at, row in ipairs(rows) do
		local parameter = named[row.name]
		local range = object.kind(parameter.declared) == "Choice" and parameter.declared or parameter
		local options = row.options or row.accepts == "a boolean" and { "true", "false" } or {}
		for position, option in ipairs(options) do
			options[position] = service.validText(option)
		end
		fields[at] = {
			name = service.validText(row.name),
			value = service.validText(row.value),
			accepts = service.validText(row.accepts),
			options = options[1] and options,
			min = range.min or nil,
			max = range.max or nil,
			step = row.step,
		}
	end
	service.showParameters(fields)
end

---@param parameter Parameter
---@param text string
---@return string? problem
local function problemWith(parameter, text)
	if parameter.module then return require("modules.parameters").problemWithText(parameter, text) end
	local problem
	local value = registry.parse(text, parameters.type(parameter.declared))
	parameters.check(parameter, value, function(message) problem = message end)
	return problem
end

---Shows beside each field what is wrong with its value, and refuses a Reset if anything is.
---@return boolean isResetDue
function form.validate()
	local named, problems = parametersByName(), {}
	for name, text in pairs(service.typedValues()) do
		local problem = named[name] and problemWith(named[name], text)
		problems[name] = problem and service.validText(problem)
	end
	return service.judgeForm(problems)
end

---Checks whether the form is the reason that the script did not start. If it holds a value for a
---parameter that the file no longer has, that value is dropped and the script is read again.
function form.explainFailure()
	if not launch.definition() then return end
	local unknown = service.typedValues()
	for _, definition in ipairs(registry.definitions) do
		for _, parameter in ipairs(definition.parameters) do
			unknown[parameter.name], unknown[parameter.alias or parameter.name] = nil, nil
		end
	end
	if next(unknown) then service.forgetValues({ table.unpack(order.keys(unknown)) }) end
	form.validate()
end

return form
