-- A set of cells with coordinates.

local check = require("base.check")
local instance = require("space.instance")
local layer = require("space.layer")
local native = require("base.native")
local object = require("base.object")
local report = require("base.report")
local site = require("space.site")
local tableNew = require("table.new")
local trajectory = require("space.trajectory")

local integer, find = check.integer, site.find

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
		report.fail("the cell already belongs to a " .. object.kind(cell.parent))
	end
	if self:get(cell.x, cell.y) then
		report.fail("there is already a cell at (" .. cell.x .. ", " .. cell.y .. ")")
	end

	local home, neighborhoods = self.site_, cell.neighborhoods
	site.append(home, cell)
	rawset(cell, "site_", home)
	cell.index_, cell.parent = #home.cells, self
	table.insert(self.cells, cell)

	for name, neighborhood in pairs(neighborhoods) do
		layer.assign(cell, name, neighborhood)
	end
	for key in pairs(cell) do
		site.note(home, key)
	end
	for _, placement in pairs(home.placements) do
		native.occupancy_grow(placement.occupancy, #home.cells)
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

	if y ~= nil then report.warn("get() takes an id or two coordinates, not an id and a coordinate") end
	if not home.ids then
		home.ids = {}
		for _, cell in ipairs(home.cells) do
			home.ids[cell:getId()] = cell
		end
	end
	return home.ids[x]
end

---Makes the cells anew, as they were at the start.
function CellularSpace_:load()
	local width, height = self.xdim, self.ydim
	local cells = tableNew(width * height, 0)
	self.site_ = site.new(cells, native.grid_new(width, height))
	self.xMin, self.xMax, self.yMin, self.yMax = 0, width - 1, 0, height - 1

	local breed = instance.breed(self, self.instance)
	local make = instance.constructor(breed)
	for index = 1, width * height do
		local x = math.floor((index - 1) / height)
		cells[index] = make(x, index - 1 - x * height, index)
	end
	self.cells = table.move(cells, 1, #cells, 1, tableNew(#cells, 0))
	instance.start(self, breed)
end

local meta = object.metatable(CellularSpace_)
meta.__len = trajectory.count

---@class CellularSpaceOptions
---@field xdim integer The number of columns.
---@field ydim? integer The number of rows. Default: `xdim`.
---@field instance? Cell The attributes and functions that every cell starts with.
---@field [string] any Attributes of the space itself.

---Makes a rectangle of cells from (0, 0), listed by x, then y.
---
---    local forest = CellularSpace{xdim = 50, instance = Cell{cover = Random{tree = 0.6, bare = 0.4}}}
---    print(forest:cover().tree)
---@param options CellularSpaceOptions
---@return CellularSpace
function CellularSpace(options)
	local self = check.named(options)
	integer("xdim", check.required(self, "xdim", "number"), 1)
	check.misspelt(self, check.set("xdim ydim instance"))
	self.ydim = integer("ydim", self.ydim or self.xdim, 1)
	if self.xdim * self.ydim > site.MAX_CELLS then
		report.fail(
			string.format("%d x %d cells are more than the limit of 100 million", self.xdim, self.ydim)
		)
	end
	check.maybe("instance", self.instance, "Cell")

	self.serial_ = object.serial()
	setmetatable(self, meta):load()
	return self
end
