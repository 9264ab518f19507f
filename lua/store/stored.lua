-- The stored form of a column. See `docs/snapshots/space.md`.

local column = require("store.column")
local forms = require("base.forms")
local object = require("base.object")

forms.define({
	tag = "Column",
	version = 1,
	fields = { rows = "column", values = "table" },
	save = function(self) return { rows = self.handle, values = column.others(self) } end,
	load = function(self, fields) object.extend(self, column.wrap(fields.rows, fields.values)) end,
})
