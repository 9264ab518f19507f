-- Reads lines, and runs each as a command or as Lua.

local commands = require("explore.commands")
local display = require("base.display")
local host = require("base.host")
local loading = require("language.loading")
local order = require("base.order")
local pilot = require("explore.pilot")
local report = require("base.report")
local scope = require("explore.scope")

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
			report.fail("there is no command :" .. name, report.suggest(name, commands) or "see :help")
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
end

---@param hasFailed boolean
---@return Restart
return function(hasFailed)
	while true do
		local line = host.readLine("> ", complete)
		if line == nil then return { again = false, failed = hasFailed } end
		pilot.readLocals()
		local done, result = pilot.attempt(obey, line or "")
		if done and result then return result end
		if not done then
			result.message, hasFailed = result.message:gsub("^prompt:%d+: ", ""), true
			host.complain(result)
		end
	end
end
