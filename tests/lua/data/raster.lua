-- Raster.

local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

local function row(...)
	local values = table.pack(...)
	return Raster { xdim = values.n, ydim = 1, value = function(x) return values[x + 1] end }
end

local function list(raster)
	local values = {}
	for x = 0, raster.xdim - 1 do
		values[x + 1] = raster:get(x, 0) or "-"
	end
	return table.concat(values, " ")
end

test("arithmetic never overflows, and nodata stays nodata", function()
	local a = row(200, nil, 0)
	equal(
		{ a.type, list(a + a), list(1 - a), list(a / a), list(-a // 3), list(a % 7 ^ 2) },
		{ "byte", "400 - 0", "-199 - 1", "1 - -", "-67 - 0", "4 - 0" }
	)
	equal({
		list(a:gt(0) | a:eq(0)),
		list(~a & 1),
		list(a:otherwise(5):atMost(9)),
		list(a:where(a)),
		list(a:hasData()),
	}, { "1 - 1", "0 - 1", "9 5 0", "200 - -", "1 0 1" })
	fails("use lt()", function() return a < 1 end)
	fails("one size", function() return a + row(1) end)
	fails("do not fit", (a * 2).as, a * 2, "byte")
end)

test("a result keeps the cells that its operands had", function()
	local a = row(1, 2)
	local sum, copy = a + 1, a:clone()
	a:set(0, 0, 0.5)
	a:set(1, 0, nil)
	equal({ list(a), list(sum), list(copy), a:get(5, 0) }, { "0.5 -", "2 3", "1 2" })
	fails("outside", a.set, a, 2, 0, 1)
end)

test("map gets values and coordinates, and skips nodata", function()
	equal(
		list(row(1, 2, 3):map(function(a, b, x) return x < 2 and a + b or nil end, row(10, nil, 30))),
		"11 - -"
	)
end)

test("Life on a Raster equals Life on a CellularSpace", function()
	t.model("life")
	local model = Life { dim = 70, finalTime = 20 }
	forEachCell(model.world, function(cell)
		cell.alive = function(self) return self.state == "alive" end
	end)
	local world = Raster { target = model.world, select = "alive" }
	t.printed(function() model:run() end)
	for _ = 1, 20 do
		local around = world:focal("sum", { wrap = true })
		world = around:eq(3) | (around:eq(2) & world)
	end
	equal({ world:ne(Raster { target = model.world, select = "alive" }):sum(), world:sum() > 0 }, { 0, true })
end)

test("diffusion keeps its total, and its variance grows as theory says", function()
	local heat = Raster { xdim = 101 }
	heat:set(50, 50, 1)
	for _ = 1, 40 do
		heat = heat:diffuse(0.5, { strategy = "vonneumann" })
	end
	t.near(heat:sum(), 1, 1e-12)
	t.near(heat:map(function(value, x) return value * (x - 50) ^ 2 end):sum(), 40 * 0.5 / 2, 1e-9)
end)

test("spread percolates above the bond threshold of one half, and not below", function()
	local function share(probability)
		local starts = Raster { xdim = 200, value = function(x) return x == 0 end }
		return Raster { xdim = 200, value = probability }
			:spread { from = starts, strategy = "vonneumann" }
			:gt(0)
			:mean()
	end
	equal({ share(0.44) < 0.1, share(0.56) > 0.6 }, { true, true })
	equal(list(select(2, row(1, 1, 1, 1):spread { from = { { 0, 0 } }, steps = 2 })), "0 1 2 -")
end)

test("distance, patches, zones and statistics", function()
	local towns = Raster { xdim = 5, resolution = 10, value = function(x, y) return x + y == 0 end }
	equal({ towns:distance():get(3, 4), select(2, row(1, 1, 0, 1, 2):patches()) }, { 50, 3 })
	local zones = row(2, 4, 9, nil):zonal(row(1, 1, 7, 7))
	equal({ zones[1], zones[7].count }, { { count = 2, sum = 6, mean = 3, min = 2, max = 4, sd = 1 }, 1 })
	equal({ list(row(1, nil, 5, 7):focal("mean", { self = true })), row(nil):mean() }, { "1 - 6 6" })
end)
