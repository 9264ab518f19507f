-- A set of cells with coordinates.

local cellStore = require("space.cell_store")
local check = require("base.check")
local errors = require("base.errors")
local homes = require("store.homes")
local instance = require("space.instance")
local layout = require("space.layout")
local memory = require("base.memory")
local native = require("base.native")
local object = require("base.object")
local order = require("base.order")
local store = require("store.store")
local tableNew = require("table.new")
local topology = require("space.topology")
local trajectory = require("space.trajectory")

local needs = ... ---@type SpaceNeeds

local integer, find, rawget = check.integer, cellStore.find, rawget

---Cells, with a summary function for each attribute of the instance. `#space` is their number.
---@class CellularSpace: Cells
---@field xdim integer
---@field ydim integer
---@field xMin integer
---@field xMax integer
---@field yMin integer
---@field yMax integer
---@field instance? Cell
---@field store_ CellStore
CellularSpace_ = object.extend({ type_ = "CellularSpace" }, trajectory.shared)

---@return Locator
function CellularSpace_:locator_() return self.store_ end

-- A space has the field `cells` only once the model has asked for it. From then on that list
-- says which cells it has and in what order, since the model may change it.

---@return Cell[]
function CellularSpace_:memberList_() return rawget(self, "cells") or store.handles(self.store_) end

---@param position integer
---@return Cell
function CellularSpace_:at_(position)
	local cells = rawget(self, "cells")
	return cells and cells[position] or store.handle(self.store_, position)
end

---@param name any
---@return Column?
function CellularSpace_:column_(name)
	local home, cells = self.store_, rawget(self, "cells")
	if cells and not (home.columns[name] and layout.isInOrder(home, cells)) then return nil end
	return (layout.column(home, name))
end

