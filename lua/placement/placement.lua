-- Which agents are in which cells.
--
-- The engine keeps the occupants of each cell. An agent's place among them is called its seat. An
-- agent's table has its cell and its seat in two private fields, whose names depend on the placement's.

local check = require("base.check")
local errors = require("base.errors")
local members = require("agents.members")
local native = require("base.native")
local object = require("base.object")
local rows = require("agents.rows")
local societyNumbers = require("placement.society_numbers")
local store = require("store.store")
local tableNew = require("table.new")

local maybe, enterSeat, freeSeat = check.maybe, native.occupancy_enter, native.occupancy_leave
local moveSeat, numberOf, walkSeat = native.occupancy_move, societyNumbers.of, native.occupancy_walk

local handle, main = store.handle, require("random.stream").main

local placement = {}

local DEFAULT = "placement"
placement.DEFAULT = DEFAULT

---The agents in the cells of one space, under one name.
---@class Placement: SocietyNumbers
---@field name string
---@field occupancy Handle
---@field seated table<integer, Agent|false> Agents by seat: false for a free one, and nil while the agent has no table.
---@field changes integer How often a seat has been left.
placement.metatable = {}

---The placements that an agent takes part in: the space for each name, and, as a list,
---the names other than the default.
---@alias Places table<string|integer, any>

---An agent's private fields for each placement: its cell, its seat, and its list of further cells.
---@type table<string, {cell: string, seat: string, more: string}>
local FIELDS = setmetatable({ [DEFAULT] = { cell = "cell_", seat = "seat_", more = "cells_" } }, {
	__index = function(known, name)
		known[name] = { cell = name .. " cell_", seat = name .. " seat_", more = name .. " cells_" }
		return known[name]
	end,
})

placement.FIELDS = FIELDS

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

---@param cells CellStore
---@param name string
---@return Placement
function placement.inStore(cells, name)
	return cells.placements[name] or refuse("cell", name, cells.placements)
end

---@param cell Cell
---@param name string
---@return Placement
local function recordOf(cell, name)
	local placements = cell.store_.placements
	return placements[name] or refuse("cell", name, placements)
end
placement.of = recordOf

---Makes a table an empty placement.
---@param self table
---@param name string
---@param cells integer How many there are so far.
---@return Placement
function placement.start(self, name, cells)
	self.name, self.occupancy, self.changes = name, native.occupancy_new(cells), 0
	self.seated, self.parents, self.numbers = {}, {}, {}
	return setmetatable(self, placement.metatable)
end

---Makes room for many newcomers. Their tables come in any order, so `seated` gets its whole length now.
---@param self Placement
---@param count integer
function placement.reserve(self, count)
	native.occupancy_reserve(self.occupancy, count)
	self.seated = object.extend(tableNew(native.occupancy_seats(self.occupancy) + count, 0), self.seated)
end

---Makes the table of the agent in a seat.
---@param record Placement
---@param taken integer
---@return Agent
function placement.makeOccupant(record, taken)
	local society = record.parents[native.seat_owner(record.occupancy, taken)]
	return rows.agent(assert(members.rowsOf(society)), native.seat_row(record.occupancy, taken))
end

---Tells an agent's table of a seat that the engine has given it.
---@param agent Agent
---@param record Placement
---@param taken integer
---@param cell Cell
function placement.note(agent, record, taken, cell)
	record.seated[taken] = agent
	rawset(agent, cellField(record.name), cell)
	rawset(agent, seatField(record.name), taken)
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

---Seats an agent last in the cell of a row.
---@param record Placement
---@param agent Agent
---@param row integer
---@return integer seat
local function takeSeat(record, agent, row)
	local taken = enterSeat(record.occupancy, row, numberOf(record, agent.parent), 0)
	record.seated[taken] = agent
	return taken
end
placement.takeSeat = takeSeat

---@param cell Cell
---@param taken integer
---@param name string
local function unseat(cell, taken, name)
	local record = cell.store_.placements[name]
	freeSeat(record.occupancy, taken)
	record.seated[taken], record.changes = false, record.changes + 1
end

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
		agent[seatField(name)] = takeSeat(recordOf(cell, name), agent, cell.index_)
		if old then unseat(old, oldSeat, name) end
	end
	agent[cellField(name)], agent.cell = cell, cell
end
placement.enter = enter

---Moves an agent to a random neighbour in one call, if the engine has the neighbours of every cell.
---@param agent Agent
---@return boolean moved
function placement.walkInEngine(agent)
	local cell = agent.cell_
	local home = cell and cell.store_
	local around = home and home.topologies["1"]
	if not around or around.own or around.target ~= home then return false end
	local record = home.placements[DEFAULT]
	cell = handle(home, walkSeat(record.occupancy, around.links, main, agent.seat_))
	if not cell then return false end
	agent.cell_, agent.cell, record.changes = cell, cell, record.changes + 1
	return true
end

---A seat that `cell.placement:add(agent)` has given to an agent that is not in that cell.
---@alias Visit {cell: Cell, name: string, seat: integer}

---Tells the placements that an agent is in of its new Society.
---@param agent Agent
function placement.changeSociety(agent)
	local function tell(cell, name, taken)
		local record = recordOf(cell, name)
		native.occupancy_set_owner(record.occupancy, taken, numberOf(record, agent.parent))
	end
	for _, name in ipairs({ DEFAULT, table.unpack(agent.places_) }) do
		if agent[cellField(name)] then tell(agent[cellField(name)], name, agent[seatField(name)]) end
	end
	for _, visit in ipairs(rawget(agent, "visits_") or {}) do
		tell(visit.cell, visit.name, visit.seat)
	end
end

---Lists an agent in a cell without moving it there.
---@param agent Agent
---@param cell Cell
---@param name string
---@param taken? integer Its seat, if it has one already.
function placement.visit(agent, cell, name, taken)
	rawset(agent, "visits_", rawget(agent, "visits_") or {})
	taken = taken or takeSeat(recordOf(cell, name), agent, cell.index_)
	table.insert(agent.visits_, { cell = cell, name = name, seat = taken })
end

---Takes an agent out of every cell.
---@param agent Agent
function placement.vacate(agent)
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
