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
		return require("snapshot.command")(request, source)
	elseif request.profile then
		return { run = require("explore.profile") }
	end
	return {}
end
