-- Starts the REPL or the viewer on a model. Each `:reload` or Reset calls this in a new Lua state.

local host = require("base.host")
local stepper = require("explore.stepper")

---What the user wants when the REPL or the viewer has ended.
---@class Restart
---@field again boolean Whether to read the model again.
---@field view? boolean Whether to go on in the viewer.
---@field failed? boolean Whether any line had an error.

---@param script? {path: string, source: string, request: Request}
---@param inViewer boolean
---@return Restart
return function(script, inViewer)
	local hasPrompt = host.settings.prompt

	-- Loaded first, so that it sees all that the script prints.
	local viewer = require("explore.viewer")
	-- Loaded before the script runs, since that may meet a breakpoint.
	local repl = hasPrompt and require("explore.repl")
	if repl then require("explore.breakpoints").isOff = inViewer end
	local failure
	if script and not inViewer then
		local done, incident = stepper.start(script)
		failure = not done and incident or nil
		if failure then host.complain(failure) end
	end

	local restart = inViewer and viewer(script)
	return restart or repl and repl(failure) or { again = false }
end
