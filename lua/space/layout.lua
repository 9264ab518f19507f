-- What the floors above may know of a space: where its cells are, and what they have.

local cell = require("space.cell")
local column = require("store.column")
local homes = require("store.homes")
local members = require("collections.members")
local native = require("base.native")
local object = require("base.object")
local past = require("space.past")
local store = require("store.store")

local layout = {}

---The whole space that some cells are chosen from; nil if the model has cut a Trajectory off from it.
---@param cells Cells
---@return CellularSpace
function layout.spaceOf(cells)
	while cells and not cells.store_ do
		cells = cells.parent
	end
	return cells --[[@as CellularSpace]]
end

---The engine's grid, with the point of each row.
---@param space CellularSpace
---@return Handle
function layout.grid(space) return space.store_.grid end

---The file that a space or a cell came from.
---@param owner CellularSpace|Cell
---@return Origin?
function layout.origin(owner) return owner.store_.origin end

---Whether y grows downwards in pictures.
---@param space CellularSpace
---@return boolean?
function layout.isTopDown(space) return space.store_.isTopDown end

---The number of rows, whatever the model has done to `cells`.
---@param space CellularSpace
---@return integer
function layout.count(space) return space.store_.count end

---@param space CellularSpace
---@param row integer
---@return Cell?
function layout.cell(space, row) return (store.handle(space.store_, row)) end

---@param space CellularSpace
---@param member Cell
---@return integer? row Nil for a cell of another space.
function layout.rowOf(space, member) return member.store_ == space.store_ and member.index_ or nil end

---Whether two lists have the same cells in the same order.
---@param first any[]
---@param second any[]
---@return boolean
function layout.areSame(first, second)
	for at = 1, #first do
		if not rawequal(first[at], second[at]) then return false end
	end
	return #first == #second
end

---Whether a list has all the cells of a store, by row.
---@param home CellStore
---@param cells any[]
---@return boolean
function layout.isInOrder(home, cells) return home.isWhole and layout.areSame(cells, home.handles) end

---The row of each cell of a list, with zero for anything else.
---@param home CellStore
---@param cells any[]
---@return Handle? rows Nil if the list has all rows, in order.
---@return boolean hasOthers
function layout.rowsIn(home, cells)
	if layout.isInOrder(home, cells) then return nil, false end
	local handles = home.handles
	local rows, hasOthers = native.indices_new(), false
	for at = 1, #cells do
		local row = type(cells[at]) == "table" and rawget(cells[at], "index_")
		local isOurs = row and rawequal(handles[row], cells[at])
		native.indices_push(rows, isOurs and row or 0)
		hasOthers = hasOthers or not isOurs
	end
	return rows, hasOthers
end

---The row of each member, in the collection's order, and zero for a cell of another space.
---@param cells Cells
---@return Handle? rows Nil for a whole space in its first order.
function layout.rows(cells)
	if object.kind(cells) == "CellularSpace" and not rawget(cells, "cells") then return nil end
	return (layout.rowsIn(layout.spaceOf(cells).store_, members.list(cells)))
end

---The modeller's attributes that any cell has had, in the order of their arrival.
---@param space CellularSpace
---@return any[]
function layout.attributes(space) return (past.publicNames(space.store_)) end

---The same as a set, with any column of its file whose name ends in `_`. Do not change it.
---@param space CellularSpace
---@return table<any, true>
function layout.known(space) return space.store_.known end

---The `x` or the `y` of each row.
---@param home CellStore
---@param axis "x"|"y"
---@return Column
local function coordinates(home, axis)
	local values = column.wrap(native.grid_column(home.grid, axis == "y"))
	for row, member in pairs(home.handles) do
		column.set(values, row, member[axis])
	end
	return values
end

---What each row gives for a name, if that is known without a look at all the cells.
---@param home CellStore
---@param name any
---@return Column?
function layout.column(home, name)
	local own = home.columns[name]
	if cell.getters[name] or not own and (home.isWhole or name == "parent" or object.isPrivate(name)) then
		return nil
	end
	if name == "x" or name == "y" then return coordinates(home, name) end
	local inherited = homes.inherited(home, home.meta, name)
	if not own then return column.new(home.count, inherited) end
	return inherited == nil and own or column.withDefault(own, inherited)
end

return layout
