-- Chooses what drives the runs of a script, from what the command line asks for.

---@param request Request
---@param source string
---@return Driver
return function(request, source)
	if request.recording and request.describe then
		require("experiment.files")
	elseif request.recording then
		return require("experiment.trial")(request.recording)
	elseif request.checkpoint or request.resume then
		local command = require("snapshot.command")
		if debug.getinfo(command, "u").nparams == 2 then return command(request, source) end
		return { run = function(run) command(request, source, run) end }
	elseif request.profile then
		return { run = require("explore.profile") }
	end
	return {}
end
