-- An ordered selection of agents, and the methods that it shares with a whole Society.

local agentList = require("agents.agent_list")
local check = require("base.check")
local errors = require("base.errors")
local members = require("agents.members")
local messages = require("agents.messages")
local native = require("base.native")
local object = require("base.object")
local rows = require("agents.rows")
local selection = require("collections.selection")
local stream = require("random.stream")

local listOf = members.list

local group = {}

---A Society or a Group.
---@class Agents: Collection
---@field agents Agent[]
---@field ids_? table<string|false, Agent> The members by id, once one has been looked up.
---@field [string] any
local Agents = {
	members_ = "agents",
	unit_ = "agent",
	column_ = members.column,
	listAgents_ = listOf,
	createSocialNetwork = require("agents.network_strategies").create,
	notify = require("collections.notify"),
}
group.shared = Agents

---@return function, function, any, number, number
function Agents:open_() return agentList.open(self.agentList_ or listOf(self)) end

---@return Agent[]
function Agents:memberList_() return (agentList.settled(self.agentList_ or listOf(self))) end

---The rows of a Society whose order is in the engine. They can find an id without making every table.
---@param self Agents
---@return AgentRows?
local function ownRows(self)
	local source = members.order(self)
	return source and source.society == self and source or nil
end

---@param self Agents
local function listIds(self)
	local source, ids = ownRows(self), setmetatable({}, { __mode = "v" })
	for _, agent in ipairs(source and rows.made(source) or self.agents) do
		ids[agent.id or false] = agent
	end
	self.ids_ = ids
end

---The living agent that came into the collection with an id, and still has it.
---@param self Agents
---@param id string
---@return Agent?
function group.withId(self, id)
	local source = self.order_ and ownRows(self)
	local found = source and rows.byId(source, id)
	if found then return found end
	if not self.ids_ then listIds(self) end
	found = self.ids_[id]
	return found and found.id == id and not found.dead_ and found or nil
end

---@param self Agents
---@param id string
---@return Agent
local function findById(self, id)
	local found = group.withId(self, id)
	if found then return found end
	-- The model may have changed an id.
	listIds(self)
	return self.ids_[id]
		or errors.fail("the " .. object.kind(self) .. " has no agent with the id '" .. id .. "'")
end

---The agent at a position, or the one with an id.
---@param position integer|string
---@return Agent?
function Agents:get(position)
	if type(position) == "string" then return (findById(self, position)) end
	return (members.get(self, check.integer(1, position, 1)))
end

---One of the agents, at random.
---@return Agent
function Agents:sample()
	return (members.get(self, selection.draw(self))) --[[@as Agent]]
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
	local isOwn, source = which.parent == self, ownRows(self)
	if not isOwn and not agentList.holds(listOf(self), which) then
		errors.fail("agent '" .. tostring(which.id) .. "' is not in this " .. object.kind(self))
	end
	if isOwn and source then
		rows.depart(source, which)
	else
		agentList.remove(listOf(self), which)
	end
	if self.ids_ then self.ids_[which.id or false] = nil end
	if isOwn then self:release_(which) end
	return true
end

---Lists an agent last.
---@param self Agents
---@param agent Agent
---@param row? integer Its new row, in a Society that has rows.
function group.append(self, agent, row)
	if row and self.order_ then
		native.order_push(self.order_, row)
	else
		agentList.append(self.agentList_ or listOf(self), agent)
	end
	if self.ids_ then self.ids_[agent.id or false] = agent end
end

---@param self Agents
---@param key any
---@param value any
local function assign(self, key, value)
	if key ~= "agents" then return rawset(self, key, value) end
	members.setList(self, check.is("agents", value, "table"))
end

---@type Getters
local getters = {
	agents = function(self) return (agentList.agents(self.agentList_ or listOf(self))) end,
	messages = function(self) return rawget(self, "mailbox_") and messages.pending(self.mailbox_) end,
}

---@param class table
---@return metatable
function group.metatable(class)
	return object.extend(object.metatable(class, getters), { __newindex = assign, __len = members.count })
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

---Puts the members in random order.
function Group_:randomize()
	local source, order = members.order(self)
	if not source then return selection.methods.randomize(self) end
	native.order_shuffle(order, stream.main)
end

---Selects from the target again, and then sorts or shuffles.
function Group_:rebuild()
	local target = self.parent
	local takesAll = type(self.select) ~= "function" and (self.random or not self.greater)
	if not (takesAll and target and target.order_) then return selection.methods.rebuild(self) end
	local source, order = members.order(target)
	if not source then return selection.methods.rebuild(self) end
	members.setOrder(self, source, native.order_copy(order))
	if self.random then self:randomize() end
end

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

group.groupMetatable = group.metatable(Group_)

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
	local self =
		{ agentList_ = agentList.new({}, false), order_ = false, rows_ = false, serial_ = object.serial() }
	setmetatable(self, group.groupMetatable)
	return selection.start(self, check.named(options or false), "Society|Group")
end

Group_.new_ = Group

return group
