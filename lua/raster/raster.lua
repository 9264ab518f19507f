-- A grid of numbers that Rust owns: making one, its cells, and its files.

local check = require("base.check")
local errors = require("base.errors")
local file = require("system.file")
local memory = require("base.memory")
local native = require("base.native")
local object = require("base.object")
local service = require("base.service")

local needs = ... ---@type RasterNeeds

local raster = {}

local get, set, type = native.raster_get, native.raster_set, type

local NODATA = 0 / 0
local MAX_CELLS = 2e9

---A grid of numbers and nodata, with (0, 0) in the south-west. `#raster` is its number of cells.
---@class Raster
---@field xdim integer
---@field ydim integer
---@field type "byte"|"int16"|"int32"|"float32"|"float64" How it is stored. It widens when it has to.
---@field crs? string Its coordinate system.
---@field west? number Where its edges are on the map.
---@field north? number
---@field resolution? number The width of a cell.
---@field count fun(self: Raster): integer
---@field sum fun(self: Raster): number
---@field mean fun(self: Raster): number
---@field min fun(self: Raster): number
---@field max fun(self: Raster): number
---@field sd fun(self: Raster): number
---@field pixels_ userdata Its cells, as services take them.
---@field pixelHandle_ Handle The same, as natives take them.
---@field reference_? userdata Where it lies on the map.
---@operator add(Raster|number): Raster
---@operator sub(Raster|number): Raster
---@operator mul(Raster|number): Raster
---@operator div(Raster|number): Raster
Raster_ = { type_ = "Raster", notify = require("collections.notify") }

---A getter for something that the reference of a Raster says.
---@param part integer Which result of `describeReference`.
---@param at? integer Which item of that.
---@return fun(self: Raster): any
local function referenceGetter(part, at)
	return function(self)
		local value = self.reference_ and (select(part, service.describeReference(self.reference_)))
		return at and value and value[at] or value
	end
end

raster.meta = object.metatable(Raster_, {
	type = function(self) return (service.rasterKind(self.pixels_)) end,
	west = referenceGetter(1, 1),
	north = referenceGetter(1, 4),
	resolution = referenceGetter(2, 1),
	crs = referenceGetter(3),
	pixelHandle_ = function(self)
		service.lendRaster(self.pixels_)
		return rawset(self, "pixelHandle_", native.take_raster()).pixelHandle_
	end,
})

---@param self Raster
function raster.meta.__len(self) return self.xdim * self.ydim end

---@param self Raster
function raster.meta.__tostring(self)
	return string.format("Raster of %d x %d cells (%s)", self.xdim, self.ydim, self.type)
end

---Lua's collector does not see the memory of rasters, which Rust holds. So it is run when new rasters
---have taken this many bytes, plus eight times the size of Lua's heap.
local SLACK = 8e6
local bytesSinceCollection = 0

---Makes a Raster of the cells that a service has given.
---@param pixels userdata
---@param reference? userdata
---@return Raster
function raster.wrap(pixels, reference)
	bytesSinceCollection = bytesSinceCollection + service.rasterBytes()
	if bytesSinceCollection > SLACK + 8 * 1024 * collectgarbage("count") then
		bytesSinceCollection = 0
		collectgarbage()
	end
	local width, height = service.rasterSize(pixels)
	memory.guardRaster(width * height)
	return setmetatable(
		{ xdim = width, ydim = height, pixels_ = pixels, reference_ = reference, serial_ = object.serial() },
		raster.meta
	)
end

---The cells of a Raster, as services take them, and where it lies on the map.
---@param self Raster
---@return userdata pixels
---@return userdata? reference
function raster.unwrap(self) return self.pixels_, self.reference_ end

---Fails unless there is room for a Raster of some size.
---@param width integer
---@param height integer
function raster.checkSize(width, height)
	if width * height > MAX_CELLS then
		errors.fail(width .. " x " .. height .. " cells are more than the limit of 2 billion")
	end
	memory.guardRaster(width * height)
end

---@param width integer
---@param height integer
---@param reference? userdata
---@param value number
---@param storage? string
---@return Raster
function raster.new(width, height, reference, value, storage)
	raster.checkSize(width, height)
	return raster.wrap(service.newRaster(width, height, storage or "byte", value), reference)
end

---What a cell stores for a value: true is one, false is zero, and nil is nodata.
---@param value any
---@return number
function raster.number(value)
	if type(value) == "number" then return value end
	if value == nil then return NODATA end
	return check.is("value", value, "number|boolean") and 1 or 0
end

---Merges the georeferences of two rasters of one size, each of which may lack some parts. It is an
---error if they differ in coordinate system or in place.
---@param a? userdata
---@param b? userdata
---@param width integer
---@param height integer
---@param names? string What the error starts with.
---@return userdata?
function raster.joined(a, b, width, height, names)
	if a == b or not (a and b) then return a or b end
	return service.joinReferences(a, b, { width, height }, names) or a
end

---The position of a cell in rows from the north; nil outside the raster.
---@param self Raster
---@param x integer
---@param y integer
---@return integer?
local function indexOf(self, x, y)
	x, y = check.integer(1, x), check.integer(2, y)
	if x >= 0 and x < self.xdim and y >= 0 and y < self.ydim then
		return (self.ydim - 1 - y) * self.xdim + x + 1
	end
end

