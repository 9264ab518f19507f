-- The model's calls at the moment of an error or a break, with their variables.

local display = require("base.display")
local errors = require("base.errors")
local host = require("base.host")
local object = require("base.object")
local order = require("base.order")

local MAX_FRAMES, MAX_LEVEL, MAX_WIDTH = 20, 200, 100

---One call of a function of the model.
---@class Frame
---@field path string
---@field line integer
---@field name? string
---@field variables Local[] Its locals in their order, and then the outer ones that it uses.
---@field byName table<string, Local>

---@class Local
---@field name string
---@field isOuter? boolean Whether it belongs to an enclosing function.
---@field get fun(): any
---@field set fun(value: any)

---@class Frames
---@field list Frame[] Innermost first. It is empty while the run is between events.
---@field chosen integer The position in that list of the call whose variables the prompt sees.
local frames = { list = {}, chosen = 1 }

---Adds a variable to a frame, unless LuaJIT or the loader has made it, or a local hides it.
---@param frame Frame
---@param variable Local
local function add(frame, variable)
	if not variable.name:find("^[%a_]") or variable.name:find("^terrars_") then return end
	local other = frame.byName[variable.name]
	if other and variable.isOuter then return end
	frame.byName[variable.name] = variable
	table.insert(frame.variables, variable)
end

---How many calls a thread has.
---@param thread thread
---@return integer
local function depthOf(thread)
	local depth = 0
	while debug.getinfo(thread, depth, "l") do
		depth = depth + 1
	end
	return depth
end

---Sets a local of a call that is still under way. Calls are counted from the outermost, since the
---prompt may have added some.
---@param thread thread
---@param height integer
---@param slot integer
---@param value any
local function storeLocal(thread, height, slot, value)
	coroutine.wrap(function() debug.setlocal(thread, depthOf(thread) - height, slot, value) end)()
end

---Lists the model's calls in a thread. Run it in another thread, or its own call shifts the levels.
---@param thread thread
---@param isLive boolean Whether the thread will go on.
---@return Frame[]
local function read(thread, isLive)
	local list, depth = {}, isLive and depthOf(thread) or 0
	for level = 0, MAX_LEVEL do
		local info = debug.getinfo(thread, level, "Slfnu")
		if not info or #list == MAX_FRAMES then break end
		if info.source:find("^@") then
			local frame = { path = info.source:sub(2), line = info.currentline, variables = {}, byName = {} }
			local caller = debug.getinfo(thread, level + 1, "S")
			-- The names by which the API calls a function would mean nothing to the modeller.
			frame.name = caller and caller.source:find("^@") and info.name or nil
			for slot = 1, math.huge do
				local name, value = debug.getlocal(thread, level, slot)
				if not name then break end
				local function set(new)
					value = new
					if isLive then storeLocal(thread, depth - level, slot, new) end
				end
				add(frame, { name = name, get = function() return value end, set = set })
			end
			for slot = 1, info.nups do
				add(frame, {
					name = debug.getupvalue(info.func, slot),
					isOuter = true,
					get = function() return (select(2, debug.getupvalue(info.func, slot))) end,
					set = function(new) debug.setupvalue(info.func, slot, new) end,
				})
			end
			list[#list + 1] = frame
		end
	end
	return list
end

---The calls of the running thread, which will go on.
---@return Frame[]
function frames.ofRunning() return coroutine.wrap(read)(coroutine.running(), true) end

---Makes some calls the ones that the prompt shows.
---@param list Frame[]
function frames.show(list)
	frames.list, frames.chosen = list, 1
end

---Describes an error, with the calls of the thread in which it has happened.
---@param problem any
---@param thread thread
---@return Incident
local function examine(problem, thread)
	local incident = errors.describe(problem, thread)
	incident.calls = incident.calls or read(thread, false)
	return incident
end

---The handler for `xpcall`. It works in a new coroutine, since the error may be a stack overflow.
---@param problem any
---@return Incident
local function handleError(problem) return coroutine.wrap(examine)(problem, (coroutine.running())) end

---@param done boolean
---@return any ...
local function resultsOrError(done, ...)
	if not done then error((...), 0) end
	return ...
end

---Wraps a function so that its error becomes an Incident with `calls`, which `:where` can show.
---Without a prompt there is nobody to ask for them, and the function is returned as it is.
---@param action function
---@return function
function frames.keepingCalls(action)
	if not host.settings.prompt then return action end
	return function(...) return resultsOrError(xpcall(action, handleError, ...)) end
end

---A variable of the chosen call.
---@param name any
---@return Local?
function frames.variable(name)
	local frame = frames.list[frames.chosen]
	return frame and frame.byName[name]
end

---A value on one line, without a call of the model's own code.
---@param value any
---@return string
local function oneLine(value)
	if type(value) ~= "table" then return display.brief(value) end
	if object.is(value) then return display.summary(value) end
	local meta = getmetatable(value)
	if type(meta) == "table" and meta.__pairs then return "{...}" end
	local parts, width = {}, 0
	for _, key in ipairs(order.keys(value)) do
		local field = rawget(value, key)
		local text = type(field) == "table" and (object.is(field) and display.brief(field) or "{...}")
			or display.brief(field)
		parts[#parts + 1] = key == #parts + 1 and text or display.label(key) .. " = " .. text
		width = width + #parts[#parts]
		if width > MAX_WIDTH then break end
	end
	return "{" .. table.concat(parts, ", ") .. (width > MAX_WIDTH and ", ...}" or "}")
end

---The heading of a call, with its line of source.
---@param position integer
---@return string
local function heading(position)
	local frame = frames.list[position]
	return string.format(
		"%s#%d %s:%d%s: %s",
		position == frames.chosen and "* " or "  ",
		position,
		frame.path,
		frame.line,
		frame.name and ", in " .. frame.name or "",
		(host.sourceLine(frame.path, frame.line) or ""):match("^%s*(.-)%s*$")
	)
end

---A call with its variables. Outer ones that hold functions are left out.
---@param position integer
---@return string
function frames.describe(position)
	local frame, lines = frames.list[position], { heading(position) }
	for _, variable in ipairs(frame.variables) do
		local isShown = frame.byName[variable.name] == variable
			and not (variable.isOuter and type(variable.get()) == "function")
		lines[#lines + 1] = isShown and "    " .. variable.name .. " = " .. oneLine(variable.get()) or nil
	end
	return table.concat(lines, "\n")
end

return frames
