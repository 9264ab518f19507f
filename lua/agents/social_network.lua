-- The connections of one agent.

local errors = require("base.errors")
local links = require("collections.links")
local object = require("base.object")
local order = require("base.order")
local agentList = require("agents.agent_list")
local sort = require("base.sort")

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
SocialNetwork_ = object.extend({ type_ = "SocialNetwork", unit_ = "agent", holds_ = "Agent" }, links.methods)

---@type fun(self: SocialNetwork, agent: Agent): boolean
SocialNetwork_.isConnection = links.contains

---@param agent Agent
---@param weight? number Default: 1.
function SocialNetwork_:add(agent, weight)
	if object.kind(agent) == "Agent" and agent.id == nil then
		errors.fail("an agent needs an id to join a SocialNetwork")
	end
	links.methods.add(self, agent, weight)
	self.sorted_ = false
	-- A network that is never read must not keep its dead either.
	local length = #self.items_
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
		local items = self.items_
		for at = 1, #items do
			if items[at] and items[at].dead_ then
				items[at], self.holes_, self.living_ = false, self.holes_ + 1, nil
			end
		end
	end
	return #self.items_ - self.holes_
end

---@return Agent[]
function SocialNetwork_:settle_()
	if count(self) == #self.items_ and self.sorted_ then return self.items_ end
	local positions = links.remaining(self)
	sorting = self.items_
	if not self.sorted_ then sort(positions, byId) end
	links.keep(self, positions)
	self.sorted_ = true
	return self.items_
end

---@param value fun(self: SocialNetwork, position: integer): any
---@return fun(self: SocialNetwork): table
local function byIds(value)
	return function(self)
		local map = {}
		for position, agent in ipairs(self:settle_()) do
			map[agent.id] = value(self, position)
		end
		return map
	end
end

local meta = object.metatable(SocialNetwork_, {
	count = count,
	connections = byIds(function(self, position) return self.items_[position] end),
	weights = byIds(function(self, position) return links.weight(self.weights_, position) end),
})
meta.__len = count

---@param self SocialNetwork
function meta.restored_(self) self.seen_ = -1 end

---@param agents Agent[] All different and alive.
---@return SocialNetwork
function network.of(agents)
	local self =
		{ items_ = agents, weights_ = 1, holes_ = 0, seen_ = agentList.departures(), sorted_ = false }
	return setmetatable(self, meta)
end

---Makes an empty SocialNetwork, for `Agent:addSocialNetwork`.
---
---    local friends = SocialNetwork()
---    friends:add(Agent{id = "mary"}, 0.5)
---@return SocialNetwork
function SocialNetwork() return network.of({}) end

return network
