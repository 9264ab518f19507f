-- The methods by which cells and spaces tell of their agents.

local cell = require("space.cell")
local check = require("base.check")
local native = require("base.native")
local occupants = require("placement.occupants")
local placement = require("placement.placement")
local store = require("store.store")
local stream = require("random.stream")

local maybe, placementName, firstSeat = check.maybe, placement.name, occupants.firstSeat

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
function Cell_:isEmpty(name) return firstSeat(self, placementName(1, name)) == 0 end

---The number of agents in the cell.
---@param society? Society Only its agents.
---@param name? string The placement. Default: `"placement"`.
---@return integer
function Cell_:countAgents(society, name)
	return (occupants.count(self, placementName(2, name), maybe(1, society, "Society")))
end

---The number of agents in the cell's neighbours.
---@param society? Society Only its agents.
---@param name? string The neighbourhood. Default: `"1"`.
---@return integer
function Cell_:countNeighborAgents(society, name)
	return (occupants.countAround(self, maybe(2, name, "string", "1"), maybe(1, society, "Society")))
end

---One of the cells that hold no agent, at random; nil if there is none.
---@param name? string The placement. Default: `"placement"`.
---@return Cell?
function CellularSpace_:sampleEmpty(name)
	local cells = self.store_
	local record = placement.inStore(cells, placementName(1, name))
	return (store.handle(cells, native.occupancy_vacancy(record.occupancy, stream.main, cells.count)))
end

---@param self Cell
function cell.getters.agents(self) return self.store_.placements.placement and self:getAgents() end
