-- Loads the `inputs` of a simulation and saves its `outputs`, each at its time.

local check = require("base.check")
local declare = require("modules.declare")
local errors = require("base.errors")
local events = require("modules.events")
local formats = require("modules.formats")
local objects = require("modules.objects")
local script = require("base.script")
local service = require("base.service")
local storedPaths = require("modules.stored_paths")
local units = require("modules.units")

local files = {}

local LOAD_PRIORITY, SAVE_PRIORITY = 0, 10

---A file that a simulation loads.
---@class InputRow
---@field file string
---@field objectName string
---@field loadTime number
---@field intervals number|false
---@field fun? fun(path: string, args: any): any
---@field args? any
---@field loaded boolean
---@field loads integer

---A file that a simulation saves.
---@class OutputRow
---@field objectName string
---@field file string
---@field saveTime number
---@field fun? fun(object: any, path: string, args: any)
---@field args? any
---@field saved boolean

---A path below a folder, unless it is absolute.
---@param folder string
---@param path string
---@return string
function files.under(folder, path)
	local isAbsolute = path:find("^[/\\]") or path:find("^%a:[/\\]")
	return (isAbsolute or folder == "") and path or folder:gsub("/*$", "/", 1) .. path
end

---Makes the folder of a file that is about to be written.
---@param path string
---@return string path
function files.prepare(path)
	service.createDir(path:match("^.*[/\\]") or ".")
	return path
end

---Requires a positive interval. Nil and false mean that there is none.
---@param name ArgumentName
---@param interval any
---@return number|false
function files.interval(name, interval)
	return interval and check.finite(name, check.positive(name, interval)) or false
end

---Loads an input, and queues the next loading if it has `intervals`.
---@param core Core
---@param row InputRow
function files.load(core, row)
	local within = files.under(core.paths.inputPath, row.file)
	local path = within
	for _, candidate in ipairs({ within, script.folder .. within, row.file, script.folder .. row.file }) do
		if isFile(candidate) or isDirectory(candidate) then
			path = candidate
			break
		end
	end

	local value
	if row.fun then
		value = row.fun(path, row.args)
	else
		value = formats.read(path, core.classes[row.objectName], row.args)
	end
	if value == nil then errors.fail("loading '" .. path .. "' gave nil for '" .. row.objectName .. "'") end
	objects.assign(core, row.objectName, value)
	row.loaded, row.loads = true, row.loads + 1
	if row.intervals then
		events.queue(
			core.loading,
			units.toSeconds(core.unit, row.loadTime + row.loads * row.intervals),
			LOAD_PRIORITY,
			row
		)
	end
end

local INPUT_KEYS = check.set("file objectName loadTime intervals fun args")

---Loads the inputs that are due at the start, and queues the others.
---@param core Core
---@param rows any
function files.addInputs(core, rows)
	core.loading =
		events.kind(core, { moduleName = "load", eventType = "inputs", run = files.load, subject = core })
	for at, given in ipairs(declare.list("inputs", rows, "table")) do
		local path = tostring(check.required(check.exactly(given, INPUT_KEYS), "file", "string|File"))
		local row = {
			file = path,
			objectName = given.objectName or path:match("[^/\\]*$"):gsub("%.[^.]*$", ""),
			loadTime = given.loadTime or units.fromSeconds(core.unit, core.start),
			intervals = files.interval("intervals", given.intervals),
			fun = check.maybe("fun", given.fun, "function"),
			args = given.args,
			loaded = false,
			loads = 0,
		}
		objects.checkName(core, row.objectName)
		core.inputs[at] = row
		local seconds = events.seconds(core, core.unit, row.loadTime, "inputs")
		if seconds == core.start then
			files.load(core, row)
		else
			events.queue(core.loading, seconds, LOAD_PRIORITY, row)
		end
	end
end

---@param core Core
---@param row OutputRow
function files.save(core, row)
	local value = core.objects[row.objectName]
	if value == nil then
		errors.fail(
			"cannot save '" .. row.objectName .. "': there is no such object" .. events.context(core),
			errors.suggest(row.objectName, core.objects)
		)
	end
	storedPaths.check(core, row.file)
	files.prepare(row.file)
	if row.fun then
		row.fun(value, row.file, row.args)
	else
		formats.write(row.file, row.objectName, value, row.args)
	end
	row.saved = true
end

---Adds a row to the outputs. The time goes into the name of its file.
---@param core Core
---@param given {objectName: string, file: string, fun?: function, args?: any}
---@param seconds number
---@return OutputRow
function files.addOutput(core, given, seconds)
	local stem, extension = given.file:match("^(.+)%.([^./\\]+)$")
	local name = (stem or given.file)
		.. "_"
		.. units.stamp(core.unit, seconds, core.finalTime)
		.. "."
		.. (extension or "trs")
	local row = {
		objectName = given.objectName,
		file = files.under(core.paths.outputPath, name),
		saveTime = units.fromSeconds(core.unit, seconds),
		fun = given.fun,
		args = given.args,
		saved = false,
	}
	if (core.targets[row.file] or row.objectName) ~= row.objectName then
		errors.fail(
			"'"
				.. core.targets[row.file]
				.. "' and '"
				.. row.objectName
				.. "' would both be saved as '"
				.. row.file
				.. "'"
		)
	end
	storedPaths.note(core, row.file)
	core.outputs[#core.outputs + 1], core.targets[row.file] = row, row.objectName
	return row
end

local OUTPUT_KEYS = check.set("objectName file saveTime fun args")

---Queues an event for each time at which an output is saved.
---@param core Core
---@param rows any
function files.addOutputs(core, rows)
	storedPaths.note(core, files.under(core.paths.outputPath, ""))
	local saving =
		events.kind(core, { moduleName = "save", eventType = "outputs", run = files.save, subject = core })
	for _, given in ipairs(declare.list("outputs", rows, "table")) do
		local name = check.required(check.exactly(given, OUTPUT_KEYS), "objectName", "string")
		local output = {
			objectName = name,
			file = tostring(check.maybe("file", given.file, "string|File", name)),
			fun = check.maybe("fun", given.fun, "function"),
			args = given.args,
		}
		local times = check.maybe(
			"saveTime",
			given.saveTime,
			"number|table",
			units.fromSeconds(core.unit, core.finalTime)
		)
		for _, time in ipairs(type(times) == "table" and times or { times }) do
			local seconds = events.seconds(core, core.unit, time, "outputs")
			events.queue(saving, seconds, SAVE_PRIORITY, files.addOutput(core, output, seconds))
		end
	end
end

return files
