-- Copies to the viewer's page all that a run says in the terminal.

local errors = require("base.errors")
local host = require("base.host")
local service = require("base.service")

local outputCopy = {}

---Wraps a function of the host, so that `copy` also gets each of its messages.
---@param name "warn"|"note"|"say"
---@param copy fun(said: any)
local function copyFrom(name, copy)
	local original = host[name]
	rawset(host, name, function(said)
		copy(said)
		original(said)
	end)
end

---From now on, the page gets all that the model prints, and every note and warning.
function outputCopy.start()
	-- `print` and `io.write` go through this method as well.
	local methods = getmetatable(io.stdout)
	local write = methods.write
	function methods.write(handle, ...)
		local result, problem, code = write(handle, ...)
		if not result then return result, problem, code end
		if handle == io.stdout or handle == io.stderr then service.echo(table.concat({ ... })) end
		return result
	end

	local function echoLine(text) service.echo(text .. "\n") end
	copyFrom("note", echoLine)
	copyFrom("say", echoLine)
	copyFrom(
		"warn",
		function(incident) service.showWarning(errors.prefix(incident.frames[1]) .. incident.message) end
	)
end

return outputCopy
