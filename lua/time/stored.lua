-- The stored forms of Events, Timers and Environments. `docs/snapshots/time.md` lists their fields.

local environment = require("time.environment")
local event = require("time.event")
local forms = require("base.forms")
local object = require("base.object")
local schedule = require("time.schedule")
local timer = require("time.timer")

forms.define({
	tag = "Event",
	version = 1,
	metatable = event.metatable,
	own = "time period priority action parent subject_ slot_",
	fields = {
		time = "number",
		period = "number",
		priority = "number",
		action = "any",
		parent = "any",
		label = "string?",
	},
	save = function(self)
		return {
			time = self.time,
			period = self.period,
			priority = self.priority,
			action = self.action,
			parent = self.parent,
			label = self.subject_,
		}
	end,
	load = function(self, fields)
		self.time, self.period, self.priority = fields.time, fields.period, fields.priority
		self.action, self.parent, self.subject_ = fields.action, fields.parent, fields.label
		self.slot_ = schedule.UNQUEUED
	end,
})

forms.define({
	tag = "EventAction",
	version = 1,
	fields = { kind = "string", target = "any" },
	make = function(fields) return event.actionOn(fields.kind, fields.target) end,
})

forms.define({
	tag = "Timer",
	version = 1,
	metatable = timer.metatable,
	own = "schedule_",
	fields = { schedule = "Schedule" },
	save = function(self, saving) return { schedule = saving.as("Schedule", self.schedule_) } end,
	load = function(self, fields) self.schedule_ = fields.schedule end,
})

forms.define({
	tag = "Schedule",
	version = 1,
	fields = { owner = "Timer", now = "number", queue = "queue", events = "Event[]", dial = "Dial?" },
	save = function(self, saving)
		local fields = schedule.save(self, saving)
		fields.owner = self.owner
		return fields
	end,
	load = function(self, fields, loading)
		schedule.load(object.extend(self, schedule.new(fields.owner, fields.now)), fields, loading)
	end,
})

forms.define({
	tag = "Dial",
	version = 1,
	fields = { time = "number?", follows = "Dial?" },
	save = function(self, saving) return { time = self.time, follows = saving.as("Dial", self.follows) } end,
})

forms.define({
	tag = "Environment",
	version = 1,
	metatable = environment.metatable,
	own = "clock_ running_",
	fields = { clock = "Timer?", isRunning = "boolean?" },
	save = function(self) return { clock = self.clock_, isRunning = self.running_ or nil } end,
	load = function(self, fields)
		self.clock_, self.running_ = fields.clock, fields.isRunning
	end,
})
