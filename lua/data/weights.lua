-- `loadNeighborhood`: neighbourhoods from GAL, GWT and GPM files.

local check = require("base.check")
local display = require("base.display")
local file = require("system.file")
local object = require("base.object")
local order = require("base.order")
local report = require("base.report")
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
	return stem(name) == stem(layer or "") or stem(name) == stem(space.file or "")
end

---Finds the cells of a space by the attribute that the file names, by their own ids, or by `id`.
---@param space CellularSpace
---@param links table
---@param ids string[]
---@param source File
---@return fun(at: integer): Cell
local function finder(space, links, ids, source)
	local key, byKey = space.site_.noted[links.key] and links.key, {}
	for _, cell in ipairs(space.cells) do
		local id = cell[key or "id"]
		if id ~= nil then byKey[tostring(display.plain(id))] = cell end
	end
	-- Numbers in an `id` attribute and positions overlap, so one of the two must serve for all.
	local hasAll = true
	for _, id in ipairs(ids) do
		hasAll = hasAll and space:get(id) ~= nil
	end
	return function(at)
		local id = ids[at]
		local cell = (key or not hasAll and next(byKey)) and byKey[id]
			or not key and (hasAll or not next(byKey)) and space:get(id)
		if not cell then
			report.fail(
				string.format(
					"line %d of '%s' has the id '%s', which no cell has",
					links.lines[at],
					source:name(),
					id
				)
			)
		end
		return cell --[[@as Cell]]
	end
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
	local findCell, findNeighbor =
		finder(from, links, links.from, source), finder(to, links, links.to, source)
	local cells, neighbors = {}, {}
	for at = 1, #links.from do
		cells[at], neighbors[at] = findCell(at), findNeighbor(at)
	end
	connect(from, name, cells, neighbors, links.weights)
	if options.bidirect then connect(to, name, neighbors, cells, links.weights) end
end

local SPACE_KEYS, ENVIRONMENT_KEYS = check.set("file name check"), check.set("file name bidirect")

---Reads a neighbourhood among the cells of a space.
---@param self CellularSpace
---@param options {file: File|string, name?: string, check?: boolean} `check = false` accepts a file that names another layer.
function weights.intoSpace(self, options)
	local source = file.source("file", check.options(options, SPACE_KEYS).file)
	local links = service.readWeights(source.filename)
	local own, other = links.layers[1], links.layers[2]
	if other and stem(other) ~= stem(own) then
		report.fail(
			"'" .. source:name() .. "' links two layers",
			"use loadNeighborhood() on an Environment that holds both"
		)
	end
	if check.maybe("check", options.check, "boolean", true) and own and not isLayer(self, own) then
		report.fail(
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
		report.fail(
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
			report.fail("the Environment has no CellularSpace of the layer '" .. name .. "'")
		end
	end
	link(spaces[1], spaces[2], links, options)
end

return weights
