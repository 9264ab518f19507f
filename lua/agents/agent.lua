-- An individual that acts, moves, sends messages, breeds and dies.

local agentList = require("agents.agent_list")
local check = require("base.check")
local errors = require("base.errors")
local messages = require("agents.messages")
local object = require("base.object")
local stateMachine = require("agents.state_machine")
local tableNew = require("table.new")

local depart = agentList.depart

local agent = {}

---What an agent's table takes at the least.
agent.LEAST_BYTES = 264

---The table of a newborn of a Society. It has room for the fields to come, which saves growing it.
---@param room integer|false|nil How many fields it will have, if they are many.
---@param number integer Its id.
---@param serial integer
---@return table
function agent.blank(room, number, serial)
	local nothing = nil
	if not room then
		return { number_ = number, serial_ = serial, cell = nothing, cell_ = nothing, seat_ = nothing }
	end
	local newborn = tableNew(0, room)
	newborn.number_, newborn.serial_ = number, serial
	return newborn
end

---An agent's id. Most are never read, so a Society gives a number, and this makes the text.
---@param self table
---@return string?
local function identify(self)
	local number = rawget(self, "number_")
	if not number then return nil end
	rawset(self, "number_", nil)
	if rawget(self, "id") == nil then rawset(self, "id", tostring(number)) end
	return rawget(self, "id")
end

---For `object.hiddenKeys`. An agent's id becomes an ordinary field, so none is left hidden.
---@param self Agent
function agent.hiddenKeys(self) identify(self) end

---For `object.raw`.
---@param self Agent
---@param key any
---@return any
function agent.hidden(self, key) return key == "id" and identify(self) or nil end

---What the metatables of all agents have.
local COMMON = { hiddenKeys_ = agent.hiddenKeys, hidden_ = agent.hidden, stored_ = "Agent" }

---An individual with any attributes and functions. Calling it, as in `Animal{legs = 2}`,
---makes an agent that inherits from it.
---@class Agent
---@field id? string
---@field parent? Society|Environment|false
---@field cell? Cell The cell that it last entered.
---@field cells Cell[]
---@field socialnetworks table<string, SocialNetwork|fun(agent: Agent): SocialNetwork>
---@field rows_ AgentRows|false The rows of the Society that made it, until they are dissolved.
---@field [any] any
---@operator call(table): Agent
Agent_ = { type_ = "Agent", dead_ = false, rows_ = false, index_ = 0 }
Agent_.class_ = object.extend(Agent_, stateMachine.methods)
Agent_.notify = require("collections.notify")

---Called once for each agent that a Society makes from this instance.
function Agent_:init() end

---What the agent does at each of its events: the rules of its States. Most models give their own.
---@param event Event
function Agent_:execute(event)
	check.is(1, event, "Event")
	if self.machine_ then stateMachine.execute(self, event) end
end

---Receives the messages that have no subject. An agent that gets any must give its own.
---@param message Message
function Agent_:on_message(message)
	local text = "agent '%s' got a message from '%s' but has no function 'on_message'"
	errors.fail(text:format(tostring(self.id), tostring(message.sender.id)))
end

---Sends a message. With a `delay`, it waits for the `synchronize` of the sender's Society.
---@type fun(self: Agent, message: Message): any
Agent_.message = messages.send

---Gives the agent a network, or a function that makes it each time it is needed.
---@param network SocialNetwork|fun(agent: Agent): SocialNetwork
---@param name? string Default: `"1"`.
function Agent_:addSocialNetwork(network, name)
	check.is(1, network, "SocialNetwork|function")
	self.socialnetworks[check.maybe(2, name, "string", "1")] = network
end

---@param name? string Default: `"1"`.
---@return SocialNetwork?
function Agent_:getSocialNetwork(name)
	local network = self.socialnetworks[check.maybe(1, name, "string", "1")]
	if type(network) == "function" then return (network(self)) end
	return network
end

---A network that the agent must have.
---@param self Agent
---@param name? string
---@return SocialNetwork
function agent.network(self, name)
	local network = self:getSocialNetwork(name)
	if network then return network end
	local help = errors.suggest(name, self.socialnetworks)
		or "call createSocialNetwork() or addSocialNetwork() first"
	errors.fail("the agent has no SocialNetwork" .. (name and " named '" .. name .. "'" or ""), help)
	return network --[[@as SocialNetwork]]
end

---Adds an agent to a network, which is made if this agent does not have it yet.
---@param other Agent
---@param weight? number Default: 1.
---@param name? string The network. Default: `"1"`.
function Agent_:addConnection(other, weight, name)
	if not self:getSocialNetwork(name) then self:addSocialNetwork(SocialNetwork(), name) end
	agent.network(self, name):add(other, weight)
end

---@param other Agent
---@param name? string The network. Default: `"1"`.
function Agent_:removeConnection(other, name) agent.network(self, name):remove(other) end

