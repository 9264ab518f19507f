-- Who is in a cell, and in the cells around it.

local native = require("base.native")
local placement = require("placement.placement")
local societyNumbers = require("placement.society_numbers")
local tableNew = require("table.new")
local topology = require("space.topology")

local firstSeat, isPacked, recordOf = native.occupancy_first, topology.isPacked, placement.of
local makeOccupant, numberWanted = placement.makeOccupant, societyNumbers.wanted

local occupants = {}

---The seat of the agent that has been in a cell longest; zero if it is empty.
---@param cell Cell
---@param name string
---@return integer
function occupants.firstSeat(cell, name) return (firstSeat(recordOf(cell, name).occupancy, cell.index_)) end

---The number of agents in a cell, or of those of one Society.
---@param cell Cell
---@param name string
---@param society? Society
---@return integer
function occupants.count(cell, name, society)
	local record = recordOf(cell, name)
	return (native.occupancy_census(record.occupancy, cell.index_, numberWanted(record, society)))
end

---Like `occupants.count`, over the neighbours of a cell.
---@param cell Cell
---@param neighborhood string
---@param society? Society
---@return integer
function occupants.countAround(cell, neighborhood, society)
	local around, record = cell.store_.topologies[neighborhood], recordOf(cell, "placement")
	if isPacked(around, cell.index_) and around.target == cell.store_ then
		return (
			native.occupancy_census_around(
				record.occupancy,
				around.links,
				cell.index_,
				numberWanted(record, society)
			)
		)
	end
	local count, neighbors, first, last = 0, topology.neighbors(cell, neighborhood)
	for at = first, last do
		count = count + occupants.count(neighbors[at], "placement", society)
	end
	return count
end

---@param cell Cell
---@param name string
---@return Agent?
function occupants.first(cell, name)
	local record = recordOf(cell, name)
	local seat = firstSeat(record.occupancy, cell.index_)
	if seat == 0 then return nil end
	return record.seated[seat] or makeOccupant(record, seat)
end

local scratch = native.gathering_new()

---@param cell Cell
---@param name string
---@return Agent[]
function occupants.list(cell, name)
	local record = recordOf(cell, name)
	local count = native.gather_cell(scratch, record.occupancy, cell.index_)
	if count == 0 then return {} end
	local agents = tableNew(count, 0)
	for at = 1, count do
		local seat = native.gathered(scratch, record.occupancy, at)
		agents[at] = record.seated[seat] or makeOccupant(record, seat)
	end
	return agents
end

---The agents in the neighbours of a cell.
---@param cell Cell
---@param neighborhood string
---@param name string
---@return Agent[]
function occupants.around(cell, neighborhood, name)
	local agents, neighbors, first, last = {}, topology.neighbors(cell, neighborhood)
	for at = first, last do
		local found = occupants.list(neighbors[at], name)
		table.move(found, 1, #found, #agents + 1, agents)
	end
	return agents
end

return occupants
