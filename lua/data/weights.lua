-- `loadNeighborhood`: neighbourhoods from GAL, GWT and GPM files.

local cellIds = require("data.cell_ids")
local check = require("base.check")
local errors = require("base.errors")
local file = require("system.file")
local layout = require("space.layout")
local native = require("base.native")
local object = require("base.object")
local order = require("base.order")
local service = require("base.service")
local tableNew = require("table.new")
local topology = require("space.topology")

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

---The links of a file, as three lists of one length.
---@class FoundLinks
---@field from integer[] Rows of one space.
---@field to integer[] Rows of the same or another.
---@field weights number[]

---Gives every cell of `from` its links, in the order of the file.
---@param from CellularSpace
---@param to CellularSpace
---@param name string
---@param found FoundLinks
local function connect(from, to, name, found)
	-- Groups the links by row, as linked lists: `firsts` has each row's first link, and `nexts` the one
	-- after each link.
	local count = layout.count(from)
	local firsts, nexts = tableNew(count, 0), tableNew(#found.from, 0)
	for at = #found.from, 1, -1 do
		nexts[at], firsts[found.from[at]] = firsts[found.from[at]], at
	end

	local links, values, linkedFrom = native.adjacency_new(), tableNew(#found.from, 0), tableNew(count, 0)
	for row = 1, count do
		local at = firsts[row]
		while at do
			if linkedFrom[found.to[at]] == row then
				errors.fail("the Cell is already in this Neighborhood")
			end
			native.adjacency_push(links, found.to[at])
			linkedFrom[found.to[at]], values[#values + 1], at = row, found.weights[at], nexts[at]
		end
		native.adjacency_end_row(links)
	end
	topology.install(from.store_, name, links, values, to.store_)
end

---@param from CellularSpace
---@param to CellularSpace
---@param links table
---@param options table
local function link(from, to, links, options)
	local name, source = check.maybe("name", options.name, "string", "1"), file.source("file", options.file)
	local idSource = { links = links, source = source, key = cellIds.checkKey(options.key) }
	local findCell =
		cellIds.finder(from, idSource, { links.from, links.islands, from == to and links.to or nil })
	local findNeighbor = from == to and findCell or cellIds.finder(to, idSource, { links.to })
	local cells, neighbors = {}, {}
	for at, line in ipairs(links.lines) do
		cells[at], neighbors[at] = findCell(links.from[at], line), findNeighbor(links.to[at], line)
	end
	connect(from, to, name, { from = cells, to = neighbors, weights = links.weights })
	if options.bidirect then
		connect(to, from, name, { from = neighbors, to = cells, weights = links.weights })
	end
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
