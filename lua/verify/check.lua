-- `terrars check`: finds mistakes in a file without running it.

local errors = require("base.errors")
local host = require("base.host")
local loading = require("language.loading")
local order = require("base.order")
local packages = require("system.packages")
local service = require("base.service")
local util = require("jit.util") ---@type any

-- The numbers of the bytecodes that read and write a global.
local READ = bit.band(util.funcbc(load("return x"), 1), 0xff)
local WRITE = bit.band(util.funcbc(load("x = 1"), 2), 0xff)

---Notes the first line that reads each global of a function, and those that it sets.
---@param code any A function, or the prototype of one.
---@param read table<string, integer>
---@param written table<string, true>
local function scan(code, read, written)
	local info = util.funcinfo(code)
	for at = 1, info.bytecodes - 1 do
		local instruction = util.funcbc(code, at)
		local operation = bit.band(instruction, 0xff)
		---@type any
		local name = (operation == READ or operation == WRITE)
			and util.funck(code, -bit.rshift(instruction, 16) - 1)
		if operation == WRITE then written[name] = true end
		if operation == READ then
			read[name] = math.min(read[name] or math.huge, util.funcinfo(code, at).currentline)
		end
	end
	for at = 1, info.gcconsts do
		if type(util.funck(code, -at)) == "proto" then scan(util.funck(code, -at), read, written) end
	end
end

---@alias Found fun(line: integer, message: string)

---@param source string
---@param found Found
local function checkGlobals(source, found)
	local read, written = {}, {}
	scan(load(host.translate(source).plain), read, written)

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
