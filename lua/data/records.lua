-- The rows that a file gives to a CellularSpace or a Society.

local check = require("base.check")
local errors = require("base.errors")
local file = require("system.file")
local object = require("base.object")
local order = require("base.order")
local raster = require("raster.raster")
local service = require("base.service")
local tableNew = require("table.new")

local records = {}

---What a space keeps of its file.
---@class Origin
---@field file File
---@field rows integer How many of the space's cells came from it.
---@field names string[] Its attributes.
---@field shapes? userdata A shape for each row.
---@field reference? userdata Where its raster lies.
---@field width? integer Of its raster, whose cells are the rows.
---@field height? integer
---@field isScattered? boolean Whether its shapes have no columns and rows.

---@class Records: Origin, Columns

---@param self Records
---@param name string
---@param values any[]
function records.add(self, name, values)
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

---@param self Records
---@param argument string
---@param name any
---@return integer
function records.require(self, argument, name)
	local at = records.find(self, check.is(argument, name, "string"))
	if at then return at end
	local known = check.set(table.concat(self.names, " "))
	local help = errors.suggest(name, known) or ("it has " .. table.concat(self.names, ", "))
	errors.fail("'" .. self.file:name() .. "' has no attribute '" .. name .. "'", help)
	return 0
end

---One row as a table.
---@param self Records
---@param row integer
---@return table
function records.row(self, row)
	local values = {}
	for at, name in ipairs(self.names) do
		values[name] = self.columns[at][row]
	end
	return values
end

---@param self Records|table
---@param image table
---@param nameOf fun(band: integer): string
local function addBands(self, image, nameOf)
	for at, band in ipairs(image.bands) do
		local grid = raster.wrap(band, image.reference)
		if self.width and (self.width ~= grid.xdim or self.height ~= grid.ydim) then
			local text = "'%s' has %d x %d cells, but '%s' has %d x %d"
			errors.fail(
				text:format(nameOf(at - 1), grid.xdim, grid.ydim, self.file:name(), self.width, self.height)
			)
		end
		if #grid > 1e8 then
			errors.fail("the file has more cells than a CellularSpace holds", "open it as a Raster")
		end
		self.width, self.height, self.rows, self.reference =
			grid.xdim, grid.ydim, #grid, self.reference or image.reference
		records.add(self, nameOf(at - 1), raster.values(grid))
	end
end

---@param self Records
local function addPositions(self)
	local columns, rows = tableNew(self.rows, 0), tableNew(self.rows, 0)
	for at = 0, self.rows - 1 do
		columns[at + 1], rows[at + 1] = at % self.width, math.floor(at / self.width)
	end
	records.add(self, "col", columns)
	records.add(self, "row", rows)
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

---Stands in messages for the file that a Raster need not have.
local UNNAMED = { name = function() return "the Raster" end }

---@param options table
---@return Records
local function readRaster(options)
	local grid, self =
		check.is("raster", options.raster, "Raster"), { names = {}, columns = {}, file = UNNAMED }
	local name = check.maybe("attrname", options.attrname, "string", "b0")
	addBands(self, { bands = { grid.grid_ }, reference = grid.reference_ }, function() return name end)
	addPositions(self)
	return self
end

---@param options table
---@return Records
local function readFile(options)
	local source = file.source("file", options.file)
	local dataset = service.read(source.filename, file.readOptions(options))
	local self = dataset.table or { names = {}, columns = {} }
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
				"two attributes of '" .. self.file:name() .. "' would be named '" .. name .. "'",
				"rename one with 'as'"
			)
		end
		seen[name] = true
	end
end

---The type of the first value in a column, if it has any.
---@param column any[]
---@param rows integer
---@return string?
local function typeOf(column, rows)
	for row = 1, rows do
		if column[row] ~= nil then return type(column[row]) end
	end
end

---Fills the gaps among numbers with `missing`. Without it they stay nil, but for those of a vector
---file: like TerraME, that is refused unless the instance gives a default.
---@param self Records
---@param options table
---@param fileNames string[] The names of the columns before `as`.
local function fillGaps(self, options, fileNames)
	local missing = check.maybe("missing", options.missing, "number")
	for at, column in ipairs((missing or self.shapes) and self.columns or {}) do
		local name, kind = self.names[at], typeOf(column, self.rows)
		local isEmptyNumbers = missing and not kind and not (self.notNumbers or {})[fileNames[at]]
		for row = 1, (kind == "number" or isEmptyNumbers) and self.rows or 0 do
			if column[row] == nil then
				if not missing and rawget(options.instance or {}, name) == nil then
					local text = "row %d of '%s' has no value for '%s'"
					errors.fail(
						text:format(row, self.file:name(), name),
						"say what stands for it, as in missing = 0"
					)
				end
				column[row] = missing
			end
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
