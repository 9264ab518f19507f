-- Loops over the agents of a collection or of a network.

local agent = require("agents.agent")
local check = require("base.check")
local links = require("collections.links")
local loops = require("base.loops")
local object = require("base.object")
local order = require("base.order")

local is, kind, weight = check.is, object.kind, links.weight

---Calls a function with each agent of a Society, Group or Cell, and its position.
---Agents that arrive during the loop wait for the next; those that die or leave are skipped.
---
---    local herd = Society{instance = Agent{age = 0}, quantity = 3}
---    forEachAgent(herd, function(sheep) sheep.age = sheep.age + 1 end)
---@type fun(agents: Agents|Cell, placementOrCallback: string|(fun(agent: Agent, position: integer): boolean?), callback?: function): boolean
forEachAgent = loops.define(function(owner, name)
	if kind(owner) == "Cell" then return Cell_.openAgents_(owner, name) end
	is(1, owner, "Society|Group|Cell")
	loops.unnamed(name)
	return owner:open_()
end)

---@param agents Agent[]
---@param k integer
---@param weights Weights
---@param owner Agent
---@return boolean present
---@return Agent connection
---@return number weight
---@return Agent owner
local function connectionAt(agents, k, weights, owner)
	local other = agents[k]
	return other and not other.dead_, other, weight(weights, k), owner
end

---Calls a function with each connection of an agent, its weight, and the agent.
---@type fun(agent: Agent, nameOrCallback: string|(fun(other: Agent, weight: number, agent: Agent): boolean?), callback?: function): boolean
forEachConnection = loops.define(function(owner, name)
	local network = agent.network(is(1, owner, "Agent"), check.maybe(2, name, "string"))
	local agents, weights = network:settle_()
	return loops.close, connectionAt, agents, 1, #agents, weights, owner
end)

---Calls a function with the name of each network of an agent.
---@type fun(agent: Agent, callback: fun(name: string): boolean?): boolean
forEachSocialNetwork = loops.define(function(owner, name)
	is(1, owner, "Agent")
	loops.unnamed(name)
	return loops.over(order.keys(owner.socialnetworks))
end)
