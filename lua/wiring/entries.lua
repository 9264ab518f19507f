-- The functions that Rust calls, from `src/host/mod.rs`.

local errors = require("base.errors")
local launch = require("model.launch")
local script = require("base.script")

local entries = { salvage = launch.salvage }

---What drives the runs of a script, as the command line asks.
---@param request Request
---@param source string
---@return Driver
local function driverFor(request, source)
	if request.recording and request.describe then
		require("experiment.files")
	elseif request.recording then
		return require("experiment.recorder")(request.recording)
	elseif request.checkpoint or request.resume then
		return require("snapshot.command")(request, source)
	elseif request.profile then
		return { run = require("explore.profile") }
	end
	return {}
end

---Runs a script, for `terrars run` or as one run of an experiment.
---@param path string
---@param source string
---@param request Request
---@return boolean done
---@return any outcomeOrIncident
function entries.launch(path, source, request)
	script.enter(path)
	return errors.attempt(function()
		if request.resume then source = require("snapshot.sources").mainFor(request.resume, source) end
		return launch.script(path, source, request, driverFor(request, source))
	end)
end

---`terrars check` or `terrars test`, on one file.
---@param tool "check"|"test"
---@param path string
---@param source string
---@return integer problems
function entries.verify(tool, path, source)
	script.enter(path)
	return require("verify." .. tool)(path, source)
end

---What the module whose main file is at a path declares.
---@param path string
---@return boolean done
---@return any metadataOrIncident
function entries.metadata(path) return errors.attempt(require("modules.library").describe, path) end

---One entry of the manual, or without a name the whole reference.
---@param name? string
---@return string?
function entries.doc(name)
	local manual = require("explore.manual")
	if name then return manual.describe(name) end
	return manual.reference()
end

---Serves the REPL or the viewer.
---@return Restart
function entries.explore(...) return require("explore.start")(...) end

return entries
