-- One session of the REPL or the viewer, on one reading of a model.

local host = require("base.host")
local pilot = require("explore.pilot")
local session = require("base.session")

---How a session ends.
---@class Restart
---@field again boolean Whether to read the model again.
---@field view? boolean Whether to go on in the viewer.
---@field failed? boolean Whether any line had an error.
---@field seed? integer
---@field set? table<string, string>

---@param script? {path: string, source: string, request: Request}
---@param inViewer boolean
---@return Restart
return function(script, inViewer)
	local hasPrompt = host.settings.prompt
	if hasPrompt then
		session.usesPast, session.keepsPast = true, true -- Any later line may read it.
	end

	-- Loaded first, so that it sees all that the script prints.
	local viewer = require("explore.viewer")
	-- Loaded before the script runs, since that may meet a breakpoint.
	local repl = hasPrompt and require("explore.repl")
	if repl then require("explore.breakpoints").isOff = inViewer end
	local problem, incident
	if script then
		local done
		done, incident = pilot.start(script)
		problem = not done and host.complain(incident --[[@as Incident]]) or nil
	end

	local restart = inViewer and viewer(problem)
	return restart or repl and repl(problem and incident) or { again = false }
end
