-- A set of cells with coordinates.

local check = require("base.check")
local errors = require("base.errors")
local instance = require("space.instance")
local layer = require("space.layer")
local memory = require("base.memory")
local native = require("base.native")
local object = require("base.object")
local order = require("base.order")
local placement = require("agents.placement")
local site = require("space.site")
local stream = require("random.stream")
local tableNew = require("table.new")
local trajectory = require("space.trajectory")

local integer, find = check.integer, site.find

---What the smallest cell takes.
local LEAST_BYTES = 176

---Cells, with a summary function for each attribute of the instance. `#space` is their number.
---@class CellularSpace: Cells
---@field xdim integer
---@field ydim integer
---@field xMin integer
---@field xMax integer
---@field yMin integer
---@field yMax integer
---@field instance? Cell
---@field site_ Site
CellularSpace_ = object.extend({ type_ = "CellularSpace" }, trajectory.shared)

---@return Site
function CellularSpace_:locator_() return self.site_ end

---Adds a cell at free coordinates.
---@param cell Cell
function CellularSpace_:add(cell)
	if check.is(1, cell, "Cell").parent then
		errors.fail("the cell already belongs to a " .. object.kind(cell.parent))
	end
	if self:get(cell.x, cell.y) then
		errors.fail("there is already a cell at (" .. cell.x .. ", " .. cell.y .. ")")
	end

	local home, neighborhoods = self.site_, cell.neighborhoods
	site.append(home, cell)
	rawset(cell, "site_", home)
	cell.index_, cell.parent = #home.cells, self
	table.insert(self.cells, cell)

	for name, neighborhood in pairs(neighborhoods) do
		layer.assign(cell, name, neighborhood)
	end
	for _, key in ipairs(order.keys(cell)) do
		site.note(home, key)
	end
	for _, record in pairs(home.placements) do
		native.occupancy_grow(record.occupancy, #home.cells)
	end
	if home.ids then home.ids[cell:getId()] = cell end
	home.filledBy = nil
	self.xMin, self.xMax = math.min(self.xMin, cell.x), math.max(self.xMax, cell.x)
	self.yMin, self.yMax = math.min(self.yMin, cell.y), math.max(self.yMax, cell.y)
end

---The cell at some coordinates, or the one with an id.
---@param x integer|string
---@param y? integer
---@return Cell?
function CellularSpace_:get(x, y)
	local home = self.site_
	if type(x) ~= "string" then return (find(home, integer(1, x), integer(2, y))) end

	if y ~= nil then errors.warn("get() takes an id or two coordinates, not an id and a coordinate") end
	if not home.ids then
		home.ids = {}
		for _, cell in ipairs(home.cells) do
			home.ids[cell:getId()] = cell
		end
	end
	return home.ids[x]
end

---One of the cells that hold no agent, at random; nil if there is none.
---@param name? string The placement. Default: `"placement"`.
---@return Cell?
function CellularSpace_:sampleEmpty(name)
	local cells = self.site_.cells
	return cells[native.occupancy_vacancy(
		placement.of(cells[1], placement.name(1, name)).occupancy,
		stream.main
	)]
end

---@param self CellularSpace
---@return Breed
local function fillRectangle(self)
	local width, height = self.xdim, self.ydim
	memory.need(LEAST_BYTES * width * height)
	local cells = tableNew(width * height, 0)
	self.site_ = site.new(cells, native.grid_new(width, height))
	self.xMin, self.xMax, self.yMin, self.yMax = 0, width - 1, 0, height - 1

	local breed = instance.breed(self, self.instance)
	local make = instance.constructor(breed)
	for index = 1, width * height do
		local x = math.floor((index - 1) / height)
		cells[index] = make(x, index - 1 - x * height, index)
	end
	return breed
end

---@param self CellularSpace
---@return Breed
local function fillFromFile(self)
	local sheet = require("data.cells").read(self)
	local home = site.new(tableNew(sheet.rows, 0), native.grid_new(0, 0))
	self.site_, home.origin, home.isTopDown = home, sheet, sheet.isTopDown

	-- As in TerraME, the bounds of a vector file or a raster include the origin.
	local bound = (sheet.shapes or sheet.width) and 0 or math.huge
	local xMin, xMax, yMin, yMax = bound, -bound, bound, -bound
	local breed = instance.breed(self, self.instance, sheet.names)
	local make = instance.constructor(breed, sheet)
	for index = 1, sheet.rows do
		local x, y = sheet.x[index], sheet.y[index]
		if not sheet.width and find(home, x, y) then
			local text = "two rows of '%s' are at (%d, %d)"
			local complain = sheet.shapes and errors.warn or errors.fail
			if not (sheet.shapes and self.overlaps_) then
				complain(text:format(sheet.file:name(), x, y), "name other attributes with 'xy'")
			end
			self.overlaps_ = true
		end
		site.append(home, make(x, y, index))
		if sheet.ids then rawset(home.cells[index], "id_", tostring(sheet.ids[index])) end
		xMin, xMax, yMin, yMax = math.min(xMin, x), math.max(xMax, x), math.min(yMin, y), math.max(yMax, y)
	end
	self.xMin, self.xMax, self.yMin, self.yMax = xMin + 0, xMax + 0, yMin + 0, yMax + 0
	self.xdim, self.ydim = xMax - xMin + 1, yMax - yMin + 1
	sheet.columns, sheet.x, sheet.y, sheet.ids = nil, nil, nil, nil
	return breed
end

---@param self table
---@return boolean
local function hasFile(self)
	return (self.file or self.directory or self.layer or self.project or self.raster) ~= nil
end

---Makes the cells anew, as they were at the start.
function CellularSpace_:load()
	memory.reclaim()
	local breed = (hasFile(self) and fillFromFile or fillRectangle)(self)
	local cells = self.site_.cells
	self.cells = table.move(cells, 1, #cells, 1, tableNew(#cells, 0))
	instance.start(self, breed)
end

---Reads a neighbourhood from a GAL, GWT or GPM file.
---@param options {file: File|string, name?: string, check?: boolean}
function CellularSpace_:loadNeighborhood(options) require("data.weights").intoSpace(self, options) end

local meta = object.metatable(CellularSpace_)
meta.__len = trajectory.count

---@param self CellularSpace
function meta.restored_(self)
	for name in pairs(self.site_.placements) do
		require("agents.views")(name)
	end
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
	if self.xdim * self.ydim > site.MAX_CELLS then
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
