-- Where the cells of a space lie in a raster.

local errors = require("base.errors")
local layout = require("space.layout")
local members = require("collections.members")
local service = require("base.service")

local lattice = {}

---@class Lattice
---@field width integer
---@field height integer
---@field cells userdata Maps each row of the space to a cell of the raster.
---@field reference? userdata Where the raster lies on the map.

---@param space CellularSpace
---@param count? integer How many of its rows to place. Default: all.
---@return Lattice? lattice Nil for shapes that form no raster.
function lattice.of(space, count)
	local origin = layout.origin(space) or {}
	count = count or layout.count(space)
	if origin.shapes then return (service.latticeOfShapes(origin.shapes)) end
	if origin.width and origin.rows == count then
		local self = service.wholeLattice(origin.width, origin.height)
		self.reference = origin.reference
		return self
	end
	return (service.latticeOfGrid(layout.grid(space), count, origin.width ~= nil, layout.isTopDown(space)))
end

---The rows of some cells, as `layout.rows` gives them. It is an error if one has no place, as
---when it was added to a space whose other cells have shapes.
---@param cells Cells
---@return Handle?
function lattice.rowsOf(cells)
	local space, rows = layout.spaceOf(cells), layout.rows(cells)
	local origin = layout.origin(space)
	local hasShapes = origin and origin.shapes
	local at = service.firstRowPast(rows, #cells, origin and hasShapes and origin.rows or layout.count(space))
	if at then
		local cell, source = members.list(cells)[at], hasShapes and "the file" or "the CellularSpace"
		errors.fail(
			("the cell at (%s, %s) is not from %s, so it has no place on the map"):format(
				cell.x,
				cell.y,
				source
			)
		)
	end
	return rows
end

return lattice
