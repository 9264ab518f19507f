-- One named neighbourhood of all the cells of a site.
--
-- The engine packs the links of all cells into one array. A cell gets a Neighborhood
-- object only when the model asks for it, and leaves the packed array only when the
-- model changes that object or gives the cell another.

local check = require("base.check")
local errors = require("base.errors")
local native = require("base.native")
local neighborhood = require("space.neighborhood")
local stream = require("random.stream")
local tableNew = require("table.new")

local randomIndex = stream.index

local layer = {}

---@class Layer
---@field rows integer How many cells have packed links.
---@field links? Handle
---@field targets? Cell[] The cells that the links index.
---@field site? Site The site that lists `targets`, if one does.
---@field weights? Weights For each link. Nil shares a total of one among each cell's links.
---@field cells? Cell[] The target of each link. Lua reads this faster than native memory.
---@field starts? integer[] The position in `cells` of each row's first link.
---@field copies? table<integer, Neighborhood> Unchanged objects that the model has been given.
---@field own? table<integer, Neighborhood|fun(cell: Cell): Neighborhood> What replaces packed links.

---@param self Layer
---@return Cell[]
local function resolve(self)
	local links, targets = self.links, self.targets --[[@as Cell[] ]]
	local starts = tableNew(self.rows + 1, 0)
	for row = 1, self.rows + 1 do
		starts[row] = native.adjacency_start(links, row)
	end
	local cells = tableNew(starts[self.rows + 1], 0)
	for link = 1, starts[self.rows + 1] - 1 do
		cells[link] = targets[native.adjacency_target(links, link)]
	end
	-- Snapshots leave both out, since they follow from the links.
	cells.transient_, starts.transient_ = true, true
	self.cells, self.starts = cells, starts
	return cells
end

---@param self Layer
---@param row integer
---@return Cell[] cells
---@return integer first
---@return integer last
---@return Weights weights
local function packed(self, row)
	local cells = self.cells or resolve(self)
	local first, after = self.starts[row], self.starts[row + 1]
	return cells, first, after - 1, self.weights or (1 / (after - first))
end

---A new Neighborhood with the packed links of one row.
---@param self Layer
---@param row integer
---@return Neighborhood
function layer.copy(self, row)
	local cells, first, last, weights = packed(self, row)
	if type(weights) == "table" then weights = table.move(weights, first, last, 1, {}) end
	return neighborhood.of(table.move(cells, first, last, 1, tableNew(last - first + 1, 0)), weights)
end

---Gives a cell a neighbourhood of its own.
---@param cell Cell
---@param name string
---@param own Neighborhood|fun(cell: Cell): Neighborhood
function layer.assign(cell, name, own)
	local layers = cell.site_.layers
	layers[name] = layers[name] or { rows = 0 }
	layers[name].own = layers[name].own or {}
	layers[name].own[cell.index_] = own
end

---Whether a cell's neighbours are still the packed ones.
---@param self Layer?
---@param row integer
---@return boolean
local function isPacked(self, row)
	return self ~= nil and row <= self.rows and not (self.own and self.own[row])
end
layer.isPacked = isPacked

---@param cell Cell
---@param name string
---@return boolean
function layer.has(cell, name)
	local self = cell.site_.layers[name]
	return self ~= nil and (cell.index_ <= self.rows or self.own ~= nil and self.own[cell.index_] ~= nil)
end

---@param copy Neighborhood|table
local function detach(copy)
	local self, row = copy.layer_, copy.row_
	self.own = self.own or {}
	self.own[row] = self.own[row] or copy
	copy.detach_ = nil
end

---A cell's neighbourhood as it is stored: an object, or the function that makes one.
---@param cell Cell
---@param name string
---@return Neighborhood|function|nil
function layer.stored(cell, name)
	local self, row = cell.site_.layers[name], cell.index_
	if not isPacked(self, row) then return self and self.own and self.own[row] end

	self.copies = self.copies or {}
	if not self.copies[row] then
		local copy = layer.copy(self, row) --[[@as table]]
		copy.layer_, copy.row_, copy.detach_ = self, row, detach
		self.copies[row] = copy
	end
	return self.copies[row]
end

---@param cell Cell
---@param name string
---@return Neighborhood?
function layer.neighborhood(cell, name)
	local stored = layer.stored(cell, name)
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
	local self, row = cell.site_.layers[name], cell.index_
	if isPacked(self, row) then return packed(self, row) end

	local own = layer.neighborhood(cell, name)
	if not own and name == "1" then
		errors.fail("the cell has no neighborhood", "call createNeighborhood() on its CellularSpace first")
	elseif not own then
		errors.fail(
			"the cell has no neighborhood named '" .. name .. "'",
			errors.suggest(name, cell.site_.layers)
		)
	end
	---@cast own Neighborhood
	local cells = check.is("neighborhood", own, "Neighborhood"):settle_()
	return cells, 1, #cells, own.weights_
end
layer.neighbors = neighbors

---One of a cell's neighbours, at random.
---@param cell Cell
---@param name string
---@return Cell
function layer.sample(cell, name)
	local cells, first, last = neighbors(cell, name)
	if last < first then errors.fail("cannot sample an empty Neighborhood") end
	return cells[first - 1 + randomIndex(last - first + 1)]
end

return layer