---One of the agent's connections, at random.
---@param name? string The network. Default: `"1"`.
---@return Agent
function Agent_:sample(name) return (agent.network(self, name):sample()) end

---Adds a new agent to this one's Society, in this one's cell or at its point.
---@param attributes? table
---@return Agent
function Agent_:reproduce(attributes)
	local society = self.parent
	if object.kind(society) ~= "Society" then errors.fail("only an agent of a Society can reproduce") end
	local child = (society --[[@as Society]]):add(attributes ~= nil and check.named(attributes) or nil)
	if not child.dead_ then Agent_.joinParent_(child, self, attributes) end
	return child
end

---The metatable of the dead. They keep their own attributes, and lose all that they inherited.
---@param parent? Society
---@return metatable
function agent.grave(parent)
	local remains = {
		type_ = "<Dead Agent>",
		dead_ = true,
		parent = parent or false,
		society_ = parent,
		execute = function() errors.warn("a dead agent cannot execute") end,
	}
	local function refuse(_, key)
		if not object.isPrivate(key) then
			errors.fail("cannot use '" .. tostring(key) .. "' of a dead agent")
		end
	end
	local refusal = setmetatable({}, { __index = refuse })
	return object.extend(object.metatable(remains, { id = identify }, refusal), COMMON)
end

Agent_.grave_ = agent.grave()

---Removes the agent from its Society, its cell, and every Group and network.
function Agent_:die()
	Agent_.vacate_(self)
	local rows = self.rows_
	if rows then rows:depart(self) end
	depart(self, self.parent and self.parent.agentList_)
	-- Its links would keep the dead agents that it knew in memory, and those would keep others.
	if rawget(self, "socialnetworks") then self.socialnetworks = {} end
	setmetatable(self, self.grave_)
end

---@type Getters
agent.getters = {
	id = identify,
	socialnetworks = function(self) return rawset(self, "socialnetworks", {}).socialnetworks end,
}

---The fields that an agent never inherits.
local PERSONAL = check.set("id parent cell socialnetworks")

---Whether a key names one of the modeller's attributes.
---@param key any
---@return boolean
function agent.isAttribute(key) return not (PERSONAL[key] or object.isPrivate(key)) end

---@param key any
---@return boolean
function agent.isInherited(key) return key == "machine_" or agent.isAttribute(key) end

---Copies what an agent inherits from its instance, or from the agents that it derives from.
---@param class table
---@param into table
local function collectInherited(class, into)
	local base = rawget(class, "base_")
	if base then collectInherited(base.class_, into) end
	for key, value in next, base or class do
		if agent.isInherited(key) and type(value) ~= "function" then into[key] = value end
	end
end

---A copy that has the inherited attributes among its own, for showing.
---@return table
function Agent_:whole_()
	local whole = {}
	collectInherited(self.class_, whole)
	for _, key in ipairs(object.hiddenKeys(self) or {}) do
		whole[key] = object.raw(self, key)
	end
	return setmetatable(object.extend(whole, self), getmetatable(self))
end

local derive

---@param class table What the agents inherit.
---@param fallback? table
---@return metatable
function agent.metatable(class, fallback)
	local meta = object.extend(object.metatable(class, agent.getters, fallback), COMMON)
	meta.__call = derive
	return meta
end

---@param attributes any
---@param meta metatable
---@return Agent
local function create(attributes, meta)
	local self = check.table(attributes)
	check.maybe("id", self.id, "string")
	self.serial_ = object.serial()
	if self[1] ~= nil then
		stateMachine.assemble(self)
		self.execute = self.execute or self.machine_ and stateMachine.execute
	end
	return setmetatable(self, meta)
end

---The metatable of the agents that derive from one. They see its later changes too.
---@param base Agent
---@return metatable
function agent.heirsOf(base)
	if not rawget(base, "heirs_") then
		local function inherit(_, key)
			if not agent.isInherited(key) then return Agent_[key] end
			if rawget(base, key) ~= nil then return rawget(base, key) end
			return base.class_[key]
		end
		local class = setmetatable({ base_ = base }, { __index = inherit })
		class.class_ = class
		rawset(base, "heirs_", agent.metatable(class))
	end
	return rawget(base, "heirs_")
end

---@param base Agent
---@param attributes? table
---@return Agent
function derive(base, attributes)
	if base.id then errors.fail("an Agent with an 'id' is an individual, so nothing can inherit from it") end
	return create(attributes, agent.heirsOf(base))
end

---The metatable of the agents that inherit nothing.
agent.plain = agent.metatable(Agent_)

---Makes an agent, on its own or to be the `instance` of a Society.
---
---    local sheep = Agent{energy = 10, execute = function(self) self:walk() end}
---@param attributes? {id?: string, [any]: any}
---@return Agent
function Agent(attributes) return create(attributes, agent.plain) end

return agent
