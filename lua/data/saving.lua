-- `save` for a CellularSpace or a Trajectory.

local check = require("base.check")
local display = require("base.display")
local errors = require("base.errors")
local file = require("system.file")
local native = require("base.native")
local object = require("base.object")
local raster = require("raster.raster")
local service = require("base.service")

local saving = {}

local SIMPLE = check.set("number string boolean")

---The cells of a raster that some cells of a space are.
---@class Lattice
---@field width integer
---@field height integer
---@field reference? userdata
---@field indices integer[] For each cell, in rows from the north.

---@param cells Cells
---@return CellularSpace
function saving.spaceOf(cells)
	while object.kind(cells) ~= "CellularSpace" do
		cells = cells.parent
	end
	return cells --[[@as CellularSpace]]
end

---The row of the space's file that each cell came from.
---@param space CellularSpace
---@param cells Cell[]
---@return integer[]
local function rowsOf(space, cells)
	local rows = {}
	for at, cell in ipairs(cells) do
		rows[at] = cell.index_
		if cell.store_ ~= space.store_ or cell.index_ > space.store_.origin.rows then
			errors.fail(
				"the cell at ("
					.. cell.x
					.. ", "
					.. cell.y
					.. ") is not from the file, so it has no place on the map"
			)
		end
	end
	return rows
end

---Where cells lie in a raster; nil for shapes that form none.
---@param space CellularSpace
---@param cells Cell[]
---@return Lattice?
function saving.lattice(space, cells)
	local origin = space.store_.origin
	if origin and origin.shapes then
		local whole, indices = service.lattice(origin.shapes), {}
		for at, row in ipairs(whole and rowsOf(space, cells) or {}) do
			indices[at] = whole.indices[row]
		end
		return whole and object.extend(whole, { indices = indices })
	elseif origin and origin.width and origin.rows == space.store_.count then
		return {
			width = origin.width,
			height = origin.height,
			reference = origin.reference,
			indices = rowsOf(space, cells),
		}
	end

	local width, height, indices = space.xMax - space.xMin + 1, space.yMax - space.yMin + 1, {}
	for at, cell in ipairs(cells) do
		local row = space.store_.isTopDown and cell.y - space.yMin or space.yMax - cell.y
		indices[at] = row * width + cell.x - space.xMin + 1
	end
	return {
		width = width,
		height = height,
		indices = indices,
		reference = service.reference(space.xMin, space.yMax + 1, { 1, 1 }),
	}
end

---An attribute's value, or what its function gives.
---@param cell Cell
---@param name string
---@return any
local function valueOf(cell, name)
	local value = object.read(cell, name)
	if value ~= nil and not SIMPLE[type(value)] then
		errors.fail(
			"'" .. name .. "' is a " .. object.kind(value) .. " in some cell, which a file cannot hold"
		)
	end
	return value
end

---@param space CellularSpace
---@param cells Cell[]
---@param name string
---@return any[]
local function columnOf(space, cells, name)
	local values, any = {}, space.store_.known[name] or #cells == 0
	for at, cell in ipairs(cells) do
		values[at] = valueOf(cell, name)
		any = any or values[at] ~= nil
	end
	if not any then
		errors.fail("the cells have no attribute '" .. name .. "'", errors.suggest(name, space.store_.known))
	end
	return values
end

