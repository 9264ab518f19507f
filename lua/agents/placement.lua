-- Which agents are in which cells.
--
-- The engine keeps the occupants of each cell. An agent keeps its cell and its seat
-- there in two private fields, whose names depend on the placement's.

local check = require("base.check")
local floating = require("agents.floating")
local layer = require("space.layer")
local native = require("base.native")
local object = require("base.object")
local report = require("base.report")
local tags = require("agents.tags")

local maybe, takeSeat, freeSeat = check.maybe, native.occupancy_enter, native.occupancy_leave
local countSeats, moveSeat = native.occupancy_count, native.occupancy_move

local placement = {}

local DEFAULT = "placement"

---The agents in the cells of one site, under one name.
---@class Placement: Tagged
---@field occupancy Handle
---@field seated table<integer, Agent|false> Agents by seat.
---@field changes integer How often a seat has been left.

---The placements that an agent takes part in: the space for each name, and, as a list,
---the names other than the default.
---@alias Places table<string|integer, any>

---An agent's private fields for each placement.
---@type table<string, {cell: string, seat: string, more: string}>
local FIELDS = setmetatable({ [DEFAULT] = { cell = "cell_", seat = "seat_", more = "cells_" } }, {
	__index = function(known, name)
		known[name] = { cell = name .. " cell_", seat = name .. " seat_", more = name .. " cells_" }
		return known[name]
	end,
})

---Checks an argument that names a placement.
---@param position integer
---@param name any
---@return string
function placement.name(position, name) return (maybe(position, name, "string", DEFAULT)) end

---@param owner string
---@param name string
---@param known table
local function refuse(owner, name, known)
	local help = report.suggest(name, known) or "call createPlacement() on an Environment that holds it first"
	report.fail(
		"the " .. owner .. " has no placement" .. (name == DEFAULT and "" or " named '" .. name .. "'"),
		help
	)
end

---@param cell Cell
---@param name string
---@return Placement
function placement.of(cell, name)
	local placements = cell.site_.placements
	return placements[name] or refuse("cell", name, placements)
end

