-- The strategies of `createSocialNetwork` that link agents by where they are.

local check = require("base.check")
local networks = require("agents.network_strategies")
local occupants = require("placement.occupants")
local placement = require("placement.placement")
local topology = require("space.topology")

local STRATEGIES, keys = networks.STRATEGIES, networks.keys

---The cell of the first agent, which must have one. Nil if there is no agent.
---@param options table
---@param society Agents
---@return Cell?
local function firstCell(options, society)
	local name = check.maybe("placement", options.placement, "string", "placement")
	return #society > 0 and placement.currentCell(society:get(1) --[[@as Agent]], name) or nil
end

STRATEGIES.cell = {
	keys = keys("self placement inmemory"),
	check = function(options, society)
		check.maybe("self", options.self, "boolean")
		firstCell(options, society)
	end,
	choose = function(rule, agent)
		local chosen, name = {}, rule.placement or "placement"
		for _, other in ipairs(occupants.list(placement.currentCell(agent, name), name)) do
			if rule.self or other ~= agent then chosen[#chosen + 1] = other end
		end
		return chosen
	end,
}

STRATEGIES.neighbor = {
	keys = keys("neighborhood placement inmemory"),
	check = function(options, society)
		local around = check.maybe("neighborhood", options.neighborhood, "string", "1")
		local cell = firstCell(options, society)
		if cell then topology.neighbors(cell, around) end
	end,
	choose = function(rule, agent)
		local name = rule.placement or "placement"
		return occupants.around(placement.currentCell(agent, name), rule.neighborhood or "1", name)
	end,
}
