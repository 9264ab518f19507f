-- `--checkpoint` and `--resume`.
--
-- A Model that `terrars run` started needs nothing of its script to go on. If the script
-- started the run itself, or only it can load some source, it runs again, in silence, up to the
-- same run. `src/cli/checkpoints.rs` has already checked the types in the header's `run`.

local check = require("base.check")
local console = require("base.console")
local display = require("base.display")
local errors = require("base.errors")
local fireWithCheckpoints = require("snapshot.fire_with_checkpoints")
local host = require("base.host")
local model = require("model.model")
local refuseChanges = require("model.refuse_changes")
local registry = require("model.registry")
local schedule = require("time.schedule")
local script = require("base.script")
local service = require("base.service")
local sources = require("snapshot.sources")
local stack = require("snapshot.stack")
local state = require("snapshot.state")
local stream = require("random.stream")

---Whether the run that is starting is a part of some Model's `init`.
---@return boolean
local function isSpinUp()
	for level = 2, math.huge do
		local info = debug.getinfo(level, "f")
		if not info or info.func == model.instantiate then return info ~= nil end
	end
	return false
end

---@param place string
local function refuseStack(place)
	errors.fail(
		"cannot save the script's own call stack, which waits in " .. place,
		"a checkpoint needs a Model or a simulation of modules, run by terrars or by a plain statement"
	)
end

local PLAIN = check.set("number string boolean")

---The Model of a run, and as text those of its parameters that `--set` could give.
---@param subject table An instance of a Model, or a simulation.
---@return string? name
---@return table<string, string> values
local function parametersOf(subject)
	local name, values = nil, {}
	for _, definition in ipairs(registry.definitions) do
		if definition.model == (isModel(subject) and subject.parent or nil) then
			name = registry.nameOf(definition)
			for key, value in pairs(definition.values or {}) do
				values[key] = PLAIN[type(value)] and service.validText(display.text(value)) or nil
			end
		end
	end
	return name, values
end

---A driver that writes and takes up the checkpoints that a request asks for.
---@param request Request
---@param source string
---@return Driver
return function(request, source)
	local digest, main = service.digest(source), coroutine.running()
	registry.awaitsCheckpoint = request.resume ~= nil
	local header = request.resume and service.readHeader(request.resume) or {}
	local saved = header.run
	if saved and saved.digest ~= digest then
		errors.fail(
			"cannot use '"
				.. request.resume
				.. "': '"
				.. script.path
				.. "' has changed since, or is another model",
			"put back the source that it was made from"
		)
	end
	local count, current = 0, nil
	console.mute(saved ~= nil)

	local function substitute(owner, finalTime)
		if schedule.now() or isSpinUp() then return owner, finalTime end
		count = count + 1
		local subject = { name = isModel(owner) and "model" or "sim", run = owner, isWhole = true }
		if saved and count == saved.count then
			subject.file = request.resume
			refuseChanges(subject.file, { stored = saved.parameters, now = select(2, parametersOf(owner)) })
			service.chooseCheckpoint(subject.file)
			subject.run, finalTime = state.restore(subject), tonumber(saved.finalTime) or math.huge
			registry.awaitsCheckpoint = false
			subject.name, saved = isModel(subject.run) and "model" or "sim", nil
			console.mute(false)
		end
		current = { subject = subject, finalTime = finalTime }
		return subject.run, finalTime
	end

	local function drive(waiting, finalTime)
		local started, plan = current, request.checkpoint
		current = nil
		if saved or not plan or not started and isSpinUp() then return end
		if not started then return refuseStack("the run() of a Timer or an Environment") end
		local frames, obstacle = stack.frames(coroutine.running())
		if obstacle or coroutine.running() ~= main then refuseStack(obstacle or "a coroutine") end

		started.subject.file = plan.file
		local modelName, parameters = parametersOf(started.subject.run)
		local function save()
			service.chooseCheckpoint(plan.file)
			state.save(started.subject, {
				run = {
					digest = digest,
					count = count,
					needsScript = frames[1] ~= nil or count > 1,
					finalTime = string.format("%.17g", started.finalTime),
					seed = stream.seed,
					rng = host.settings.rng,
					inline = host.settings.inline,
					model = request.model,
					set = request.set,
					out = request.out,
					modelName = modelName,
					parameters = parameters,
				},
			})
			service.startNotes()
		end
		save()
		fireWithCheckpoints(
			{ file = plan.file, every = plan.every and plan.every * waiting.scale, from = 0, save = save },
			waiting,
			finalTime
		)
	end

	local function run(runScript)
		if saved and not saved.needsScript and sources.compileMissing(header.sources) then
			Model_.run({} --[[@as any]])
		else
			runScript()
		end
		if saved then
			errors.fail("the script has ended before the run that '" .. request.resume .. "' holds")
		end
		if count == 0 then
			errors.fail("the script has run no Model and no simulation, so there is no checkpoint")
		end
	end

	return { run = run, substitute = substitute, drive = drive }
end
