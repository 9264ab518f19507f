-- The records that hold a snapshot together. `docs/snapshots.md` lists their fields.

local forms = require("base.forms")
local functions = require("snapshot.functions")
local order = require("base.order")
local traversal = require("language.traversal")

require("snapshot.stored_metatables")

-- The functions that `pairs` and `ipairs` give.
forms.constant("pairs()", order.step)
forms.constant("ipairs()", (traversal.ipairs({})))
forms.constant("ipairs(object)", (traversal.ipairs(setmetatable({}, {}))))

forms.define({ tag = "Object", version = 1, fields = { value = "any" } })

forms.define({
	tag = "Checkpoint",
	version = 1,
	fields = {
		subject = "ModelInstance|Simulation|SimulationState",
		parts = "any[]",
		changes = "Change[]",
		variables = "table",
		globalsMetatable = "any",
	},
})

forms.define({ tag = "Change", version = 1, fields = { owner = "string", key = "any", value = "any" } })

forms.define({
	tag = "Walk",
	version = 1,
	fields = { table = "any", position = "integer", keys = "any[]?", isPartial = "boolean?" },
	save = function(walk)
		return { table = walk.map, position = walk.at, keys = walk.rest or nil, isPartial = walk.hasFirstOnly }
	end,
	load = function(walk, fields)
		walk.map, walk.at = fields.table, fields.position
		walk.rest, walk.hasFirstOnly = fields.keys or false, fields.isPartial
	end,
})

forms.define({
	tag = "LostFunction",
	version = 1,
	fields = { problem = "string" },
	make = function(fields) return functions.lost(fields.problem) end,
})
