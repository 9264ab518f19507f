-- The stored forms of cells and of their store. See `docs/snapshots/space.md`.

local cell = require("space.cell")
local cellStore = require("space.cell_store")
local check = require("base.check")
local column = require("store.column")
local forms = require("base.forms")
local gathering = require("store.gathering")
local homes = require("store.homes")
local instance = require("space.instance")
local native = require("base.native")
local object = require("base.object")
local past = require("space.past")
local store = require("store.store")
local topology = require("space.topology")

local rawget = rawget

---The fields of a cell that its record has by other names, or not at all.
local INTERNAL = check.set("past unsharedPast_ store_ index_ id_ serial_ instanceOf_ observers_")

---@param member Cell
---@return CellStore? home Nil for a cell of no space.
local function homeOf(member)
	local home = member.store_
	return home.grid and home or nil
end

---Whether a cell has more than its row in the columns can say.
---@param home CellStore
---@param member Cell
---@param rareFields string[]
---@return boolean
local function isException(home, member, rareFields)
	local unshared, row = rawget(member, "unsharedPast_"), rawget(member, "index_")
	for at = 1, #rareFields do
		if rawget(member, rareFields[at]) ~= nil then return true end
	end
	return unshared == false
		or unshared ~= nil and home.pastColumns ~= nil
		or debug.getmetatable(member) ~= home.meta
		or rawget(member, "x") ~= native.grid_x(home.grid, row)
		or rawget(member, "y") ~= native.grid_y(home.grid, row)
end

