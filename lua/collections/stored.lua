-- The stored forms of the functions that collections make. See `docs/snapshots/space.md`.

local forms = require("base.forms")
local selection = require("collections.selection")
local summaries = require("collections.summaries")

forms.define({
	tag = "Summary",
	version = 1,
	fields = { name = "string", kind = "string" },
	make = function(fields, loading)
		loading.check(summaries.KINDS[fields.kind], "a summary is of no known kind")
		return summaries.make(fields.name, fields.kind)
	end,
})

forms.define({
	tag = "Equals",
	version = 1,
	fields = { attribute = "string", value = "any" },
	make = function(fields) return selection.equals(fields.attribute, fields.value) end,
})
