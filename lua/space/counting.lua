-- Counts the neighbours of a cell by a value in their `past`.
--
-- Between two calls of `synchronize` the past stands still, unless the model holds it. So one pass
-- marks the cells that have the value, and the engine adds the marks up for each cell that asks.

local errors = require("base.errors")
local loopCopies = require("base.loop_copies")
local native = require("base.native")
local past = require("space.past")
local topology = require("space.topology")

local peek = past.peek

---With more values than this in one step, marking all the cells for each would not pay.
local MAX_MARKINGS = 8

local markerFor = loopCopies(function(attribute)
	return function(cells, value)
		local marks = native.marks_new(#cells)
		for at = 1, #cells do
			if peek(cells[at])[attribute] == value then native.marks_set(marks, at) end
		end
		return marks
	end
end)

---@param cell Cell
---@param attribute string
local function checkPast(cell, attribute)
	if not cell.store_.known[attribute] and cell[attribute] == nil then
		errors.fail("the cells have no attribute '" .. attribute .. "'", errors.suggest(attribute, cell))
	end
	if cell[attribute] ~= nil and next(peek(cell)) == nil and not past.isHidden(cell) then
		errors.fail("the cells have no past yet", "call synchronize() on their CellularSpace first")
	end
end

---@param home CellStore
---@param attribute string
---@param value any
---@return Handle? marks Nil if the past of some cell may differ from them.
local function marksOf(home, attribute, value)
	local markings = home.filledBy and not home.hasSharedPast and home.markings
	if not markings then return nil end
	local known = markings[attribute] and markings[attribute][value]
	if known or markings[1] == MAX_MARKINGS or value ~= value then return known end
	checkPast(home.handles[1], attribute)
	markings[attribute], markings[1] = markings[attribute] or {}, markings[1] + 1
	markings[attribute][value] = markerFor(attribute)(home.handles, value)
	return markings[attribute][value]
end

---@param cell Cell
---@param attribute string
---@param value any
---@param name string
---@return integer
return function(cell, attribute, value, name)
	local home = cell.store_
	local around = home.topologies[name]
	local marks = topology.isPacked(around, cell.index_)
		and around.target == home
		and marksOf(home, attribute, value)
	if marks then return (native.marks_around(marks, around.links, cell.index_)) end

	local count, cells, first, last = 0, topology.neighbors(cell, name)
	if cells[first] and peek(cells[first])[attribute] == nil then checkPast(cells[first], attribute) end
	for at = first, last do
		if peek(cells[at])[attribute] == value then count = count + 1 end
	end
	return count
end
