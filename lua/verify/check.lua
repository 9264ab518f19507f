-- `terrars check`: finds mistakes in a file without running it.

local errors = require("base.errors")
local host = require("base.host")
local loading = require("language.loading")
local order = require("base.order")
local packages = require("system.packages")
local service = require("base.service")

---@alias Found fun(line: integer, message: string)

---@param source string
---@param found Found
local function checkGlobals(source, found)
	local read, written = {}, {}
	for _, global in ipairs(service.globalsOf(source)) do
		local firstLines = global.isAssigned and written or read
		firstLines[global.name] = firstLines[global.name] or global.line
	end

	-- Another file may define any name, so then only near misses are suspect.
	local isOpen = packages.own() or read.import or read.require or read.dofile or read.loadfile or read._G
	for name, line in order.pairs(read) do
		local isSuspect = not isOpen or host.isRetired(name) or #name > 4 and errors.suggest(name, _G)
		if _G[name] == nil and not written[name] and isSuspect then
			found(line, "global '" .. name .. "' is never given a value, so it is nil")
		end
	end
end

---@param path string
---@param source string
---@return integer problems
return function(path, source)
	local chunk, problem = loading.compile(source, "@" .. path)
	if not chunk then
		host.complain({ message = tostring(problem), frames = {} })
		return 1
	end

	local problems = {}
	local function found(line, message)
		problems[#problems + 1] = { message = message, frames = { { path = path, line = line } } }
	end
	checkGlobals(source, found)
	for _, call in ipairs(service.oldCalls(source)) do
		found(call.line, call.message)
	end
	table.sort(problems, function(a, b)
		if a.frames[1].line == b.frames[1].line then return a.message < b.message end
		return a.frames[1].line < b.frames[1].line
	end)
	for _, incident in ipairs(problems) do
		host.complain(incident)
	end
	return #problems
end
