-- The stored form of a simulation of modules. `docs/snapshots/model.md` lists its fields.

local diagrams = require("modules.diagrams")
local forms = require("base.forms")
local object = require("base.object")
local objects = require("modules.objects")
local schedule = require("time.schedule")
local simulation = require("modules.simulation")
local units = require("modules.units")

require("modules.stored_events")
require("modules.stored_modules")

forms.define({
	tag = "Simulation",
	version = 1,
	own = "core_ module_",
	metatable = getmetatable(require("modules.sim")({} --[[@as any]])),
	fields = { state = "SimulationState", module = "Module?" },
	save = function(self, saving)
		return {
			state = saving.as("SimulationState", self.core_),
			module = saving.as("Module", self.module_ or nil),
		}
	end,
	load = function(self, fields)
		self.core_, self.module_ = fields.state, fields.module or false
	end,
})

forms.define({
	tag = "Diagram",
	version = 1,
	metatable = diagrams.metatable,
	fields = { state = "SimulationState", kind = "string", showParents = "boolean?" },
	save = function(self, saving)
		return {
			state = saving.as("SimulationState", self.core_),
			kind = self.exhibit_,
			showParents = self.showParents,
		}
	end,
	load = function(self, fields, loading)
		-- It becomes the name of a file among the results.
		loading.check(fields.kind:find("^%a+$"), "the kind of a Diagram")
		self.core_, self.exhibit_, self.showParents = fields.state, fields.kind, fields.showParents
	end,
})

---@param core Core
---@param saving Saving
---@return table
local function save(core, saving)
	local function each(tag, list)
		for _, item in ipairs(list) do
			saving.as(tag, item)
		end
		return list
	end
	local fields = schedule.save(core.schedule, saving)
	each("ModuleEvent", fields.events)
	return object.extend(fields, {
		unit = core.unit.name,
		start = core.start,
		finalTime = core.finalTime,
		modules = each("Module", core.modules),
		objects = core.objects,
		eventTypes = each("EventType", core.kinds),
		conditions = each("ConditionalEvent", core.conditions),
		completed = core.done.count,
		completedTypes = core.done.kinds,
		completedTimes = core.done.times,
		completedPriorities = core.done.priorities,
		completedSeconds = core.done.elapsed,
		inputs = each("Input", core.inputs),
		outputs = each("Output", core.outputs),
		inputPath = core.paths.inputPath,
		outputPath = core.paths.outputPath,
		diagrams = { table.unpack(core.diagrams) },
	})
end

---@param core Core
---@param fields table
---@param loading Loading
local function load(core, fields, loading)
	local paths = { inputPath = fields.inputPath, outputPath = fields.outputPath }
	object.extend(
		core,
		simulation.emptyCore(units.named("unit", fields.unit), fields.start, fields.finalTime, paths)
	)
	core.modules, core.objects, core.conditions = fields.modules, fields.objects, fields.conditions
	core.kinds, core.inputs, core.outputs = fields.eventTypes, fields.inputs, fields.outputs
	core.isStored = true
	core.done = {
		count = fields.completed,
		kinds = fields.completedTypes,
		times = fields.completedTimes,
		priorities = fields.completedPriorities,
		elapsed = fields.completedSeconds,
	}

	for position, module in ipairs(core.modules) do
		core.named[loading.need(module).name], module.position = module, position
		for _, uses in ipairs({ module.inputs, module.outputs }) do
			for _, use in ipairs(uses) do
				objects.note(core, use)
			end
		end
	end
	for _, kind in ipairs(core.kinds) do
		loading.need(kind)
		kind.core, kind.subject, kind.unit = core, kind.subject or core, kind.unit or core.unit
		if kind.subject == core and kind.eventType == "inputs" then core.loading = kind end
	end
	for _, row in ipairs(core.outputs) do
		core.targets[loading.need(row).file] = row.objectName
	end
	core.diagrams = {}
	for at, diagram in ipairs(fields.diagrams) do
		core.diagrams[at], core.diagrams[loading.need(diagram).exhibit_] = diagram, diagram
	end
	schedule.load(core.schedule, fields, loading)
end

forms.define({
	tag = "SimulationState",
	version = 1,
	fields = {
		unit = "string",
		start = "number",
		finalTime = "number",
		now = "number",
		queue = "queue",
		events = "ModuleEvent[]",
		dial = "Dial?",
		modules = "Module[]",
		objects = "table",
		eventTypes = "EventType[]",
		conditions = "ConditionalEvent[]",
		completed = "integer",
		completedTypes = "EventType[]",
		completedTimes = "number[]",
		completedPriorities = "number[]",
		completedSeconds = "number[]",
		inputs = "Input[]",
		outputs = "Output[]",
		inputPath = "string",
		outputPath = "string",
		diagrams = "Diagram[]",
	},
	save = save,
	load = load,
})
