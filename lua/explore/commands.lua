-- The REPL's commands. Each gets the rest of its line; one that returns a table ends the prompt.

local advance = require("explore.advance")
local breakpoints = require("explore.breakpoints")
local check = require("base.check")
local errors = require("base.errors")
local frames = require("explore.frames")
local inspect = require("explore.inspect")
local manual = require("explore.manual")
local native = require("base.native")
local object = require("base.object")
local observer = require("observe.observer")
local scope = require("explore.scope")
local stepper = require("explore.stepper")
local stream = require("random.stream")

local MAX_ROWS = 20

local HELP = [[
:step [n]                   fire the next event, or the next n
:run [time]                 go on to a time, or to the end
:until EXPR                 go on until an expression is true
:break FILE:LINE [if EXPR]  stop before a line; alone, list the breakpoints
:unbreak [n]                remove a breakpoint, or all
:continue                   go on from a breakpoint
:where                      after an error or a break, show the calls and their locals
:frame n                    reach the locals of another call
:events                     list the events that wait
:agents [society] [filter]  list agents, as in :agents herd age > 3
:cell x y                   show a cell and its agents
:watch [EXPR]               show an expression after each move; alone, stop watching
:map [MAP]                  draw a Map here
:view                       open this run in the viewer
:reload                     read the model again, with the same seed
:help [NAME]                describe a function, such as Society or walk
:quit                       leave, as Ctrl-D does
Anything else is Lua.]]

---@type table<string, fun(rest: string): Restart|{resumes: true}|nil>
local commands = {}

local length = rawget(_G, "utf8").len

---@param line string
local function say(line) _G.io.write(line, "\n") end

---@param rows string[][]
---@param count integer How many rows there would be if none were left out, not counting the heading.
local function sayTable(rows, count)
	local widths = {}
	for _, row in ipairs(rows) do
		for at, text in ipairs(row) do
			widths[at] = math.max(widths[at] or 0, length(text))
		end
	end
	for _, row in ipairs(rows) do
		local cells = {}
		for at, text in ipairs(row) do
			cells[at] = text .. (" "):rep(widths[at] - length(text))
		end
		say((table.concat(cells, "  "):gsub(" +$", "")))
	end
	if count >= #rows then say("and " .. count - #rows + 1 .. " more") end
end

---The object that a command is about.
---@param kind string
---@param name string An expression. If it is empty, the first variable that holds a `kind` serves.
---@param types? string The types that the expression may have. Default: `kind`.
---@return table
local function find(kind, name, types)
	if name ~= "" then return (check.is(name, scope.expression(name)(), types or kind)) end
	return scope.find(kind) or errors.fail("no " .. kind .. " has a name here") or {}
end

function commands.step(rest)
	local left = rest == "" and 1 or check.integer(":step", scope.expression(rest)(), 1)
	local function isReached()
		left = left - 1
		return left == 0
	end
	advance.goal = { isReached = isReached }
end

function commands.run(rest)
	advance.goal =
		{ limit = rest ~= "" and native.time_tidy(check.finite(":run", scope.expression(rest)())) or nil }
end

function commands.continue()
	if breakpoints.isStopped then return { resumes = true } end
	commands.run("")
end

commands["until"] = function(rest)
	if rest == "" then errors.fail(":until needs an expression", "as in :until #herd < 10") end
	local condition = scope.expression(rest)
	local function isReached()
		stepper.readLocals()
		return stream.undoingDraws(condition)
	end
	advance.goal = { isReached = isReached }
end

function commands.events() sayTable(inspect.events(stepper.schedule, MAX_ROWS)) end

function commands.agents(rest)
	local name, filter = rest:match("^([%w_.]*)%s*(.*)$")
	local isNamed, named = pcall(function() return object.kind(scope.expression(name)()) end)
	if not (isNamed and (named == "Society" or named == "Group")) then
		name, filter = "", rest
	end

	local agent, chosen = {}, {}
	local names = setmetatable({}, {
		__index = function(_, key)
			local value = key == "agent" and agent or agent[key]
			if value == nil then return scope.names[key] end
			return value
		end,
	})
	local accepts = scope.expression(filter == "" and "true" or filter, names)
	for _, each in ipairs(find("Society", name, "Society|Group").agents) do
		agent = each
		if stream.undoingDraws(accepts) then chosen[#chosen + 1] = each end
	end

	local shown = table.move(chosen, 1, MAX_ROWS, 1, {})
	local rows = { inspect.attributes(shown) }
	for at, each in ipairs(shown) do
		rows[at + 1] = {}
		for column, key in ipairs(rows[1]) do
			rows[at + 1][column] = each[key] == nil and "" or observer.text(each[key])
		end
		table.insert(rows[at + 1], each.cell and each.cell.x .. " " .. each.cell.y or "")
	end
	table.insert(rows[1], "cell")
	sayTable(chosen[1] and rows or { { "no agents" } }, #chosen)
end

function commands.cell(rest)
	local name, x, y = rest:match("^(.-)%s*(%-?%d+)[%s,]+(%-?%d+)$")
	if not x then errors.fail(":cell needs two whole numbers", "as in :cell 3 4, or :cell forest 3 4") end
	local cell = find("CellularSpace", name):get(tonumber(x), tonumber(y))
	if not cell then errors.fail("there is no cell at (" .. x .. ", " .. y .. ")") end
	say(tostring(cell))
	for _, agent in ipairs(cell.agents or {}) do
		say("  " .. tostring(agent))
	end
end

commands.watch = advance.watch

commands["break"] = function(rest)
	local added = rest ~= "" and breakpoints.set(rest)
	for number, each in ipairs(breakpoints.list) do
		if each == added or not added then
			say("breakpoint " .. number .. " at " .. breakpoints.text(each))
		end
	end
	if not breakpoints.list[1] then say("no breakpoints") end
end

function commands.unbreak(rest)
	local number = tonumber(rest) --[[@as integer?]]
	if rest ~= "" and not breakpoints.list[number or 0] then
		errors.fail("there is no breakpoint " .. rest, ":break lists them")
	end
	breakpoints.remove(number)
end

local function requireCalls()
	if not frames.list[1] then
		errors.fail("no call is under way", "this works after an error or at a :break")
	end
end

function commands.where()
	requireCalls()
	for position = 1, #frames.list do
		say(frames.describe(position))
	end
end

function commands.frame(rest)
	requireCalls()
	frames.chosen = rest == "" and frames.chosen
		or check.integer(":frame", tonumber(rest) or rest, 1, #frames.list)
	say(frames.describe(frames.chosen))
end

function commands.map(rest)
	local latest
	for _, shown in ipairs(observer.shown()) do
		if object.kind(shown) == "Map" then latest = shown end
	end
	say(require("explore.terminal_map")(rest == "" and latest or find("Map", rest)))
end

function commands.view()
	if breakpoints.isStopped then
		errors.fail("the viewer cannot open in the middle of an event", "end it with :step")
	end
	breakpoints.isOff = true
	frames.show({})
	return require("explore.viewer")(nil, true)
end

function commands.reload() return { again = true } end

function commands.quit() return { again = false } end

function commands.help(rest)
	say(
		rest == "" and HELP
			or manual.describe(rest)
			or errors.fail("nothing is named '" .. rest .. "'", errors.suggest(rest, _G))
			or ""
	)
end

return commands
