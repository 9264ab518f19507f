-- `save` for a CellularSpace or a Trajectory, and the Raster of one of its attributes.

local attributes = require("data.attributes")
local check = require("base.check")
local column = require("store.column")
local columns = require("data.columns")
local display = require("base.display")
local errors = require("base.errors")
local file = require("system.file")
local lattice = require("data.lattice")
local layout = require("space.layout")
local members = require("collections.members")
local object = require("base.object")
local projects = require("data.projects")
local raster = require("raster.raster")
local service = require("base.service")
local store = require("store.store")

local saving = {}

local SIMPLE = check.set("nil number string boolean")

---@param value any
---@return boolean
local function isComplex(value) return not SIMPLE[type(value)] end

---@param value any
---@return boolean
local function isText(value) return type(value) == "string" end

---The cells that are being saved.
---@class Saved
---@field cells Cells
---@field space CellularSpace The space that they are in.
---@field columns table<string, Column> The attributes that have been read so far.

---@param cells Cells
---@return Saved
local function start(cells) return { cells = cells, space = layout.spaceOf(cells), columns = {} } end

---The values of an attribute, or what its function gives. It is an error if a file cannot hold them.
---@param self Saved
---@param name string
---@return Column
local function columnOf(self, name)
	if self.columns[name] then return self.columns[name] end
	-- A copy, since the function of a later attribute may change this one.
	local values, known = column.copy(attributes.read(self.cells, name)), layout.known(self.space)
	local row = columns.firstRow(values, isComplex)
	if row then
		local kind = object.kind(column.get(values, row))
		errors.fail("'" .. name .. "' is a " .. kind .. " in some cell, which a file cannot hold")
	end
	if not known[name] and #self.cells > 0 and columns.firstValue(values) == nil then
		errors.fail("the cells have no attribute '" .. name .. "'", errors.suggest(name, known))
	end
	return values
end

---Whether every cell that has an attribute of its own holds a simple value in it.
---@param self Saved
---@param name string
---@return boolean
local function isSimple(self, name)
	local values = members.column(self.cells, name)
	if not columns.firstRow(values, isComplex) then
		self.columns[name] = column.copy(values)
		return true
	end
	-- Some cells may inherit a table or a function from the instance. Only the cells' own values decide.
	local own, rows = store.column(self.space.store_, name), layout.rows(self.cells)
	return not columns.firstRow(rows and column.pick(own, rows) or own, isComplex)
end

---@param self Saved
---@param skipped table<string, true>
---@return string[]
local function simpleAttributes(self, skipped)
	local names = {}
	for _, name in ipairs(layout.attributes(self.space)) do
		if type(name) == "string" and not skipped[name] and isSimple(self, name) then
			names[#names + 1] = name
		end
	end
	return names
end

---@param self Saved
---@param names string[]
---@return Raster[]
local function toRasters(self, names)
	local cells, rasters = lattice.of(self.space), {}
	if not cells then
		errors.fail("the shapes of the cells are not a regular grid", "save them as .shp or .geojson")
	end
	---@cast cells Lattice
	local rows = lattice.rowsOf(self.cells)
	for at, name in ipairs(names) do
		raster.checkSize(cells.width, cells.height)
		local values = columnOf(self, name)
		local row = columns.firstRow(values, isText)
		if row then
			local text = display.brief(column.get(values, row))
			errors.fail("a raster holds numbers, but '" .. name .. "' is " .. text .. " in some cell")
		end
		rasters[at] = raster.wrap(service.columnRaster(cells.cells, rows, values.handle), cells.reference)
	end
	return rasters
end

---One attribute of some cells as a Raster, with nodata where there is no cell or no value.
---@param cells Cells
---@param name string
---@return Raster
function saving.toRaster(cells, name) return toRasters(start(cells), { name })[1] end

---@param self Saved
---@param names string[] A name that is repeated is written once.
---@return FileTable
local function tableOf(self, names)
	local result, seen = { rows = #self.cells, names = {}, columns = {} }, {}
	for _, name in ipairs(names) do
		if not seen[name] then
			seen[name] = true
			table.insert(result.names, name)
			table.insert(result.columns, columnOf(self, name))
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

---The shapes of the cells: those of their file, or else squares.
---@param self Saved
---@return userdata
local function shapesOf(self)
	local origin, rows = layout.origin(self.space), lattice.rowsOf(self.cells)
	local shapes = origin and origin.shapes
	if shapes then return rows and service.pickShapes(shapes, rows) or shapes end
	local cells = lattice.of(self.space) --[[@as Lattice]]
	return (service.squares(cells.cells, cells.reference, rows, #self.cells))
end

---@param self Saved
---@param target File
---@param names string[]
---@return string[] warnings
local function saveFeatures(self, target, names)
	local space, shapes = self.space, shapesOf(self)
	local origin, known = layout.origin(space), layout.known(space)

	-- The file gets a column and a row, so that it loads with the same coordinates.
	local hasOwn = known.col and known.row
	local result = tableOf(self, joined(hasOwn and { "col", "row" } or {}, names))
	if not (hasOwn or origin and origin.isScattered or belong("col", names) or belong("row", names)) then
		local top = space.yMax + math.min(space.yMin, 0)
		local lines = columns.take(service.subtractFrom(top, columnOf(self, "y").handle))
		result.names = joined({ "col", "row" }, result.names)
		result.columns = joined({ columnOf(self, "x"), lines }, result.columns)
	end
	return service.writeFeatures(target.filename, result, shapes)
end

---@param self Saved
---@param target File
---@param names string[]
---@return string[] warnings
local function saveRaster(self, target, names)
	if #names == 0 then errors.fail("the cells have no attribute to save") end
	return raster.write(toRasters(self, names), target)
end

local FORMATS, RASTERS = check.set("csv shp geojson json tif tiff asc"), check.set("tif tiff asc")

---A raster's cells need no attributes to say where they are.
local POSITIONS = check.set("col row")

---Writes attributes to a `.csv`, `.shp`, `.geojson`, `.tif` or `.asc` file. In a space from a
---Project, any other name makes a new layer, which also has the attributes of the old one.
---@param cells Cells
---@param target File|string
---@param names? string|string[] Attributes, or functions of the cell. Default: all simple attributes.
function saving.save(cells, target, names)
	local self = start(cells)
	local space = self.space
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
	if not FORMATS[format] then
		check.refuse(1, "a .csv, .shp, .geojson, .tif or .asc file", target:name())
	end
	local isRaster = RASTERS[format]
	names = names or simpleAttributes(self, isRaster and POSITIONS or {})
	if layer and not isRaster then names = joined(layout.origin(space).names, names) end

	if format == "csv" then
		service.writeCsv(target.filename, tableOf(self, joined({ "x", "y" }, names)), ",")
	else
		for _, warning in ipairs((isRaster and saveRaster or saveFeatures)(self, target, names)) do
			errors.warn(warning)
		end
	end
	if layer then projects.Layer({ project = space.project, name = layer, file = target }) end
end

return saving
