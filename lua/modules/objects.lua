-- The objects that modules share: who may read and assign each, and what it must be.

local check = require("base.check")
local classes = require("modules.classes")
local display = require("base.display")
local errors = require("base.errors")
local events = require("modules.events")

local objects = {}

---@class Use A declared input or output, once its name is known.
---@field name string
---@field module Module
---@field declared Declaration

---Fails unless a name is free for an object.
---@param core Core
---@param name any
---@param at? {path: string, line: integer}
function objects.checkName(core, name, at)
	if type(name) ~= "string" then
		errors.failAt(at, "the name of an object must be a string, not " .. display.brief(name))
	end
	if name == "mod" or name:find("_$") or core.methods[name] then
		errors.failAt(
			at,
			"an object cannot be named '" .. name .. "', since sim." .. name .. " is the simulation's own"
		)
	end
end

---What a module has declared of an object, in words.
---@param use Use
---@return string
local function describeUse(use)
	local verb = use.declared.type_ == "Input" and "expects" or "makes"
	return string.format("module '%s' %s %s", use.module.name, verb, classes.describe(use.declared.class))
end

---Notes an input or an output, which must agree with those of the other modules.
---@param core Core
---@param use Use
function objects.note(core, use)
	local name, declared, rights = use.name, use.declared, use.module.rights
	local others = core.uses[name] or {}
	local class = classes.common(declared.class, core.classes[name] or declared.class)
	if not class then
		local other = others[1]
		for _, each in ipairs(others) do
			other = classes.common(declared.class, each.declared.class) and other or each
		end
		errors.failAt(
			declared.at,
			"modules disagree on '" .. name .. "': " .. describeUse(other) .. ", but " .. describeUse(use)
		)
	end
	others[#others + 1] = use
	core.uses[name], core.classes[name] = others, class
	rights[name] = (declared.type_ == "Output" or rights[name] == "write") and "write" or "read"
end

---Works out the names of a module's inputs and outputs, and notes them.
---@param core Core
---@param module Module
function objects.declare(core, module)
	local function note(declared, into)
		local name = declared.name
		if type(name) == "function" then name = name(module.sim) end
		objects.checkName(core, name, declared.at)
		into[#into + 1] = { name = name, module = module, declared = declared }
		objects.note(core, into[#into])
	end
	for _, declared in ipairs(module.metadata.inputObjects) do
		note(declared, module.inputs)
	end
	for _, declared in ipairs(module.metadata.outputObjects) do
		note(declared, module.outputs)
	end
end

---Sets an object, which must be of every class that is declared for it.
---@param core Core
---@param name string
---@param value any
---@param at? {path: string, line: integer}
function objects.assign(core, name, value, at)
	local class = core.classes[name]
	if class and value ~= nil and not classes.admits(class, value) then
		for _, use in ipairs(core.uses[name]) do
			if not classes.admits(use.declared.class, value) then
				local text = "object '"
					.. name
					.. "' cannot be "
					.. display.brief(value)
					.. ": "
					.. describeUse(use)
				errors.failAt(at, text .. events.context(core))
			end
		end
	end
	core.objects[name] = value
end

---The modules that have an object among their outputs, in the order of `core.modules`.
---@param core Core
---@param name string
---@return Module[]
function objects.producers(core, name)
	local producers = {}
	for _, module in ipairs(core.modules) do
		if module.rights[name] == "write" then producers[#producers + 1] = module end
	end
	return producers
end

---Whether an object is there, or will be made by a module that loads before this one.
---@param core Core
---@param module? Module
---@param name string
---@return boolean
function objects.isSupplied(core, module, name)
	local first = objects.producers(core, check.is(1, name, "string"))[1]
	return core.objects[name] ~= nil or first ~= nil and (not module or first.position < module.position)
end

---Runs the defaults of the inputs that nothing else supplies, and refuses an input with no source.
---@param core Core
function objects.supply(core)
	local promised = {}
	for _, row in ipairs(core.inputs) do
		promised[row.objectName] = true
	end
	for _, module in ipairs(core.modules) do
		for _, input in ipairs(module.inputs) do
			local value = input.declared.default
			if value ~= nil and not objects.isSupplied(core, module, input.name) then
				if type(value) == "function" then value = value(module.sim) end
				objects.assign(core, input.name, value, input.declared.at)
			end
		end
	end
	for _, module in ipairs(core.modules) do
		for _, input in ipairs(module.inputs) do
			if
				not (
					input.declared.optional
					or promised[input.name]
					or objects.isSupplied(core, nil, input.name)
				)
			then
				errors.failAt(
					input.declared.at,
					"module '" .. module.name .. "' needs '" .. input.name .. "', which nothing supplies",
					errors.suggest(input.name, core.objects)
						or "give it in 'objects' or 'inputs', or add a module that makes it"
				)
			end
		end
	end
end

return objects