---Runs a gathering over the cells that exist, and finds the exceptions among them on the way.
---@param home CellStore
---@param made Gathering
---@param saving Saving
---@return Cell[]
local function gatherExceptions(home, made, saving)
	local exceptions, rareFields, cells = {}, {}, made.objects
	for name in pairs(home.privates) do
		rareFields[#rareFields + 1] = name
	end
	gathering.run(made, function(first, last)
		for at = first, last do
			if isException(home, cells[at], rareFields) then exceptions[#exceptions + 1] = cells[at] end
		end
	end)
	for member in pairs(saving.replacements) do
		if
			object.kind(member) == "Cell"
			and member.store_ == home
			and not isException(home, member, rareFields)
		then
			exceptions[#exceptions + 1] = member
		end
	end
	return exceptions
end

---@param map table<any, table>
---@param tag string
---@param saving Saving
---@return table copy
local function eachAs(map, tag, saving)
	local copy = {}
	for key, part in pairs(map) do
		copy[key] = saving.as(tag, part)
	end
	return copy
end

---@param home CellStore
---@param saving Saving
---@return table
local function saveStore(home, saving)
	local made = gathering.new(store.made(home))
	table.insert(saving.afterwards, function() gathering.clear(made) end)
	local columns, methods, pasts = {}, {}, past.columns(home, made)
	for _, name in ipairs(home.names) do
		columns[name] = store.column(home, name, made)
	end
	for name, value in pairs(home.class) do
		if name ~= "parent" and not object.isPrivate(name) then methods[name] = value end
	end
	return {
		count = home.count,
		grid = home.grid,
		serial = home.serial,
		space = home.class.parent,
		instance = home.instance,
		methods = methods,
		names = table.move(home.names, 1, #home.names, 1, {}),
		columns = eachAs(columns, "Column", saving),
		past = pasts and eachAs(pasts, "Column", saving),
		ids = saving.as("Column", home.ids),
		origin = home.origin,
		isTopDown = home.isTopDown or nil,
		exceptions = gatherExceptions(home, made, saving),
		neighborhoods = eachAs(home.topologies, "Topology", saving),
		placements = object.extend({}, home.placements),
	}
end

---@param map table
---@param tag string
---@param loading Loading
---@return table copy
local function needEach(map, tag, loading)
	local copy = {}
	for key, part in pairs(map) do
		loading.check(loading.tagOf(part) == tag, "a space has something else for a " .. tag)
		copy[key] = loading.need(part)
	end
	return copy
end

---@param home CellStore
---@param fields table
---@param loading Loading
local function loadStore(home, fields, loading)
	loading.check(fields.count == native.grid_count(fields.grid), "a space lacks the places of its cells")
	object.extend(home, cellStore.new(fields.count, fields.grid, fields.serial))
	store.suspend(home)
	instance.inherit(home, fields.space, fields.methods, fields.instance)
	local columns = needEach(fields.columns, "Column", loading)
	for _, name in ipairs(fields.names) do
		loading.check(columns[name] and column.length(columns[name]) == home.count, "a column lacks rows")
		store.define(home, name, columns[name])
	end
	home.pastColumns = fields.past and needEach(fields.past, "Column", loading)
	for _, values in pairs(home.pastColumns or {}) do
		loading.check(column.length(values) <= home.count, "a past has too many rows")
	end
	home.ids, home.origin, home.isTopDown = loading.need(fields.ids), fields.origin, fields.isTopDown
	home.placements = object.extend({}, fields.placements)
	home.topologies = needEach(fields.neighborhoods, "Topology", loading)
end

forms.define({
	tag = "CellStore",
	version = 1,
	fields = {
		count = "integer",
		grid = "grid",
		serial = "serial",
		space = "CellularSpace",
		instance = "Cell?",
		methods = "table",
		names = "table",
		columns = "table",
		past = "table?",
		ids = "Column?",
		origin = "Origin?",
		isTopDown = "boolean?",
		exceptions = "Cell[]",
		neighborhoods = "table",
		placements = "table",
	},
	save = saveStore,
	load = loadStore,
	finish = function(home, fields)
		store.resume(home)
		for _, member in ipairs(fields.exceptions) do
			if rawget(member, "store_") == home then homes.pin(home) end
		end
	end,
})

---The fields of a cell that are in no column, and do not follow from its row.
---@param member Cell
---@param home CellStore?
---@return table?
local function ownFields(member, home)
	local row = member.index_
	local implied = home and { x = native.grid_x(home.grid, row), y = native.grid_y(home.grid, row) } or {}
	local fields = {}
	for key, value in next, member do
		if not (INTERNAL[key] or home and home.known[key] or rawequal(value, implied[key])) then
			fields[key] = value
		end
	end
	return next(fields) ~= nil and fields or nil
end

---@param member Cell
---@param saving Saving
---@return table
local function saveCell(member, saving)
	local home, unshared = homeOf(member), rawget(member, "unsharedPast_")
	local hasOwnPast = unshared == false or unshared and (not home or home.pastColumns)
	return {
		store = saving.as("CellStore", home),
		row = home and member.index_,
		isAdded = home and rawget(member, "store_") and true,
		fields = ownFields(member, home),
		past = hasOwnPast and (unshared or rawget(member, "past")) or nil,
		id = rawget(member, "id_"),
		serial = rawget(member, "serial_"),
		instanceOf = rawget(member, "instanceOf_"),
		neighborhoods = not home and #member > 0 and member.neighborhoods or nil,
		observers = saving.isCheckpoint and rawget(member, "observers_") or nil,
	}
end

---@param member Cell
---@param fields table
---@param loading Loading
local function loadCell(member, fields, loading)
	local home = loading.need(fields.store)
	if home then loading.check(store.adopt(home, fields.row, member), "a cell has no row of its own") end
	if not home or fields.isAdded then
		rawset(member, "store_", home)
		rawset(member, "parent", home and home.class.parent)
		setmetatable(member, cell.plain)
	end

	local own = {
		id_ = fields.id,
		serial_ = fields.serial,
		instanceOf_ = fields.instanceOf,
		observers_ = fields.observers,
	}
	for key, value in pairs(fields.fields or {}) do
		loading.check(not INTERNAL[key], "a cell has a field that is not its own")
		own[key] = value
	end
	for key, value in pairs(own) do
		if home and key ~= "x" and key ~= "y" then home.privates[key] = true end
		rawset(member, key, value)
	end
	if fields.past ~= nil then past.share(member, fields.past) end
	for name, neighborhood in pairs(fields.neighborhoods or {}) do
		topology.assign(member, name, neighborhood)
	end
end

forms.define({
	tag = "Cell",
	version = 1,
	fields = {
		store = "CellStore?",
		row = "integer?",
		isAdded = "boolean?",
		fields = "table?",
		past = "any",
		id = "string?",
		serial = "serial?",
		instanceOf = "CellularSpace?",
		neighborhoods = "table?",
		observers = "table?",
	},
	save = saveCell,
	load = loadCell,
})
