-- The stored forms of the API's metatables, for a model that keeps, copies or changes them.
--
-- A metatable is stored as that of some object, so none of its private entries is in the file.
-- `docs/snapshots.md` lists the fields.

local forms = require("base.forms")
local metatables = require("base.metatables")
local object = require("base.object")
local order = require("base.order")

local stored = {}

---The metatable that an object had when it was made. An agent changes its own when it dies.
---@param owner table|string
---@return table?
local function firstOf(owner)
	local meta = debug.getmetatable(owner)
	local form = meta and forms.ofMetatable(meta)
	return form and form.firstMetatable and form.firstMetatable(owner) or meta
end

---@param shown ShownMetatable
---@param key? string
---@return table fields
local function referenceTo(shown, key)
	local isPresent = debug.getmetatable(shown.owner) == shown.metatable
	return { owner = shown.owner, isFirst = not isPresent or nil, key = key }
end

---The fields of a Metatable record for each metatable that the model has got hold of, and each of their metamethods.
---@return table<any, table>
function stored.references()
	local references = {}
	for meta in pairs(metatables.shown) do
		local shown = assert(metatables.originOf(meta))
		references[meta] = referenceTo(shown)
		for key, value in pairs(shown.entries) do
			if key:find("^__") and not references[value] then references[value] = referenceTo(shown, key) end
		end
	end
	return references
end

forms.define({
	tag = "Metatable",
	version = 1,
	fields = { owner = "any", isFirst = "boolean?", key = "string?" },
	load = function() end,
	resolve = function(fields, loading)
		local owner, key = fields.owner, fields.key
		loading.check(owner == "" or object.is(owner), "a metatable has no object")
		local meta = fields.isFirst and firstOf(owner) or debug.getmetatable(owner)
		local shown = metatables.note(meta, owner)
		local value = not key and meta or key:find("^__") and shown.entries[key]
		loading.check(value and not loading.isRestricted(value), "a metatable has no " .. tostring(key))
		return value
	end,
})

forms.define({
	tag = "MetatableCopy",
	version = 1,
	fields = { original = "Metatable", entries = "table" },
	save = function(self)
		local shown, entries = assert(metatables.originOf(self)), {}
		for key, value in next, self do
			local isTheApis = object.isPrivate(key) and rawequal(value, shown.metatable[key])
			if not isTheApis then entries[key] = value end
		end
		return { original = shown.metatable, entries = entries }
	end,
	load = function() end,
	complete = function(self, fields)
		for key, value in pairs(fields.original) do
			if object.isPrivate(key) then self[key] = value end
		end
		object.extend(self, fields.entries)
	end,
})

forms.define({
	tag = "MetatableChange",
	version = 1,
	fields = { changed = "Metatable", key = "any", value = "any" },
})

forms.part({
	tag = "MetatableChanges",
	version = 1,
	fields = { changes = "MetatableChange[]" },
	save = function(saving)
		local changes = {}
		for meta in pairs(metatables.shown) do
			local entries = assert(metatables.originOf(meta)).entries
			for _, key in ipairs(order.keys(object.extend(object.extend({}, entries), meta))) do
				if not object.isPrivate(key) and not rawequal(meta[key], entries[key]) then
					local change = { changed = meta, key = key, value = meta[key] }
					changes[#changes + 1] = saving.as("MetatableChange", change)
				end
			end
		end
		return changes[1] and { changes = changes }
	end,
	restore = function(fields)
		for _, change in ipairs(fields.changes) do
			if not object.isPrivate(change.key) then change.changed[change.key] = change.value end
		end
	end,
})

return stored
