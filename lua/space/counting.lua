-- Counts the neighbours of a cell by a value in their `past`.
--
-- Between two calls of `synchronize` the past stands still. So one pass marks the cells
-- that have the value, and the engine adds the marks up for each cell that asks.

local errors = require("base.errors")
local layer = require("space.layer")
local native = require("base.native")
local session = require("base.session")
local specialize = require("base.specialize")

---With more values than this in one step, marking all the cells for each would not pay.
local MAX_MARKINGS = 8

local markerFor = specialize(function(attribute)
	return function(cells, value)
		local marks = native.marks_new(#cells)
		for at = 1, #cells do
			if cells[at].past[attribute] == value then native.marks_set(marks, at) end
		end
		return marks
	end
end)

---@param cell Cell
---@param attribute string
local function checkPast(cell, attribute)
	if not cell.site_.noted[attribute] and cell[attribute] == nil then
		errors.fail("the cells have no attribute '" .. attribute .. "'", errors.suggest(attribute, cell))
	end
	if cell.past[attribute] == nil and cell[attribute] ~= nil and next(cell.past) == nil then
		errors.fail("the cells have no past yet", "call synchronize() on their CellularSpace first")
	end
end

---@param home Site
---@param attribute string
---@param value any
---@return Handle? marks Nil if the past of some cell may differ from them.
local function marksOf(home, attribute, value)
	local markings = home.filledBy and not session.keepsPast and home.markings
	if not markings then return nil end
	local known = markings[attribute] and markings[attribute][value]
	if known or markings[1] == MAX_MARKINGS or value ~= value or #home.cells ~= markings[2] then
		return known
	end
	checkPast(home.cells[1], attribute)
	markings[attribute], markings[1] = markings[attribute] or {}, markings[1] + 1
	markings[attribute][value] = markerFor(attribute)(home.cells, value)
	return markings[attribute][value]
end

---@param cell Cell
---@param attribute string
---@param value any
---@param name string
---@return integer
return function(cell, attribute, value, name)
	local home = cell.site_
	local around = home.layers[name]
	local marks = layer.isPacked(around, cell.index_)
		and around.site == home
		and marksOf(home, attribute, value)
	if marks then return (native.marks_around(marks, around.links, cell.index_)) end

	local count, cells, first, last = 0, layer.neighbors(cell, name)
	if cells[first] and cells[first].past[attribute] == nil then checkPast(cells[first], attribute) end
	for at = first, last do
		if cells[at].past[attribute] == value then count = count + 1 end
	end
	return count
end
