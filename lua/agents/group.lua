-- An ordered selection of agents, and the methods that it shares with a whole Society.

local check = require("base.check")
local errors = require("base.errors")
local messages = require("agents.messages")
local object = require("base.object")
local agentList = require("agents.agent_list")
local selection = require("collections.selection")

local group = {}

---A Society or a Group.
---@class Agents: Collection
---@field agents Agent[]
---@field list_ AgentList
---@field ids_? table<string|false, Agent>
---@field [string] any
local Agents = {
	members_ = "agents",
	unit_ = "agent",
	createSocialNetwork = require("agents.network_strategies").create,
	notify = require("collections.notify"),
}
group.shared = Agents

---@return function, function, any, number, number
function Agents:open_() return agentList.open(self.list_) end

---@param self Agents
local function listIds(self)
	self.ids_ = setmetatable({}, { __mode = "v" })
	for _, agent in ipairs(self.agents) do
		self.ids_[agent.id or false] = agent
	end
end

---Whether a living agent came into the collection with an id, and still has it.
---@param self Agents
---@param id string
---@return boolean
function group.hasId(self, id)
	if not self.ids_ then listIds(self) end
	local found = self.ids_[id]
	return found ~= nil and found.id == id and not found.dead_
end

---@param self Agents
---@param id string
---@return Agent
local function findById(self, id)
	if not group.hasId(self, id) then listIds(self) end
	return self.ids_[id]
		or errors.fail("the " .. object.kind(self) .. " has no agent with the id '" .. id .. "'")
end

---The agent at a position, or the one with an id.
---@param position integer|string
---@return Agent?
function Agents:get(position)
	if type(position) == "string" then return (findById(self, position)) end
	return (agentList.get(self.list_, check.integer(1, position, 1)))
end

---One of the agents, at random.
---@return Agent
function Agents:sample()
	return (agentList.get(self.list_, selection.draw(self))) --[[@as Agent]]
end

---A Group for each value of an attribute, or of a function of the agent.
---@param by string|fun(agent: Agent): any
---@return table<any, Group>
function Agents:split(by) return (selection.split(self, by, Group)) end

---Removes an agent, or each one for which a function returns true. It stays alive.
---@param which Agent|fun(agent: Agent): boolean
---@return boolean? removed
function Agents:remove(which)
	if type(check.is(1, which, "Agent|function")) == "function" then
		local agents = table.move(self.agents, 1, #self, 1, {})
		for at = #agents, 1, -1 do
			if not agents[at].dead_ and which(agents[at]) == true and not agents[at].dead_ then
				self:remove(agents[at])
			end
		end
		return nil
	end

	---@cast which Agent
	if which.parent ~= self and not agentList.holds(self.list_, which) then
		errors.fail("agent '" .. tostring(which.id) .. "' is not in this " .. object.kind(self))
	end
	agentList.remove(self.list_, which)
	if self.ids_ then self.ids_[which.id or false] = nil end
	if which.parent == self then self:release_(which) end
	return true
end

---@param self Agents
---@param agent Agent
function group.append(self, agent)
	agentList.append(self.list_, agent)
	if self.ids_ then self.ids_[agent.id or false] = agent end
end

---@param self Agents
---@param key any
---@param value any
local function assign(self, key, value)
	if key ~= "agents" then return rawset(self, key, value) end
	agentList.replace(self.list_, check.is("agents", value, "table"))
	rawset(self, "ids_", nil)
end

---@type Getters
local getters = {
	agents = function(self) return (agentList.agents(self.list_)) end,
	messages = function(self) return rawget(self, "mailbox_") and messages.pending(self.mailbox_) end,
}

---@param self Agents
---@return integer
local function count(self) return (agentList.size(self.list_)) end

---A snapshot does not hold the log of deaths.
---@param self Agents
local function restored(self) agentList.compact(self.list_) end

---@param class table
---@return metatable
function group.metatable(class)
	return object.extend(
		object.metatable(class, getters),
		{ __newindex = assign, __len = count, restored_ = restored }
	)
end

---Some agents of a Society, in some order. It has the summaries of its target, and no dead agent.
---@class Group: Agents, Selection
Group_ = object.extend(object.extend({ type_ = "Group" }, Agents), selection.methods)

---Appends an agent.
---@param agent Agent
function Group_:add(agent) group.append(self, check.is(1, agent, "Agent")) end

---Removes all agents.
function Group_:clear() self.agents = {} end

Group_.clean = Group_.clear

---Reads a field of some agents and of their cells. In a shuffled list each is far from the
---last in memory, and this loop, which hardly branches, waits for all of them at once.
---@param walk Cursor
---@param first integer
---@param last integer
---@return integer sum Of no use, but it keeps the reads from being optimised away.
function Group_.prefetch_(walk, first, last)
	local list, sum = walk.list, 0
	for at = first, last do
		local cell = list[at].cell_
		sum = sum + (cell and cell.index_ or 0)
	end
	return sum
end

local meta = group.metatable(Group_)

---@class GroupOptions
---@field target? Society|Group|Agents
---@field select? fun(agent: Agent): boolean Which agents to take. Default: all.
---@field greater? fun(a: Agent, b: Agent): boolean Whether `a` comes before `b`.
---@field random? boolean Whether to shuffle instead.
---@field build? boolean False starts it empty.

---Selects and orders agents. As the action of an Event, it does so again before each `execute`.
---
---    local herd = Society{instance = Agent{age = Random{1, 2, 3}}, quantity = 9}
---    local eldestFirst = Group{target = herd, greater = greaterByAttribute("age", ">")}
---@param options GroupOptions
---@return Group
function Group(options)
	local self = setmetatable({ list_ = agentList.new(false), serial_ = object.serial() }, meta)
	return selection.start(self, check.named(options or false), "Society|Group")
end

Group_.new_ = Group

return group
