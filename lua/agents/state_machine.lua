-- State machines. An Agent is in one state; an Automaton has one for each cell.

local check = require("base.check")
local errors = require("base.errors")
local object = require("base.object")
local order = require("base.order")

local kind = object.kind

---More jumps than this, with no time between them, are taken for an endless loop.
local MAX_JUMPS = 1e6

local stateMachine = {}

---The metatable of each type.
---@type table<string, metatable>
local metatables = {}
stateMachine.metatables = metatables

---@alias StateRule fun(event: Event, owner: Agent|Automaton, cell?: Cell): any

---@class State
---@field id string
---@field jumps_ {[1]: StateRule, target: string}[]
---@field flows_ {[1]: StateRule}[]

---@class Machine
---@field states State[] The first is where it starts.
---@field named table<string, State>
---@field trajectories Trajectory[]

---@param name string
---@return fun(options: table): table
local function ruleType(name)
	metatables[name] = object.metatable({ type_ = name })
	return function(options)
		check.is(1, check.table(options)[1], "function")
		if name == "Jump" then options.target = check.maybe("target", options.target, "string", "st1") end
		return setmetatable(options, metatables[name])
	end
end

---Makes a rule that moves to the state named `target` when its function returns true.
Jump = ruleType("Jump")

---Makes a rule whose function runs when none of its state's Jumps does.
Flow = ruleType("Flow")

metatables.State = object.metatable({ type_ = "State" })

---Makes a state, from an `id` and some Jumps and Flows.
---
---    State{id = "dry", Jump{function(event) return event:getTime() > 3 end, target = "wet"}}
---@param options? table
---@return State
function State(options)
	local self, jumps, flows = check.table(options), {}, {}
	for _, key in ipairs(order.keys(self)) do
		local list = kind(self[key]) == "Jump" and jumps or kind(self[key]) == "Flow" and flows
		if list then list[#list + 1] = self[key] end
	end
	self.id, self.jumps_, self.flows_ = check.maybe("id", self.id, "string", "1"), jumps, flows
	return setmetatable(self, metatables.State)
end

---Jumps until no Jump holds, runs the Flows of the state that this reaches, and gives that state.
---@param owner Agent|Automaton
---@param state State
---@param event Event
---@param cell? Cell
---@return State
local function settle(owner, state, event, cell)
	for _ = 1, MAX_JUMPS do
		local target
		for _, jump in ipairs(state.jumps_) do
			target = target or jump[1](event, owner, cell) and jump.target
		end
		if not target then
			for _, flow in ipairs(state.flows_) do
				flow[1](event, owner, cell)
			end
			return state
		end
		state = check.choose("target", target, owner.machine_.named)
		owner.state_, owner.jumpedAt_ = state, event.time
	end
	errors.fail("the state machine has jumped a million times without settling")
	return state
end

---Visits the cells of the trajectories, for as long as they are switched on.
---@param owner Agent|Automaton
---@param visit fun(cell: Cell)
local function travel(owner, visit)
	for _, trajectory in ipairs(owner.machine_.trajectories) do
		if not owner.travels_ then return end
		for _, cell in ipairs(trajectory.cells) do
			visit(cell)
		end
	end
end

---What an Agent and an Automaton share.
local methods = {}

---Adds a State or a Trajectory.
---@param self Agent|Automaton
---@param part any A State or a Trajectory.
function methods.add(self, part)
	local machine = self.machine_ or { states = {}, named = {}, trajectories = {} }
	if kind(check.is(1, part, "State|Trajectory")) == "State" then
		machine.states[#machine.states + 1], machine.named[part.id] = part, machine.named[part.id] or part
	else
		table.insert(machine.trajectories, part)
	end
	self.machine_ = machine
end

---Sets whether `execute` runs the rules on each cell of the trajectories.
---@param self Agent|Automaton
---@param status? boolean Default: false.
function methods.setTrajectoryStatus(self, status) self.travels_ = check.maybe(1, status, "boolean", false) end

---@param self Agent|Automaton
---@return boolean
function methods.getTrajectoryStatus(self) return self.travels_ == true end

---The time of the latest jump; zero before the first.
---@param self Agent|Automaton
---@return number
function methods.getLatency(self) return self.jumpedAt_ or 0 end

---@param self Agent|Automaton
---@return State
local function firstState(self)
	return self.machine_ and self.machine_.states[1]
		or errors.fail("the " .. kind(self) .. " has no State")
		or {}
end

---Adds the States and Trajectories that are among the fields of a new Agent or Automaton.
---@param self table
local function assemble(self)
	for _, key in ipairs(order.keys(self)) do
		if kind(self[key]) == "State" or kind(self[key]) == "Trajectory" then methods.add(self, self[key]) end
	end
end

stateMachine.assemble = assemble

---The methods that an Agent gets.
stateMachine.methods = object.extend({}, methods)

---The id of the state that the agent is in.
---@param self Agent
---@return string
function stateMachine.methods.getStateName(self) return (self.state_ or firstState(self)).id end

---Runs the rules once, or for each cell of the agent's trajectories if those are switched on.
---@param self Agent
---@param event Event
function stateMachine.execute(self, event)
	check.is(1, event, "Event")
	local function visit(cell) settle(self, self.state_ or firstState(self), event, cell) end
	if self.travels_ and self.machine_.trajectories[1] then
		travel(self, visit)
	else
		visit(nil)
	end
end

---@class Automaton
---@field id string
---@field machine_? Machine
---@field states_ table<Cell, State>
---@field [any] any
Automaton_ = object.extend({ type_ = "Automaton", notify = require("collections.notify") }, methods)

---Runs the rules on each cell of its trajectories, once those are switched on.
---@param event Event
function Automaton_:execute(event)
	check.is(1, event, "Event")
	if not self.machine_ then return end
	travel(
		self,
		function(cell) self.states_[cell] = settle(self, self.states_[cell] or firstState(self), event, cell) end
	)
end

---@return string
function Automaton_:getId() return self.id end

---@param id string
function Automaton_:setId(id) self.id = check.is(1, id, "string") end

---@return State[]
function Automaton_:getStates() return { table.unpack(self.machine_ and self.machine_.states or {}) } end

---@param position integer
---@return State?
function Automaton_:getState(position) return self:getStates()[check.integer(1, position, 1)] end

---The id of the state that it is in at a cell.
---@param cell Cell
---@return string
function Automaton_:getStateName(cell) return (self.states_[check.is(1, cell, "Cell")] or firstState(self)).id end

metatables.Automaton = object.metatable(Automaton_)

---Makes an automaton, from States, Trajectories and any attributes.
---@param options table
---@return Automaton
function Automaton(options)
	local self = check.table(options or false)
	assemble(self)
	self.id, self.states_, self.serial_ = check.maybe("id", self.id, "string", "1"), {}, object.serial()
	return setmetatable(self, metatables.Automaton)
end

return stateMachine
