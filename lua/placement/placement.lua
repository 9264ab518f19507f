-- Which agents are in which cells.
--
-- The engine keeps the occupants of each cell. An agent keeps its cell and its seat
-- there in two private fields, whose names depend on the placement's.

local check = require("base.check")
local errors = require("base.errors")
local continuous = require("placement.continuous")
local native = require("base.native")
local object = require("base.object")
local societyNumbers = require("placement.society_numbers")

local maybe, takeSeat, freeSeat = check.maybe, native.occupancy_enter, native.occupancy_leave
local moveSeat, numberOf, walkSeat = native.occupancy_move, societyNumbers.of, native.occupancy_walk

local main = require("random.stream").main

local placement = {}

local DEFAULT = "placement"

---The agents in the cells of one site, under one name.
---@class Placement: SocietyNumbers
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

-- These spare compiled code two lookups for the default placement.

---@param name string
---@return string
local function cellField(name) return name == DEFAULT and "cell_" or FIELDS[name].cell end

---@param name string
---@return string
local function seatField(name) return name == DEFAULT and "seat_" or FIELDS[name].seat end

---Checks an argument that names a placement.
---@param position integer
---@param name any
---@return string
function placement.name(position, name) return (maybe(position, name, "string", DEFAULT)) end

---@param owner string
---@param name string
---@param known table
local function refuse(owner, name, known)
	local help = errors.suggest(name, known) or "call createPlacement() on an Environment that holds it first"
	errors.fail(
		"the " .. owner .. " has no placement" .. (name == DEFAULT and "" or " named '" .. name .. "'"),
		help
	)
end

---@param cell Cell
---@param name string
---@return Placement
local function recordOf(cell, name)
	local placements = cell.store_.placements
	return placements[name] or refuse("cell", name, placements)
end
placement.of = recordOf

---Lets agents enter the cells of a site.
---@param home Site
---@param name string
function placement.open(home, name)
	home.placements[name] = home.placements[name]
		or { occupancy = native.occupancy_new(), seated = {}, changes = 0, tags = {}, tagged = 0 }
	native.occupancy_grow(home.placements[name].occupancy, home.count)
end

---Lets an agent take part in a placement. Given a Society's `instance`, it lets all that inherit from it.
---@param agent Agent
---@param name string
---@param space Cells
function placement.admit(agent, name, space)
	if agent.places_[name] then return end
	-- Other agents may share the table.
	local places = object.extend({ [name] = space }, agent.places_)
	if name ~= DEFAULT then table.insert(places, name) end
	agent.places_ = places
end

---The agent's cell, if it is in one.
---@param agent Agent
---@param name string
---@return Cell?
local function cellOf(agent, name)
	local cell = agent[cellField(name)]
	if not cell and not agent.places_[name] then refuse("agent", name, agent.places_) end
	return cell
end
placement.cell = cellOf

---The agent's cell, which it must have.
---@param agent Agent
---@param name string
---@return Cell
function placement.currentCell(agent, name)
	local cell = cellOf(agent, name)
	if not cell then errors.fail("the agent is not in a cell", "put it in one with enter()") end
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
	local cells, more = { (cellOf(agent, name)) }, agent[FIELDS[name].more]
	return more and table.move(more, 1, #more, #cells + 1, cells) or cells
end

---@param agent Agent
---@param cell Cell
---@param name string
---@return integer seat
local function seat(agent, cell, name)
	local record = recordOf(cell, name)
	local taken = takeSeat(record.occupancy, cell.index_, numberOf(record, agent.parent))
	record.seated[taken] = agent
	return taken
end
placement.seat = seat

---@param cell Cell
---@param taken integer
---@param name string
local function unseat(cell, taken, name)
	local record = cell.store_.placements[name]
	freeSeat(record.occupancy, taken)
	record.seated[taken], record.changes = false, record.changes + 1
end
placement.unseat = unseat

---Takes an agent out of its cell, if it is in one.
---@param agent Agent
---@param name string
local function leave(agent, name)
	local cell = agent[cellField(name)]
	if not cell then return end
	unseat(cell, agent[seatField(name)], name)
	agent[cellField(name)], agent.cell = nil, nil
end
placement.leave = leave

---Puts an agent last in a cell, out of any other.
---@param agent Agent
---@param cell Cell
---@param name string
local function enter(agent, cell, name)
	local old, oldSeat = agent[cellField(name)], agent[seatField(name)]
	if old and old.store_ == cell.store_ then
		local record = recordOf(cell, name)
		moveSeat(record.occupancy, oldSeat, cell.index_)
		record.changes = record.changes + 1
	else
		agent[seatField(name)] = seat(agent, cell, name)
		if old then unseat(old, oldSeat, name) end
	end
	agent[cellField(name)], agent.cell = cell, cell
end
placement.enter = enter

---Moves an agent to a random neighbour without a look at its links, if the engine has them all.
---@param agent Agent
---@return boolean moved
function placement.stroll(agent)
	local cell = agent.cell_
	local home = cell and cell.store_
	local around = home and home.topologies["1"]
	if not around or around.own or around.target ~= home then return false end
	local record = home.placements[DEFAULT]
	cell = require("store.store").handle(home, walkSeat(record.occupancy, around.links, main, agent.seat_))
	if not cell then return false end
	agent.cell_, agent.cell, record.changes = cell, cell, record.changes + 1
	return true
end

---Tells the spaces that an agent is in of its new Society.
---@param agent Agent
function placement.retag(agent)
	for _, name in ipairs({ DEFAULT, table.unpack(agent.places_) }) do
		local cell = agent[cellField(name)]
		local record = cell and recordOf(cell, name)
		if record then
			native.occupancy_retag(record.occupancy, agent[seatField(name)], numberOf(record, agent.parent))
		end
	end
	local plane = agent.plane_
	if plane then native.plane_retag(plane.handle, agent.spot_, numberOf(plane, agent.parent)) end
end

---Takes an agent out of every cell and space.
---@param agent Agent
function placement.vacate(agent)
	if agent.plane_ then continuous.leave(agent) end
	leave(agent, DEFAULT)
	local places, visits = agent.places_, rawget(agent, "visits_")
	for at = 1, #places do
		leave(agent, places[at])
	end
	for at = 1, visits and #visits or 0 do
		unseat(visits[at].cell, visits[at].seat, visits[at].name)
	end
	if visits then agent.visits_ = nil end
end

---Puts a newborn in each cell that its parent is in.
---@param child Agent
---@param parent Agent
function placement.inherit(child, parent)
	local places = child.places_
	for at = 1, #places do
		local cell = parent[cellField(places[at])]
		if cell then enter(child, cell, places[at]) end
	end
	if parent.cell_ and places[DEFAULT] then enter(child, parent.cell_, DEFAULT) end
end

return placement
