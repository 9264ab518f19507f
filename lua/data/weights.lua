-- `loadNeighborhood`: neighbourhoods from GAL, GWT and GPM files.

local check = require("base.check")
local errors = require("base.errors")
local file = require("system.file")
local ids = require("data.ids")
local object = require("base.object")
local order = require("base.order")
local service = require("base.service")

local weights = {}

---@param name any
---@return string
local function stem(name) return (tostring(name):match("[^/\\]*$"):lower():gsub("%.[^.]*$", "")) end

---Whether a space was read from the layer that a file names.
---@param space CellularSpace|table
---@param name string
---@return boolean
local function isLayer(space, name)
	local layer = type(space.layer) == "table" and space.layer.name or space.layer
	-- A name without an extension may still have a dot, as in "towns.2020".
	local stems = { [stem(name)] = true, [stem(name .. ".shp")] = true }
	return stems[stem(layer or "")] or stems[stem(space.file or "")] or false
end

---Gives every cell of `from` its links, once all have been found.
---@param from CellularSpace
---@param name string
---@param cells Cell[]
---@param neighbors Cell[]
---@param values number[]
local function connect(from, name, cells, neighbors, values)
	local made = {}
	for _, cell in ipairs(from.cells) do
		made[cell] = Neighborhood()
	end
	for at, cell in ipairs(cells) do
		made[cell]:add(neighbors[at], values[at])
	end
	for cell, neighborhood in pairs(made) do
		cell:addNeighborhood(neighborhood, name)
	end
end

---@param from CellularSpace
---@param to CellularSpace
---@param links table
---@param options table
local function link(from, to, links, options)
	local name, source = check.maybe("name", options.name, "string", "1"), file.source("file", options.file)
	local naming = { links = links, source = source, key = ids.checkKey(options.key) }
	local findCell = ids.finder(from, naming, { links.from, links.islands, from == to and links.to or nil })
	local findNeighbor = from == to and findCell or ids.finder(to, naming, { links.to })
	local cells, neighbors = {}, {}
	for at, line in ipairs(links.lines) do
		cells[at], neighbors[at] = findCell(links.from[at], line), findNeighbor(links.to[at], line)
	end
	connect(from, name, cells, neighbors, links.weights)
	if options.bidirect then connect(to, name, neighbors, cells, links.weights) end
end

local SPACE_KEYS, ENVIRONMENT_KEYS = check.set("file name check key"), check.set("file name bidirect")

---Reads a neighbourhood among the cells of a space.
---@param self CellularSpace
---@param options {file: File|string, name?: string, check?: boolean, key?: string|0|1} `check = false` accepts a file that names another layer. `key` is the attribute with the ids, or the number of the first cell if they are positions.
function weights.intoSpace(self, options)
	local source = file.source("file", check.options(options, SPACE_KEYS).file)
	local links = service.readWeights(source.filename)
	local own, other = links.layers[1], links.layers[2]
	if other and stem(other) ~= stem(own) then
		errors.fail(
			"'" .. source:name() .. "' links two layers",
			"use loadNeighborhood() on an Environment that holds both"
		)
	end
	if check.maybe("check", options.check, "boolean", true) and own and not isLayer(self, own) then
		errors.fail(
			"'" .. source:name() .. "' was made for the layer '" .. own .. "'",
			"to use it all the same, give check = false"
		)
	end
	link(self, self, links, options)
end

---Reads a GPM file that links the cells of one of its spaces to those of another.
---@param self Environment
---@param options {file: File|string, name?: string, bidirect?: boolean} `bidirect` links the second back.
function weights.intoEnvironment(self, options)
	local source = file.source("file", check.options(options, ENVIRONMENT_KEYS).file)
	check.maybe("bidirect", options.bidirect, "boolean")
	local links, spaces = service.readWeights(source.filename), {}
	if #links.layers < 2 or stem(links.layers[1]) == stem(links.layers[2]) then
		errors.fail(
			"'" .. source:name() .. "' does not link two layers",
			"use loadNeighborhood() on its CellularSpace"
		)
	end
	for at, name in ipairs(links.layers) do
		for _, key in ipairs(order.keys(self)) do
			if object.kind(self[key]) == "CellularSpace" and isLayer(self[key], name) then
				spaces[at] = self[key]
			end
		end
		if not spaces[at] then
			errors.fail("the Environment has no CellularSpace of the layer '" .. name .. "'")
		end
	end
	link(spaces[1], spaces[2], links, options)
end

return weights
