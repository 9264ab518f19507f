-- The stored forms of observers. `docs/snapshots/observe.md` lists their fields.

local forms = require("base.forms")
local observer = require("observe.observer")
local textTables = require("observe.text_tables")
local storedObserver = require("observe.stored_observer")

require("observe.stored_charts")
require("observe.stored_map")

forms.part({
	tag = "Observers",
	version = 1,
	fields = { pictures = "any[]", targets = "any[]" },
	save = function()
		local pictures, targets = observer.state()
		return (pictures[1] or targets[1]) and { pictures = pictures, targets = targets } or nil
	end,
	restore = function(fields, loading)
		for _, each in ipairs(fields.pictures) do
			loading.check(type(each) == "table" and each.picture_, "a picture of the run")
		end
		for _, target in ipairs(fields.targets) do
			loading.check(type(target) == "table", "the target of an observer")
		end
		observer.restore(fields.pictures, fields.targets)
	end,
})

for _, tag in ipairs({ "TextScreen", "VisualTable", "Clock" }) do
	local keepsRows = tag == "TextScreen"
	storedObserver({
		tag = tag,
		version = 1,
		metatable = textTables.metatables[tag],
		own = "latestRows_",
		fields = keepsRows and { rows = "table[]" } or {},
		save = function(self) return { rows = keepsRows and self.latestRows_ or nil } end,
		load = function(self, fields) self.latestRows_ = fields.rows or {} end,
	})
end
