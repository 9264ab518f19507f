-- What cells from a file know of their shape.

local check = require("base.check")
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
---@param first Origin
---@param second Origin
function geometry.checkSystems(first, second)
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
---@param origin Origin
---@param corners boolean
---@return Handle
function geometry.borders(origin, corners)
	service.borders(origin.shapes, corners)
	return (native.take_adjacency())
end

return geometry
