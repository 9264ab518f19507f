-- `synchronize`, and the `past` that it gives each cell.
--
-- Where the attributes are in columns, the past is a copy of those, which costs nothing.
-- Where they are in the tables, each cell has a table for it, in one of two fields:
--
-- - `unsharedPast_`, while the model has never held that table. It is then filled again at each
--   step. The loader turns `cell.past.state` into a read of it, which hands nothing out.
-- - `past`, once the model has asked for the table in any other way, and so may have kept it.
--   Such a cell gets a new table at each step, and its `unsharedPast_` is false.

local check = require("base.check")
local column = require("store.column")
local gathering = require("store.gathering")
local homes = require("store.homes")
local members = require("collections.members")
local object = require("base.object")
local store = require("store.store")
local tableNew = require("table.new")

local rawget, rawset = rawget, rawset

local past = {}

---The fields of a cell that are not the modeller's attributes.
past.BUILT_IN = check.set("x y past parent geom")

---What a CellStore knows of the past of its cells.
---@class Pasts
---@field pastColumns? table<string, Column> The past of the cells that have no table for it.
---@field isPastInColumns? boolean Whether it is known that no cell has a table for its past.
---@field filledBy? Copier|false What filled every unshared table, while that is known. False during a copy.
---@field hasSharedPast? boolean Whether the model has held the past of any cell.
---@field markings? table What `space.counting` has marked since: how often, and by attribute.

---With more attributes than this, most cells are likely to have only a few of them.
local MAX_GENERATED = 100

-- A loop over names would not compile well, so the copy is generated, with a part for each name.
local TEMPLATE = [[
local rawget, rawset, type = ...
return function(cells, hasSameNames)
	for at = 1, #cells do
		local cell = cells[at]
		local past = rawget(cell, "unsharedPast_")
		if past and hasSameNames then
			%s
		else
			rawset(cell, past == false and "past" or "unsharedPast_", {%s})
		end
		local hook = cell.on_synchronize
		if type(hook) == "function" then hook(cell) end
	end
end]]

---@class Copier
---@field names table<string, true>
---@field copy fun(cells: Cell[], hasSameNames: boolean)

---@param names string[]
---@return Copier
local function generate(names)
	local fields, stores, set = {}, {}, {}
	for at, name in ipairs(names) do
		set[name] = true
		fields[at] = string.format("[%q] = cell[%q]", name, name)
		stores[at] = "past" .. fields[at]
	end
	local source = TEMPLATE:format(table.concat(stores, " "), table.concat(fields, ", "))
	return { names = set, copy = assert(load(source, "=terrars:past"))(rawget, rawset, type) }
end

---Copiers by their names, one level of the tree for each name, and at `true` at its end.
local copiers = {}

---@param names any[]
---@return Copier? copier Nil if the names do not suit generated code.
local function copierFor(names)
	if #names > MAX_GENERATED then return nil end
	local node = copiers
	for _, name in ipairs(names) do
		if type(name) ~= "string" then return nil end
		node[name] = node[name] or {}
		node = node[name]
	end
	node[true] = node[true] or generate(names)
	return node[true]
end

