-- Builds a simulation from modules, and runs it.

local check = require("base.check")
local checkpoints = require("modules.checkpoints")
local declare = require("modules.declare")
local dependencies = require("modules.dependencies")
local diagrams = require("modules.diagrams")
local errors = require("base.errors")
local events = require("modules.events")
local files = require("modules.files")
local hostedEvents = require("modules.hosted_events")
local library = require("modules.library")
local newSim = require("modules.sim")
local objects = require("modules.objects")
local observer = require("observe.observer")
local order = require("base.order")
local parameters = require("modules.parameters")
local registry = require("model.registry")
local schedule = require("time.schedule")
local units = require("modules.units")

---A module in a simulation.
---@class Module: Loaded
---@field name string
---@field unit Unit
---@field position integer In the load order.
---@field sim Simulation The `sim` that its functions get.
---@field values table<string, any> The values of its parameters.
---@field parameters table The same, read-only.
---@field inputs Use[]
---@field outputs Use[]
---@field rights table<string, "read"|"write"> What it may do with each object.
---@field kinds table<string, EventKind> Its types of event.
---@field plots table<string, true> Where its plots go: `screen`, `png`, both or neither.
---@field saved string[] The objects that its `save` event writes.
---@field isOutside? boolean Whether there has been a warning that it runs outside its timeframe.

---The state of a simulation, which the `sim` of the script and of each module share. Its times are
---in seconds.
---@class Core
---@field unit Unit
---@field start number
---@field finalTime number
---@field timer Timer
---@field schedule Schedule
---@field modules Module[]
---@field named table<string, Module>
---@field methods table The methods of `sim`, whose names no object may have.
---@field objects table<string, any>
---@field uses table<string, Use[]> The declarations of each object.
---@field classes table<string, Class> What each object must be, to suit all of them.
---@field kinds EventKind[] All types of event.
---@field loading EventKind The type that loads inputs.
---@field current EventKind|false The type of the event that is firing.
---@field spare table|false An event that has fired, and whose table can be used again.
---@field conditions table[] The conditional events that wait.
---@field done {count: integer, kinds: EventKind[], times: number[], priorities: number[], elapsed: number[]} The completed events.
---@field inputs InputRow[]
---@field outputs OutputRow[]
---@field targets table<string, string> The object that each output file is for.
---@field paths {inputPath: string, outputPath: string}
---@field diagrams table<string, Diagram>
---@field plan? Plan When and where it writes checkpoints.
---@field isStored? boolean Whether it has come out of a snapshot.
---@field debug boolean

local TIME_KEYS, PATH_KEYS =
	check.set("start finalTime timeunit"), check.set("modulePath inputPath outputPath")

---@param loaded Loaded[]
---@return Unit
local function smallestUnit(loaded)
	local smallest = units.named(1, "year")
	for _, each in ipairs(loaded) do
		local unit = each.metadata.unit
		if unit and units.toSeconds(unit, 1) < units.toSeconds(smallest, 1) then smallest = unit end
	end
	return smallest
end

---The state of a simulation that has no modules yet.
---@param unit Unit
---@param start number In seconds.
---@param finalTime number In seconds.
---@param paths {inputPath: string, outputPath: string}
---@return Core
local function emptyCore(unit, start, finalTime, paths)
	local waiting = schedule.withoutTimer(start)
	waiting.scale, waiting.unit = units.toSeconds(unit, 1), unit.name
	return {
		unit = unit,
		start = start,
		finalTime = finalTime,
		schedule = waiting,
		timer = waiting.owner,
		modules = {},
		named = {},
		methods = Simulation_,
		objects = {},
		uses = {},
		classes = {},
		kinds = {},
		current = false,
		spare = false,
		conditions = {},
		done = { count = 0, kinds = {}, times = {}, priorities = {}, elapsed = {} },
		inputs = {},
		outputs = {},
		targets = {},
		paths = paths,
		debug = false,
	}
end

---@param loaded Loaded[]
---@param times table
---@param paths table
---@return Core
local function newCore(loaded, times, paths)
	local unit = times.timeunit ~= nil and units.named("timeunit", times.timeunit) or smallestUnit(loaded)
	local start, finalTime =
		check.finite("start", times.start or 0), check.finite("finalTime", times.finalTime or 10)
	local typed = registry.request.set.finalTime
	if typed then
		finalTime = tonumber(typed) or math.huge
		if finalTime < start or finalTime - finalTime ~= 0 then
			errors.usage("'finalTime' must be a number from " .. start .. ", not " .. typed)
		end
	end
	if finalTime < start then check.refuse("finalTime", "at least 'start', " .. start, finalTime) end

	local function folder(key, default)
		return tostring(check.maybe(key, paths[key], "string|Directory", default))
	end
	local core = emptyCore(unit, units.toSeconds(unit, start), units.toSeconds(unit, finalTime), {
		inputPath = folder("inputPath", "inputs"),
		outputPath = folder("outputPath", "outputs"),
	})
	core.diagrams = diagrams.of(core)

	for at, module in
		ipairs(loaded --[[@as Module[] ]])
	do
		module.name, module.unit, module.position = module.metadata.name, module.metadata.unit or unit, at
		module.values, module.inputs, module.outputs, module.rights, module.kinds, module.plots =
			{}, {}, {}, {}, {}, {}
		module.sim, core.modules[at], core.named[module.name] = newSim(core, module), module, module
	end
	return core
end

