-- The area that a Map covers.
--
-- It is divided into places, which count from zero: the pixels of a raster, in lines from the
-- top, or else the shapes of a vector file.

local columns = require("data.columns")
local errors = require("base.errors")
local lattice = require("data.lattice")
local layout = require("space.layout")
local object = require("base.object")
local service = require("base.service")

local mapArea = {}

---A larger Raster is drawn from every second cell, or third, and so on.
local MAX_SIDE = 1500

---A space with more cells than this is thinned out in the same way.
local MAX_CELLS = 4096 ^ 2

local MAX_PLACES = 2e8

---The agents of a ContinuousSpace are drawn on a square with this many places each way.
mapArea.FINE = 1000

---@class MapArea
---@field width? integer In places, unless they are shapes.
---@field height? integer
---@field shapes? userdata
---@field step? integer The cells from one place to the next, if it is drawn from a sample.
---@field space? CellularSpace
---@field cells? integer How many cells the space had when the Map was made. Later ones have no place.
---@field count integer The number of places.
---@field places userdata The place of each row of the space. Without a space, a row is a place.
---@field sample? Handle The rows of the space that are in the sample.

---A mapping from rows to places in which each row is the place of the same number.
---@param count integer
---@return userdata
function mapArea.plainPlaces(count) return (service.mapPlaces(service.wholeLattice(count, 1).cells, 1)) end

---@param width integer
---@param height integer
---@return integer
local function stepFor(width, height) return math.ceil(math.max(width, height) / MAX_SIDE) end

---Fills in the `places` of an area, from its `space` and `cells`, or else from its `width` and `height`.
---@param self table
---@return MapArea
function mapArea.complete(self)
	local cells = self.space and lattice.of(self.space, self.cells)
	if not cells then
		local origin = self.space and layout.origin(self.space)
		self.shapes, self.count = origin and origin.shapes, origin and origin.rows or self.width * self.height
		self.places = mapArea.plainPlaces(self.count)
		return self
	end

	local width, height = cells.width, cells.height
	if width * height > MAX_PLACES then
		errors.fail("the cells span " .. width .. " x " .. height .. " places, too many for a Map")
	end
	if not self.width and self.cells > MAX_CELLS then self.step = stepFor(width, height) end
	local step = self.step or 1
	self.width, self.height = math.ceil(width / step), math.ceil(height / step)
	self.count, self.places = self.width * self.height, service.mapPlaces(cells.cells, step)
	self.sample = step > 1 and columns.takeRows(service.sampledRows(self.places)) or nil
	return self
end

---@param target Cells|Raster|ContinuousSpace|table
---@return MapArea
function mapArea.of(target)
	local kind = object.kind(target)
	if kind == "Raster" then
		local step = stepFor(target.xdim, target.ydim)
		return mapArea.complete({
			width = math.ceil(target.xdim / step),
			height = math.ceil(target.ydim / step),
			step = step,
		})
	elseif kind == "ContinuousSpace" then
		local scale = mapArea.FINE / math.max(target.xdim, target.ydim)
		return mapArea.complete({
			width = math.ceil(target.xdim * scale),
			height = math.ceil(target.ydim * scale),
		})
	end
	---@cast target Cells
	local space = layout.spaceOf(target)
	local self = mapArea.complete({ space = space, cells = layout.count(space) })
	-- Shapes that form a raster leave no place for a cell that was added to them.
	if self.width and layout.origin(space) then lattice.rowsOf(space) end
	return self
end

return mapArea
