-- The stored forms of a module and of what it declares. `docs/snapshots/model.md` lists their fields.

local check = require("base.check")
local classes = require("modules.classes")
local declare = require("modules.declare")
local forms = require("base.forms")
local object = require("base.object")
local order = require("base.order")
local parameters = require("modules.parameters")
local units = require("modules.units")

---@param fields {file?: string, line?: integer}
---@return {path: string, line: integer}?
local function placeOf(fields) return fields.file and { path = fields.file, line = fields.line or 0 } end

forms.define({
	tag = "Declaration",
	version = 1,
	metatable = declare.metatable,
	own = "type_ class at",
	fields = { kind = "string", classes = "string[]", file = "string?", line = "integer?" },
	save = function(self)
		local names, at = {}, self.at or {}
		for name in self.class.text:gmatch("[^|]+") do
			names[#names + 1] = name
		end
		return { kind = self.type_, classes = names, file = at.path, line = at.line }
	end,
	load = function(self, fields)
		self.type_, self.class, self.at = fields.kind, classes.of(fields.classes), placeOf(fields)
	end,
})

---@param uses Use[]
---@return string[]
local function namesOf(uses)
	local names = {}
	for at, use in ipairs(uses) do
		names[at] = use.name
	end
	return names
end

---@param module Module
---@param names string[]
---@param declarations Declaration[]
---@param loading Loading
---@return Use[]
local function usesOf(module, names, declarations, loading)
	local uses = {}
	for at, name in ipairs(names) do
		uses[at] = { name = name, module = module, declared = loading.need(declarations[at]) }
	end
	return uses
end

forms.define({
	tag = "Module",
	version = 1,
	fields = {
		options = "table",
		file = "string?",
		line = "integer?",
		folder = "string",
		groups = "string[]",
		unit = "string",
		simulation = "Simulation",
		values = "table",
		parameters = "ModuleParameters",
		inputs = "string[]",
		outputs = "string[]",
		plots = "string[]",
		saveObjects = "string[]",
		hasLeftTimeframe = "boolean?",
	},
	save = function(self)
		local options, at = {}, self.metadata.at or {}
		for key in pairs(declare.KEYS) do
			options[key] = self.metadata[key]
		end
		return {
			options = options,
			file = at.path,
			line = at.line,
			folder = self.folder,
			groups = self.parents,
			unit = self.unit.name,
			simulation = self.sim,
			values = object.extend({}, self.values),
			parameters = self.parameters,
			inputs = namesOf(self.inputs),
			outputs = namesOf(self.outputs),
			plots = { table.unpack(order.keys(self.plots)) },
			saveObjects = self.saved,
			hasLeftTimeframe = self.isOutside,
		}
	end,
	load = function(self, fields, loading)
		local options = fields.options
		-- The names of its pictures start with it.
		loading.check(not options.name:find("[/\\]"), "the name of a module")
		self.metadata = object.extend({ at = placeOf(fields) }, options)
		self.name, self.folder, self.parents = options.name, fields.folder, fields.groups
		self.unit, self.sim, self.parameters =
			units.named("unit", fields.unit), fields.simulation, fields.parameters
		self.values, self.saved = object.extend({}, fields.values), fields.saveObjects
		self.inputs = usesOf(self, fields.inputs, options.inputObjects, loading)
		self.outputs = usesOf(self, fields.outputs, options.outputObjects, loading)
		self.plots, self.isOutside = check.set(table.concat(fields.plots, " ")), fields.hasLeftTimeframe
		self.rights, self.kinds = {}, {}
	end,
})

forms.define({
	tag = "ModuleParameters",
	version = 1,
	fields = { module = "Module" },
	save = function(self) return { module = debug.getmetatable(self).module_ } end,
	load = function() end,
	finish = function(self, fields) parameters.protect(self, fields.module) end,
})
