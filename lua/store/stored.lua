-- The stored form of a column. See `docs/snapshots/space.md`.

local column = require("store.column")
local forms = require("base.forms")
local object = require("base.object")

---What the codes of a column stand for. Its list may still have something that no row has, and that
---could not be stored, so an empty table takes the place of that.
---@param self Column
---@return any[]
local function valuesInUse(self)
	local values, counts = column.others(self), nil
	for at, value in ipairs(values) do
		if type(value) ~= "string" then
			counts = counts or column.counts(self)
			if not counts[value] then values[at] = {} end
		end
	end
	return values
end

forms.define({
	tag = "Column",
	version = 1,
	fields = { rows = "column", values = "table" },
	save = function(self) return { rows = self.handle, values = valuesInUse(self) } end,
	load = function(self, fields) object.extend(self, column.wrap(fields.rows, fields.values)) end,
})
