-- The events that terrars queues by itself, without a call of `scheduleEvent`: each module's `init`,
-- `plot` and `save`, and the progress bar.

local check = require("base.check")
local declare = require("modules.declare")
local errors = require("base.errors")
local events = require("modules.events")
local files = require("modules.files")
local host = require("base.host")
local observer = require("observe.observer")
local order = require("base.order")
local storedPaths = require("modules.stored_paths")
local units = require("modules.units")

local hostedEvents = {}

---The priorities of these events.
local INIT, PLOT, SAVE, PROGRESS = 1, 10, 11, 12

local BAR_WIDTH = 30

---An event that comes again at an interval.
---@class Series
---@field kind EventKind
---@field first number In the kind's unit.
---@field interval number|false
---@field priority number
---@field count integer

---Queues the next event of a series, if it has an interval.
---@param series? Series Nil for an event that a module has queued itself.
local function queueNext(series)
	if not (series and series.interval) then return end
	series.count = series.count + 1
	local kind = series.kind
	local seconds = units.toSeconds(kind.unit, series.first + series.count * series.interval)
	if seconds <= kind.core.schedule.now then
		errors.fail(
			"an interval of "
				.. series.interval
				.. " is too small to advance time"
				.. events.context(kind.core)
		)
	end
	events.queue(kind, seconds, series.priority, series)
end

---Queues the first event of a series, unless it has no first time.
---@param kind EventKind
---@param first number|false
---@param interval number|false
---@param priority number
local function start(kind, first, interval, priority)
	if not first then return end
	local series = { kind = kind, first = first, interval = interval, priority = priority, count = 0 }
	events.queue(kind, events.seconds(kind.core, kind.unit, first, kind.label), priority, series)
end

---@param sim Simulation
---@param series? Series
local function plot(sim, series)
	local handler = sim.module_.metadata.doEvent.plot
	if handler and next(sim.module_.plots) then handler(sim) end
	queueNext(series)
end

---@param sim Simulation
---@param series? Series
local function save(sim, series)
	local core, module = sim.core_, sim.module_
	if module.metadata.doEvent.save then module.metadata.doEvent.save(sim) end
	for _, name in ipairs(module.saved) do
		local path = files.under(module.values.savePath or "", name .. ".trs")
		files.save(core, files.addOutput(core, { objectName = name, file = path }, core.schedule.now))
	end
	queueNext(series)
end

---The types of event for which terrars has its own function, which calls the module's.
hostedEvents.WRAPPED = { plot = plot, save = save }

local DEVICES = check.set("screen png")

---Makes a module's types of event, and queues its `init`.
---@param core Core
---@param module Module
function hostedEvents.addModule(core, module)
	local values = module.values
	for _, device in ipairs(declare.list("plots", values.plots, "string")) do
		module.plots[device] = check.choose("plots", device, DEVICES)
	end
	module.saved = declare.list("saveObjects", values.saveObjects, "string")
	storedPaths.note(core, files.under(core.paths.outputPath, files.under(values.savePath or "", "")))

	local function add(name, run)
		local fields = {
			moduleName = module.name,
			eventType = name,
			run = run,
			subject = module.sim,
			unit = module.unit,
		}
		module.kinds[name] = events.kind(core, fields)
	end
	for name, handler in order.pairs(module.metadata.doEvent) do
		add(name, hostedEvents.WRAPPED[name] or handler)
	end
	if not module.kinds.save then add("save", save) end

	for name, seed in order.pairs(values.seed or {}) do
		if not module.kinds[name] then
			errors.fail(
				"'seed' names '"
					.. tostring(name)
					.. "', which is not an event of module '"
					.. module.name
					.. "'",
				errors.suggest(name, module.kinds)
			)
		end
		module.kinds[name].seed = check.integer("seed." .. name, seed)
	end
	events.queue(module.kinds.init, core.start, INIT)
end

---Queues the first `plot` and `save` of a module.
---@param module Module
function hostedEvents.start(module)
	local values = module.values
	local function interval(name) return files.interval(module.name .. "." .. name, values[name]) end
	local plotInterval = interval("plotInterval")
	if module.kinds.plot and next(module.plots) then
		start(module.kinds.plot, values.plotInitialTime, plotInterval, PLOT)
	end
	start(module.kinds.save, values.saveInitialTime, interval("saveInterval"), SAVE)
end

---Updates some Maps and Charts, and writes them if the module's `plots` has `"png"`.
---@param core Core
---@param module Module
---@param views table<string, Map|Chart>
function hostedEvents.plot(core, module, views)
	for name, view in order.pairs(next(module.plots) and views or {}) do
		if not tostring(name):find("^[%w_-]+$") then
			check.refuse(1, "named with letters, digits, _ and -", name)
		end
		local now = core.schedule.now
		local stem, unit = module.name .. "_" .. name, module.unit ~= core.unit and module.unit.name or nil
		observer.present(check.is(tostring(name), view, "Map|Chart"), stem, not module.plots.screen, unit)
		view:update(units.fromSeconds(module.unit, now))
		if module.plots.png then
			local path = "figures/" .. stem .. "_" .. units.stamp(module.unit, now, core.finalTime) .. ".png"
			path = files.under(core.paths.outputPath, path)
			storedPaths.check(core, path)
			view:save(files.prepare(path))
		end
	end
end

---@param core Core
---@param series Series
function hostedEvents.progress(core, series)
	local now, span = core.schedule.now, core.finalTime - core.start
	local share, unit = span > 0 and (now - core.start) / span or 1, core.unit
	local filled = math.floor(share * BAR_WIDTH + 0.5)
	local bar = string.format("[%s%s] %3.0f%%", ("#"):rep(filled), ("-"):rep(BAR_WIDTH - filled), 100 * share)
	host.note(
		bar
			.. " "
			.. unit.name
			.. " "
			.. units.fromSeconds(unit, now)
			.. " of "
			.. units.fromSeconds(unit, core.finalTime)
	)
	queueNext(series)
end

local PROGRESS_KEYS = check.set("interval")

---@param core Core
---@param options table
function hostedEvents.showProgress(core, options)
	local interval = options[1] or check.exactly(options, PROGRESS_KEYS).interval
	local first = units.fromSeconds(core.unit, core.start)
	if interval == nil then
		interval = core.finalTime > core.start and (units.fromSeconds(core.unit, core.finalTime) - first) / 10
	end
	local kind = events.kind(
		core,
		{ moduleName = "progress", eventType = "progress", run = hostedEvents.progress, subject = core }
	)
	start(kind, first, files.interval("interval", interval), PROGRESS)
end

return hostedEvents