---The attributes that hold simple values in all cells.
---@param space CellularSpace
---@param cells Cell[]
---@return string[]
local function simpleAttributes(space, cells)
	local names = {}
	for _, name in ipairs(require("space.layout").attributes(space)) do
		local isSimple = type(name) == "string"
		for at = 1, isSimple and #cells or 0 do
			local value = object.raw(cells[at], name)
			isSimple = isSimple and (value == nil or SIMPLE[type(value)])
		end
		if isSimple then names[#names + 1] = name end
	end
	return names
end

---One attribute of some cells as a Raster, with nodata where there is no cell or no value.
---@param space CellularSpace
---@param cells Cell[]
---@param name string
---@param lattice? Lattice
---@return Raster
function saving.toRaster(space, cells, name, lattice)
	lattice = lattice or saving.lattice(space, cells)
	if not lattice then
		errors.fail("the shapes of the cells are not a regular grid", "save them as .shp or .geojson")
	end
	---@cast lattice Lattice
	local result, values =
		raster.new(lattice.width, lattice.height, lattice.reference), columnOf(space, cells, name)
	for at, index in ipairs(lattice.indices) do
		local value = values[at]
		if type(value) == "string" then
			errors.fail(
				"a raster holds numbers, but '" .. name .. "' is " .. display.brief(value) .. " in some cell"
			)
		end
		native.raster_set(result.handle_, index, raster.number(value))
	end
	return result
end

---@param space CellularSpace
---@param cells Cell[]
---@param names string[] A name that is repeated is written once.
---@return Columns
local function tableOf(space, cells, names)
	local result, seen = { rows = #cells, names = {}, columns = {} }, {}
	for _, name in ipairs(names) do
		if not seen[name] then
			seen[name] = true
			table.insert(result.names, name)
			table.insert(result.columns, columnOf(space, cells, name))
		end
	end
	return result
end

---@param first any[]
---@param second any[]
---@return any[]
local function joined(first, second)
	return table.move(second, 1, #second, #first + 1, { table.unpack(first) })
end

---@param space CellularSpace
---@param cells Cell[]
---@param target File
---@param names string[]
---@return string[] warnings
local function saveFeatures(space, cells, target, names)
	local origin = space.store_.origin
	local hasShapes = origin and origin.shapes
	local shapes = origin and hasShapes and service.pickShapes(origin.shapes, rowsOf(space, cells))
		or service.squares(saving.lattice(space, cells))

	-- A column and a row, so that the file loads with the same coordinates.
	local hasOwn = space.store_.known.col and space.store_.known.row
	local result = tableOf(space, cells, joined(hasOwn and { "col", "row" } or {}, names))
	if
		not hasOwn
		and not (origin and origin.isScattered)
		and not (belong("col", names) or belong("row", names))
	then
		local columns, rows = {}, {}
		for at, cell in ipairs(cells) do
			columns[at], rows[at] = cell.x, space.yMax + math.min(space.yMin, 0) - cell.y
		end
		result.names, result.columns =
			joined({ "col", "row" }, result.names), joined({ columns, rows }, result.columns)
	end
	return service.writeFeatures(target.filename, result, shapes)
end

local RASTERS = check.set("tif tiff asc")

---@param space CellularSpace
---@param cells Cell[]
---@param target File
---@param names string[]
---@return string[] warnings
local function saveRaster(space, cells, target, names)
	local lattice, bands = saving.lattice(space, cells), {}
	for at, name in ipairs(names) do
		bands[at] = saving.toRaster(space, cells, name, lattice).grid_
	end
	if #bands == 0 then errors.fail("the cells have no attribute to save") end
	return service.writeImage(target.filename, bands, lattice and lattice.reference)
end

local FORMATS = check.set("csv shp geojson json tif tiff asc")

---Writes attributes to a `.csv`, `.shp`, `.geojson`, `.tif` or `.asc` file. In a space from a
---Project, any other name makes a new layer, which also has the attributes of the old one.
---@param self Cells
---@param target File|string
---@param names? string|string[] Attributes, or functions of the cell. Default: all simple attributes.
function saving.save(self, target, names)
	local space, cells = saving.spaceOf(self), self.cells
	names = check.maybe(2, names ~= "" and names or nil, "string|table")
	names = type(names) == "string" and { names } or names
	for _, name in pairs(names or {}) do
		check.is(2, name, "string")
	end

	local layer = space.project
		and type(target) == "string"
		and not FORMATS[target:match("[^.]*$"):lower()]
		and target
	target = layer and File(space.file:path() .. layer .. "." .. space.file:extension())
		or file.target(1, target)
	local format = target:extension():lower()
	local isRaster = RASTERS[format]
	if not names then
		names = {}
		for _, name in ipairs(simpleAttributes(space, cells)) do
			if not (isRaster and (name == "col" or name == "row")) then names[#names + 1] = name end
		end
	end
	if layer and not isRaster then names = joined(space.store_.origin.names, names) end

	if format == "csv" then
		service.writeCsv(target.filename, tableOf(space, cells, joined({ "x", "y" }, names)), ",")
	else
		if not FORMATS[format] then
			check.refuse(1, "a .csv, .shp, .geojson, .tif or .asc file", target:name())
		end
		for _, warning in ipairs((isRaster and saveRaster or saveFeatures)(space, cells, target, names)) do
			errors.warn(warning)
		end
	end
	if layer then require("data.gis").Layer({ project = space.project, name = layer, file = target }) end
end

return saving
