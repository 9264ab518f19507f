-- A simulation with declared parameters, from which instances are made.

local check = require("base.check")
local display = require("base.display")
local errors = require("base.errors")
local host = require("base.host")
local object = require("base.object")
local order = require("base.order")
local parameters = require("model.parameters")
local registry = require("model.registry")

require("model.choice")

local kind = object.kind

---One run of a Model: its parameters, and whatever `init` adds. Its type is the Model's name.
---@class ModelInstance
---@field finalTime number
---@field parent Model
---@field [string] any
Model_ = { notify = require("collections.notify") }

---@param instance ModelInstance
---@return ModelInstance ran The instance, or the one that a checkpoint holds for it.
local function run(instance)
	local finalTime = instance.finalTime
	local substitute = registry.driver.substitute
	if substitute then
		instance, finalTime = substitute(instance, finalTime)
	end
	registry.instance = instance
	instance.runner_:run(finalTime)
	return instance
end

---Runs the instance's Timer or Environment until its `finalTime`.
function Model_:run() run(self) end

---The parameters that differ from their defaults, or "Default".
---@return string
function Model_:title()
	local parts = {}
	for _, parameter in ipairs(self.definition_.parameters) do
		local value, declared = self.given_[parameter.name], parameter.declared
		if
			value ~= parameters.default(declared)
			and parameter.name ~= "finalTime"
			and type(value) ~= "function"
		then
			local isOption = kind(declared) == "Choice" and type(value) == "string"
			parts[#parts + 1] = display.caption(parameter.key)
				.. " = "
				.. (isOption and display.caption(value) or display.brief(value))
		end
	end
	return parts[1] and table.concat(parts, ", ") or "Default"
end

local instanceMeta = object.metatable(Model_)

---The Timer or the Environment that `init` has made. Without one, a new Timer calls `execute` each step.
---@param self ModelInstance
---@return Timer|Environment
local function findRunner(self)
	local found
	for _, name in ipairs(order.keys(self)) do
		local runs = kind(self[name]) == "Timer"
		for _, element in pairs(kind(self[name]) == "Environment" and self[name] or {}) do
			runs = runs or kind(element) == "Timer"
		end
		if runs and found then
			errors.fail("a Model can run only one thing, not both '" .. found .. "' and '" .. name .. "'")
		end
		found = runs and name or found
	end
	if found then return self[found] end

	if not self.execute then
		errors.fail("the Model has nothing to run", "give it a Timer in 'init', or an 'execute'")
	end
	self.timer_ = Timer({ Event({ action = self }) })
	return self.timer_
end

---Makes an instance. A parameter takes its value from `--set`, else the arguments, else its default.
---@param definition Definition
---@param arguments table
---@return ModelInstance
local function instantiate(definition, arguments)
	local declarations = definition.declarations
	local self =
		{ parent = definition.model, definition_ = definition, given_ = {}, serial_ = object.serial() }
	check.options(check.named(arguments), declarations)
	for name, group in order.pairs(declarations) do
		if kind(group) == "table" then
			check.options(check.maybe(name, arguments[name], "table"), group)
			self[name] = {}
		end
	end

	for _, parameter in ipairs(definition.parameters) do
		local group, value = parameter.group, registry.override(definition, parameter)
		if value == nil then value = (group and (arguments[group] or {}) or arguments)[parameter.key] end
		if value == nil then value = parameters.default(parameter.declared) end
		parameters.check(parameter, value, errors.fail)
		self.given_[parameter.name] = value;
		(group and self[group] or self)[parameter.key] = parameters.resolve(parameter.declared, value)
	end
	definition.values = self.given_

	self.type_ = registry.nameOf(definition) or "model"
	declarations.init(setmetatable(self, instanceMeta))
	check.is("finalTime", self.finalTime, "number")
	self.runner_ = findRunner(self)
	return self
end

---Checks the layout that `interface` gives to a form: columns of parameter types and groups.
---@param declarations table
local function checkInterface(declarations)
	local seen, types = {}, check.set("string number boolean Choice Mandatory")
	for _, column in pairs(check.is("interface", declarations.interface(), "table")) do
		for _, name in pairs(check.is("interface", column, "table")) do
			if seen[check.is("interface", name, "string")] then
				errors.fail("interface() shows '" .. name .. "' twice")
			end
			seen[name] = true
			if
				not types[name] and (kind(declarations[name]) ~= "table" or next(declarations[name]) == nil)
			then
				errors.fail(
					"interface() shows '" .. name .. "', which is neither a type nor a group of parameters"
				)
			end
		end
	end
end

---A Model. Call it with values for its parameters to make an instance.
---@class Model
---@field definition_ Definition
---@field random_ boolean
---@operator call(table): ModelInstance
local Declared = { type_ = "Model" }

---Makes an instance with the default parameters, and runs it.
---@return ModelInstance
function Declared:run() return (run(self({}))) end

---Opens the Model in the viewer when the script has ended. With no terminal, it just runs.
function Declared:configure() registry.configured = self.definition_ end

---The declarations of the parameters.
---@return table<string, any>
function Declared:getParameters()
	local declared = {}
	for name, value in pairs(self.definition_.declarations) do
		if type(value) ~= "function" then declared[name] = value end
	end
	return declared
end

---Whether the Model was declared with `random = true`.
---@return boolean
function Declared:isRandom() return self.random_ end

---The layout of its form, if it declares one.
---@return string[][]?
function Declared:interface()
	local interface = self.definition_.declarations.interface
	return interface and interface()
end

local meta = object.metatable(setmetatable(Declared, {
	__index = function(_, key)
		if object.isPrivate(key) then return nil end
		errors.fail(
			"a Model has no '" .. tostring(key) .. "', though its instances may",
			"make one first, as in Fire{}"
		)
	end,
}))

---@param self Model
---@param arguments? table
---@return ModelInstance
function meta.__call(self, arguments) return (instantiate(self.definition_, check.table(arguments))) end

---@class ModelOptions
---@field init fun(model: ModelInstance) Builds an instance, whose parameters are already set.
---@field execute? fun(model: ModelInstance, event: Event): boolean? Runs at each step, if `init` makes no Timer.
---@field finalTime? number|Choice|Mandatory It may also be set in `init`.
---@field random? boolean Whether runs differ by seed.
---@field interface? fun(): string[][]
---@field [string] any Parameters: defaults, Choices, Mandatories, and tables of those.

---Declares a simulation and its parameters. `terrars run` runs it if the file does not.
---
---    Tank = Model{
---      water = 40, finalTime = 8,
---      init = function() end,
---      execute = function(tank) tank.water = tank.water - 5 end,
---    }
---    Tank{water = 100}:run()
---@param options ModelOptions
---@return Model
function Model(options)
	local declarations = object.extend({}, check.named(options))
	check.required(declarations, "init", "function")
	check.maybe("execute", declarations.execute, "function")
	if declarations.finalTime ~= nil and parameters.type(declarations.finalTime) ~= "number" then
		check.refuse("finalTime", "a number", declarations.finalTime)
	end
	for _, name in ipairs({ "title", "getParameters", "parent" }) do
		if declarations[name] ~= nil then errors.fail("a parameter cannot be named '" .. name .. "'") end
	end
	if type(declarations.interface) == "function" then checkInterface(declarations) end

	local self =
		{ random_ = check.maybe("random", declarations.random, "boolean", false), serial_ = object.serial() }
	declarations.random = nil
	local frame = errors.frames(1)[1]
	self.definition_ = {
		model = self,
		declarations = declarations,
		parameters = parameters.list(declarations),
		name = frame
			and (host.sourceLine(frame.path, frame.line) or ""):match("([%a_][%w_]*)%s*=%s*Model%s*[{(]"),
		path = frame and frame.path,
	}
	table.insert(registry.definitions, self.definition_)
	return setmetatable(self, meta)
end

return { instantiate = instantiate, metatable = meta, instanceMetatable = instanceMeta }