---Lets agents enter the cells of a site.
---@param home Site
---@param name string
function placement.open(home, name)
	home.placements[name] = home.placements[name]
		or { occupancy = native.occupancy_new(), seated = {}, changes = 0, tags = {}, tagged = 0 }
	native.occupancy_grow(home.placements[name].occupancy, #home.cells)
end

---@param places Places
---@param name string
---@param space Cells
function placement.register(places, name, space)
	if name ~= DEFAULT and not places[name] then table.insert(places, name) end
	places[name] = space
end

---Lets one agent take part in a placement, whatever others share its list of them.
---@param agent Agent
---@param name string
---@param space Cells
function placement.admit(agent, name, space)
	if agent.places_[name] then return end
	agent.places_ = object.extend({}, agent.places_)
	placement.register(agent.places_, name, space)
end

---The agent's cell, if it is in one.
---@param agent Agent
---@param name string
---@return Cell?
function placement.cell(agent, name)
	local cell = agent[FIELDS[name].cell]
	if not cell and not agent.places_[name] then refuse("agent", name, agent.places_) end
	return cell
end

---The agent's cell, which it must have.
---@param agent Agent
---@param name string
---@return Cell
function placement.currentCell(agent, name)
	local cell = placement.cell(agent, name)
	if not cell then report.fail("the agent is not in a cell", "put it in one with enter()") end
	return cell --[[@as Cell]]
end

---The agent's own list of further cells, such as a farmer's fields.
---@param agent Agent
---@param name string
---@return Cell[]
function placement.moreCells(agent, name)
	local field = FIELDS[name].more
	agent[field] = agent[field] or {}
	return agent[field]
end

---The agent's cell and its further cells.
---@param agent Agent
---@param name string
---@return Cell[]
function placement.cells(agent, name)
	local cells, more = { (placement.cell(agent, name)) }, agent[FIELDS[name].more]
	return more and table.move(more, 1, #more, #cells + 1, cells) or cells
end

---@param agent Agent
---@param cell Cell
---@param name string
---@return integer seat
function placement.seat(agent, cell, name)
	local record = placement.of(cell, name)
	local seat = takeSeat(record.occupancy, cell.index_, tags.of(record, agent.parent))
	record.seated[seat] = agent
	return seat
end

---@param cell Cell
---@param seat integer
---@param name string
function placement.unseat(cell, seat, name)
	local record = cell.site_.placements[name]
	freeSeat(record.occupancy, seat)
	record.seated[seat], record.changes = false, record.changes + 1
end

---Takes an agent out of its cell, if it is in one.
---@param agent Agent
---@param name string
function placement.leave(agent, name)
	local fields = FIELDS[name]
	local cell = agent[fields.cell]
	if not cell then return end
	placement.unseat(cell, agent[fields.seat], name)
	agent[fields.cell], agent.cell = nil, nil
end

---Puts an agent last in a cell, out of any other.
---@param agent Agent
---@param cell Cell
---@param name string
function placement.enter(agent, cell, name)
	local fields = FIELDS[name]
	local old, oldSeat = agent[fields.cell], agent[fields.seat]
	if old and old.site_ == cell.site_ then
		local record = placement.of(cell, name)
		moveSeat(record.occupancy, oldSeat, cell.index_)
		record.changes = record.changes + 1
	else
		agent[fields.seat] = placement.seat(agent, cell, name)
		if old then placement.unseat(old, oldSeat, name) end
	end
	agent[fields.cell], agent.cell = cell, cell
end

---Tells the spaces that an agent is in of its new Society.
---@param agent Agent
function placement.retag(agent)
	for _, name in ipairs({ DEFAULT, table.unpack(agent.places_) }) do
		local cell = agent[FIELDS[name].cell]
		local record = cell and placement.of(cell, name)
		if record then native.occupancy_retag(record.occupancy, agent[FIELDS[name].seat], tags.of(record, agent.parent)) end
	end
	local plane = agent.plane_
	if plane then native.plane_retag(plane.handle, agent.spot_, tags.of(plane, agent.parent)) end
end

---Takes an agent out of every cell and space.
---@param agent Agent
function placement.vacate(agent)
	floating.leave(agent)
	placement.leave(agent, DEFAULT)
	local places, visits = agent.places_, rawget(agent, "visits_")
	for at = 1, #places do
		placement.leave(agent, places[at])
	end
	for at = 1, visits and #visits or 0 do
		placement.unseat(visits[at].cell, visits[at].seat, visits[at].name)
	end
	if visits then agent.visits_ = nil end
end

---Puts a newborn in each cell that its parent is in.
---@param child Agent
---@param parent Agent
function placement.inherit(child, parent)
	local places = child.places_
	for at = 1, #places do
		local cell = parent[FIELDS[places[at]].cell]
		if cell then placement.enter(child, cell, places[at]) end
	end
	if parent.cell_ and places[DEFAULT] then placement.enter(child, parent.cell_, DEFAULT) end
end

---@param cell Cell
---@param name string
---@return integer
function placement.count(cell, name) return (countSeats(placement.of(cell, name).occupancy, cell.index_)) end

---The number of agents in a cell, or of those of one Society.
---@param cell Cell
---@param name string
---@param society? Society
---@return integer
function placement.census(cell, name, society)
	local record = placement.of(cell, name)
	return (native.occupancy_census(record.occupancy, cell.index_, tags.wanted(record, society)))
end

---Like `placement.census`, over the neighbours of a cell.
---@param cell Cell
---@param neighborhood string
---@param society? Society
---@return integer
function placement.censusAround(cell, neighborhood, society)
	local around, record = cell.site_.layers[neighborhood], placement.of(cell, DEFAULT)
	if layer.isPacked(around, cell.index_) and around.site == cell.site_ then
		return (native.occupancy_census_around(record.occupancy, around.links, cell.index_, tags.wanted(record, society)))
	end
	local count, neighbors, first, last = 0, layer.neighbors(cell, neighborhood)
	for at = first, last do
		count = count + placement.census(neighbors[at], DEFAULT, society)
	end
	return count
end

---@param cell Cell
---@param name string
---@return Agent?
function placement.first(cell, name)
	local record = placement.of(cell, name)
	return record.seated[native.occupancy_first(record.occupancy, cell.index_)] or nil
end

local scratch = native.gathering_new()

---@param cell Cell
---@param name string
---@return Agent[]
function placement.occupants(cell, name)
	local record, agents = placement.of(cell, name), {}
	for at = 1, native.gather_cell(scratch, record.occupancy, cell.index_) do
		agents[at] = record.seated[native.gathered(scratch, record.occupancy, at)]
	end
	return agents
end

---The agents in the neighbours of a cell.
---@param cell Cell
---@param neighborhood string
---@param name string
---@return Agent[]
function placement.around(cell, neighborhood, name)
	local agents, neighbors, first, last = {}, layer.neighbors(cell, neighborhood)
	for at = first, last do
		local found = placement.occupants(neighbors[at], name)
		table.move(found, 1, #found, #agents + 1, agents)
	end
	return agents
end

return placement
