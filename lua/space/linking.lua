-- Works out the links that a strategy of `createNeighborhood` describes.

local check = require("base.check")
local errors = require("base.errors")
local forms = require("base.forms")
local loopCopies = require("base.loop_copies")
local memory = require("base.memory")
local native = require("base.native")
local object = require("base.object")
local store = require("store.store")
local topology = require("space.topology")

local needs = ... ---@type SpaceNeeds

local linking = {}

---@class LinkRule
---@field window? [integer, integer, integer, boolean, boolean] Its shape, its reach along x and y, whether it has its centre, and whether it wraps.
---@field corners? boolean Set if the candidates are the cells whose shapes touch. With neither, all cells are.
---@field shares? boolean Whether the weights of a cell's links add up to one.
---@field filter? function
---@field weight? function
---@field space? CellularSpace Where the neighbours are, if that is another space.

---A rule between two sets of cells.
---@class Linking: LinkRule
---@field source Locator
---@field target Locator
---@field candidates? Handle The links before any filter.
---@field targetCount? integer The number of targets when the candidates were found.

local function refuseSize() errors.fail("a neighborhood cannot have more than 134 million links in all") end

---@param self Linking
---@return Handle?
local function findCandidates(self)
	local source, window = self.source, self.window
	---@cast source CellStore
	if self.corners ~= nil then
		if not (source.origin and source.origin.shapes and source.origin.rows == source.count) then
			errors.fail("strategy 'borders' needs a whole CellularSpace from a Shapefile or GeoJSON")
		end
		return (native.neighbors_listed(needs.borders(source.origin, self.corners)))
	end
	if not window then return nil end
	memory.need(native.neighbors_bytes(source.grid, self.target.grid, window[2], window[3]))
	return (native.neighbors_within(source.grid, self.target.grid, unpack(window)) or refuseSize())
end

---@param locator Locator|CellStore
---@return Cell[]
local function cellsOf(locator)
	return locator.kind and store.handles(locator --[[@as Store]]) or locator.handles
end

---Applies a rule's filter and weight to the candidates of some rows.
local refinerFor = loopCopies(function()
	return function(self, firstRow, lastRow)
		local filter, weigh, candidates = self.filter, self.weight, self.candidates
		local cells, targets = cellsOf(self.source), cellsOf(self.target)
		local links, weights, count = native.adjacency_new(), weigh and {}, 0
		for row = firstRow, lastRow do
			local cell = cells[row]
			for at = 1, candidates and native.neighbors_count(candidates, row) or #targets do
				local target = candidates and native.neighbors_get(candidates, row, at) or at
				if not filter or filter(cell, targets[target]) then
					count = count + 1
					if not native.adjacency_push(links, target) then refuseSize() end
					if weigh then
						weights[count] = check.maybe("weight", weigh(cell, targets[target]), "number", 1)
					end
				end
			end
			native.adjacency_end_row(links)
		end
		return native.neighbors_listed(links), weights
	end
end)

---@param self Linking
---@param row? integer Only this cell.
---@return Topology
local function pack(self, row)
	if self.targetCount ~= self.target.count then
		self.candidates, self.targetCount = findCandidates(self), self.target.count
	end
	local rows, links, weights = row and 1 or self.source.count, self.candidates, nil
	if row or self.filter or self.weight then
		links, weights = refinerFor(self.filter or self.weight or "none")(self, row or 1, row or rows)
	end
	return {
		rows = rows,
		links = links,
		target = self.target,
		weights = weights or not self.shares and 1 or nil,
	}
end

---A function that works out one cell's neighbourhood each time it is called.
---@param self Linking
---@param row integer
---@return fun(): Neighborhood
function linking.onDemand(self, row)
	local recipe = forms.recipe("NeighborhoodOnDemand", { rule = self, row = row })
	return function() return (topology.copy(pack(recipe.rule, recipe.row), 1)) end
end

---Gives each cell of a collection its neighbours in another, or in the same.
---@param rule LinkRule
---@param from CellularSpace|Trajectory
---@param to CellularSpace|Trajectory
---@param name string
---@param inMemory boolean
function linking.connect(rule, from, to, name, inMemory)
	local self = object.extend({ source = from:locator_(), target = to:locator_() }, rule) --[[@as Linking]]
	local packed = inMemory and pack(self)
	if packed and object.kind(from) == "CellularSpace" then
		from.store_.topologies[name] = packed
		return
	end
	for row, cell in ipairs(cellsOf(self.source)) do
		topology.assign(cell, name, packed and topology.copy(packed, row) or linking.onDemand(self, row))
	end
end

return linking
