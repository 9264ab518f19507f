-- What cells from a file know of their shape.

local check = require("base.check")
local errors = require("base.errors")
local native = require("base.native")
local object = require("base.object")
local service = require("base.service")

local geometry = {}

---Fails if two layers lie in different coordinate systems.
---@param first? userdata The shapes of a vector file, or the reference of a raster.
---@param second? userdata
function geometry.checkPlaces(first, second)
	if first and second and first ~= second then service.checkSystems(first, second) end
end

---Fails if two cells come from files in different coordinate systems.
---@param cell? Cell
---@param other? Cell
function geometry.checkSystems(cell, other)
	local first, second = cell and cell.site_.origin, other and other.site_.origin
	if not (first and second) then return end
	geometry.checkPlaces(first.shapes or first.reference, second.shapes or second.reference)
end

---The shape of a cell, in the units of its file.
---@class Geometry
---@field shapes_ userdata
---@field row_ integer
local Geometry = { type_ = "Geometry" }

---@return number
function Geometry:area() return (service.area(self.shapes_, self.row_)) end

---The gap between two shapes at their closest; zero if they touch.
---@param other Geometry
---@return number
function Geometry:distance(other)
	check.is(1, other, "Geometry")
	geometry.checkPlaces(self.shapes_, other.shapes_)
	return (service.shapeDistance(self.shapes_, self.row_, other.shapes_, other.row_))
end

local meta = object.metatable(Geometry)

---@param origin Origin
---@param row integer
---@return Geometry
function geometry.of(origin, row) return setmetatable({ shapes_ = origin.shapes, row_ = row }, meta) end

---The area of one cell of a raster, if its file says.
---@param origin Origin
---@return number?
function geometry.cellArea(origin)
	local size = origin.reference and select(2, service.describeReference(origin.reference))
	return size and size[1] * size[2]
end

---The links between the cells of a space whose shapes touch.
---@param home Locator|Site
---@param corners boolean
---@return Handle
function geometry.borders(home, corners)
	local origin = home.origin
	if not (origin and origin.shapes and origin.rows == #home.cells) then
		errors.fail("strategy 'borders' needs a whole CellularSpace from a Shapefile or GeoJSON")
	end
	service.borders(origin and origin.shapes, corners)
	return (native.take_adjacency())
end

return geometry
