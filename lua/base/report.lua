-- Errors and warnings that point at the modeller's own line.

local host = require("base.host")
local session = require("base.session")

local report = {}

local MAX_FRAMES = 8
local MAX_LEVEL = 100

---The lines of the modeller's files that are running, innermost first.
---@param limit integer
---@return {path: string, line: integer}[]
function report.frames(limit)
	local frames = {}
	for level = 2, MAX_LEVEL do
		local info = debug.getinfo(level, "Sl")
		if not info or #frames == limit then break end
		if info.source:sub(1, 1) == "@" then
			frames[#frames + 1] = { path = info.source:sub(2), line = info.currentline }
		end
	end
	return frames
end

---@param message string
---@param help? string
---@return string
local function withHelp(message, help) return help and message .. "\nhelp: " .. help or message end

---Stops the model. As with Lua's own errors, `pcall` gets a string that starts with the line.
---@param message string
---@param help? string What to do about it.
function report.fail(message, help)
	local frame = report.frames(1)[1]
	error((frame and frame.path .. ":" .. frame.line .. ": " or "") .. withHelp(message, help), 0)
end

---Marks an error that has already been described.
local Incident = {}

---Stops the model because the command line does not suit it.
---@param message string
---@param help? string
function report.usage(message, help)
	error(setmetatable({ message = withHelp(message, help), frames = {}, usage = true }, Incident))
end

---@type table<string, true>
local warned = {}

---Warns once for each line and message, or fails under `--strict`.
---@param message string
---@param help? string
function report.warn(message, help)
	if host.settings.strict then report.fail(message, help) end
	if host.settings.quiet then return end

	local frames = report.frames(1)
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
function report.suggest(word, options)
	local names = {}
	for name in pairs(options) do
		if type(name) == "string" then names[#names + 1] = name end
	end
	local meant = type(word) == "string" and host.closest(word, names)
	return meant and "did you mean '" .. meant .. "'?" or nil
end

---Describes an error for Rust. It must run before the stack unwinds.
---@param problem any
---@return Incident
function report.incident(problem)
	if getmetatable(problem) == Incident then return problem end

	local message = type(problem) == "string" and problem or require("base.display").text(problem)
	if session.nilOperand then
		message =
			message:gsub("concatenate a nil value$", "concatenate " .. session.nilOperand .. " (a nil value)")
	end
	return setmetatable({ message = message, frames = report.frames(MAX_FRAMES) }, Incident)
end

return report
