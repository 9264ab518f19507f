-- The file that a space's cells came from, and the areas, distances and borders of their shapes.

local check = require("base.check")
local native = require("base.native")
local object = require("base.object")
local service = require("base.service")

local geometry = {}

---What a space keeps of its file.
---@class Origin
---@field file? File Nil if the cells came from a Raster.
---@field rows integer How many of the space's cells came from it. They are the first.
---@field names string[] Its attributes.
---@field shapes? userdata A shape for each row.
---@field isScattered? boolean Whether the file gives its shapes no columns and rows, so that the cells form one line.
---@field width? integer For a raster, which has a row for each of its cells.
---@field height? integer
---@field reference? userdata Where its raster lies.

---This empty metatable lets a snapshot recognise an Origin.
geometry.originMetatable = {}

---Fails if two files are in different coordinate systems.
---@param first? userdata The shapes of a vector file, or the reference of a raster.
---@param second? userdata
local function checkAgree(first, second)
	if first and second and first ~= second then service.checkSystems(first, second) end
end

---Fails if two spaces came from files in different coordinate systems.
---@param first Origin
---@param second Origin
function geometry.checkSystems(first, second)
	checkAgree(first.shapes or first.reference, second.shapes or second.reference)
end

---The shape of a cell, in the units of its file.
---@class Geometry
---@field shapes_ userdata
---@field shapeRow_ integer
local Geometry = { type_ = "Geometry" }

---@return number
function Geometry:area() return (service.area(self.shapes_, self.shapeRow_)) end

---The gap between two shapes at their closest; zero if they touch.
---@param other Geometry
---@return number
function Geometry:distance(other)
	check.is(1, other, "Geometry")
	checkAgree(self.shapes_, other.shapes_)
	return (service.shapeDistance(self.shapes_, self.shapeRow_, other.shapes_, other.shapeRow_))
end

geometry.metatable = object.metatable(Geometry)

---@param origin Origin
---@param row integer
---@return Geometry
function geometry.of(origin, row)
	return setmetatable({ shapes_ = origin.shapes, shapeRow_ = row }, geometry.metatable)
end

---The area of one cell of a raster, if its file says.
---@param origin Origin
---@return number?
function geometry.cellArea(origin)
	local size = origin.reference and select(2, service.describeReference(origin.reference))
	return size and size[1] * size[2]
end

---The links between the cells of a space whose shapes touch.
---@param origin Origin One with shapes.
---@param corners boolean Whether a shared point is enough.
---@return Handle
function geometry.borders(origin, corners)
	service.borders(origin.shapes, corners)
	return (native.take_adjacency())
end

return geometry
