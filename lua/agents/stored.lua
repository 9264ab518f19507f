-- The stored forms of agents and their state machines. See `docs/snapshots/agents.md`.

local agent = require("agents.agent")
local check = require("base.check")
local forms = require("base.forms")
local object = require("base.object")
local society = require("agents.society")
local stateMachine = require("agents.state_machine")

require("agents.stored_collections")
require("agents.stored_networks")

local metatables, rawget, rawset = stateMachine.metatables, rawget, rawset

forms.constant("Agent.runStates", stateMachine.execute)

for _, tag in ipairs({ "Jump", "Flow" }) do
	forms.define({ tag = tag, version = 1, metatable = metatables[tag], own = "", fields = {} })
end

forms.define({
	tag = "State",
	version = 1,
	metatable = metatables.State,
	own = "jumps_ flows_",
	fields = { jumps = "Jump[]", flows = "Flow[]" },
	save = function(self) return { jumps = self.jumps_, flows = self.flows_ } end,
	load = function(self, fields)
		self.jumps_, self.flows_ = fields.jumps, fields.flows
	end,
})

forms.define({
	tag = "StateMachine",
	version = 1,
	fields = { states = "State[]", trajectories = "table", named = "table" },
})

local MACHINE_KEYS = "machine_ state_ travels_ jumpedAt_"

---@param fields table<string, string>
---@return table<string, string>
local function withMachine(fields)
	return object.extend(
		fields,
		{ machine = "StateMachine?", state = "State?", travels = "boolean?", jumpedAt = "number?" }
	)
end

---@param self table
---@param saving Saving
---@return table fields
local function saveMachine(self, saving)
	return {
		machine = saving.as("StateMachine", rawget(self, "machine_")),
		state = rawget(self, "state_"),
		travels = rawget(self, "travels_"),
		jumpedAt = rawget(self, "jumpedAt_"),
	}
end

---@param self table One that has no metatable yet.
---@param fields table
local function loadMachine(self, fields)
	self.machine_, self.state_ = fields.machine, fields.state
	self.travels_, self.jumpedAt_ = fields.travels, fields.jumpedAt
end

forms.define({
	tag = "Automaton",
	version = 1,
	metatable = metatables.Automaton,
	own = MACHINE_KEYS .. " states_",
	fields = withMachine({ states = "table" }),
	save = function(self, saving) return object.extend(saveMachine(self, saving), { states = self.states_ }) end,
	load = function(self, fields)
		loadMachine(self, fields)
		self.states_ = fields.states
	end,
})

---The keys of an agent or an instance that are no attributes. `lua/placement` takes out its own.
local INTERNAL =
	check.set(MACHINE_KEYS .. " number_ serial_ index_ observers_ heirs_ class_ society_ grave_ rows_")

---What an Agent and an Instance share.
---@param self table
---@param saving Saving
---@param omitted table Private fields with these values are left out.
---@return table fields
local function saveShared(self, saving, omitted)
	local fields, attributes = saveMachine(self, saving), {}
	for key, value in next, self do
		if not (INTERNAL[key] or rawequal(omitted[key], value) and object.isPrivate(key)) then
			attributes[key] = value
		end
	end
	fields.attributes, fields.observers =
		attributes, saving.isCheckpoint and rawget(self, "observers_") or nil
	return fields
end

---@param self table
---@param fields table
---@param loading Loading
local function loadShared(self, fields, loading)
	for key, value in next, fields.attributes or {} do
		loading.check(not INTERNAL[key], "an agent has a field that is not its own")
		rawset(self, key, value)
	end
	loadMachine(self, fields)
	self.observers_ = fields.observers
end

local NOTHING = {}

---@param self Agent
---@param saving Saving
---@return table
local function saveAgent(self, saving)
	local fields = saveShared(self, saving, NOTHING)
	fields.serial, fields.number = rawget(self, "serial_"), rawget(self, "number_")
	fields.society, fields.isDead = self.society_, self.dead_ or nil
	if not self.dead_ then
		fields.base, fields.row = self.base_, self.rows_ and rawget(self, "index_") or nil
	end
	return fields
end

---The metatable of a living agent.
---@param maker? Society
---@param base? Agent
---@return metatable
local function livingMetatable(maker, base)
	return maker and maker.heirs_ or base and agent.heirsOf(base) or agent.plain
end

---@param self table
---@param fields table
---@param loading Loading
local function loadAgent(self, fields, loading)
	loadShared(self, fields, loading)
	self.serial_, self.number_ = fields.serial, fields.number
	local maker, row = loading.need(fields.society), fields.row
	if row then
		---@type any
		local rows = maker and not fields.isDead and maker.rows_
		loading.check(
			rows and row >= 1 and row <= rows.count and not rows.handles[row],
			"an agent has no row of its own"
		)
		rows.handles[row], self.index_ = self, row
	end

	if fields.isDead then
		setmetatable(self, (maker and maker.class_ or Agent_).grave_)
	else
		setmetatable(self, livingMetatable(maker, fields.base))
	end
end

forms.define({
	tag = "Agent",
	version = 1,
	fields = withMachine({
		attributes = "table?",
		serial = "serial",
		observers = "table?",
		number = "number?",
		society = "Society?",
		base = "Agent?",
		isDead = "boolean?",
		row = "integer?",
	}),
	save = saveAgent,
	load = loadAgent,
	firstMetatable = function(self) return livingMetatable(self.society_, self.base_) end,
})

forms.define({
	tag = "Instance",
	version = 1,
	metatable = society.instanceMetatable,
	fields = withMachine({ attributes = "table?", observers = "table?" }),
	save = function(self, saving) return saveShared(self, saving, Agent_) end,
	load = function(self, fields, loading) loadShared(object.extend(self, Agent_), fields, loading) end,
})
