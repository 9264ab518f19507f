-- The `checkpoint` service of a simulation.

local check = require("base.check")
local display = require("base.display")
local errors = require("base.errors")
local files = require("modules.files")
local host = require("base.host")
local refuseChanges = require("model.refuse_changes")
local registry = require("model.registry")
local service = require("base.service")
local stream = require("random.stream")
local units = require("modules.units")

local needs = ... ---@type ModulesNeeds

local checkpoints = {}

---@class Plan
---@field file string
---@field interval number|false
---@field isPending boolean Whether the file holds a run that has yet to be taken up.
---@field calls integer How often `spades` has been called.
---@field parameters table<string, string> The value of each as text, by its full name.
---@field rows? Parameter[] The parameters as `run.json` will show them.
---@field start? table<string, string> What else a simulation that takes the file up must share, as text.

---The files that this process has made its own.
---@type table<string, true>
local locked = {}

local KEYS = check.set("interval file resume")

---@param options table
---@return Plan
function checkpoints.plan(options)
	local path =
		tostring(check.maybe("file", check.exactly(options, KEYS).file, "string|File", "checkpoint.trs"))
	local resume, exists = check.maybe("resume", options.resume, "boolean", false), isFile(path)
	if exists and not resume then
		errors.fail(
			"the checkpoint '" .. path .. "' already exists",
			"add resume = true to go on from it, or remove it"
		)
	end
	if registry.driver.substitute then
		errors.usage("the simulation has a 'checkpoint' of its own; leave out --checkpoint and --resume")
	end
	return {
		file = path,
		interval = files.interval("interval", options.interval),
		isPending = exists,
		calls = 0,
		parameters = {},
	}
end

---Notes the parameters, which a simulation must share with the one whose checkpoint it takes up.
---@param plan Plan
---@param rows {name: string, value: any, isDerived: boolean}[]
function checkpoints.noteParameters(plan, rows)
	plan.rows = rows
	for _, row in ipairs(rows) do
		-- A default may follow from the final time, which may be put off.
		plan.parameters[row.name] = row.isDerived and "its default"
			or service.validText((display.dump(row.value, "", true):gsub("\n%s*", " ")))
	end
end

---What else two simulations must share, as text.
---@param core Core
---@return table<string, string>
local function startOf(core)
	local ownSeed = stream.modelSeed()
	return {
		["the model's own seed"] = ownSeed and string.format("%d", ownSeed) or "none",
		rng = host.settings.rng,
		start = display.text(units.fromSeconds(core.unit, core.start)),
		timeunit = core.unit.name,
	}
end

---Fails if the stored simulation is not the one that the script has set up, at a later time.
---@param core Core
---@param plan Plan
---@param saved table The checkpoint's own record.
local function checkFit(core, plan, saved)
	local seeds = { stored = { seed = string.format("%d", saved.seed) }, now = {} }
	seeds.now.seed = host.settings.seedWins and string.format("%d", stream.seed) or nil
	refuseChanges(
		plan.file,
		seeds,
		{ stored = saved.start, now = plan.start },
		{ stored = saved.parameters, now = plan.parameters }
	)
	if saved.calls <= plan.calls and saved.time > core.finalTime then
		local text = "'%s' is from %s %s, which is after finalTime = %s"
		local stored, final =
			units.fromSeconds(core.unit, saved.time), units.fromSeconds(core.unit, core.finalTime)
		errors.fail(
			text:format(plan.file, core.unit.name, display.text(stored), display.text(final)),
			"give a later finalTime to go on from it, or remove it to start afresh"
		)
	end
end

---Makes `run.json` show the values of the restored simulation. A default that follows from the
---final time is still the stored one.
---@param core Core
---@param rows Parameter[]
local function recordUsedValues(core, rows)
	for _, definition in ipairs(registry.definitions) do
		for _, row in ipairs(definition.parameters == rows and rows or {}) do
			if row.module then
				definition.values[row.name] = core.named[row.module].values[row.alias] or false
			end
		end
	end
