-- The stored forms of the functions that TerraME's utilities make. `docs/snapshots/time.md` lists their fields.

local forms = require("base.forms")
local utilities = require("base.utilities")

forms.define({
	tag = "Call",
	version = 1,
	fields = { owner = "any", name = "string" },
	make = function(fields) return utilities.caller(fields.owner, fields.name) end,
})

forms.define({
	tag = "GreaterByAttribute",
	version = 1,
	fields = { attribute = "string", operator = "string" },
	make = function(fields) return greaterByAttribute(fields.attribute, fields.operator) end,
})

forms.define({
	tag = "GreaterByCoord",
	version = 1,
	fields = { operator = "string" },
	make = function(fields) return greaterByCoord(fields.operator) end,
})
