-- `defineModule`, and the functions by which a module declares its parameters, inputs and outputs.

local check = require("base.check")
local classes = require("modules.classes")
local errors = require("base.errors")
local object = require("base.object")
local order = require("base.order")
local units = require("modules.units")

local declare = {}

---This empty metatable lets a snapshot recognise a Declaration.
declare.metatable = {}

---A parameter, an input or an output, as a module declares it.
---@class Declaration
---@field type_ string
---@field name any A string, or a function of the simulation that gives one.
---@field class Class
---@field at? {path: string, line: integer}
---@field default? any
---@field min? number|function|false
---@field max? number|function|false
---@field sourceURL? string|false
---@field optional? boolean

---Checks what a parameter, an input and an output have in common, and notes the line that declares it.
---@param kind string
---@param options any
---@param keys table<string, true>
---@return Declaration
local function declaration(kind, options, keys)
	local self =
		object.extend({ type_ = kind, at = errors.frames(1)[1] }, check.exactly(options or false, keys))
	check.required(options, "name", kind == "Parameter" and "string" or "string|function")
	check.maybe("desc", self.desc, "string")
	self.class = classes.of(check.required(options, "class", "string|table"))
	return setmetatable(self, declare.metatable)
end

---@class ParameterOptions
---@field name string
---@field class string|string[] A name that `type` gives, `"integer"`, or a list of them.
---@field default? any It may be a function of the simulation, as may `min` and `max`.
---@field min? number|function
---@field max? number|function
---@field desc? string

local PARAMETER_KEYS = check.set("name class default min max desc")

---Declares a parameter of a module.
---@param options ParameterOptions
---@return Declaration
function defineParameter(options)
	local self = declaration("Parameter", options, PARAMETER_KEYS)
	check.maybe("min", self.min or nil, "number|function")
	check.maybe("max", self.max or nil, "number|function")
	return self
end

---@class InputOptions
---@field name string|function
---@field class string|string[]
---@field desc? string
---@field default? any Serves when nothing else supplies the object. A function of the simulation gives it.
---@field sourceURL? string What `terrars module data` fetches.
---@field optional? boolean

local INPUT_KEYS = check.set("name class desc default sourceURL optional")

---Declares an object that a module reads.
---@param options InputOptions
---@return Declaration
function expectsInput(options)
	local self = declaration("Input", options, INPUT_KEYS)
	check.maybe("sourceURL", self.sourceURL or nil, "string")
	check.maybe("optional", self.optional, "boolean")
	return self
end

local OUTPUT_KEYS = check.set("name class desc")

---Declares an object that a module may assign.
---@param options {name: string|function, class: string|string[], desc?: string}
---@return Declaration
function createsOutput(options) return declaration("Output", options, OUTPUT_KEYS) end

---Requires a list whose items have one type, and gives a copy. A string counts as a list of one, and nil or false as an empty one.
---@param name ArgumentName
---@param value any
---@param kind string
---@return any[]
function declare.list(name, value, kind)
	if type(value) == "string" and kind == "string" then return { value } end
	if object.kind(value or {}) ~= "table" or #(value or {}) ~= getn(value or {}) then
		check.refuse(name, "a list", value, "write it as {first, second}")
	end
	for _, item in ipairs(value or {}) do
		check.is(name, item, kind)
	end
	return { table.unpack(value or {}) }
end

---Requires pairs of a lower and an upper limit, given in order or by name, and gives them as a list.
---@param name string
---@param value any
---@param keys string[]
---@return number[]?
local function bounds(name, value, keys)
	if not value then return nil end
	if check.is(name, value, "table")[1] == nil then
		check.exactly(value, check.set(table.concat(keys, " ")))
	end
	local numbers = {}
	for at, key in ipairs(keys) do
		numbers[at] = check.is(name .. "." .. key, value[at] or value[key], "number")
		if at % 2 == 0 and numbers[at] < numbers[at - 1] then
			check.refuse(name .. "." .. key, "at least its " .. keys[at - 1], numbers[at])
		end
	end
	return numbers
end

---@class ModuleOptions
---@field name string The same as its folder and its file.
---@field version string As in `"1.0.0"`.
---@field doEvent? table<string, fun(sim: Simulation)> A function for each type of event, with `init`.
---@field childModules? string[] Makes it a group, which has no `doEvent`.
---@field timeunit? UnitName Default: the simulation's.
---@field parameters? Declaration[]
---@field inputObjects? Declaration[]
---@field outputObjects? Declaration[]
---@field reqdPkgs? string[] As in `"ca"` or `"ca (>= 0.2)"`.
---@field loadOrder? {after?: string[], before?: string[]}
---@field timeframe? [number, number] The times for which it was designed.
---@field spatialExtent? [number, number, number, number] xmin, xmax, ymin and ymax.
---@field description? string
---@field keywords? string[]
---@field authors? any
---@field citation? any
---@field documentation? any

---What `defineModule` was given, once it has been checked.
---@class Metadata: ModuleOptions
---@field at? {path: string, line: integer}
---@field unit? Unit
---@field after string[]
---@field before string[]

declare.KEYS = check.set([[name version doEvent description keywords authors citation documentation timeunit
	timeframe spatialExtent reqdPkgs childModules loadOrder parameters inputObjects outputObjects]])
local ORDER_KEYS = check.set("after before")

---@param self Metadata
local function checkEvents(self)
	if self.childModules[1] then
		if self.doEvent then errors.fail("a group has no 'doEvent'", "move the events to a child module") end
		return
	end
	for _, name in ipairs(order.keys(check.required(self, "doEvent", "table"))) do
		check.is("doEvent." .. tostring(name), self.doEvent[check.is("doEvent", name, "string")], "function")
	end
	if not self.doEvent.init then errors.fail("'doEvent' needs a function named 'init'") end
end

---Set by `modules.library` while it loads a module, to get what `defineModule` declares.
---@type fun(metadata: Metadata)?
declare.receive = nil

---Defines the module of a file `modules/NAME/NAME.lua`, which `simInit` loads.
---@param options ModuleOptions
function defineModule(options)
	local self = object.extend({ at = errors.frames(1)[1] }, check.exactly(options or false, declare.KEYS))
	check.required(options, "name", "string")
	if not check.required(options, "version", "string"):find("^%d+%.%d+%.%d+$") then
		check.refuse("version", 'three numbers, as in "1.0.0"', self.version)
	end
	check.maybe("description", self.description, "string")
	for _, key in ipairs({ "keywords", "reqdPkgs", "childModules" }) do
		self[key] = declare.list(key, self[key], "string")
	end
	self.parameters = declare.list("parameters", self.parameters, "Parameter")
	self.inputObjects = declare.list("inputObjects", self.inputObjects, "Input")
	self.outputObjects = declare.list("outputObjects", self.outputObjects, "Output")

	local loadOrder = check.exactly(check.maybe("loadOrder", self.loadOrder, "table"), ORDER_KEYS)
	self.after = declare.list("after", loadOrder.after, "string")
	self.before = declare.list("before", loadOrder.before, "string")
	self.unit = self.timeunit and units.named("timeunit", self.timeunit) or nil
	self.timeframe = bounds("timeframe", self.timeframe, { "from", "to" })
	self.spatialExtent = bounds("spatialExtent", self.spatialExtent, { "xmin", "xmax", "ymin", "ymax" })
	checkEvents(self)

	if not declare.receive then
		errors.fail(
			"a module does not run by itself",
			'write spades(simInit{modules = {"' .. self.name .. '"}})'
		)
	end
	declare.receive(self)
end

return declare
