-- Loops over the agents in cells.

local check = require("base.check")
local loops = require("base.loops")
local native = require("base.native")
local occupants = require("placement.occupants")
local placement = require("placement.placement")
local topology = require("space.topology")

local is, isPacked = check.is, topology.isPacked
local currentCell, placementOf = placement.currentCell, placement.of
local gatherAround, gatherCell, gathered = native.gather_around, native.gather_cell, native.gathered

---The agents that some cells held when a loop began.
---@class GatheredAgents
---@field seats Handle
---@field below GatheredAgents|false The next spare one.
---@field [integer] Agent

-- Each loop over cells borrows a gathering and gives it back when it closes, so loops
-- can nest. One that an error cuts short leaves its gathering to the collector.
---@type GatheredAgents|false
local spare = false

---@return GatheredAgents
local function borrow()
	local gathering = spare or { seats = native.gathering_new(), below = false }
	spare = gathering.below
	return gathering
end

---@param gathering GatheredAgents
---@param result any
---@return boolean
local function giveBack(gathering, result)
	gathering.below, spare = spare, gathering
	return result ~= false
end

---@param gathering GatheredAgents
---@param k integer
---@param record Placement
---@param changes integer The placement's count of changes when the loop began.
---@return boolean present False if the agent has moved or died since.
---@return Agent agent
---@return integer position
local function occupantAt(gathering, k, record, changes)
	return record.changes == changes or gathered(gathering.seats, record.occupancy, k) ~= 0, gathering[k], k
end

---Opens a loop over the seats that the engine has gathered.
---@param gathering GatheredAgents
---@param record Placement
---@param count integer
---@return function, function, any, number, number, any, any
local function openGathered(gathering, record, count)
	local seats, occupancy, seated = gathering.seats, record.occupancy, record.seated
	for k = 1, count do
		local seat = gathered(seats, occupancy, k)
		local other = seated[seat] or placement.makeOccupant(record, seat) --[[@as Agent]]
		-- Reading a field here, where nothing branches, fetches all the agents from memory at once.
		gathering[k] = other.serial_ and other
	end
	return giveBack, occupantAt, gathering, 1, count, record, record.changes
end

---Opens the loop of `forEachAgent`.
---@param name any The placement.
---@return function, function, any, number, number, any, any
function Cell_:openAgents_(name)
	local record, gathering = placementOf(self, placement.name(2, name)), borrow()
	return openGathered(gathering, record, gatherCell(gathering.seats, record.occupancy, self.index_))
end

---@param agents Agent[]
---@param k integer
---@param cells Cell[] Where each was when it was listed.
---@return boolean present
---@return Agent agent
local function listedAt(agents, k, cells)
	local other = agents[k]
	return not other.dead_ and other.cell_ == cells[k], other
end

---Calls a function with each agent in the neighbours of an agent's cell.
---@type fun(agent: Agent, callback: fun(other: Agent): boolean?): boolean
forEachNeighborAgent = loops.define(function(centre, name)
	local cell = currentCell(is(1, centre, "Agent"), "placement")
	loops.unnamed(name)
	local around = cell.store_.topologies["1"]
	if isPacked(around, cell.index_) and around.target == cell.store_ then
		local record, gathering = placementOf(cell, "placement"), borrow()
		local count = gatherAround(gathering.seats, record.occupancy, around.links, cell.index_)
		return openGathered(gathering, record, count)
	end

	local agents, cells = occupants.around(cell, "1", "placement"), {}
	for at, other in ipairs(agents) do
		cells[at] = other.cell_
	end
	return loops.close, listedAt, agents, 1, #agents, cells
end)
