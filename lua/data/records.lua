-- The rows that a file gives to a CellularSpace or a Society.

local cellStore = require("space.cell_store")
local check = require("base.check")
local column = require("store.column")
local columns = require("data.columns")
local errors = require("base.errors")
local file = require("system.file")
local memory = require("base.memory")
local object = require("base.object")
local order = require("base.order")
local raster = require("raster.raster")
local service = require("base.service")

local records = {}

---What a cell of a raster takes in a space: a value, its column, its line and its coordinates.
local RASTER_ROW_BYTES = 36

---The table of a file, with its shapes or the size of its raster.
---@class Records: Origin, FileTable

---The name of the file in quotes, for a message.
---@param self Records
---@return string
function records.source(self) return "'" .. (self.file and self.file:name() or "the Raster") .. "'" end

---@param self Records
---@param name string
---@param values Column
local function add(self, name, values)
	table.insert(self.names, name)
	table.insert(self.columns, values)
end

---The place of a column. Failing its exact name, any that differs only in case will do.
---@param self Records
---@param name string
---@return integer?
function records.find(self, name)
	local found
	for at, other in ipairs(self.names) do
		if other == name then return at end
		if other:lower() == name:lower() then found = found or at end
	end
	return found
end

---The place of a column that an argument names. It is an error if there is none.
---@param self Records
---@param argument string
---@param name any
---@return integer
function records.require(self, argument, name)
	local at = records.find(self, check.is(argument, name, "string"))
	if at then return at end
	local known = check.set(table.concat(self.names, " "))
	local help = errors.suggest(name, known) or ("it has " .. table.concat(self.names, ", "))
	errors.fail(records.source(self) .. " has no attribute '" .. name .. "'", help)
	return 0
end

---One row as a table.
---@param self Records
---@param row integer
---@return table
function records.row(self, row)
	local values = {}
	for at, name in ipairs(self.names) do
		values[name] = column.get(self.columns[at], row)
	end
	return values
end

---@param self Records|table
---@param image {bands: userdata[], reference?: userdata}
---@param nameOf fun(band: integer): string
local function addBands(self, image, nameOf)
	for at, band in ipairs(image.bands) do
		local width, height = service.rasterSize(band)
		if self.width and (self.width ~= width or self.height ~= height) then
			local text = "'%s' has %d x %d cells, but %s has %d x %d"
			errors.fail(
				text:format(nameOf(at - 1), width, height, records.source(self), self.width, self.height)
			)
		end
		if width * height > cellStore.MAX_CELLS then
			errors.fail("the file has more cells than a CellularSpace holds", "open it as a Raster")
		end
		memory.need(RASTER_ROW_BYTES * width * height)
		self.width, self.height, self.rows = width, height, width * height
		self.reference = self.reference or image.reference
		add(self, nameOf(at - 1), columns.take(service.rasterColumn(band, 1)))
	end
end

---The column and the line of each cell of a raster, with lines from the top.
---@param width integer
---@param height integer
---@return Column
---@return Column
function records.positions(width, height)
	local across, down = service.positionColumns(width, height)
	return columns.take(across), columns.take(down)
end

---@param self Records
local function addPositions(self)
	local across, down = records.positions(self.width, self.height)
	add(self, "col", across)
	add(self, "row", down)
end

---@param options table
---@return Records
local function readDirectory(options)
	local self, reading = { names = {}, columns = {} }, file.readOptions(options)
	forEachFile(check.is("directory", options.directory, "Directory|string"), function(source)
		local _, stem, extension = source:split()
		if not (extension or ""):lower():find("^tiff?$") then return end
		local image = service.read(source.filename, reading)
		self.file = self.file or source
		addBands(self, image, function(band) return #image.bands == 1 and stem or stem .. "b" .. band end)
		local names = "'" .. self.file:name() .. "' and '" .. source:name() .. "'"
		self.reference = raster.joined(self.reference, image.reference, self.width, self.height, names)
	end)
	if not self.file then errors.fail("'" .. options.directory .. "' has no .tif file") end
	addPositions(self)
	return self
end

---@param options table
---@return Records
local function readRaster(options)
	local pixels, reference = raster.unwrap(check.is("raster", options.raster, "Raster"))
	local self, name = { names = {}, columns = {} }, check.maybe("attrname", options.attrname, "string", "b0")
	addBands(self, { bands = { pixels }, reference = reference }, function() return name end)
	addPositions(self)
	return self
end

---@param options table
---@return Records
local function readFile(options)
	local source = file.source("file", options.file)
	local dataset = service.read(source.filename, file.readOptions(options))
	local self = dataset.table and columns.takeTable(dataset.table) or { names = {}, columns = {} }
	---@cast self Records
	self.file, self.shapes = source, dataset.shapes
	if not dataset.bands then return self end

	local _, stem, extension = source:split()
	local isPgm = (extension or ""):lower() == "pgm"
	local name = check.maybe("attrname", options.attrname, "string", isPgm and stem or nil)
	if name and #dataset.bands > 1 then
		errors.fail("'attrname' names one band, but there are " .. #dataset.bands, "choose it with 'band'")
	end
	addBands(self, dataset, function(band) return name or ("b" .. (options.band or band)) end)
	if not isPgm then addPositions(self) end
	return self
end

---@param self Records
---@param renames table<string, string> Old names by new ones.
local function rename(self, renames)
	local places = {}
	for new, old in order.pairs(renames) do
		places[check.is("as", new, "string")] = records.require(self, "as", old)
	end
	for new, at in order.pairs(places) do
		self.names[at] = new
	end
	local seen = {}
	for _, name in ipairs(self.names) do
		if seen[name] then
			errors.fail(
				"two attributes of " .. records.source(self) .. " would be named '" .. name .. "'",
				"rename one with 'as'"
			)
		end
		seen[name] = true
	end
end

---@param value any
---@return boolean
local function isGap(value) return value == nil end

---Fills the gaps among numbers with `missing`. Without it they stay nil, but for those of a vector
---file: like TerraME, that is refused unless the instance gives a default.
---@param self Records
---@param options table
---@param fileNames string[] The names of the columns before `as`.
local function fillGaps(self, options, fileNames)
	local missing = check.maybe("missing", options.missing, "number")
	for at, values in ipairs((missing or self.shapes) and self.columns or {}) do
		local name, first = self.names[at], columns.firstValue(values)
		local isEmptyNumbers = missing and first == nil and not (self.notNumbers or {})[fileNames[at]]
		local row = (type(first) == "number" or isEmptyNumbers) and columns.firstRow(values, isGap)
		if row and missing then
			self.columns[at] = column.withDefault(values, missing)
		elseif row and rawget(options.instance or {}, name) == nil then
			local text = "row %d of %s has no value for '%s'"
			errors.fail(
				text:format(row, records.source(self), name),
				"say what stands for it, as in missing = 0"
			)
		end
	end
end

---Reads the `file`, `directory` or `raster` of some options, with `as` and `missing` applied.
---@param options table
---@return Records
function records.read(options)
	local self = (options.directory and readDirectory or options.raster and readRaster or readFile)(options)
	local fileNames = object.extend({}, self.names)
	rename(self, check.maybe("as", options.as, "table", {}))
	fillGaps(self, options, fileNames)
	return self
end

return records
