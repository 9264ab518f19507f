-- The lines at which the REPL stops a model.
--
-- The loader has put a mark on each line, which calls `string.reach_` if that function exists. It
-- exists only while there are breakpoints, so that a run without any stays fast.

local display = require("base.display")
local errors = require("base.errors")
local frames = require("explore.frames")
local loading = require("language.loading")
local order = require("base.order")
local scope = require("explore.scope")
local service = require("base.service")
local stepper = require("explore.stepper")
local stream = require("random.stream")

---@class Breakpoint
---@field path string
---@field line integer
---@field condition? string
---@field holds? function The condition, compiled.

---@class Breakpoints
---@field list Breakpoint[]
---@field onStop fun(reason: string) Serves the prompt until the model is to go on.
---@field isStopped boolean Whether the model is waiting at a breakpoint.
---@field isOff boolean Whether breakpoints are ignored, as they are in the viewer.
local breakpoints = { list = {}, isStopped = false, isOff = false }

---The lines that have a breakpoint in any file.
---@type table<integer, true>
local lines = {}

---@param self Breakpoint
---@return string
function breakpoints.text(self)
	return self.path .. ":" .. self.line .. (self.condition and " if " .. self.condition or "")
end

---Why the model stops at the line that it is on, if it does.
---@param path string
---@param line integer
---@return string?
local function reasonToStop(path, line)
	for number, self in ipairs(breakpoints.list) do
		if self.line == line and self.path == path then
			frames.show(frames.ofRunning())
			local done, holds = true, true
			if self.holds then
				done, holds = stream.undoingDraws(pcall, self.holds)
			end
			local why = not done
				and "; its condition failed: " .. display.text(holds):gsub("^prompt:%d+: ", "")
			if holds then return "breakpoint " .. number .. (why or "") end
		end
	end
end

---Called by the mark on a line that is about to run.
---@param line integer
local function reach(line)
	if not lines[line] or breakpoints.isStopped or breakpoints.isOff then return end
	local before = frames.list
	breakpoints.isStopped = true
	local reason = reasonToStop(debug.getinfo(2, "S").source:sub(2), line)
	if reason then breakpoints.onStop(reason) end
	breakpoints.isStopped = false
	frames.show(before)
end

---Makes a change to the list take effect, and hands it to Rust, where it survives a `:reload`.
local function applyList()
	local typed = {}
	lines = {}
	for at, self in ipairs(breakpoints.list) do
		lines[self.line], typed[at] = true, breakpoints.text(self)
	end
	rawset(_G.string, "reach_", typed[1] and reach)
	service.keepBreakpoints(typed)
end

---Finds a loaded file of the model by its name, and gives its path and its source.
---@param name string A path or its end, with or without `.lua`; nothing for the main file.
---@return string
---@return string
local function findFile(name)
	local wanted, found, names = "/" .. (name == "" and stepper.path or name):gsub("%.lua$", ""), {}, {}
	for chunk, loaded in order.pairs(loading.chunks) do
		local path = chunk:sub(2)
		local stem = "/" .. path:gsub("%.lua$", "")
		if stem == wanted then return path, loaded.source end
		found[#found + 1], names[path:match("[^/]*$")] = stem:sub(-#wanted) == wanted and path or nil, true
	end
	if found[2] then errors.fail("'" .. name .. "' may be " .. table.concat(found, " or ")) end
	if found[1] then return found[1], loading.chunks["@" .. found[1]].source end
	return errors.fail("the model has loaded no file '" .. name .. "'", errors.suggest(name, names)) or "", ""
end

---@param path string
---@param line integer
---@param condition string It may be empty.
---@return Breakpoint
local function add(path, line, condition)
	local self = { path = path, line = line }
	if condition ~= "" then
		self.condition, self.holds = condition, scope.expression(condition)
	end
	table.insert(breakpoints.list, self)
	applyList()
	return self
end

---@param text string `FILE:LINE` or `LINE`, and perhaps `if EXPR`.
---@return string file
---@return integer line
---@return string condition
local function parse(text)
	local place, condition = text:match("^(.-%d)%s+if%f[%W]%s*(.+)$")
	local file, line = (place or text):match("^(.-):?(%d+)$")
	if not line or file ~= "" and not (place or text):find(":%d+$") then
		errors.fail(
			":break needs a line",
			"as in :break model.lua:12, or :break model.lua:12 if self.age > 3"
		)
	end
	return file, math.floor(tonumber(line) or 0), condition or ""
end

---Sets a breakpoint on a line, or on the next one that starts a statement.
---@param text string `FILE:LINE` or `LINE`, and perhaps `if EXPR`.
---@return Breakpoint
function breakpoints.set(text)
	local file, wanted, condition = parse(text)
	local path, source = findFile(file)
	for _, line in ipairs(service.markedLines(source)) do
		if line >= wanted then return add(path, line, condition) end
	end
	return errors.fail("no statement starts on line " .. wanted .. " of '" .. path .. "', or after it") or {}
end

---Removes one breakpoint, or all.
---@param number? integer
function breakpoints.remove(number)
	if number then
		table.remove(breakpoints.list, number)
	else
		breakpoints.list = {}
	end
	applyList()
end

for _, text in ipairs(service.keptBreakpoints()) do
	add(parse(text))
end

return breakpoints
