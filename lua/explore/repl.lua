-- Reads lines, and runs each as a command or as Lua.

local breakpoints = require("explore.breakpoints")
local commands = require("explore.commands")
local console = require("base.console")
local display = require("base.display")
local errors = require("base.errors")
local frames = require("explore.frames")
local host = require("base.host")
local loading = require("language.loading")
local moves = require("explore.moves")
local order = require("base.order")
local pilot = require("explore.pilot")
local scope = require("explore.scope")
local service = require("base.service")

---@param path string
---@return string[]
local function complete(path)
	if path:sub(1, 1) ~= ":" then return scope.complete(path) end
	local found = {}
	for _, name in ipairs(order.keys(commands)) do
		if name:sub(1, #path - 1) == path:sub(2) then found[#found + 1] = name end
	end
	return found
end

---@param text string
---@return function? chunk
---@return string? problem
local function compile(text)
	local expression, problem = loading.compile("return " .. text, "=prompt", scope.names)
	if expression then return expression end

	-- A local would be gone by the next line.
	local statement = text:gsub("^%s*local%s+(function%s)", "%1"):gsub("^%s*local%s+([%w_,%s]+=)", "%1")
	local chunk, other = loading.compile(statement, "=prompt", scope.names)
	return chunk, problem and problem:find("<eof>'?$") and problem or other
end

---@param text string
---@return Restart?
local function obey(text)
	local name, rest = text:match("^%s*:(%a+)%s*(.-)%s*$")
	if name then
		if not commands[name] then
			errors.fail("there is no command :" .. name, errors.suggest(name, commands) or "see :help")
		end
		return commands[name](rest)
	end

	local chunk, problem = compile(text)
	while not chunk and problem and problem:find("<eof>'?$") do
		local more = host.readLine("... ", complete)
		if more == false then return nil end
		if not more then break end
		text = text .. "\n" .. more
		chunk, problem = compile(text)
	end
	if not chunk then error(problem, 0) end

	local results = table.pack(chunk())
	for at = 1, results.n do
		local value = results[at]
		results[at] = type(value) == "string" and display.brief(value) or display.text(value)
	end
	if results.n > 0 then _G.io.write(table.concat(results, "\t"), "\n") end
	local hint = results[1] == "nil" and scope.hint()
	if hint then host.say("note: nothing is named '" .. scope.missed .. "'; " .. hint) end
end

local hasFailed = false

---A `:reload` that was typed at a breakpoint, and waits for the end of the event.
---@type Restart?
local waiting

---@param incident Incident
local function complain(incident)
	incident.message, hasFailed = incident.message:gsub("^prompt:%d+: ", ""), true
	local isOfPrompt = not (incident.calls and incident.calls[1])
	local hint = isOfPrompt
		and incident.message:find("nil")
		and not incident.message:find("\nhelp: ")
		and scope.hint()
	incident.message = incident.message .. (hint and "\nhelp: " .. hint or "")
	host.complain(incident)
	if not (isOfPrompt or breakpoints.isStopped) then frames.show(incident.calls) end
end

---Reads a line and runs it.
---@param prompt string
---@param attempt fun(action: function, ...): boolean, any
---@return table? ending
local function serve(prompt, attempt)
	local line = host.readLine(prompt, complete)
	if line == nil then return { again = false, failed = hasFailed } end
	scope.missed = nil
	pilot.readLocals()
	local done, result = attempt(obey, line or "")
	if done then return result end
	complain(result)
end

function breakpoints.onStop(reason)
	local goal = moves.goal
	local ending
	moves.announce(reason .. "\n" .. frames.describe(1))
	repeat
		ending = serve("break> ", errors.attempt)
	until ending or moves.goal ~= goal
	if not ending or ending.resumes then return end
	if not ending.again then service.exit(ending.failed and not host.terminal and 1 or 0) end
	waiting, breakpoints.isOff = ending, true
	console.mute(true)
	moves.goal = { isEnough = function() return true end }
end

---@param failure? Incident Why the script did not start.
---@return Restart
return function(failure)
	hasFailed = hasFailed or failure ~= nil
	frames.show(failure and failure.calls or {})
	local ending
	repeat
		breakpoints.isOff = waiting ~= nil
		local done, incident = true, nil
		if not waiting then
			done, incident = pilot.attempt(moves.make)
		end
		moves.goal, breakpoints.isStopped = nil, false
		if not done then complain(incident) end
		ending = waiting or serve("> ", pilot.attempt)
	until ending
	return ending --[[@as Restart]]
end