---Fails if two modules declare areas that do not overlap.
---@param core Core
local function checkExtents(core)
	for at, module in ipairs(core.modules) do
		for earlier = 1, at - 1 do
			local a, b = module.metadata.spatialExtent, core.modules[earlier].metadata.spatialExtent
			if a and b and (a[2] < b[1] or b[2] < a[1] or a[4] < b[3] or b[4] < a[3]) then
				local text = "the 'spatialExtent' of module '%s' does not meet that of module '%s'"
				errors.failAt(module.metadata.at, text:format(module.name, core.modules[earlier].name))
			end
		end
	end
end

---Warns of each module that runs outside the times for which it was designed.
---@param core Core
local function checkTimeframes(core)
	for _, module in ipairs(core.modules) do
		local frame, sim = module.metadata.timeframe, module.sim
		if frame and not module.isOutside and (sim:start() < frame[1] or sim:finalTime() > frame[2]) then
			local text = "module '%s' has the timeframe %s %s to %s, but runs from %s to %s"
			errors.warn(
				text:format(module.name, module.unit.name, frame[1], frame[2], sim:start(), sim:finalTime())
			)
			module.isOutside = true
		end
	end
end

---For each simulation, the values of its parameters as `run.json` will have them.
---@type table<Simulation, table<string, any>>
local recorded = setmetatable({}, { __mode = "k" })

---@class SimulationOptions
---@field modules string[]
---@field times? {start?: number, finalTime?: number, timeunit?: UnitName} Default: 0 to 10, in the smallest unit.
---@field params? table<string, table> Parameters, by module.
---@field globals? table<string, any> Parameters for every module that has them.
---@field objects? table<string, any>
---@field inputs? {file: string, objectName?: string, loadTime?: number, intervals?: number, fun?: function, args?: any}[]
---@field outputs? {objectName: string, file?: string, saveTime?: number|number[], fun?: function, args?: any}[]
---@field loadOrder? string[]
---@field progress? {interval?: number}
---@field checkpoint? {interval?: number, file?: string, resume?: boolean}
---@field paths? {modulePath?: string|string[], inputPath?: string, outputPath?: string}

local KEYS =
	check.set("modules times params globals objects inputs outputs loadOrder progress checkpoint paths")

---Loads modules, checks that they fit together, and queues the `init` of each.
---
---    local sim = simInit{modules = {"sampleModules"}, times = {finalTime = 2, timeunit = "year"}}
---    spades(sim)
---    print(#sim.nPixelsBurned)
---@param options SimulationOptions
---@return Simulation
function simInit(options)
	options = check.exactly(options, KEYS)
	local function option(key) return check.maybe(key, options[key], "table", {}) end
	local paths, modulePaths = check.exactly(option("paths"), PATH_KEYS), {}
	local given = paths.modulePath or "modules"
	for at, path in ipairs(type(given) == "table" and not given.type_ and given or { given }) do
		modulePaths[at] = tostring(check.is("modulePath", path, "string|Directory"))
	end

	local loaded = library.expand(declare.list("modules", options.modules, "string"), modulePaths)
	local core = newCore(loaded, check.exactly(option("times"), TIME_KEYS), paths)
	local sim = newSim(core)
	-- The runs of an experiment write no checkpoints: it resumes by doing its missing runs again.
	core.plan = options.checkpoint
			and not registry.request.recording
			and checkpoints.plan(option("checkpoint"))
		or nil

	local rows = parameters.resolve(core, option("params"), option("globals"))
	if core.plan then checkpoints.noteParameters(core.plan, rows) end
	table.insert(rows, 1, {
		name = "finalTime",
		value = sim:finalTime(),
		accepts = "a number of " .. core.unit.name .. "s",
		declared = Choice({ min = sim:start() }),
	})
	recorded[sim] = registry.addSimulation(rows)
	for _, module in ipairs(core.modules) do
		objects.declare(core, module)
	end
	dependencies.arrange(core, declare.list("loadOrder", options.loadOrder, "string"))
	checkExtents(core)
	checkTimeframes(core)

	for _, module in ipairs(core.modules) do
		hostedEvents.addModule(core, module)
	end
	for name, value in order.pairs(option("objects")) do
		sim[name] = value
	end
	files.addInputs(core, options.inputs)
	objects.supply(core)
	for _, module in ipairs(core.modules) do
		hostedEvents.start(module)
	end
	files.addOutputs(core, options.outputs)
	if options.progress then hostedEvents.showProgress(core, option("progress")) end
	return sim
end

local RUN_KEYS = check.set("finalTime debug")

---Runs a simulation up to and including its final time. A later call goes on from there.
---@param sim Simulation
---@param options? {finalTime?: number, debug?: boolean} `debug` prints each event.
---@return Simulation
function spades(sim, options)
	options = check.exactly(options, RUN_KEYS)
	if check.is(1, sim, "Simulation").module_ then
		errors.fail("a module cannot run the simulation that it is in")
	end
	local core = sim.core_
	if options.finalTime ~= nil then
		check.finite("finalTime", options.finalTime)
		core.finalTime = events.seconds(core, core.unit, options.finalTime, "finalTime")
		checkTimeframes(core)
		if recorded[sim] then recorded[sim].finalTime = sim:finalTime() end
	end

	if registry.driver.substitute then sim = registry.driver.substitute(sim, core.finalTime) end
	local drive = core.plan and checkpoints.begin(sim)
	core = sim.core_
	core.debug, core.current = check.maybe("debug", options.debug, "boolean", false), false
	observer.feature(core.diagrams)

	registry.instance = schedule.now() and registry.instance or core.objects
	local outer = errors.setContext(function() return events.current(core) end)
	schedule.run(core.schedule, core.finalTime, drive)
	errors.setContext(outer)
	core.schedule.now = math.max(core.schedule.now, core.finalTime)
	return sim
end

return { emptyCore = emptyCore }