end

---@param sim Simulation
---@return string
local function namesOf(sim)
	local names = sim:modules()
	table.sort(names)
	return table.concat(names, ", ")
end

---The types in the header of a simulation's checkpoint.
local RECORD = {
	modules = "string",
	calls = "number",
	time = "number",
	seed = "number",
	parameters = "table nil",
	start = "table nil",
}

---@param file string
---@return table? record Nil for another kind of snapshot.
local function readRecord(file)
	local record = service.readHeader(file).simulation
	for key, types in pairs(record ~= nil and RECORD or {}) do
		if type(record) ~= "table" or not check.set(types)[type(record[key])] then
			errors.fail("'" .. file .. "' is damaged: its header is not that of a simulation")
		end
	end
	return record
end

---Takes up the run in the file, unless it belongs to a later call of `spades`. The script
---may do anything between two calls, so the earlier one must really run.
---@param sim Simulation
---@param plan Plan
local function resume(sim, plan)
	registry.awaitsCheckpoint = true
	local live, saved = sim.core_, readRecord(plan.file)
	if not saved or saved.modules ~= namesOf(sim) then
		errors.fail(
			"'"
				.. plan.file
				.. "' is not a checkpoint of these modules"
				.. (saved and ", but of " .. saved.modules or "")
		)
	end
	---@cast saved table
	checkFit(live, plan, saved)
	if saved.calls > plan.calls and saved.time >= live.finalTime then
		if saved.seed ~= stream.seed then
			local help = string.format("run with --seed %d", saved.seed)
			errors.fail(
				"'" .. plan.file .. "' is from a later spades(), and this one must first run as it did then",
				help
			)
		end
		registry.awaitsCheckpoint = false
		return
	end

	service.chooseCheckpoint(plan.file)
	local core = needs.restoreRun({ file = plan.file, name = "sim", run = live, outside = sim })
	core.finalTime, core.plan, plan.isPending = math.max(live.finalTime, core.schedule.now), plan, false
	rawset(sim, "core_", core)
	recordUsedValues(core, plan.rows)
	registry.awaitsCheckpoint = false
	host.note("resumed at " .. core.unit.name .. " " .. sim:time() .. " from '" .. plan.file .. "'")
end

---Prepares a call of `spades`, and gives what fires its events if checkpoints are due among them.
---@param sim Simulation
---@return (fun(waiting: Schedule, finalTime: number))?
function checkpoints.begin(sim)
	local plan = sim.core_.plan --[[@as Plan]]
	plan.calls, plan.start = plan.calls + 1, plan.start or startOf(sim.core_)
	if plan.isPending then resume(sim, plan) end
	if plan.isPending then return nil end
	if registry.driver.drive then
		return host.note("note: a simulation writes no checkpoints while it is being explored")
	end

	local path = require("system.directory").absolute(files.prepare(plan.file))
	if not locked[path] then service.lockCheckpoint(path) end
	locked[path] = true

	local core = sim.core_
	local function save()
		local simulation = {
			modules = namesOf(sim),
			calls = plan.calls,
			time = core.schedule.now,
			seed = stream.seed,
			parameters = plan.parameters,
			start = plan.start,
		}
		service.chooseCheckpoint(files.prepare(path))
		needs.saveRun({ file = path, name = "sim", run = core, outside = sim }, { simulation = simulation })
		service.startNotes()
	end
	local every = plan.interval and units.toSeconds(core.unit, plan.interval) or nil
	return function(waiting, finalTime)
		if not every and waiting.now == core.start then
			needs.fireWithCheckpoints(
				{ file = plan.file, every = 1, from = core.start, save = save },
				waiting,
				core.start
			)
		end
		needs.fireWithCheckpoints(
			{ file = plan.file, every = every, from = core.start, save = save },
			waiting,
			finalTime
		)
	end
end

return checkpoints
