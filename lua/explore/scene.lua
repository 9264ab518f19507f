-- Sends the viewer's pages all that they show: the pictures, the clock, the events and the cards.

local errors = require("base.errors")
local follow = require("explore.follow")
local form = require("explore.form")
local inspect = require("explore.inspect")
local object = require("base.object")
local observer = require("observe.observer")
local playSpeed = require("explore.play_speed")
local schedule = require("time.schedule")
local service = require("base.service")
local stepper = require("explore.stepper")
local stream = require("random.stream")

local scene = {}

local MAX_EVENTS = 12
local UNITS = { "second", "minute", "hour", "day", "week", "month", "year", "generation", "step" }

---Calls something that reads the run, and may run the model's own functions to do so. Even if it
---fails, the run and its random numbers are left as they were.
---@param action function
---@return boolean done
---@return any resultOrIncident
function scene.readSafely(action, ...) return stream.undoingDraws(errors.attempt, action, ...) end

---The unit of the clock: that of a simulation, or else the one that a Chart names on its time axis.
---@param pictures table[]
---@return string?
local function unitOf(pictures)
	if stepper.schedule and stepper.schedule.unit then return stepper.schedule.unit end
	for _, picture in ipairs(pictures) do
		-- A Chart against time has one column more than it has lines. One with an `xAxis` has two more,
		-- and its label says nothing of the clock.
		local look = picture.numbers and picture.look
		for _, unit in ipairs(look and #look.columns == #look.lines + 1 and UNITS or {}) do
			if look.xLabel:lower():find("%f[%a]" .. unit .. "s?%f[%A]") then return unit end
		end
	end
end

---@param picture table One of the observers that are shown.
---@param position integer
---@return {picture: table, view: table}
local function draw(picture, position)
	local drawn, isMap = picture:picture_(true), object.kind(picture) == "Map"
	local view = { position = position, mark = isMap and follow.markOn(picture) or nil }
	view.sides = isMap and drawn.width and { drawn.width, drawn.height } or nil
	return { picture = drawn, view = view }
end

---Sends the present state of the run.
---@param problem? string The error that has ended the run.
function scene.publish(problem)
	-- What cannot be shown now may be fine later, as when a Map reads what the first step will set.
	local troubles = {}
	local function try(what, action, ...)
		local done, result = scene.readSafely(action, ...)
		if done then return result end
		table.insert(troubles, service.validText("Cannot show " .. what .. " now: " .. result.message))
	end

	local pictures, views = {}, {}
	for position, each in ipairs(observer.shown()) do
		local drawn = try("a " .. object.kind(each), draw, each, position)
		if drawn then
			pictures[#pictures + 1], views[#views + 1] = drawn.picture, drawn.view
		end
	end

	local current = stepper.schedule
	local events, waiting = inspect.events(current, MAX_EVENTS)
	local state = {
		title = observer.text(form.describe().model or stepper.path or "terrars"),
		seed = stream.seed,
		time = stepper.now(),
		finalTime = current and stepper.finalTime < math.huge and schedule.shown(current, stepper.finalTime)
			or nil,
		unit = unitOf(pictures),
		naturalSpeed = playSpeed.natural,
		ended = not stepper.thread,
		problem = problem,
		troubles = troubles,
		events = events,
		waiting = waiting,
		cards = try("what is followed", follow.cards) or {},
		views = views,
	}
	if not try("the pictures", function() return service.publish(state, pictures) or true end) then
		state.views = {}
		service.publish(state, {})
	end
end

return scene
