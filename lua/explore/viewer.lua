-- Steers the run as the viewer's page asks, and tells the page what there is to see.

local display = require("base.display")
local host = require("base.host")
local inspect = require("explore.inspect")
local launch = require("model.launch")
local native = require("base.native")
local object = require("base.object")
local observer = require("observe.observer")
local pilot = require("explore.pilot")
local service = require("base.service")
local stream = require("random.stream")

local MAX_LINES, MAX_EVENTS, MAX_AGENTS = 200, 12, 5

---The longest that the run goes without looking for a command, in seconds.
local SLICE = 0.02

---@class View
---@field playing boolean
---@field speed number Instants a second; zero for as fast as it goes.
---@field due number When the next instant is.
---@field problem? string
---@field followed? table A cell or an agent.
local view = { playing = false, speed = 10, due = 0 }

---@type string[]
local output = {}

local print = _G.print
function _G.print(...)
	local parts = table.pack(...)
	for at = 1, parts.n do
		parts[at] = display.text(parts[at])
	end
	local line = table.concat(parts, "\t")
	if #output == MAX_LINES then table.remove(output, 1) end
	output[#output + 1] = line:sub(1, 2000)
	print(line)
end

---@param done boolean
---@param problem any
local function noteProblem(done, problem)
	if not done then
		view.playing, view.problem = false, host.complain(problem)
	end
end

---@param member table
---@return table
local function card(member)
	local rows = {}
	for at, name in ipairs(inspect.attributes({ member })) do
		rows[at] = { observer.text(name), observer.text(member[name]) }
	end
	return { title = object.kind(member) .. (member.dead_ and " (dead)" or ""), rows = rows }
end

---The followed agent and its cell, or the followed cell and its agents.
---@return table[]
local function cards()
	local followed = view.followed
	if not followed then return {} end
	local all = { card(followed) }
	if object.kind(followed) == "Agent" then
		all[2] = not followed.dead_ and followed.cell and card(followed.cell) or nil
		return all
	end
	for at, agent in ipairs(followed.agents or {}) do
		if at <= MAX_AGENTS then all[at + 1] = card(agent) end
	end
	return all
end

---@return table[]
local function pictures()
	local all = {}
	for at, shown in ipairs(observer.shown()) do
		all[at] = shown:picture_(true)
	end
	return all
end

local function publish()
	local drawn, all = pilot.attempt(pictures)
	if not view.problem then noteProblem(drawn, all) end
	local isValid, model = pilot.attempt(launch.describe)
	model = isValid and model or { parameters = {} }
	local events, waiting = inspect.events(pilot.schedule, MAX_EVENTS)
	service.publish({
		title = observer.text(model.model or pilot.path or "terrars"),
		parameters = model.parameters,
		seed = stream.seed,
		time = pilot.now() and observer.text(pilot.now()),
		playing = view.playing,
		ended = not pilot.thread,
		problem = view.problem,
		output = observer.text(table.concat(output, "\n")),
		events = events,
		waiting = waiting,
		cards = cards(),
	}, drawn and all or {})
end

---@type table<string, fun(command: table)>
local OBEY = {}

function OBEY.play()
	view.playing, view.problem = pilot.thread ~= nil, pilot.thread == nil and view.problem or nil
end

function OBEY.pause() view.playing = false end

function OBEY.speed(command)
	view.speed, view.due = command.speed, 0
end

function OBEY.step()
	OBEY.play(view)
	view.playing = false
	pilot.instant()
end

function OBEY.inspect(command)
	local map = observer.shown()[command.picture + 1]
	if object.kind(map) == "Map" then view.followed = map:memberAt_(command.at) end
end

local function play()
	local started = native.monitor_clock()
	repeat
		pilot.instant()
	until view.speed > 0 or not pilot.thread or native.monitor_clock() > started + SLICE
	view.playing = pilot.thread ~= nil
	view.due = view.speed > 0 and math.max(view.due + 1 / view.speed, started) or 0
end

---Serves the page until it resets the run, or until Ctrl-C.
---@param problem? string Why the script did not start.
---@param isAsked? boolean Whether the user asked at the prompt, and so needs the address.
---@return Restart?
return function(problem, isAsked)
	view.problem = problem
	service.openViewer(isAsked)
	local isStale = true
	while native.monitor_interrupted() == 0 do
		if isStale and service.isWatched() then
			isStale = false
			publish()
		end

		local command =
			service.nextCommand(view.playing and math.min(view.due - native.monitor_clock(), SLICE) or SLICE)
		if command and command.name == "reset" then
			return { again = true, view = true, seed = command.seed, set = command.set }
		end
		if command then
			isStale = true
			noteProblem(pilot.attempt(OBEY[command.name], command))
		elseif view.playing and native.monitor_clock() >= view.due then
			isStale = true
			noteProblem(pilot.attempt(play))
		end
	end
end
