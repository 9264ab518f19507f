local support = require("support")
local test, equal, fails, module = support.test, support.equal, support.fails, support.module

-- A module that reads and makes numbers, by their names.
local function stage(name, reads, makes, fields)
	fields = fields or {}
	fields.inputObjects, fields.outputObjects = fields.inputObjects or {}, fields.outputObjects or {}
	for input in reads:gmatch("%a+") do
		table.insert(fields.inputObjects, expectsInput { name = input, class = "number" })
	end
	for output in makes:gmatch("%a+") do
		table.insert(fields.outputObjects, createsOutput { name = output, class = "number" })
	end
	return module(name, fields)
end

local function order(...) return table.concat(simInit({ modules = { ... } }):modules(), " ") end

test("producers load first, and ties keep their listing order", function()
	equal(
		order(stage("c", "y", ""), stage("free", "", ""), stage("b", "x y", "y"), stage("a", "", "x")),
		"free a b c"
	)
	stage("free", "", "", { loadOrder = { after = { "b", "absent" }, before = { "c" } } })
	equal(order("c", "free", "b", "a"), "a b free c")
	equal(simInit({ modules = { "a", "b" }, loadOrder = { "b", "a" } }):modules(), { "b", "a" })
	fails("lacks 'a'", simInit, { modules = { "a", "b" }, loadOrder = { "b" } })
end)

test("a cycle of objects warns, and a cycle of loadOrder is an error", function()
	stage("p", "x", "y")
	stage("q", "y", "x")
	fails("lie on a cycle", order, "p", "q")
	sessionInfo().mode = "quiet"
	equal(order("q", "p"), "q p")
	sessionInfo().mode = "debug"
	stage("p", "", "", { loadOrder = { after = { "q" } } })
	stage("q", "", "", { loadOrder = { after = { "p" } } })
	fails("has a cycle", order, "p", "q")
end)

test("groups expand depth first, each module once", function()
	module("inner", { childModules = { stage("b", "", ""), stage("a", "", "") } })
	equal(order(module("outer", { childModules = { stage("c", "", ""), "inner", "a" } }), "b"), "c b a")
	module("inner", { childModules = { "outer" } })
	fails("contains itself: outer > inner > outer", order, "outer")
	fails("a group has no 'doEvent'", order, module("g", { childModules = { "a" }, doEvent = {} }))
	fails("did you mean 'outer'", order, "outre")
end)

test("metadata is checked", function()
	fails("did you mean 'timeunit'", order, module("m", { timeUnit = "day" }))
	fails("three numbers", order, module("m", { version = "1.0" }))
	fails("must be named 'm'", order, module("m", { name = "n" }))
	fails("did you mean 'modules'", simInit, { module = { "m" } })
	module("west", { spatialExtent = { 0, 10, 0, 10 } })
	equal(
		order("west", module("east", { spatialExtent = { xmin = 10, xmax = 20, ymin = 0, ymax = 5 } })),
		"west east"
	)
	fails("does not meet", order, "west", module("east", { spatialExtent = { 11, 20, 0, 10 } }))
	fails("has the timeframe year 0 to 5", order, module("m", { timeframe = { 0, 5 } }))
end)

test("packages are imported, at a version that fits", function()
	Directory("tools/lua"):create()
	support.file("tools/description.lua", 'version = "0.3"')
	support.file("tools/lua/a.lua", "fromTools = true")
	fails("needs tools >= 0.4", order, module("m", { reqdPkgs = { "tools (>= 0.4)" } }))
	fails("needs the package 'absent'", order, module("m", { reqdPkgs = { "absent" } }))
	order(module("m", { reqdPkgs = { "tools (>= 0.2)" } }))
	equal(fromTools, true)
end)

test("a module has its own globals, into which its lua folder loads first", function()
	Directory("modules/own/lua"):create()
	support.file("modules/own/lua/help.lua", "secret = 42")
	support.file(
		"modules/own/own.lua",
		[[defineModule{name = "own", version = "1.0.0", doEvent = {init = function() end},
			parameters = {defineParameter{name = "p", class = "number", default = secret}}}]]
	)
	equal({ simInit({ modules = { "own" } }):P("own").p, secret }, { 42 })
end)

