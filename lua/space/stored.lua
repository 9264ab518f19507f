-- The stored forms of spaces and Trajectories. See `docs/snapshots/space.md`.

require("space.stored_cells")
require("space.stored_links")

local cellularSpace = require("space.cellular_space")
local forms = require("base.forms")
local layout = require("space.layout")
local native = require("base.native")
local object = require("base.object")
local store = require("store.store")
local trajectory = require("space.trajectory")

---The store of a list's first cell, if that is a cell of a space.
---@param cells any[]
---@return CellStore?
local function storeOf(cells)
	local first = cells[1]
	return object.kind(first) == "Cell" and object.is(first) and first.store_.grid and first.store_ or nil
end

---Has a list stored as rows, if it is a plain list of cells of one store.
---@param cells any
---@param saving Saving
---@return any cells
local function asRows(cells, saving)
	local home = type(cells) == "table" and debug.getmetatable(cells) == nil and storeOf(cells)
	local hasOthers = not home or next(cells, #cells) ~= nil or select(2, layout.rowsIn(home, cells))
	return hasOthers and cells or saving.as("CellList", cells)
end

forms.define({
	tag = "CellList",
	version = 1,
	fields = { store = "CellStore", rows = "indices?" },
	save = function(cells, saving)
		local home = storeOf(cells) --[[@as CellStore]]
		return { store = saving.as("CellStore", home), rows = (layout.rowsIn(home, cells)) }
	end,
	load = function() end,
	finish = function(cells, fields, loading)
		local all, rows = store.handles(fields.store), fields.rows
		for at = 1, rows and native.indices_count(rows) or #all do
			cells[at] = all[rows and native.indices_get(rows, at) or at]
			loading.check(cells[at], "a list has a cell that its space lacks")
		end
	end,
})

forms.define({
	tag = "CellularSpace",
	version = 1,
	metatable = cellularSpace.metatable,
	own = "store_ cells hasSummaries_ overlaps_",
	fields = { store = "CellStore", cells = "CellList|table?" },
	save = function(self, saving)
		return { store = saving.as("CellStore", self.store_), cells = asRows(rawget(self, "cells"), saving) }
	end,
	load = function(self, fields, loading)
		self.store_, self.cells, self.hasSummaries_ = fields.store, fields.cells, true
		loading.need(fields.store)
	end,
})

forms.define({
	tag = "Trajectory",
	version = 1,
	metatable = trajectory.metatable,
	own = "cells located_ locatedList_",
	fields = { cells = "CellList|table" },
	save = function(self, saving) return { cells = asRows(self.cells, saving) } end,
})
