-- The REPL's commands. Each gets the rest of its line; one that returns a table ends the session.

local check = require("base.check")
local display = require("base.display")
local inspect = require("explore.inspect")
local manual = require("explore.manual")
local native = require("base.native")
local object = require("base.object")
local observer = require("observe.observer")
local pilot = require("explore.pilot")
local report = require("base.report")
local scope = require("explore.scope")
local stream = require("random.stream")

local MAX_ROWS = 20

local HELP = [[
:step [n]                   fire the next event, or the next n
:run [time]                 go on to a time, or to the end
:until EXPR                 go on until an expression is true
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

---@type table<string, fun(rest: string): Restart?>
local commands = {}

---@type {text: string, value: function}[]
local watches = {}

local length = rawget(_G, "utf8").len

---@param line string
local function say(line) _G.io.write(line, "\n") end

---@param rows string[][]
---@param count integer Of the rows that there could be, without the heading.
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

---@param watch {text: string, value: function}
local function sayWatch(watch)
	local done, value = stream.aside(pcall, watch.value)
	say(watch.text .. " = " .. (done and display.text(value) or "error: " .. tostring(value)))
end

---Fires events up to a time, or until `isEnough`, and says where that leaves the run.
---@param limit? number
---@param isEnough? fun(): any
local function advance(limit, isEnough)
	if not pilot.thread then
		report.fail("there is nothing left to run", pilot.path and "start again with :reload")
	end
	local count, last = 0, nil
	local isInterrupted
	repeat
		local event = pilot.step(limit)
		count, last = event and count + 1 or count, event or last
		isInterrupted = native.monitor_interrupted() > 0
	until not event or isInterrupted or isEnough and isEnough()

	local fired = count == 1 and last and inspect.action(last) or count .. " events"
	local ending = not pilot.thread and "; the run has ended" or isInterrupted and "; interrupted" or ""
	say((pilot.now() and "time " .. observer.text(pilot.now()) .. ": " or "") .. fired .. ending)
	pilot.readLocals()
	for _, watch in ipairs(watches) do
		sayWatch(watch)
	end
end

---@param kind string
---@param name string An expression, or nothing for the first that has a name.
---@param types? string
---@return table
local function find(kind, name, types)
	if name ~= "" then return (check.is(name, scope.expression(name)(), types or kind)) end
	return scope.find(kind) or report.fail("no " .. kind .. " has a name here") or {}
end

function commands.step(rest)
	local left = rest == "" and 1 or check.integer(":step", scope.expression(rest)(), 1)
	advance(nil, function()
		left = left - 1
		return left == 0
	end)
end

function commands.run(rest)
	advance(rest ~= "" and native.time_tidy(check.finite(":run", scope.expression(rest)())) or nil)
end

commands["until"] = function(rest)
	if rest == "" then report.fail(":until needs an expression", "as in :until #herd < 10") end
	local condition = scope.expression(rest)
	advance(nil, function()
		pilot.readLocals()
		return stream.aside(condition)
	end)
end

function commands.events() sayTable(inspect.events(pilot.schedule, MAX_ROWS)) end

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
		if stream.aside(accepts) then chosen[#chosen + 1] = each end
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
	if not x then report.fail(":cell needs two whole numbers", "as in :cell 3 4, or :cell forest 3 4") end
	local cell = find("CellularSpace", name):get(tonumber(x), tonumber(y))
	if not cell then report.fail("there is no cell at (" .. x .. ", " .. y .. ")") end
	say(tostring(cell))
	for _, agent in ipairs(cell.agents or {}) do
		say("  " .. tostring(agent))
	end
end

function commands.watch(rest)
	if rest == "" then
		watches = {}
		return
	end
	watches[#watches + 1] = { text = rest, value = scope.expression(rest) }
	sayWatch(watches[#watches])
end

function commands.map(rest)
	local latest
	for _, shown in ipairs(observer.shown()) do
		if object.kind(shown) == "Map" then latest = shown end
	end
	say(require("explore.terminal_map")(rest == "" and latest or find("Map", rest)))
end

function commands.view() return require("explore.viewer")(nil, true) end

function commands.reload() return { again = true } end

function commands.quit() return { again = false } end

function commands.help(rest)
	say(
		rest == "" and HELP
			or manual.describe(rest)
			or report.fail("nothing is named '" .. rest .. "'", report.suggest(rest, _G))
			or ""
	)
end

return commands
