local support = require("support")
local test, equal, fails, module, agenda =
	support.test, support.equal, support.fails, support.module, support.agenda

local function list(folder) return table.concat(Directory(folder):list(), " ") end

local function counter()
	local function tick(sim)
		sim.count = sim:time()
		sim:scheduleEvent(sim:time() + 1, "tick")
	end
	return module("counter", {
		timeunit = "month",
		outputObjects = { createsOutput { name = "count", class = "number" } },
		doEvent = {
			init = tick,
			tick = tick,
			plot = function(sim)
				sim.mod.chart = sim.mod.chart
					or Chart { target = Cell { n = function() return sim.count end }, select = "n" }
				sim:plot { line = sim.mod.chart }
			end,
		},
	})
end

local function load(file, class)
	module("reader", { inputObjects = { expectsInput { name = "x", class = class } } })
	return simInit({ modules = { "reader" }, inputs = { { file = file, objectName = "x" } } }).x
end

local function save(value, file)
	return spades(simInit { objects = { x = value }, outputs = { { objectName = "x", file = file } } }):outputs()[1].file
end

test("inputs load at the start, at their time, and again at their interval", function()
	Directory("inputs"):create()
	support.file("inputs/rain.csv", "mm\n3\n4\n")
	local calls = {}
	local function fun(path, args)
		calls[#calls + 1] = path .. args
		return #calls
	end
	local sim = simInit {
		inputs = {
			{ file = "rain.csv" },
			{ file = "rain.csv", objectName = "n", loadTime = 2, intervals = 4, fun = fun, args = "!" },
		},
	}
	equal(
		{ sim.rain.mm[2], sim:inputs()[1].loaded, sim:inputs()[2].loaded, sim:events()[1].eventPriority },
		{ 4, true, false, 0 }
	)
	equal(agenda(spades(sim):completed()), "load.inputs@2 load.inputs@6 load.inputs@10")
	equal({ sim.n, calls[1], sim:inputs()[2].loaded }, { 3, "inputs/rain.csv!", true })
end)

test("outputs are named after their time, and saved after its events", function()
	local sim = simInit {
		modules = { counter() },
		times = { finalTime = 10, timeunit = "year" },
		paths = { outputPath = "a" },
		outputs = {
			{ objectName = "count" },
			{ objectName = "count", file = "n.csv", saveTime = { 0.5, 2, 11 } },
		},
	}
	spades(sim)
	equal(list("a"), "count_year10.trs n_year00.5.csv n_year02.csv")
	equal(
		{ support.contents("a/n_year02.csv"), (load("a/count_year10.trs", "number")) },
		{ "count\n24\n", 120 }
	)
	equal(
		support.visits(forEachElement, sim:outputs(), function(_, row) return row.saved end),
		{ true, true, true, false }
	)
	fails("no such object", spades, simInit { outputs = { { objectName = "absent" } } })
	fails(
		"would both be saved",
		simInit,
		{ outputs = { { objectName = "a", file = "f" }, { objectName = "b", file = "f" } } }
	)
end)

test("a fun takes the place of a format", function()
	local seen
	spades(simInit {
		objects = { x = 1 },
		outputs = {
			{ objectName = "x", file = "x.bin", args = 2, fun = function(...) seen = { ... } end },
		},
	})
	equal(seen, { 1, "outputs/x_year10.bin", 2 })
end)

test("objects come back from the format of their extension", function()
	local space = CellularSpace {
		xdim = 3,
		instance = Cell { init = function(cell) cell.v = cell.x + 10 * cell.y end },
	}
	equal(load(save(space, "s.csv"), "CellularSpace"):get(2, 1).v, 12)
	equal(load(save(space, "s.shp"), "CellularSpace"):v(), space:v())
	equal(load(save(Raster { target = space, select = "v" }, "r.tif"), "Raster"):get(2, 1), 12)
	equal(load(save(Society { instance = Agent { age = 3 }, quantity = 2 }, "h.csv"), "Society"):age(), 6)
	equal(load(save({ { a = 1 }, { a = 2 } }, "t.csv"), "DataFrame").a[2], 2)
	fails("cannot be saved as .tif", save, {}, "t.tif")
end)

test("a .trs file holds any object, with its functions and all that it shares", function()
	local calls = 0
	local space, herd = support.world(
		4,
		6,
		Agent {
			call = function()
				calls = calls + 1
				return calls
			end,
		}
	)
	herd:createSocialNetwork { quantity = 5 }
	local group = Group { target = herd }
	herd:get(2):die()
	local slope = Raster { xdim = 2, value = 0.5, crs = "EPSG:4326" }
	local copy =
		load(save({ space = space, herd = herd, group = group, slope = slope, 0 / 0, -math.huge }), "table")

	equal({ #copy.herd, #copy.group, #copy.herd:get(1):getSocialNetwork() }, { 5, 5, 4 })
	local agent = copy.herd:get(1)
	assert(
		agent:getCell() == copy.space:get(herd:get(1).cell.x, herd:get(1).cell.y)
			and agent.cell.placement:get(1) == agent
	)
	agent:walk()
	agent:die()
	equal({ #copy.group, #group, copy.herd:get(1):call(), copy.herd:get(2):call(), calls }, { 4, 5, 1, 2, 0 })
	equal(
		{ copy.slope:sum(), copy.slope.crs, copy[1] ~= copy[1], copy[2] },
		{ 2, "EPSG:4326", true, -math.huge }
	)
	fails("cannot save a coroutine, which is in x.inner[2]", save, { inner = { 1, coroutine.create(print) } })
end)

test("the host queues each module's save and plot", function()
	local params = {
		saveInitialTime = 0,
		saveInterval = 12,
		saveObjects = { "count" },
		savePath = "kept",
		plotInitialTime = 6,
		plotInterval = 6,
		plots = { "png" },
	}
	local function run(folder)
		local times = { finalTime = 1, timeunit = "year" }
		return spades(simInit {
			modules = { counter() },
			times = times,
			params = { counter = params },
			paths = { outputPath = folder },
		})
	end
	local sim = run("b")
	equal(list("b/kept"), "count_year0.trs count_year1.trs")
	equal(list("b/figures"), "counter_line_month06.png counter_line_month12.png")
	local rows = sim:completed()
	equal(agenda { table.unpack(rows, #rows - 2) }, "counter.tick@1 counter.plot@1 counter.save@1")
	equal({ #sim:outputs(), sim:outputs()[2].saved, rows[#rows].eventPriority }, { 2, true, 11 })

	params.plots, params.saveInterval = false, false
	run("c")
	equal({ list("c"), list("c/kept") }, { "kept", "count_year0.trs" })
end)
