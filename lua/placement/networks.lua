-- The strategies of `createSocialNetwork` that link agents by where they are.

local check = require("base.check")
local topology = require("space.topology")
local networks = require("agents.network_strategies")
local occupants = require("placement.occupants")
local placement = require("placement.placement")

local STRATEGIES, keys = networks.STRATEGIES, networks.keys

---@param options table
---@param society Society
---@return string
local function placementOf(options, society)
	local name = check.maybe("placement", options.placement, "string", "placement")
	if #society > 0 then
		placement.currentCell(society:get(1) --[[@as Agent]], name)
	end
	return name
end

STRATEGIES.cell = {
	keys = keys("self placement inmemory"),
	list = function(options, society)
		local withSelf, name =
			check.maybe("self", options.self, "boolean", false), placementOf(options, society)
		return function(agent)
			local chosen = {}
			for _, other in ipairs(occupants.list(placement.currentCell(agent, name), name)) do
				if withSelf or other ~= agent then chosen[#chosen + 1] = other end
			end
			return chosen
		end
	end,
}

STRATEGIES.neighbor = {
	keys = keys("neighborhood placement inmemory"),
	list = function(options, society)
		local around, name =
			check.maybe("neighborhood", options.neighborhood, "string", "1"), placementOf(options, society)
		if #society > 0 then
			topology.neighbors(society:get(1):getCell(name) --[[@as Cell]], around)
		end
		return function(agent) return occupants.around(placement.currentCell(agent, name), around, name) end
	end,
}