---Gives the cells tables for a past that is in columns. All cells must have their handles.
---@param home CellStore
function past.moveToTables(home)
	local columns = home.pastColumns
	home.isPastInColumns = nil
	if not columns then return end
	local names, tables = {}, tableNew(home.count, 0)
	for name in pairs(columns) do
		names[#names + 1] = name
	end
	for row = 1, home.count do
		local cell = home.handles[row]
		tables[row] = tableNew(0, #names)
		if rawget(cell, "unsharedPast_") == nil then rawset(cell, "unsharedPast_", tables[row]) end
	end
	for name, values in pairs(columns) do
		column.scatter(values, tables, name)
		column.clear(values)
	end
	home.pastColumns = nil
end

---@param cell Cell
---@param name any
---@return any
local function readUnshared(cell, name)
	local unshared = rawget(cell, "unsharedPast_")
	if unshared then return unshared[name] end
end

---The past of the cells that have not shared theirs, as columns.
---@param home CellStore
---@param later Gathering One over the handles, which will fill the columns if the past is in tables.
---@return table<any, Column>?
function past.columns(home, later)
	if home.pastColumns or not home.isWhole then return home.pastColumns end
	local columns = home.filledBy and object.extend({}, home.filledBy.names)
	for _, cell in ipairs(columns and {} or home.handles) do
		local unshared = rawget(cell, "unsharedPast_")
		columns = unshared and object.extend(columns or {}, unshared) or columns
	end
	for name in pairs(columns or {}) do
		columns[name] = gathering.add(later, name, readUnshared)
	end
	return columns or nil
end

---Takes the tables of the past from the cells, if all have the same names and the model has held none.
---@param home CellStore
---@return boolean isDone
function past.moveToColumns(home)
	if home.hasSharedPast then return false end
	past.moveToTables(home)
	local cells = gathering.new(home.handles)
	local columns = past.columns(home, cells)
	if columns and not home.filledBy then return false end
	gathering.run(cells)
	for _, cell in ipairs(home.handles) do
		rawset(cell, "unsharedPast_", nil)
	end
	home.pastColumns, home.isPastInColumns, home.markings = columns, true, nil
	return true
end

---Whether a cell has been synchronized, although it has no field `past`.
---@param cell Cell
---@return boolean
function past.isHidden(cell)
	local unshared = rawget(cell, "unsharedPast_")
	return unshared ~= false and (unshared or cell.parent and cell.store_.pastColumns) ~= nil
end

---A cell's past, for a look by the API. The model must not get it.
---@param cell Cell
---@return table
function past.peek(cell)
	local unshared = rawget(cell, "unsharedPast_")
	if unshared ~= nil then return unshared or rawget(cell, "past") or {} end
	local copy = {}
	for name, values in pairs(cell.store_.pastColumns or {}) do
		copy[name] = column.get(values, cell.index_)
	end
	return copy
end

---Makes a table a cell's past, and lets the model have it.
---@param cell Cell
---@param shared any
---@return any shared
function past.share(cell, shared)
	rawset(cell, "unsharedPast_", false)
	rawset(cell, "past", shared)
	cell.store_.hasSharedPast, cell.store_.isPastInColumns = true, nil
	return shared
end

---Puts a cell's past in its field `past` from now on, where it can be read without the metatable.
---@param cell Cell
function past.reveal(cell) past.share(cell, past.isHidden(cell) and past.peek(cell) or rawget(cell, "past")) end

---What stands for `cell.past` where the next step is to read a field of it.
---@param cell Cell
---@return table
function past.lend(cell)
	local copy = past.peek(cell)
	if rawget(cell, "unsharedPast_") == nil then homes.spend(cell.store_, 4) end
	return copy
end

---Copies the named attributes of one cell, or all of them.
---@param cell Cell
---@param names? string[]
function past.ofCell(cell, names)
	local copy, home = {}, cell.store_
	for _, name in ipairs(names or {}) do
		copy[name] = cell[name]
	end
	for _, name in ipairs(names and {} or store.hiddenKeys(home, cell.index_)) do
		if not object.isPrivate(name) then copy[name] = store.get(home, cell.index_, name) end
	end
	for key, value in pairs(names and {} or cell) do
		if not (past.BUILT_IN[key] or object.isPrivate(key)) then copy[key] = value end
	end
	rawset(cell, rawget(cell, "unsharedPast_") == false and "past" or "unsharedPast_", copy)
	home.filledBy, home.isPastInColumns = nil, nil
	if type(cell.on_synchronize) == "function" then cell:on_synchronize() end
end

---Called after each `synchronize`.
function past.noHook() end

---Makes a copy of the columns the past of a whole space, if that is all there is to do.
---@param space CellularSpace
---@param names any[]
---@return boolean isDone
local function copyColumns(space, names)
	local home, copies = space.store_, {}
	local hasHook = home.known.on_synchronize or home.class.on_synchronize ~= past.noHook
	local hasTables = home.isWhole and not home.isPastInColumns
	if hasTables or hasHook or not names[1] and rawget(space, "cells") then return false end
	for _, name in ipairs(names) do
		local values = space:column_(name)
		if not values then return false end
		copies[name] = column.copy(values)
	end
	for _, values in pairs(home.pastColumns or {}) do
		column.clear(values)
	end
	local withTables = home.isPastInColumns and {} or home.handles
	home.pastColumns, home.filledBy, home.isPastInColumns, home.markings = copies, copierFor(names), true, nil
	for _, cell in pairs(withTables) do
		local isShared = rawget(cell, "unsharedPast_") == false
		rawset(cell, "unsharedPast_", nil)
		if isShared then past.share(cell, past.peek(cell)) end
	end
	return true
end

---@param home CellStore
---@return any[]
local function publicNames(home)
	local names = {}
	for _, name in ipairs(home.names) do
		if not object.isPrivate(name) then names[#names + 1] = name end
	end
	return names
end
past.publicNames = publicNames

---Whether a list, which may be the model's own, has each cell of a store.
---@param home CellStore
---@param cells Cell[]
---@return boolean
local function hasEveryCell(home, cells)
	if cells == home.handles then return true end
	local isListed = {}
	for _, cell in ipairs(cells) do
		isListed[cell] = true
	end
	for _, cell in ipairs(home.handles) do
		if not isListed[cell] then return false end
	end
	return true
end

---Copies attributes of every cell to its `past`, which then holds nothing else.
---@param self CellularSpace|Trajectory
---@param names? string|string[] Default: all.
function past.ofCells(self, names)
	names = check.maybe(1, names, "string|table")
	if type(names) == "string" then names = { names } end
	for _, name in pairs(names or {}) do
		check.is("values", name, "string")
	end

	local home = object.kind(self) == "CellularSpace" and self.store_
	local copied = home and (names or publicNames(home))
	if
		copied and copyColumns(self --[[@as CellularSpace]], copied)
	then
		return
	end

	local cells, copier = members.list(self), copied and copierFor(copied)
	if not (home and copier) then
		for _, cell in ipairs(cells) do
			past.ofCell(cell, names)
		end
		return
	end

	store.handles(home)
	past.moveToTables(home)
	local hasSameNames = home.filledBy == copier
	local fillsAll = hasSameNames or hasEveryCell(home, cells)
	-- A hook that synchronizes one cell, or an error, leaves tables with other names.
	home.filledBy = false
	copier.copy(cells, hasSameNames)
	home.filledBy = fillsAll and home.filledBy == false and copier or nil
	home.markings = { 0 }
end

return past
