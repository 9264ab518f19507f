-- One named neighbourhood of all the cells of a store.
--
-- The engine packs the links of all cells into one array. A cell gets a Neighborhood
-- object only when the model asks for it, and leaves the packed array only when the
-- model changes that object or gives the cell another.

local check = require("base.check")
local errors = require("base.errors")
local memory = require("base.memory")
local native = require("base.native")
local neighborhood = require("space.neighborhood")
local store = require("store.store")
local stream = require("random.stream")
local tableNew = require("table.new")

local randomIndex = stream.index

local topology = {}

---@class Topology
---@field rows integer How many cells have packed links.
---@field links? Handle
---@field target? Locator|CellStore The cells that the links lead to.
---@field weights? Weights For each link. Nil shares a total of one among each cell's links.
---@field cells? Cell[] The target of each link. Lua reads this faster than native memory.
---@field starts? integer[] The position in `cells` of each row's first link.
---@field copies? table<integer, Neighborhood> Unchanged objects that the model has been given.
---@field own? table<integer, Neighborhood|fun(cell: Cell): Neighborhood> What replaces packed links.

---The length of the longest Lua array.
local MAX_MIRRORED = 2 ^ 27

---Lists the targets of all links, if they all have handles and there is room.
---@param self Topology
---@return Cell[]?
local function mirror(self)
	local links, target = self.links, self.target --[[@as Locator]]
	local total = native.neighbors_total(links)
	if not target.isWhole or total >= MAX_MIRRORED or not memory.hasRoom(8 * total) then return nil end
	local cells, starts, count, handles = tableNew(total, 0), tableNew(self.rows + 1, 0), 0, target.handles
	for row = 1, self.rows do
		starts[row] = count + 1
		for at = 1, native.neighbors_count(links, row) do
			count = count + 1
			cells[count] = handles[native.neighbors_get(links, row, at)]
		end
	end
	self.cells, self.starts, starts[self.rows + 1] = cells, starts, count + 1
	return cells
end

---The links of one row, in new lists.
---@param self Topology
---@param row integer
---@return Cell[] cells
---@return integer first
---@return integer last
---@return Weights weights
local function listed(self, row)
	local cells, count, weights = {}, native.neighbors_count(self.links, row), self.weights
	for at = 1, count do
		cells[at] = store.handle(self.target --[[@as Store]], native.neighbors_get(self.links, row, at))
	end
	if type(weights) == "table" then
		local first = native.neighbors_start(self.links, row)
		weights = table.move(weights, first, first + count - 1, 1, {})
	end
	return cells, 1, count, weights or (1 / count)
end

---@param self Topology
---@param row integer
---@return Cell[] cells
---@return integer first
---@return integer last
---@return Weights weights
local function packed(self, row)
	local cells = self.cells or mirror(self)
	if not cells then return listed(self, row) end
	local first, after = self.starts[row], self.starts[row + 1]
	return cells, first, after - 1, self.weights or (1 / (after - first))
end

---A new Neighborhood with the packed links of one row.
---@param self Topology
---@param row integer
---@return Neighborhood
function topology.copy(self, row)
	local cells, first, last, weights = packed(self, row)
	if type(weights) == "table" then weights = table.move(weights, first, last, 1, {}) end
	return neighborhood.of(table.move(cells, first, last, 1, tableNew(last - first + 1, 0)), weights)
end

---Gives a cell a neighbourhood of its own.
---@param cell Cell
---@param name string
---@param own Neighborhood|fun(cell: Cell): Neighborhood
function topology.assign(cell, name, own)
	local topologies = cell.store_.topologies
	topologies[name] = topologies[name] or { rows = 0 }
	topologies[name].own = topologies[name].own or {}
	topologies[name].own[cell.index_] = own
end

---Gives every cell of a store a neighbourhood, in place of any that has its name.
---@param home CellStore
---@param name string
---@param rows Handle The engine's list of targets for each cell, which this empties.
---@param weights number[] One for each link.
---@param target CellStore
function topology.install(home, name, rows, weights, target)
	home.topologies[name] =
		{ rows = home.count, links = native.neighbors_listed(rows), target = target, weights = weights }
end

---Whether a cell's neighbours are still the packed ones.
---@param self Topology?
---@param row integer
---@return boolean
local function isPacked(self, row)
	return self ~= nil and row <= self.rows and not (self.own and self.own[row])
end
topology.isPacked = isPacked

---Whether the cell in a row has a neighbourhood.
---@param home CellStore
---@param row integer
---@param name string
---@return boolean
function topology.has(home, row, name)
	local self = home.topologies[name]
	return self ~= nil and (row <= self.rows or self.own ~= nil and self.own[row] ~= nil)
end

---A cell's neighbourhood as it is stored: an object, or the function that makes one.
---@param cell Cell
---@param name string
---@return Neighborhood|function|nil
function topology.stored(cell, name)
	local self, row = cell.store_.topologies[name], cell.index_
	if not isPacked(self, row) then return self and self.own and self.own[row] end

	self.copies = self.copies or {}
	if not self.copies[row] then
		local copy = topology.copy(self, row) --[[@as table]]
		copy.topology_, copy.topologyRow_ = self, row
		self.copies[row] = copy
	end
	return self.copies[row]
end

---@param cell Cell
---@param name string
---@return Neighborhood?
function topology.neighborhood(cell, name)
	local stored = topology.stored(cell, name)
	if type(stored) == "function" then return (stored(cell)) end
	return stored
end

---A cell's neighbours, as a stretch of a list. Places in it may hold `false` later on.
---@param cell Cell
---@param name string
---@return Cell[] cells
---@return integer first
---@return integer last
---@return Weights weights
local function neighbors(cell, name)
	local self, row = cell.store_.topologies[name], cell.index_
	if isPacked(self, row) then return packed(self, row) end

	local own = topology.neighborhood(cell, name)
	if not own and name == "1" then
		errors.fail("the cell has no neighborhood", "call createNeighborhood() on its CellularSpace first")
	elseif not own then
		errors.fail(
			"the cell has no neighborhood named '" .. name .. "'",
			errors.suggest(name, cell.store_.topologies)
		)
	end
	---@cast own Neighborhood
	local cells, weights = check.is("neighborhood", own, "Neighborhood"):settle_()
	return cells, 1, #cells, weights
end
topology.neighbors = neighbors

---One of a cell's neighbours, at random.
---@param cell Cell
---@param name string
---@return Cell
function topology.sample(cell, name)
	local cells, first, last = neighbors(cell, name)
	if last < first then errors.fail("cannot sample an empty Neighborhood") end
	return cells[first - 1 + randomIndex(last - first + 1)]
end

return topology
