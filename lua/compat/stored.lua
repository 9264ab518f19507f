-- The stored forms of the functions that TerraME's utilities make. `docs/snapshots/time.md` lists their fields.

local errors = require("base.errors")
local forms = require("base.forms")
local utilities = require("base.utilities")

forms.define({
	tag = "Call",
	version = 1,
	fields = { owner = "any", name = "string" },
	make = function(fields, loading)
		if loading.isCheckpoint then return utilities.caller(fields.owner, fields.name) end
		-- A `.trs` file must not choose a method that reaches outside the run, such as a File's `delete`.
		local recipe, isRestricted = forms.recipe("Call", fields), loading.isRestricted
		return function(event)
			local method = recipe.owner[recipe.name]
			if isRestricted(method) then errors.fail("a .trs file cannot call '" .. recipe.name .. "'") end
			method(recipe.owner, event)
		end
	end,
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