---@param self CellularSpace
---@return Cell[]
local function listCells(self)
	local cells = store.handles(self.store_)
	return rawset(self, "cells", table.move(cells, 1, #cells, 1, tableNew(#cells, 0))).cells
end

---Adds a cell at free coordinates.
---@param cell Cell
function CellularSpace_:add(cell)
	if check.is(1, cell, "Cell").parent then
		errors.fail("the cell already belongs to a " .. object.kind(cell.parent))
	end
	if self:get(cell.x, cell.y) then
		errors.fail("there is already a cell at (" .. cell.x .. ", " .. cell.y .. ")")
	end

	local home, neighborhoods, listed = self.store_, cell.neighborhoods, rawget(self, "cells")
	-- The newcomer keeps its own metatable, which knows of no columns.
	homes.pin(home)
	cellStore.append(home, cell)
	for key, value in pairs({ store_ = home, index_ = home.count, parent = self }) do
		rawset(cell, key, value)
	end
	if listed then table.insert(listed, cell) end

	for name, neighborhood in pairs(neighborhoods) do
		topology.assign(cell, name, neighborhood)
	end
	for _, key in ipairs(order.keys(cell)) do
		if not cellStore.BUILT_IN[key] then store.note(home, key) end
	end
	if home.byId then home.byId[cell:getId()] = cell end
	home.filledBy, home.hasSharedPast = nil, home.hasSharedPast or rawget(cell, "past") ~= nil
	self.xMin, self.xMax = math.min(self.xMin, cell.x), math.max(self.xMax, cell.x)
	self.yMin, self.yMax = math.min(self.yMin, cell.y), math.max(self.yMax, cell.y)
end

---The cell at some coordinates, or the one with an id.
---@param x integer|string
---@param y? integer
---@return Cell?
function CellularSpace_:get(x, y)
	local home = self.store_
	if type(x) ~= "string" then return (find(home, integer(1, x), integer(2, y))) end

	if y ~= nil then errors.warn("get() takes an id or two coordinates, not an id and a coordinate") end
	if not home.byId then
		local byId = {}
		for _, cell in ipairs(store.handles(home)) do
			byId[cell:getId()] = cell
		end
		home.byId = byId
	end
	return home.byId[x]
end

---@param self CellularSpace
local function fillRectangle(self)
	local width, height = self.xdim, self.ydim
	self.store_ = cellStore.new(width * height, native.grid_new(width, height))
	self.xMin, self.xMax, self.yMin, self.yMax = 0, width - 1, 0, height - 1
end

---@param self CellularSpace
local function fillFromFile(self)
	local read = needs.readCells(self)
	local grid, origin = native.grid_of(read.x.handle, read.y.handle), read.origin
	if not grid then errors.fail("a cell's x and y must be whole numbers within ±2^30") end
	local repeated = native.grid_first_repeat(grid)
	if repeated > 0 and not origin.width and not rawget(self, "overlaps_") then
		local text = "two rows of '%s' are at (%d, %d)"
		local complain = origin.shapes and errors.warn or errors.fail
		complain(
			text:format(origin.file:name(), native.grid_x(grid, repeated), native.grid_y(grid, repeated)),
			"name other attributes with 'xy'"
		)
		self.overlaps_ = true
	end

	local home = cellStore.new(read.rows, grid)
	self.store_, home.origin, home.isTopDown, home.ids = home, read.origin, read.isTopDown, read.ids
	for at, name in ipairs(read.names) do
		store.define(home, name, read.columns[at])
	end

	local bounds = native.buffer(4)
	native.grid_bounds(grid, bounds)
	self.xMin, self.xMax, self.yMin, self.yMax = bounds[1], bounds[2], bounds[3], bounds[4]
	-- As in TerraME, the bounds of a vector file or a raster include the origin.
	if origin.shapes or origin.width then
		self.xMin, self.xMax = math.min(self.xMin, 0), math.max(self.xMax, 0)
		self.yMin, self.yMax = math.min(self.yMin, 0), math.max(self.yMax, 0)
	end
	self.xdim, self.ydim = self.xMax - self.xMin + 1, self.yMax - self.yMin + 1
end

---@param self table
---@return boolean
local function hasFile(self)
	return (self.file or self.directory or self.layer or self.project or self.raster) ~= nil
end

---Makes the cells anew, as they were at the start.
function CellularSpace_:load()
	memory.reclaim()
	if hasFile(self) then
		fillFromFile(self)
	else
		fillRectangle(self)
	end
	self.cells = nil
	instance.start(self)
end

---Reads a neighbourhood from a GAL, GWT or GPM file.
---@param options {file: File|string, name?: string, check?: boolean}
function CellularSpace_:loadNeighborhood(options) needs.readNeighborhood(self, options) end

local meta = object.metatable(CellularSpace_, { cells = listCells })

---@param self CellularSpace
---@return integer
function meta.__len(self)
	local cells = rawget(self, "cells")
	return cells and #cells or self.store_.count
end

---@param self CellularSpace
---@return string[]
function meta.hiddenKeys_(self) return { not rawget(self, "cells") and "cells" or nil } end

---@param self CellularSpace
---@param key any
---@param isGlance? boolean
---@return table?
function meta.hidden_(self, key, isGlance)
	return key == "cells" and (isGlance and {} or listCells(self)) or nil
end

---@param self CellularSpace
function meta.pin_(self)
	if not rawget(self, "cells") then listCells(self) end
end

local SIZE_KEYS = { xdim = "number", ydim = "number", instance = "Cell" }
local FILE_KEYS = {
	attrname = "string",
	decimal = "string",
	encoding = "string",
	geometry = "boolean",
	header = "boolean",
	instance = "Cell",
	missing = "number",
	scaled = "boolean",
	variable = "string",
	zero = "string",
}

---@param self table
local function checkSize(self)
	integer("xdim", check.required(self, "xdim", "number"), 1)
	check.misspelt(self, SIZE_KEYS)
	self.ydim, self.source = integer("ydim", self.ydim or self.xdim, 1), self.source or "virtual"
	if self.xdim * self.ydim > cellStore.MAX_CELLS then
		errors.fail(
			string.format("%d x %d cells are more than the limit of 100 million", self.xdim, self.ydim)
		)
	end
end

---@class CellularSpaceOptions: ReadOptions
---@field xdim? integer The number of columns of a space without a file.
---@field ydim? integer The number of rows. Default: `xdim`.
---@field file? File|string A `.csv`, `.shp`, `.geojson`, `.tif`, `.asc`, `.nc` or `.pgm` file.
---@field directory? Directory|string GeoTIFFs of one size, each an attribute.
---@field project? Project|File|string
---@field layer? Layer|string
---@field xy? string[]|fun(row: table): integer, integer The attributes with the coordinates. Default: `col` and `row`, or `x` and `y`.
---@field zero? "top"|"bottom" `"bottom"` turns the rows over. It is the default for `col` and `row`.
---@field as? table<string, string> The file's names by the names that cells get.
---@field missing? number What stands for a missing value.
---@field attrname? string The name of a raster's one attribute.
---@field geometry? boolean False leaves `cell.geom` out.
---@field instance? Cell The attributes and functions that every cell starts with.
---@field [string] any Attributes of the space itself.

---Makes the cells of a file, or a rectangle of cells from (0, 0), listed by x, then y.
---
---    local forest = CellularSpace{xdim = 50, instance = Cell{cover = Random{tree = 0.6, bare = 0.4}}}
---    print(forest:cover().tree)
---@param options CellularSpaceOptions
---@return CellularSpace
function CellularSpace(options)
	local self = check.named(options)
	if hasFile(self) then
		if self.xdim or self.ydim then errors.fail("give 'xdim' or a file, not both") end
		check.misspelt(self, FILE_KEYS)
		check.maybe("geometry", self.geometry, "boolean")
	else
		checkSize(self)
	end
	check.maybe("instance", self.instance, "Cell")

	self.serial_ = object.serial()
	setmetatable(self, meta):load()
	return self
end

return { metatable = meta }
