-- The connections of one agent.
--
-- `createSocialNetwork` leaves the links of all agents packed in the engine. An agent's own network
-- takes its links from there when it is first read or changed.

local agentList = require("agents.agent_list")
local errors = require("base.errors")
local links = require("collections.links")
local native = require("base.native")
local object = require("base.object")
local order = require("base.order")
local rows = require("agents.rows")
local sort = require("base.sort")
local tableNew = require("table.new")

local precedesText, tostring = order.precedesText, tostring

local network = {}

---A network looks for its dead when it has this many links, and whenever that number doubles.
local SELDOM = 32

---Agents with weights, in the string order of their ids. `#network` is their number.
---@class SocialNetwork: Links
---@field connections table<string, Agent> By id.
---@field weights table<string, number> By id.
---@field count integer
---@field seen_ integer The departures that had happened when it last held no dead agent.
---@field sorted_ boolean
---@field packed_? PackedLinks Where its links still are.
---@field position_? integer Which of the lists there it has.
SocialNetwork_ = object.extend({ type_ = "SocialNetwork", unit_ = "agent", holds_ = "Agent" }, links.methods)

---The links that `createSocialNetwork` has made for all agents at once.
---@class PackedLinks: Pending
---@field name string
---@field links Handle
---@field agents? Agent[] What the links count.
---@field rows? AgentRows Else they count rows.

---@param agent Agent
---@return boolean
function SocialNetwork_:isConnection(agent)
	return not (type(agent) == "table" and agent.dead_) and links.contains(self, agent)
end

---Removes a connection. A dead agent has gone already.
---@param agent Agent
---@return boolean? removed
function SocialNetwork_:remove(agent)
	if type(agent) == "table" and agent.dead_ then return nil end
	return (links.methods.remove(self, agent))
end

---@param agent Agent
---@param weight? number Default: 1.
function SocialNetwork_:add(agent, weight)
	if object.kind(agent) == "Agent" and agent.id == nil then
		errors.fail("an agent needs an id to join a SocialNetwork")
	end
	links.methods.add(self, agent, weight)
	self.sorted_ = false
	-- A network that is never read must not keep its dead either.
	local length = #links.slots(self)
	if length % SELDOM == 0 and bit.band(length, length - 1) == 0 and 2 * #self < length then
		self:settle_()
	end
end

function SocialNetwork_:changed_() end

---@type Agent[]
local sorting

---@param a integer
---@param b integer
---@return boolean
local function byId(a, b) return (precedesText(tostring(sorting[a].id), tostring(sorting[b].id))) end

---@param self SocialNetwork
---@return integer
local function count(self)
	if self.seen_ ~= agentList.departures() then
		self.seen_ = agentList.departures()
		local items = links.slots(self)
		for at = 1, #items do
			if items[at] and items[at].dead_ then links.strike(self, at) end
		end
	end
	return (links.count(self))
end

---@return Agent[] agents
---@return Weights weights
function SocialNetwork_:settle_()
	count(self)
	if self.sorted_ then return links.compact(self) end
	local positions = links.remaining(self)
	sorting = links.slots(self)
	sort(positions, byId)
	links.keep(self, positions)
	self.sorted_ = true
	return links.slots(self)
end

---@param wantsWeights boolean
---@return fun(self: SocialNetwork): table
local function byIds(wantsWeights)
	return function(self)
		local map, agents, weights = {}, self:settle_()
		for position, agent in ipairs(agents) do
			map[agent.id] = wantsWeights and links.weight(weights, position) or agent
		end
		return map
	end
end

---Takes a network's links from the packed ones.
---@param self SocialNetwork
---@return Agent[]
local function takeLinks(self)
	local packed, position = assert(self.packed_), self.position_
	local before = native.adjacency_start(packed.links, position) - 1
	local length = native.adjacency_start(packed.links, position + 1) - 1 - before
	local items, agents = tableNew(length, 0), packed.agents
	for at = 1, length do
		local target = native.adjacency_target(packed.links, before + at)
		items[at] = agents and agents[target] or rows.agent(packed.rows, target)
	end
	self.packed_ = nil
	return items
end

local getters = { count = count, connections = byIds(false), weights = byIds(true) }
local meta = object.metatable(SocialNetwork_, links.loadLater(getters, takeLinks))
meta.__len = count
network.metatable = meta

---The fields of a network that has not been looked at. They take the same room with and without links.
---@param agents? Agent[] All different.
---@param packed? PackedLinks Else where they are.
---@param position? integer
---@return table
function network.fields(agents, packed, position)
	local self = links.fill(tableNew(0, 8), agents, 1)
	self.packed_, self.position_, self.seen_, self.sorted_ = packed, position, -1, false
	return self
end

---@param agents Agent[] All different and alive.
---@return SocialNetwork
function network.of(agents)
	local self = network.fields(agents)
	self.seen_ = agentList.departures()
	return setmetatable(self, meta)
end

---Gives an agent its network.
---@param self PackedLinks
---@param agent Agent
---@param position integer
local function give(self, agent, position)
	local networks = rawget(agent, "socialnetworks") or rawset(agent, "socialnetworks", {}).socialnetworks
	networks[self.name] = setmetatable(network.fields(nil, self, position), meta)
end

network.packedMetatable = { __index = { give = give } }

---Makes an empty SocialNetwork, for `Agent:addSocialNetwork`.
---
---    local friends = SocialNetwork()
---    friends:add(Agent{id = "mary"}, 0.5)
---@return SocialNetwork
function SocialNetwork() return network.of({}) end

return network
