-- The stored forms of a simulation's events, and of what they are about. `docs/snapshots/model.md` lists their fields.

local events = require("modules.events")
local files = require("modules.files")
local forms = require("base.forms")
local hostedEvents = require("modules.hosted_events")
local object = require("base.object")

---The events that terrars runs for the simulation as a whole, with the module that lists show for each.
local OF_SIMULATION = {
	inputs = { moduleName = "load", run = files.load, about = "Input" },
	outputs = { moduleName = "save", run = files.save, about = "Output" },
	progress = { moduleName = "progress", run = hostedEvents.progress },
}

---@param kind EventKind
---@return boolean
local function isOfModule(kind) return not rawequal(kind.subject, kind.core) end

forms.define({
	tag = "EventType",
	version = 1,
	fields = {
		name = "string",
		module = "Module?",
		handler = "function?",
		seed = "integer?",
		elapsed = "number",
	},
	save = function(self, saving)
		local module = isOfModule(self) and self.core.named[self.moduleName] or nil
		return {
			name = self.eventType,
			module = saving.as("Module", module),
			handler = module and not hostedEvents.WRAPPED[self.eventType] and self.run or nil,
			seed = self.seed,
			elapsed = self.elapsed,
		}
	end,
	-- Its simulation adds what it knows itself.
	load = function(self, fields, loading)
		local module = loading.need(fields.module)
		self.eventType, self.seed, self.elapsed = fields.name, fields.seed, fields.elapsed
		if module then
			self.moduleName, self.run = module.name, fields.handler or hostedEvents.WRAPPED[fields.name]
			self.subject, self.unit, module.kinds[fields.name] = module.sim, module.unit, self
		else
			self.moduleName, self.run = OF_SIMULATION[fields.name].moduleName, OF_SIMULATION[fields.name].run
		end
		self.label = self.moduleName .. " " .. self.eventType
	end,
})

forms.define({
	tag = "ModuleEvent",
	version = 1,
	fields = { type = "EventType", time = "number", priority = "number", about = "Input|Output|Repetition?" },
	save = function(self, saving)
		local tag = not isOfModule(self.kind) and OF_SIMULATION[self.kind.eventType].about or "Repetition"
		return {
			type = saving.as("EventType", self.kind),
			time = self.time,
			priority = self.priority,
			about = saving.as(tag, self.row or nil),
		}
	end,
	load = function(self, fields, loading)
		object.extend(self, events.blank())
		events.prepare(self, loading.need(fields.type), fields.time, fields.priority, fields.about)
	end,
})

forms.define({
	tag = "Repetition",
	version = 1,
	fields = {
		type = "EventType",
		first = "number",
		interval = "number|boolean",
		priority = "number",
		count = "integer",
	},
	save = function(self, saving)
		return {
			type = saving.as("EventType", self.kind),
			first = self.first,
			interval = self.interval,
			priority = self.priority,
			count = self.count,
		}
	end,
	load = function(self, fields)
		self.kind, self.first, self.interval = fields.type, fields.first, fields.interval
		self.priority, self.count = fields.priority, fields.count
	end,
})

forms.define({
	tag = "ConditionalEvent",
	version = 1,
	fields = {
		type = "EventType",
		condition = "function",
		minTime = "number",
		maxTime = "number",
		priority = "number",
	},
	save = function(self, saving)
		return {
			type = saving.as("EventType", self.kind),
			condition = self.condition,
			minTime = self.minTime,
			maxTime = self.maxTime,
			priority = self.priority,
		}
	end,
	load = function(self, fields)
		self.kind, self.condition, self.priority = fields.type, fields.condition, fields.priority
		self.minTime, self.maxTime = fields.minTime, fields.maxTime
	end,
})

forms.define({
	tag = "Input",
	version = 1,
	fields = {
		file = "string",
		objectName = "string",
		loadTime = "number",
		intervals = "number|boolean",
		fun = "function?",
		args = "any",
		loaded = "boolean",
		loads = "integer",
	},
})

forms.define({
	tag = "Output",
	version = 1,
	fields = {
		file = "string",
		objectName = "string",
		saveTime = "number",
		fun = "function?",
		args = "any",
		saved = "boolean",
	},
})
