-- The methods by which cells and spaces tell of their agents.

local cell = require("space.cell")
local check = require("base.check")
local native = require("base.native")
local occupants = require("placement.occupants")
local placement = require("placement.placement")
local stream = require("random.stream")

local maybe, placementName, countAgents = check.maybe, placement.name, occupants.count

---The agent that has been in the cell longest.
---@param name? string The placement. Default: `"placement"`.
---@return Agent?
function Cell_:getAgent(name) return (occupants.first(self, placementName(1, name))) end

---A new list of the agents in the cell, in order of arrival.
---@param name? string The placement. Default: `"placement"`.
---@return Agent[]
function Cell_:getAgents(name) return (occupants.list(self, placementName(1, name))) end

---Whether the cell holds no agent.
---@param name? string The placement. Default: `"placement"`.
---@return boolean
function Cell_:isEmpty(name) return countAgents(self, placementName(1, name)) == 0 end

---The number of agents in the cell.
---@param society? Society Only its agents.
---@param name? string The placement. Default: `"placement"`.
---@return integer
function Cell_:countAgents(society, name)
	return (occupants.census(self, placementName(2, name), maybe(1, society, "Society")))
end

---The number of agents in the cell's neighbours.
---@param society? Society Only its agents.
---@param name? string The neighbourhood. Default: `"1"`.
---@return integer
function Cell_:countNeighborAgents(society, name)
	return (occupants.censusAround(self, maybe(2, name, "string", "1"), maybe(1, society, "Society")))
end

---One of the cells that hold no agent, at random; nil if there is none.
---@param name? string The placement. Default: `"placement"`.
---@return Cell?
function CellularSpace_:sampleEmpty(name)
	local cells = require("store.store").handles(self.store_)
	return cells[native.occupancy_vacancy(
		placement.of(cells[1], placement.name(1, name)).occupancy,
		stream.main
	)]
end

---@param self Cell
function cell.getters.agents(self) return self.store_.placements.placement and self:getAgents() end
