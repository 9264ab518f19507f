-- What a Raster can do with all its cells at once. Each operation gives a new one.

local cellLoop = require("raster.cell_loop")
local check = require("base.check")
local errors = require("base.errors")
local object = require("base.object")
local raster = require("raster.raster")
local service = require("base.service")
local stream = require("random.stream")

---@class Raster
local Raster = Raster_

---Checks that two rasters can be combined, and gives the reference of the result.
---@param a Raster
---@param b Raster
---@param reference? userdata That of `a` and any others so far. Default: that of `a`.
---@return userdata?
local function checkAlike(a, b, reference)
	if a.xdim ~= b.xdim or a.ydim ~= b.ydim then
		errors.fail(
			string.format(
				"the rasters must have one size, not %d x %d and %d x %d",
				a.xdim,
				a.ydim,
				b.xdim,
				b.ydim
			)
		)
	end
	return raster.joined(reference or a.reference_, b.reference_, a.xdim, a.ydim)
end

---@param name string
---@param a any A Raster or a number.
---@param b any
---@return Raster
local function operate(name, a, b)
	local first = type(check.is(1, a, "Raster|number")) == "table" and a or nil
	local second = type(check.is(2, b, "Raster|number")) == "table" and b or nil
	local reference = first and first.reference_ or second and second.reference_
	if first and second then reference = checkAlike(first, second) end
	local pixels = service.operate(name, first and first.pixels_ or a, second and second.pixels_ or b)
	return raster.wrap(pixels, reference)
end

---@param name string
---@param isSwapped? boolean
---@return fun(a: Raster|number, b: Raster|number): Raster
local function operator(name, isSwapped)
	return function(a, b)
		if isSwapped then return operate(name, b, a) end
		return operate(name, a, b)
	end
end

for name in pairs(check.set("add sub mul div idiv mod pow")) do
	raster.meta["__" .. name] = operator(name)
end

-- On rasters, `&`, `|` and `~` are "and", "or" and "not".
raster.meta.__band, raster.meta.__bor = operator("and"), operator("or")

---@param self Raster
function raster.meta.__bnot(self) return operate("eq", self, 0) end

---@param self Raster
function raster.meta.__unm(self) return operate("sub", 0, self) end

function raster.meta.__lt()
	errors.fail(
		"Lua's comparisons give one boolean, not a Raster",
		"use lt(), le(), gt() or ge(), as in height:gt(100)"
	)
end

raster.meta.__le = raster.meta.__lt

---One where the comparison holds and zero elsewhere.
Raster.eq, Raster.ne, Raster.lt, Raster.le = operator("eq"), operator("ne"), operator("lt"), operator("le")
Raster.gt, Raster.ge = operator("lt", true), operator("le", true)

---The values, but no more, or no less, than another raster's or a number.
Raster.atMost, Raster.atLeast = operator("min"), operator("max")

---The values where a condition is not zero, and nodata elsewhere.
Raster.where = operator("mask")

---The values, with those of another raster or a number in place of nodata.
Raster.otherwise = operator("otherwise")

---One where there is data and zero elsewhere.
---@return Raster
function Raster:hasData() return operate("has", self, 0) end

