-- Where all the agents of a collection are, for a Map.

local column = require("store.column")
local layout = require("space.layout")
local native = require("base.native")

local whereabouts = {}

local function agentsOf(collection) return collection.members_ and collection.agents or { collection } end

function whereabouts.spaceOf(collection)
	for _, agent in ipairs(agentsOf(collection)) do
		local space = agent.plane_ and agent.plane_.space or agent.cell and agent.cell.parent
		if space then return space end
	end
end

function whereabouts.cellRows(collection, space)
	local rows = native.indices_new()
	for _, agent in ipairs(agentsOf(collection)) do
		native.indices_push(rows, agent.cell and layout.rowOf(space, agent.cell) or 0)
	end
	return rows
end

function whereabouts.positions(collection, space)
	local agents = agentsOf(collection)
	local x, y = column.new(#agents), column.new(#agents)
	for at, agent in ipairs(agents) do
		if agent.plane_ == space.plane_ then
			column.set(x, at, agent.x)
			column.set(y, at, agent.y)
		end
	end
	return x, y
end

function whereabouts.occupied(space, name)
	local isFull = column.new(layout.count(space))
	for row = 1, layout.count(space) do
		column.set(isFull, row, not layout.cell(space, row):isEmpty(name))
	end
	return isFull
end

return whereabouts