---@param self Raster
---@param x integer
---@param y integer
---@return integer
function raster.index(self, x, y)
	return indexOf(self, x, y)
		or errors.fail(string.format("(%d, %d) is outside the %s", x, y, tostring(self)))
		or 0
end

---The value of a cell; nil if it has no data or is outside the raster.
---@param x integer
---@param y integer
---@return number?
function Raster_:get(x, y)
	local value = get(self.pixelHandle_, indexOf(self, x, y) or 0)
	return value == value and value or nil
end

---Changes a cell.
---@param x integer
---@param y integer
---@param value number|boolean|nil Nil is nodata.
function Raster_:set(x, y, value) set(self.pixelHandle_, raster.index(self, x, y), raster.number(value)) end

---A copy, which shares its memory until either changes.
---@return Raster
function Raster_:clone() return raster.wrap(service.copyRaster(self.pixels_), self.reference_) end

local TYPES = check.set("byte int16 int32 float32 float64")

---A copy in another type. Whole types drop fractions, and refuse values beyond their range.
---@param storage "byte"|"int16"|"int32"|"float32"|"float64"
---@return Raster
function Raster_:as(storage)
	check.choose(1, storage, TYPES)
	return raster.wrap(service.convertRaster(self.pixels_, storage), self.reference_)
end

---Writes rasters of one size and place as the bands of a file.
---@param bands Raster[]
---@param target File
---@return string[] warnings
function raster.write(bands, target)
	local pixels = {}
	for at, band in ipairs(bands) do
		pixels[at] = band.pixels_
	end
	return (service.writeImage(target.filename, pixels, bands[1].reference_))
end

---Writes a `.tif` or `.asc` file.
---@param target File|string
function Raster_:save(target)
	for _, warning in ipairs(raster.write({ self }, file.target(1, target))) do
		errors.warn(warning)
	end
end

---A space with a cell for each of the raster's, at the same coordinates and place on the map.
---@param options? {attrname?: string, instance?: Cell, missing?: number} The attribute is `b0` by default.
---@return CellularSpace
function Raster_:toCellularSpace(options)
	return CellularSpace(object.extend({ raster = self }, check.named(options)))
end

local FROM_FILE, FROM_CELLS = check.set("file band variable scaled"), check.set("target select")
local FROM_SIZE = check.set("xdim ydim like value nodata type west north resolution crs")

---@param options table
---@return Raster
local function read(options)
	local source, reading = file.source("file", options.file), file.readOptions(options)
	reading.band = reading.band or 0
	local image = service.read(source.filename, reading)
	if not image.bands then
		errors.fail("'" .. source:name() .. "' is not a raster", "open it as a CellularSpace")
	end
	return raster.wrap(image.bands[1], image.reference)
end

---@param options table
---@return Raster
local function create(options)
	local like = check.maybe("like", options.like, "Raster")
	local width = like and like.xdim or check.integer("xdim", check.required(options, "xdim", "number"), 1)
	local height = like and like.ydim or check.integer("ydim", options.ydim or width, 1)
	if (options.xdim or width) ~= width or (options.ydim or height) ~= height then
		errors.fail("'like' gives the size, so 'xdim' and 'ydim' cannot give another")
	end
	local reference = like and like.reference_
	if options.west or options.north or options.resolution or options.crs or options.nodata then
		local placing = {
			west = options.west and check.finite("west", options.west),
			north = options.north and check.finite("north", options.north),
			resolution = options.resolution
				and check.finite("resolution", check.positive("resolution", options.resolution)),
			crs = check.maybe("crs", options.crs, "string"),
			nodata = check.maybe("nodata", options.nodata, "number"),
		}
		reference = service.placeRaster(placing, height, reference)
	end

	local value = check.maybe("value", options.value, "number|function", 0)
	check.choose("type", options.type or "byte", TYPES)
	local self = raster.new(width, height, reference, type(value) == "number" and value or 0, options.type)
	if type(value) == "function" then require("raster.cell_loop").fill(self, value, {}) end
	return self
end

---@class RasterOptions
---@field file? File|string A `.tif`, `.asc`, `.nc` or `.pgm` file.
---@field band? integer From zero. Default: 0.
---@field variable? string Of a NetCDF file.
---@field scaled? boolean Whether the file's scale and offset are applied. Default: true.
---@field target? CellularSpace|Trajectory Cells to take values from.
---@field select? string Their attribute or function.
---@field xdim? integer
---@field ydim? integer Default: `xdim`.
---@field like? Raster One to take the size and place from.
---@field value? number|fun(x: integer, y: integer): number|boolean|nil Default: 0.
---@field type? "byte"|"int16"|"int32"|"float32"|"float64"
---@field west? number
---@field north? number
---@field resolution? number
---@field crs? string A code such as `"EPSG:32723"`, WKT, or PROJ's notation.
---@field nodata? number What files use for nodata, unless a cell has that value.

---Makes a raster from a file, from cells, or from a size.
---
---    local slope = Raster{xdim = 100, value = function(x, y) return x + y end}
---    print((slope * 2):gt(100):sum())
---@param options RasterOptions
---@return Raster
function Raster(options)
	require("raster.operations")
	if check.named(options).file then return read(check.options(options, FROM_FILE)) end
	if not options.target then return create(check.options(options, FROM_SIZE)) end
	local target = check.required(check.options(options, FROM_CELLS), "target", "CellularSpace|Trajectory")
	return needs.rasterOfCells(target, check.required(options, "select", "string"))
end

return raster
