-- Adds an agent's whereabouts to the stored forms Agent and Instance. See `docs/snapshots/agents.md`.

local forms = require("base.forms")
local object = require("base.object")
local placement = require("placement.placement")

require("agents.stored")

local DEFAULT, FIELDS = placement.DEFAULT, placement.FIELDS

---Takes a key out of a table, and gives its value.
---@param attributes table
---@param key string
---@return any
local function take(attributes, key)
	local value = attributes[key]
	attributes[key] = nil
	return value
end

---Turns the private fields of this floor, which are still among the attributes, into fields of the record.
---@param fields table
local function save(fields)
	local attributes = fields.attributes
	local places, plane = take(attributes, "places_"), take(attributes, "plane_")
	if places then
		fields.placementNames, fields.placementSpaces = { table.unpack(places) }, {}
		if places[DEFAULT] then table.insert(fields.placementNames, DEFAULT) end
		for at, name in ipairs(fields.placementNames) do
			fields.placementSpaces[at] = places[name]
		end
	end

	for name, keys in pairs(FIELDS) do
		local cell, added = take(attributes, keys.cell), take(attributes, keys.more)
		attributes[keys.seat] = nil
		if name == DEFAULT then
			fields.cell = cell
		elseif cell then
			fields.otherCells = object.extend(fields.otherCells or {}, { [name] = cell })
		end
		if added then fields.addedCells = object.extend(fields.addedCells or {}, { [name] = added }) end
	end

	local x, y = take(attributes, "x_"), take(attributes, "y_")
	if plane then
		fields.continuousSpace, attributes.x, attributes.y = plane.space, x, y
	end
	attributes.visits_, attributes.spot_ = nil, nil
end

---The Placements and the ContinuousSpace give the agent its seats.
---@param self table
---@param fields table
local function load(self, fields)
	if fields.placementNames then
		local places = {}
		for at, name in ipairs(fields.placementNames) do
			places[name] = fields.placementSpaces[at]
			if name ~= DEFAULT then table.insert(places, name) end
		end
		rawset(self, "places_", places)
	end
	if fields.cell then rawset(self, "cell_", fields.cell) end
	for name, cell in pairs(fields.otherCells or {}) do
		rawset(self, FIELDS[name].cell, cell)
	end
	for name, cells in pairs(fields.addedCells or {}) do
		rawset(self, FIELDS[name].more, cells)
	end
end

for _, tag in ipairs({ "Agent", "Instance" }) do
	local form = forms.byTag[tag]
	local saveRest, loadRest = assert(form.save), assert(form.load)
	object.extend(form.fields, {
		placementNames = "string[]?",
		placementSpaces = "table?",
		cell = "Cell?",
		otherCells = "table?",
		addedCells = "table?",
		continuousSpace = "ContinuousSpace?",
	})
	function form.save(self, saving)
		local fields = saveRest(self, saving)
		save(fields)
		if next(fields.attributes) == nil then fields.attributes = nil end
		return fields
	end
	function form.load(self, fields, loading)
		loadRest(self, fields, loading)
		load(self, fields)
	end
end