---Calls `rule` with the values of this and any further rasters, then x and y, for each cell
---where all have data. It returns a number, a boolean, or nil for nodata.
---
---    local height = Raster{xdim = 10, value = 3}
---    local risk = height:map(function(h, rain) return rain / h end, Raster{xdim = 10, value = 6})
---@param rule fun(...: number): number|boolean|nil
---@param ... Raster
---@return Raster
function Raster:map(rule, ...)
	check.is(1, rule, "function")
	local sources = { self, ... }
	check.integer("rasters", #sources, 1, 50)
	local reference = self.reference_
	for at = 2, select("#", ...) + 1 do
		reference = checkAlike(self, check.is(at, sources[at], "Raster"), reference)
	end
	local result = raster.new(self.xdim, self.ydim, reference, 0)
	cellLoop.fill(result, rule, sources)
	return result
end

local SHAPES = check.set("moore vonneumann circle")

---@class WindowOptions
---@field strategy? "moore"|"vonneumann"|"circle" A square, a diamond or a disc. Default: `"moore"`.
---@field radius? integer In cells. Default: 1.
---@field self? boolean Whether a cell is in its own window. Default: false, as for neighbourhoods.
---@field wrap? boolean Whether opposite edges meet.

---@param options table
---@return table
local function windowOf(options)
	check.choose("strategy", options.strategy or "moore", SHAPES)
	return {
		shape = options.strategy or "moore",
		radius = check.integer("radius", options.radius or 1, 1, 1000),
		centre = check.maybe("self", options.self, "boolean", false),
		wrap = check.maybe("wrap", options.wrap, "boolean", false),
	}
end

local STATISTICS, WINDOW = check.set("sum mean min max count"), check.set("strategy radius self wrap")

---A statistic of the cells around each cell. `"count"` counts those that are not zero.
---@param statistic "sum"|"mean"|"min"|"max"|"count"
---@param options? WindowOptions
---@return Raster
function Raster:focal(statistic, options)
	check.choose(1, statistic, STATISTICS)
	return raster.wrap(
		service.focal(self.pixels_, statistic, windowOf(check.options(options, WINDOW))),
		self.reference_
	)
end

local DIFFUSION = check.set("strategy radius wrap")

---Each cell gives a share of its value away, in equal parts to its neighbours. It keeps the parts
---of neighbours that it lacks, so the total stays the same.
---@param rate number From 0 to 1.
---@param options? WindowOptions
---@return Raster
function Raster:diffuse(rate, options)
	local window = windowOf(check.options(options, DIFFUSION))
	window.centre = false
	return raster.wrap(service.diffuse(self.pixels_, check.probability(1, rate), window), self.reference_)
end

---The distance from each cell to the nearest that is not zero, in the units of the map.
---@return Raster
function Raster:distance()
	return raster.wrap(service.distance(self.pixels_, self.reference_), self.reference_)
end

local CORNERS = { moore = true, vonneumann = false }
local PATCHES = check.set("strategy")

---Numbers the connected patches of equal cells from one. Zero is the background.
---@param options? {strategy?: "moore"|"vonneumann"}
---@return Raster labels
---@return integer count
function Raster:patches(options)
	local corners = check.choose("strategy", check.options(options, PATCHES).strategy or "moore", CORNERS)
	local labels, count = service.patches(self.pixels_, corners)
	return raster.wrap(labels, self.reference_), count
end

---@param self Raster
---@param from any
---@return integer[]
---@return userdata? reference
local function startsOf(self, from)
	local starts = {}
	if object.kind(check.is("from", from, "Raster|table")) == "Raster" then
		local reference = checkAlike(self, from)
		return service.markedCells(from.pixels_), reference
	end
	for at, point in ipairs(from) do
		if type(point) ~= "table" then check.refuse("from", "a list of points such as {{x, y}}", point) end
		starts[at] = raster.index(self, point.x or point[1], point.y or point[2])
	end
	return starts, self.reference_
end

local SPREAD = check.set("from steps strategy")

---Spreads something, such as fire, over a raster of probabilities. In each step, a cell reached in
---the step before passes it to each neighbour with that neighbour's probability.
---
---    local burnt = Raster{xdim = 50, value = 0.3}:spread{from = {{25, 25}}}
---@param options {from: Raster|integer[][]|Cell[], steps?: integer, strategy?: "moore"|"vonneumann"}
---@return Raster origins For each cell, the number of the starting point that reached it, or zero.
---@return Raster steps The step in which it was reached; nodata if it never was.
function Raster:spread(options)
	local starts, reference = startsOf(self, check.options(options, SPREAD).from)
	local corners = check.choose("strategy", options.strategy or "moore", CORNERS)
	local steps = check.integer("steps", options.steps or 2 ^ 31 - 1, 0, 2 ^ 31 - 1)
	local range = self:statistics()
	if (range.min or 0) < 0 or (range.max or 0) > 1 then
		errors.fail("spread() needs probabilities from 0 to 1, not from " .. range.min .. " to " .. range.max)
	end
	local origins, reached = service.spread(self.pixels_, starts, corners, steps, stream.integer(0, 2 ^ 52))
	return raster.wrap(origins, reference), raster.wrap(reached, reference)
end

---Statistics of the cells that have data. With none, only `count` and `sum` are given.
---@class Statistics
---@field count integer
---@field sum number
---@field mean? number
---@field min? number
---@field max? number
---@field sd? number The standard deviation of the cells themselves, dividing by their count.

---@return Statistics
function Raster:statistics() return (service.statistics(self.pixels_)) end

for name in pairs(check.set("count sum mean min max sd")) do
	Raster[name] = function(self) return check.is(0, self, "Raster"):statistics()[name] end
end

---The statistics within each value of another raster.
---@param zones Raster
---@return table<number, Statistics>
function Raster:zonal(zones)
	checkAlike(self, check.is(1, zones, "Raster"))
	return (service.zonal(self.pixels_, zones.pixels_))
end
