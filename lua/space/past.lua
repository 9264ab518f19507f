-- `synchronize`: copies the attributes of cells to their `past`.
--
-- For a whole space the copy is generated code with one line for each attribute,
-- since a loop over names would not compile well. It refills the old `past` tables
-- if the loader has seen that the model cannot tell.

local check = require("base.check")
local object = require("base.object")
local session = require("base.session")
local site = require("space.site")

local past = {}

---With more attributes than this, most cells are likely to have only a few of them.
local MAX_GENERATED = 100

local TEMPLATE = [[
local rawset, type = ...
return function(cells)
	for at = 1, #cells do
		local cell = cells[at]
		%s
		local hook = cell.on_synchronize
		if type(hook) == "function" then hook(cell) end
	end
end]]

---The two ways to copy one list of attributes.
---@class Copier
---@field transient_ true Leaves it out of snapshots.
---@field fresh fun(cells: Cell[])
---@field refill fun(cells: Cell[])

---@param names string[]
---@return Copier
local function generate(names)
	local fields, stores = {}, {}
	for at, name in ipairs(names) do
		fields[at] = string.format("[%q] = cell[%q]", name, name)
		stores[at] = "past" .. fields[at]
	end
	local function compile(statements)
		return assert(load(TEMPLATE:format(statements), "=terrars:past"))(rawset, type)
	end
	return {
		transient_ = true,
		fresh = compile('rawset(cell, "past", {' .. table.concat(fields, ", ") .. "})"),
		refill = compile("local past = cell.past " .. table.concat(stores, " ")),
	}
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

---Copies the named attributes of one cell, or all of them.
---@param cell Cell
---@param names? string[]
function past.ofCell(cell, names)
	local copy = {}
	for _, name in ipairs(names or {}) do
		copy[name] = cell[name]
	end
	for key, value in pairs(names and {} or cell) do
		if not (site.BUILT_IN[key] or object.isPrivate(key)) then copy[key] = value end
	end
	rawset(cell, "past", copy)
	cell.site_.filledBy = nil
	if type(cell.on_synchronize) == "function" then cell:on_synchronize() end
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

	local home = object.kind(self) == "CellularSpace" and self.site_
	local copier = home and copierFor(names or home.attributes)
	if not (home and copier) then
		for _, cell in ipairs(self.cells) do
			past.ofCell(cell, names)
		end
		return
	end

	home.markings = nil
	if home.filledBy == copier and not session.keepsPast then
		copier.refill(self.cells)
	else
		home.filledBy = nil
		copier.fresh(self.cells)
		home.filledBy = copier
	end
	home.markings = { 0, #self.cells, transient_ = true }
end

return past
