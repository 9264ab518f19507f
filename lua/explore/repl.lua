-- Reads lines, and runs each as a command or as Lua.

local advance = require("explore.advance")
local breakpoints = require("explore.breakpoints")
local commands = require("explore.commands")
local console = require("base.console")
local display = require("base.display")
local errors = require("base.errors")
local frames = require("explore.frames")
local host = require("base.host")
local loading = require("language.loading")
local order = require("base.order")
local scope = require("explore.scope")
local service = require("base.service")
local stepper = require("explore.stepper")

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

---Compiles a line as an expression, or else as a statement.
---@param text string
---@return function? chunk
---@return string? problem
local function compile(text)
	local expression, problem = loading.compile("return " .. text, "=prompt", scope.names)
	if expression then return expression end

	-- A local would be gone by the next line, so it is made a global.
	local statement = text:gsub("^%s*local%s+(function%s)", "%1"):gsub("^%s*local%s+([%w_,%s]+=)", "%1")
	local chunk, other = loading.compile(statement, "=prompt", scope.names)
	return chunk, problem and problem:find("<eof>'?$") and problem or other
end

---@param text string
---@return Restart?
local function runLine(text)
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
local pendingReload

---Shows an error. If it happened in the model, `:where` then has its calls.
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
	stepper.readLocals()
	local done, result = attempt(runLine, line or "")
	if done then return result end
	complain(result)
end

function breakpoints.onStop(reason)
	local goal = advance.goal
	local ending
	advance.announce(reason .. "\n" .. frames.describe(1))
	repeat
		ending = serve("break> ", errors.attempt)
	until ending or advance.goal ~= goal
	if not ending or ending.resumes then return end
	if not ending.again then service.exit(ending.failed and not host.terminal and 1 or 0) end
	pendingReload, breakpoints.isOff = ending, true
	console.mute(true)
	advance.goal = { isReached = function() return true end }
end

---@param failure? Incident Why the script did not start.
---@return Restart
return function(failure)
	hasFailed = hasFailed or failure ~= nil
	frames.show(failure and failure.calls or {})
	local ending
	repeat
		breakpoints.isOff = pendingReload ~= nil
		local done, incident = true, nil
		if not pendingReload then
			done, incident = stepper.attempt(advance.toGoal)
		end
		advance.goal, breakpoints.isStopped = nil, false
		if not done then complain(incident) end
		ending = pendingReload or serve("> ", stepper.attempt)
	until ending
	return ending --[[@as Restart]]
end
