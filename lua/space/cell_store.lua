-- The store of a space: its cells by row, with their coordinates and neighbourhoods.
--
-- A model may reorder `cs.cells`, so all that the engine knows of a cell goes by its row here.
-- A cell that belongs to no space has a store of its own.

local column = require("store.column")
local errors = require("base.errors")
local native = require("base.native")
local object = require("base.object")
local past = require("space.past")
local store = require("store.store")

local handle = store.handle

local cellStore = {}

---The most cells in one space.
cellStore.MAX_CELLS = 100000000

---The fields of a cell that are not the modeller's attributes.
cellStore.BUILT_IN = past.BUILT_IN

---Cells that can be found by their coordinates: a store, or a Trajectory's index of its cells.
---@class Locator
---@field count integer
---@field handles table<integer, Cell>
---@field isWhole boolean
---@field grid Handle

---@class CellStore: Store, Locator, Pasts
---@field serial integer What the serial numbers of its cells count from.
---@field meta metatable That of the cells that it makes.
---@field class table What those cells inherit.
---@field instance? Cell
---@field topologies table<string, Topology> Neighbourhoods by name.
---@field placements table<string, any> Kept here by the floor that places agents.
---@field ids? Column The ids that a file gave.
---@field byId? table<string, Cell>
---@field origin? Origin The file that its cells came from.
---@field compilableTurns? number How many turns Lua has run on it since the last loop that could not be compiled.
---@field latestOrder? {cells: Cell[], rows?: Handle, hasOthers?: boolean} That of the latest compiled loop over a list.
---@field isTopDown? boolean Whether y grows downwards in pictures.

---@type MemberKind
local CELLS = {
	---@param self CellStore
	fields = function(self) return { "x", "y", self.pastColumns and "unsharedPast_" or nil } end,
	---@param self CellStore
	finish = function(self, cell, row)
		cell.x, cell.y = native.grid_x(self.grid, row), native.grid_y(self.grid, row)
		setmetatable(cell, self.meta)
	end,
	moved = past.moveToTables,
}

---@param count integer
---@param grid? Handle
---@param serial? integer Default: new numbers for as many cells as a space can have.
---@return CellStore
function cellStore.new(count, grid, serial)
	local self = store.new(count, CELLS) --[[@as CellStore]]
	self.grid = grid --[[@as Handle]]
	self.topologies, self.placements = {}, {}
	self.serial = serial or object.serial(cellStore.MAX_CELLS) - 1
	return self
end

---The store of a cell that belongs to no space.
---@param cell Cell
---@return CellStore
function cellStore.alone(cell)
	local self = cellStore.new(1, nil, 0)
	self.handles[1], self.isWhole, self.isPinned = cell, true, true
	return self
end

---The id of the cell in a row.
---@param self CellStore
---@param row integer
---@return string
function cellStore.id(self, row)
	local given, origin = self.handles[row] and rawget(self.handles[row], "id_"), self.origin
	if given or self.ids then return given or tostring(column.get(self.ids, row)) end
	-- As in TerraME, the rows of a raster or a vector file count from zero.
	return tostring(row - (origin and (origin.shapes or origin.width) and 1 or 0))
end

local REACH = 2 ^ 30

---@param coordinate number
---@return boolean
local function isOnGrid(coordinate) return coordinate % 1 == 0 and math.abs(coordinate) <= REACH end

---The cell at a point.
---@param locator Locator
---@param x number
---@param y number
---@return Cell?
function cellStore.find(locator, x, y)
	if isOnGrid(x) and isOnGrid(y) then
		return (
			handle(locator --[[@as Store]], native.grid_find(locator.grid, x, y))
		)
	end
end

---Lists one more cell, where all the others have their handles.
---@param locator Locator
---@param cell Cell
function cellStore.append(locator, cell)
	if not (isOnGrid(cell.x) and isOnGrid(cell.y)) then
		errors.fail(
			"a cell's x and y must be whole numbers within ±2^30, not " .. cell.x .. " and " .. cell.y
		)
	end
	native.grid_push(locator.grid, cell.x, cell.y)
	locator.count = locator.count + 1
	locator.handles[locator.count] = cell
end

---An index of some cells by their coordinates.
---@param cells Cell[]
---@return Locator
function cellStore.locator(cells)
	local locator = { count = 0, handles = {}, isWhole = true, grid = native.grid_new(0, 0) }
	for _, cell in ipairs(cells) do
		cellStore.append(locator, cell)
	end
	return locator
end

return cellStore
