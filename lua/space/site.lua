-- The private record of a space: its cells by index, and what is stored for them.
--
-- A model may reorder `cs.cells`, so everything native refers to this list instead.
-- A cell that belongs to no space has a site of its own.

local errors = require("base.errors")
local native = require("base.native")
local object = require("base.object")

local site = {}

---The most cells in one space.
site.MAX_CELLS = 100000000

---The fields of a cell that are not the modeller's attributes.
site.BUILT_IN = { x = true, y = true, past = true, parent = true, geom = true }

---Cells that can be found by their coordinates.
---@class Locator
---@field cells Cell[]
---@field grid Handle

---@class Site: Locator
---@field serial_ integer What the serial numbers of its cells count from.
---@field layers table<string, Layer> Neighbourhoods by name.
---@field placements table<string, Placement>
---@field attributes any[] Every attribute that any of its cells has had.
---@field noted table<any, true>
---@field filledBy? Copier What made the `past` of every cell, while that is known.
---@field markings? table What `space.counting` has marked since then: how often, of how many cells, and by attribute.
---@field ids? table<string, Cell>
---@field origin? Origin The file that its cells came from.
---@field isTopDown? boolean Whether y grows downwards in pictures.

---@param cells Cell[]
---@param grid? Handle
---@return Site
function site.new(cells, grid)
	return {
		cells = cells,
		grid = grid,
		serial_ = grid and object.serial(site.MAX_CELLS) - 1 or 0,
		layers = {},
		placements = {},
		attributes = {},
		noted = {},
	}
end

---Records that some cell has an attribute.
---@param self Site
---@param key any
function site.note(self, key)
	if self.noted[key] then return end
	self.noted[key] = true
	if not (site.BUILT_IN[key] or object.isPrivate(key)) then table.insert(self.attributes, key) end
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
function site.find(locator, x, y)
	if isOnGrid(x) and isOnGrid(y) then return locator.cells[native.grid_find(locator.grid, x, y)] end
end

---Lists one more cell.
---@param locator Locator
---@param cell Cell
function site.append(locator, cell)
	if not (isOnGrid(cell.x) and isOnGrid(cell.y)) then
		errors.fail(
			"a cell's x and y must be whole numbers within ±2^30, not " .. cell.x .. " and " .. cell.y
		)
	end
	native.grid_push(locator.grid, cell.x, cell.y)
	locator.cells[#locator.cells + 1] = cell
end

return site
