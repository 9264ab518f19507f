-- The stored forms of all folders, and the fields of their records: gathering them and checking them.

local check = require("base.check")
local errors = require("base.errors")
local forms = require("base.forms")
local metatables = require("base.metatables")
local object = require("base.object")
local sources = require("snapshot.sources")

local needs = ... ---@type {defineHigherForms: fun()}

local schema = {}

-- Lowest floor first, which is the order in which a checkpoint restores its parts.
require("random.stored")
require("store.stored")
require("collections.stored")
require("space.stored")
require("agents.stored")
require("placement.stored")
require("time.stored")
require("system.stored")
require("raster.stored")
require("data.stored")
require("observe.stored")
require("model.stored")
require("modules.stored")
require("compat.stored")
require("snapshot.stored")
needs.defineHigherForms()

---The fields that every object has, with their types and the keys that hold them.
local COMMON = {
	{ field = "serial", type = "serial?", key = "serial_" },
	{ field = "observers", type = "any[]?", key = "observers_" },
}

---@class FieldType
---@field names table<string, true> What it may be.
---@field items? table<string, true> What it may be a list of.
---@field isOptional boolean

---@class Layout A form, with its declarations parsed.
---@field form Form
---@field types table<string, FieldType>
---@field metatable? table What its objects get when they are loaded.
---@field own? table<any, true> For an object, the keys that are not among its attributes.
---@field common table<string, string> For an object, the key of each common field that its form leaves to us.

---@param text string
---@return FieldType
local function parse(text)
	local wanted = { names = {}, isOptional = text == "any" or text:find("%?$") ~= nil }
	for name, list in text:gmatch("([%w_]+)(%[?)") do
		local among = list == "" and "names" or "items"
		wanted[among] = wanted[among] or {}
		wanted[among][name] = true
	end
	return wanted
end

---A form's metatable, without the methods that change files and that the model never calls.
---A file could otherwise have one called by its name, as an Event's action or a Chart's attribute.
---@param form Form
---@return table
local function guardedMetatable(form)
	local meta, unchecked = object.extend({}, assert(form.metatable)), check.set(assert(form.writers))
	local class = meta.__index
	function meta.__index(_, key)
		if unchecked[key] and not sources.anyUses(key) then
			errors.fail(
				"a stored " .. form.tag .. " cannot call '" .. key .. "', which this model does not use"
			)
		end
		if unchecked[key] then unchecked[key] = nil end
		return class[key]
	end
	forms.byMetatable[meta] = form
	return meta
end

---@type table<Form, Layout>
local layouts = {}

---@param form Form
---@return Layout
function schema.layoutOf(form)
	if layouts[form] then return layouts[form] end
	local layout = { form = form, types = {}, own = form.own and check.set(form.own), common = {} }
	layout.metatable = form.writers and guardedMetatable(form) or form.metatable
	for _, common in ipairs(layout.own and COMMON or {}) do
		if not layout.own[common.key] then
			layout.own[common.key], layout.common[common.field] = true, common.key
			layout.types[common.field] = parse(common.type)
		end
	end
	layout.types.attributes, layout.types.metatable = layout.own and parse("table?"), parse("any")
	for name, text in pairs(form.fields) do
		layout.types[name] = parse(text)
	end
	layouts[form] = layout
	return layout
end

---The fields of a record for a value.
---@param form Form
---@param value any
---@param saving Saving
---@return table
function schema.fieldsOf(form, value, saving)
	local layout, fields = schema.layoutOf(form), {}
	if form["restore"] then return value end -- A part has already given its fields.
	if form.save then
		fields = form.save(value, saving)
	else
		for name in pairs(form.fields) do
			fields[name] = rawget(value, name)
		end
	end
	if not layout.own then return fields end

	for name, key in pairs(layout.common) do
		if saving.isCheckpoint or name ~= "observers" then fields[name] = rawget(value, key) end
	end
	for key, attribute in next, value do
		if not layout.own[key] then
			fields.attributes = fields.attributes or {}
			fields.attributes[key] = attribute
		end
	end
	return fields
end

---Fills in an object from the fields of its record.
---@param layout Layout
---@param value any
---@param fields table
---@param loading Loading
function schema.fill(layout, value, fields, loading)
	local form = layout.form
	if layout.own and fields.attributes then
		for key, attribute in next, fields.attributes do
			if not layout.own[key] then rawset(value, key, attribute) end
		end
	end
	for name, key in pairs(layout.common) do
		rawset(value, key, fields[name])
	end
	if form.load then
		form.load(value, fields, loading)
	elseif not form.make then
		for name in pairs(form.fields) do
			rawset(value, name, fields[name])
		end
	end
	if layout.metatable then debug.setmetatable(value, layout.metatable) end
end

---@param names table<string, true>
---@param value any
---@param tags table<any, string>
---@return boolean
local function isOneOf(names, value, tags)
	local kind = type(value)
	if names.any then return true end
	if kind == "number" then
		return names.number or (names.integer or names.serial) and value % 1 == 0 or false
	end
	if kind == "string" then return names.string or names.path or false end
	if kind == "boolean" or kind == "function" and names[kind] then return names[kind] or false end
	return names[tags[value] or kind] or false
end

---@param wanted FieldType
---@param value any
---@param tags table<any, string>
---@return boolean
local function fits(wanted, value, tags)
	if value == nil then return wanted.isOptional end
	if isOneOf(wanted.names, value, tags) then return true end
	if not wanted.items or type(value) ~= "table" or tags[value] then return false end
	if wanted.items.any then return true end
	local count = 0
	for _, item in next, value do
		count = count + 1
		if not isOneOf(wanted.items, item, tags) or rawget(value, count) == nil then return false end
	end
	return true
end

---Checks the fields of a record that has been read, and adjusts its paths and serial numbers.
---@param layout Layout
---@param fields table
---@param tags table<any, string> The tag of everything that is not a plain table.
---@param loading Loading
---@return string? name The first field that is wrong.
function schema.admit(layout, fields, tags, loading)
	for name in next, fields do
		if not layout.types[name] then return name end
	end
	for name, wanted in pairs(layout.types) do
		local value = fields[name]
		if not fits(wanted, value, tags) then return name end
		local kinds = type(value) == "table" and wanted.items or wanted.names
		local adjust = kinds.path and loading.path or kinds.serial and loading.serial
		if adjust and type(value) == "table" then
			fields[name] = {}
			for at, item in ipairs(value) do
				fields[name][at] = adjust(item)
			end
		elseif adjust and value then
			fields[name] = adjust(value)
		end
	end
end

---The form of a table or a userdata, if it says which it has.
---@param value any
---@return Form?
function schema.formOf(value)
	if type(value) ~= "table" then
		for _, form in pairs(forms.byTag) do
			if form.claims and type(value) == "userdata" and form.claims(value) then return form end
		end
		return nil
	end
	if metatables.originOf(value) then return forms.byTag.MetatableCopy end
	local meta = debug.getmetatable(value)
	return meta and not metatables.isImitation(value) and forms.ofMetatable(meta) or nil
end

return schema
