-- Where all the agents of a collection are, for a Map. It makes no tables for agents or cells.

local column = require("store.column")
local members = require("agents.members")
local native = require("base.native")
local object = require("base.object")
local packed = require("placement.packed")
local placement = require("placement.placement")

local whereabouts = {}

---Calls a function with the position of each agent, and the agent or else its packed places and its
---row. It stops when that gives something.
---@param collection Agents|Agent
---@param visit fun(position: integer, agent?: Agent, places?: PackedPlaces, row?: integer): any
---@return any
local function each(collection, visit)
	if not collection.members_ then
		return not collection.dead_ and visit(1, collection --[[@as Agent]]) or nil
	end
	local source, order = members.order(collection --[[@as Agents]])
	if not source then
		for position, agent in ipairs(collection.agents) do
			local result = visit(position, agent)
			if result then return result end
		end
		return nil
	end

	local picked, places = native.order_rows(order), packed.latest(source.society)
	for position = 1, native.indices_count(picked) do
		local row = native.indices_get(picked, position)
		local result = visit(position, source.handles[row], places, row)
		if result then return result end
	end
	native.indices_clear(picked)
end

---@param collection Agents|Agent
---@return integer
local function size(collection) return object.kind(collection) == "Agent" and 1 or #collection end

---The space of the first agent that is in one.
---@param collection Agents|Agent
---@return CellularSpace|ContinuousSpace|nil
function whereabouts.spaceOf(collection)
	return each(collection, function(_, agent, places)
		if agent then return agent.plane_ and agent.plane_.space or agent.cell and agent.cell.parent end
		return places and places.cells.class.parent
	end)
end

---The row of each agent's `cell`, or none for an agent whose `cell` is not of that space.
---@param collection Agents|Agent
---@param space CellularSpace
---@return Handle indices
function whereabouts.cellRows(collection, space)
	local found, cells = native.indices_blank(size(collection)), space.store_
	each(collection, function(position, agent, places, row)
		local cell = agent and agent.cell
		if cell and cell.store_ == cells then
			native.indices_set(found, position, cell.index_)
		elseif not agent and places and places.cells == cells then
			local seat = native.indices_get(places.seats, row)
			native.indices_set(found, position, native.seat_cell(places.record.occupancy, seat))
		end
	end)
	return found
end

---The coordinates of each agent; nil for one that is not in the space.
---@param collection Agents|Agent
---@param space ContinuousSpace
---@return Column x
---@return Column y
function whereabouts.positions(collection, space)
	local x, y = column.new(size(collection)), column.new(size(collection))
	each(collection, function(position, agent)
		if not agent or agent.plane_ ~= space.plane_ then return end
		column.set(x, position, agent.x_)
		column.set(y, position, agent.y_)
	end)
	return x, y
end

---Whether each cell holds an agent, by its row.
---@param space CellularSpace
---@param name? string The placement.
---@return Column
function whereabouts.occupied(space, name)
	local record = placement.inStore(space.store_, placement.name(1, name))
	return column.wrap(native.occupancy_column(record.occupancy, space.store_.count))
end

return whereabouts
