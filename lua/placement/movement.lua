-- The methods by which an Agent finds and changes its cell.

local check = require("base.check")
local errors = require("base.errors")
local native = require("base.native")
local occupants = require("placement.occupants")
local placement = require("placement.placement")
local stream = require("random.stream")
local topology = require("space.topology")

local is, maybe, sampleNeighbor = check.is, check.maybe, topology.sample
local placementName, currentCell, enter = placement.name, placement.currentCell, placement.enter
local firstSeat, cellOf, walkInEngine, countAround =
	occupants.firstSeat, placement.cell, placement.walkInEngine, occupants.countAround

---@class Agent
local Agent = Agent_

---The cell that the agent is in.
---@param name? string The placement. Default: `"placement"`.
---@return Cell?
function Agent:getCell(name) return (cellOf(self, placementName(1, name))) end

---A new list of the agent's cells: the one that it is in, and any added to its placement.
---@param name? string The placement.
---@return Cell[]
function Agent:getCells(name) return (placement.cells(self, placementName(1, name))) end

---Puts the agent in a cell.
---@param cell Cell
---@param name? string The placement.
function Agent:enter(cell, name)
	is(1, cell, "Cell")
	name = placementName(2, name)
	if placement.cell(self, name) then errors.warn("the agent is already in a cell", "use move() instead") end
	enter(self, cell, name)
end

---Takes the agent out of its cell.
---@param name? string The placement.
---@return true
function Agent:leave(name)
	name = placementName(1, name)
	currentCell(self, name)
	placement.leave(self, name)
	return true
end

---Moves the agent to another cell, however many are there.
---@param cell Cell
---@param name? string The placement.
function Agent:move(cell, name)
	is(1, cell, "Cell")
	name = placementName(2, name)
	currentCell(self, name)
	enter(self, cell, name)
end

local move = Agent.move

---@param agent Agent
---@param name any
---@param neighborhood any
---@return Cell cell
---@return string neighborhood
local function whereabouts(agent, name, neighborhood)
	local cell = currentCell(agent, placementName(1, name))
	return cell, maybe(2, neighborhood, "string", "1")
end

---Moves the agent to a random neighbour.
---@param name? string The placement.
---@param neighborhood? string Default: `"1"`.
function Agent:walk(name, neighborhood)
	if name == nil and neighborhood == nil and self.move == move and walkInEngine(self) then return end
	self:move(sampleNeighbor(whereabouts(self, name, neighborhood)), name)
end

---Picks a random neighbour, and moves there if it is empty.
---@param name? string The placement.
---@param neighborhood? string
---@return boolean moved
function Agent:walkIfEmpty(name, neighborhood)
	local cell = sampleNeighbor(whereabouts(self, name, neighborhood))
	if not cell:isEmpty(name) then return false end
	self:move(cell, name)
	return true
end

---The number of agents in the neighbours of the agent's cell.
---@param society? Society Only its agents.
---@param neighborhood? string Default: `"1"`.
---@return integer
function Agent:countNeighborAgents(society, neighborhood)
	local cell = currentCell(self, "placement")
	return (countAround(cell, maybe(2, neighborhood, "string", "1"), maybe(1, society, "Society")))
end

---@type Cell[]
local empties = setmetatable({}, { __mode = "v" })

---One of the empty neighbours, at random.
---@param name? string The placement.
---@param neighborhood? string
---@return Cell?
function Agent:emptyNeighbor(name, neighborhood)
	local cells, first, last = topology.neighbors(whereabouts(self, name, neighborhood))
	local count = 0
	for at = first, last do
		-- Stored either way: whether a cell is empty is too random to branch on.
		empties[count + 1] = cells[at]
		count = count + 1 - math.min(firstSeat(cells[at], name or "placement"), 1)
	end
	if count > 0 then return empties[native.random_discrete(stream.fork(), count)] end
end

---Moves the agent to a random empty neighbour, if there is one.
---@param name? string The placement.
---@param neighborhood? string
---@return boolean moved
function Agent:walkToEmpty(name, neighborhood)
	local cell = Agent.emptyNeighbor(self, name, neighborhood)
	if cell then self:move(cell, name) end
	return cell ~= nil
end
