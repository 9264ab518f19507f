-- Errors and warnings that point at the modeller's own line.

local host = require("base.host")
local object = require("base.object")
local util = require("jit.util") ---@type any

local errors = {}

local MAX_FRAMES = 8
local MAX_LEVEL = 100

---The lines of the modeller's files that are running, innermost first.
---@param limit integer
---@param thread? thread A coroutine that has failed. Default: the running one.
---@return {path: string, line: integer, start?: integer, proto?: any}[]
function errors.frames(limit, thread)
	local frames = {}
	for level = 0, MAX_LEVEL do
		local info = debug.getinfo(thread or coroutine.running(), level, "Slf")
		if not info or #frames == limit then break end
		if info.source:sub(1, 1) == "@" then
			frames[#frames + 1] = { path = info.source:sub(2), line = info.currentline }
			if thread then
				frames[#frames].start, frames[#frames].proto =
					info.linedefined, util.funcinfo(info.func).proto
			end
		end
	end
	return frames
end

---@param message string
---@param help? string
---@return string
local function withHelp(message, help) return help and message .. "\nhelp: " .. help or message end

---The start of a message about a line, as in "model.lua:12: ".
---@param place? {path: string, line: integer}
---@return string
function errors.prefix(place) return place and place.path .. ":" .. place.line .. ": " or "" end

---Stops the model. As with Lua's own errors, `pcall` gets a string that starts with the line.
---@param message string
---@param help? string What to do about it.
function errors.fail(message, help) errors.failAt(nil, message, help) end

---Like `errors.fail`, for a mistake in a line that has already run.
---@param place? {path: string, line: integer}
---@param message string
---@param help? string
function errors.failAt(place, message, help)
	error(errors.prefix(place or errors.frames(1)[1]) .. withHelp(message, help), 0)
end

---The metatable of an error that already has its message and its lines, and so is passed on as it is.
local Incident = {}

---Stops the model because the command line does not suit it.
---@param message string
---@param help? string
function errors.usage(message, help)
	error(setmetatable({ message = withHelp(message, help), frames = {}, usage = true }, Incident))
end

---@type table<string, true>
local warned = {}

---Warns once for each line and message, or fails under `--strict`.
---@param message string
---@param help? string
function errors.warn(message, help)
	if host.settings.strict then errors.fail(message, help) end
	if host.settings.quiet then return end

	local frames = errors.frames(1)
	local key = frames[1] and frames[1].path .. ":" .. frames[1].line .. message or message
	if not warned[key] then
		warned[key] = true
		host.warn({ message = withHelp(message, help), frames = frames })
	end
end

---A "did you mean" for `word`, if one of the string keys of `options` is close to it.
---@param word any
---@param options table
---@return string?
function errors.suggest(word, options)
	local names = object.hiddenKeys(options) or {}
	for name in pairs(options) do
		if type(name) == "string" then names[#names + 1] = name end
	end
	local meant = type(word) == "string" and host.closest(word, names)
	return meant and "did you mean '" .. meant .. "'?" or nil
end

---For each function, the line of the loop that LuaJIT has compiled last. Lua gives no line when
---memory runs out, and that loop is the likely cause.
---@type table<any, integer>
local latestLoops = setmetatable({}, { __mode = "k" })

---LuaJIT calls this whenever it starts or stops compiling a path.
---@param what string
---@param called function
---@param at integer
---@param parent? integer
local function noteTrace(what, _, called, at, parent)
	local info = what == "start" and not parent and util.funcinfo(called, at)
	if not (info and info.proto and info.source:find("^@")) then return end
	latestLoops[info.proto] = info.currentline
	host.suspect(info.source:sub(2) .. ":" .. info.currentline)
end

rawget(jit, "attach")(noteTrace, "trace")

---@type (fun(): string?)?
local describeContext

---Sets a function whose text is added to error messages as a note, such as which module's event was running.
---@param describe? fun(): string?
---@return (fun(): string?)? previous To set again afterwards.
function errors.setContext(describe)
	local previous = describeContext
	describeContext = describe
	return previous
end

---Turns an error into what Rust needs to show it: its message, and the modeller's active lines.
---@param problem any
---@param thread thread The coroutine that has failed.
---@return Incident
function errors.describe(problem, thread)
	if getmetatable(problem) == Incident then return problem end

	local message = type(problem) == "string" and problem or require("base.display").text(problem)
	if message == "not enough memory" then
		local budget = require("base.native").memory_budget() / 2 ^ 30
		message = withHelp("out of memory", string.format("a run may use %.1f GB here", budget))
	end

	-- LuaJIT no longer knows the line of the function that failed, but the message usually has it.
	local frames = errors.frames(MAX_FRAMES, thread)
	if frames[1] and frames[1].line < 1 then
		frames[1].line = tonumber(message:match("^.-:(%d+): "))
			or latestLoops[frames[1].proto]
			or frames[1].start
	end
	for at = #frames, 1, -1 do
		if frames[at].line < 1 then table.remove(frames, at) end
	end
	local context = describeContext and describeContext()
	-- The context is shown as a note, so a message that ends with it need not repeat it.
	if context then message = message:gsub(", " .. context:gsub("%p", "%%%0"), "") end
	return setmetatable({ message = message, frames = frames, context = context }, Incident)
end

---Like `pcall`, but describes an error for Rust. The call runs as a coroutine, whose stack
---can still be read after it has overflowed.
---@param action function
---@return boolean done
---@return any ... Its results, or an Incident.
function errors.attempt(action, ...)
	local thread = coroutine.create(action)
	local results = table.pack(coroutine.resume(thread, ...))
	if not results[1] then return false, errors.describe(results[2], thread) end
	if coroutine.status(thread) ~= "dead" then
		return false, errors.describe("attempt to yield from outside a coroutine", thread)
	end
	return table.unpack(results, 1, results.n)
end

return errors