test("params beat globals, which beat the default", function()
	local function parameters()
		return {
			defineParameter {
				name = "n",
				class = "integer",
				default = 1,
				min = 0,
				max = function(sim) return sim:finalTime() end,
			},
			defineParameter {
				name = "at",
				class = "number",
				default = function(sim) return sim:start() + sim:P().n end,
			},
		}
	end
	local modules = { module("a", { parameters = parameters() }), module("b", { parameters = parameters() }) }
	local sim = simInit { modules = modules, globals = { n = 2 }, params = { b = { n = 10 } } }
	equal({ sim:P("a").n, sim:P().b.n, sim:P("b").at, sim:P("a").saveInterval }, { 2, 10, 10, false })
	equal(simInit({ modules = modules }):P("a").n, 1)

	local function refuses(text, params) fails(text, simInit, { modules = modules, params = params }) end
	refuses("must be an integer from 0 up to 10, not 11", { a = { n = 11 } })
	refuses("not 1.5", { a = { n = 1.5 } })
	refuses("has no parameter 'm'", { a = { m = 1 } })
	refuses("not a module", { c = {} })
	refuses("a positive number", { a = { saveInterval = 0 } })
	fails("no module has the global parameter 'x'", simInit, { modules = modules, globals = { x = 1 } })
	fails("read-only", function() sim:P("a").n = 3 end)
	fails("has no parameter 'nn'", function() return sim:P("a").nn end)
end)

test("a module reads only what it declares, and assigns only its outputs", function()
	local function run(init)
		return spades(simInit {
			modules = { stage("m", "x", "y", { doEvent = { init = init } }) },
			objects = { x = 1, z = 2 },
		})
	end
	local sim = run(function(sim)
		sim.mod.kept = sim.x
		sim.y = sim.mod.kept + 1
	end)
	equal({ sim.y, sim.z, sim.mod }, { 2, 2 })
	fails(
		"reads 'z', which it has not declared, in event 'init' of module 'm', at year 0",
		run,
		function(view) return view.z end
	)
	fails("assigns 'x', which is not among its outputs", run, function(view) view.x = 2 end)
	fails("object 'y' cannot be \"text\"", run, function(view) view.y = "text" end)
	fails("cannot be named 'time'", function() sim.time = 1 end)
	fails("cannot be named 'events'", order, stage("m", "", "events"))
end)

test("inputs need a source and one class", function()
	fails("needs 'x', which nothing supplies", order, stage("m", "x", ""))
	equal(order(stage("m", "x", "x")), "m")
	equal(
		order(
			module("m", { inputObjects = { expectsInput { name = "x", class = "number", optional = true } } })
		),
		"m"
	)
	fails("cannot be true", simInit, { modules = { "m" }, objects = { x = true } })
	local maker =
		module("maker", { outputObjects = { createsOutput { name = "x", class = { "string", "Cell" } } } })
	fails("disagree on 'x'", order, "m", maker)
end)

test("a default runs only when nothing else supplies the object", function()
	local function value(others, objects)
		module("m", {
			inputObjects = {
				expectsInput { name = "x", class = "number", default = function() return 7 end },
			},
		})
		local sim = simInit { modules = { "m", others }, objects = objects }
		return { sim.x, sim:suppliedElsewhere("x") }
	end
	equal(
		{ value(), value(nil, { x = 1 }), value(stage("maker", "", "x")) },
		{ { 7, true }, { 1, true }, { nil, true } }
	)
end)

test("checkObject looks at cells and agents", function()
	local sim = simInit { objects = { space = CellularSpace { xdim = 2, instance = Cell { grass = 1 } } } }
	equal(sim:checkObject("space", "grass"), true)
	fails("did you mean 'grass'", sim.checkObject, sim, "space", "gras")
	fails("no object 'herd'", sim.checkObject, sim, "herd")
end)

test("the edge list and the diagrams show who passes what", function()
	module("pair", { childModules = { stage("b", "x y", ""), stage("a", "", "x") } })
	local sim = spades(simInit { modules = { "pair" }, objects = { y = 1 } })
	equal(sim:depsEdgeList(), {
		{ from = "a", to = "b", objName = "x", objClass = "number" },
		{ from = "_INPUT_", to = "b", objName = "y", objClass = "number" },
	})
	local function words(diagram, options)
		options.file = "diagram.svg"
		sim[diagram](sim, options)
		return (support.contents("diagram.svg"):gsub("<[^>]*>", " "):gsub("%s+", " "))
	end
	equal(words("objectDiagram", {}), " Objects passed between modules _INPUT_ a b x y ")
	equal(words("moduleDiagram", {}), " Modules, in load order _INPUT_ a b ")
	equal(
		words("moduleDiagram", { showParents = true }),
		" Modules, in load order _INPUT_ a in pair b in pair "
	)
	equal(words("eventDiagram", {}), " Events a b 0 1 Year ")
end)
