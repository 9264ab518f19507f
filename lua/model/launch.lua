-- `terrars run`: runs a script, and then its Model if the script itself ran nothing.

local console = require("base.console")
local display = require("base.display")
local errors = require("base.errors")
local loading = require("language.loading")
local parameters = require("model.parameters")
local preferences = require("system.preferences")
local registry = require("model.registry")
local schedule = require("time.schedule")
local script = require("base.script")
local stream = require("random.stream")
local streams = require("language.streams")

local launch = {}

---Thrown to leave a script whose parameters are only being listed.
local PARAMETERS_LISTED = "the parameters have been listed"

---Whether any Timer has started to run.
local hasRun = false

---The Models that the command line can mean.
---@param isAfterRun boolean True gives the Models that have an instance. False gives all that the main script defines.
---@return Definition[]
local function candidates(isAfterRun)
	local named, found = registry.request.model, {}
	if registry.configured and not named then return { registry.configured } end
	for _, definition in ipairs(registry.definitions) do
		local isOurs = isAfterRun and definition.values or not isAfterRun and definition.path == script.path
		if named and registry.nameOf(definition) == named or not named and isOurs then
			found[#found + 1] = definition
		end
	end
	return found
end

---@param definitions Definition[]
local function refuseSeveral(definitions)
	local names = {}
	for at, definition in ipairs(definitions) do
		names[at] = registry.nameOf(definition) or "one without a name"
	end
	errors.usage("the file has several Models: " .. table.concat(names, ", "), "choose one with --model NAME")
end

---The few values that a parameter accepts, as `--set` takes them.
---@param declared any
---@return string[]?
local function optionsOf(declared)
	if type(declared) == "boolean" then return { "true", "false" } end
	local options = {}
	for at, value in ipairs(type(declared) == "table" and declared.values or {}) do
		options[at] = type(value) == "string" and value or display.brief(value)
	end
	return options[1] and options
end

---A Model's name and parameters, with the seed, for `--params`, `run.json` and the viewer's form.
---@param definition? Definition
---@return table
local function describe(definition)
	local rows = {}
	for _, parameter in ipairs(definition and definition.parameters or {}) do
		---@cast definition Definition
		local value = (definition.values or {})[parameter.name]
		if value == nil then value = registry.override(definition, parameter) end
		if value == nil then value = parameters.default(parameter.declared) end
		if type(value) ~= "function" and not parameter.isHidden then
			local text = type(value) == "string" and value
				or type(value) == "table" and not value.type_ and display.dump(value):gsub("%s+", " ")
				or value == nil and "(required)"
				or display.brief(value)
			rows[#rows + 1] = {
				name = parameter.name,
				value = text,
				accepts = parameter.accepts or parameters.accepts(parameter.declared),
				options = optionsOf(parameter.declared),
				alias = parameter.alias,
				isNumber = type(value) == "number",
				step = parameter.step
					or type(parameter.declared) == "table" and parameter.declared.step
					or nil,
			}
		end
	end
	return { model = definition and registry.nameOf(definition), parameters = rows, seed = stream.seed }
end

local hasHandedOver = false

---Hands the pictures to Rust, once. Ctrl-C is held back from here on, since it would lose some of them.
---@param isUnfinished? boolean
local function handOverPictures(isUnfinished)
	local observer = ifLoaded("observe.observer")
	if hasHandedOver or not observer then return end
	hasHandedOver = true
	require("base.service").leaveUninterrupted()
	observer.exhibit(isUnfinished)
end

---Saves what it can of a script that has failed or been stopped: hands over its pictures, and describes
---its Model.
---@return table?
function launch.salvage()
	if registry.awaitsCheckpoint then return nil end
	errors.attempt(handOverPictures, true)
	local done, outcome = errors.attempt(launch.describe)
	return done and outcome or nil
end

---The Model that the script runs, if there is just one.
---@return Definition?
function launch.definition()
	local definitions = candidates(hasRun)
	if #definitions == 0 then definitions = candidates(false) end
	return #definitions == 1 and definitions[1] or nil
end

---Describes the Model that the script runs.
---@return table
function launch.describe() return describe(launch.definition()) end

---Runs a script, and then its Model if the script has run nothing.
---@param chunk function
---@param request Request
---@return boolean? wantsViewer
local function run(chunk, request)
	if request.describe then
		console.mute(true)
		local done, incident = errors.attempt(chunk)
		if not done and incident.message ~= PARAMETERS_LISTED then error(incident) end
	else
		chunk()
	end

	local definitions, mustChoose = candidates(hasRun), request.describe or not hasRun
	if #definitions > 1 and mustChoose then refuseSeveral(definitions) end
	if mustChoose then registry.verify(request.model and registry.definitions or definitions) end
	if request.mayView and registry.configured and not hasRun then return true end
	local model = definitions[1] and definitions[1].model
	if model and not hasRun and not request.describe then model:run() end
end

---Compiles and runs the main script, and gives Rust its outcome.
---@param path string
---@param source string
---@param request Request
---@param driver Driver
---@return table outcome
function launch.script(path, source, request, driver)
	registry.request, registry.driver = request, driver
	preferences.films = not request.recording
	script.enter(path)
	local function beforeRun()
		if not hasRun then registry.verify(registry.definitions) end
		hasRun = true
		if request.describe then error(PARAMETERS_LISTED, 0) end
	end
	-- The viewer sets the driver's `attend` later on, so the driver is looked into and not copied.
	local supervisor = setmetatable({ beforeRun = beforeRun }, { __index = driver })
	schedule.supervise(supervisor --[[@as Supervisor]])

	local chunk, problem = loading.compile(source, "@" .. path)
	if not chunk then error(problem, 0) end
	if driver.run then
		local outcome = driver.run(function() run(chunk, request) end)
		if outcome then return outcome end
	elseif run(chunk, request) then
		return { parameters = {}, seed = 0, wantsViewer = true }
	end
	streams.finish()
	handOverPictures()
	return launch.describe()
end

return launch
