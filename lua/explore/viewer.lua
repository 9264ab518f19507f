-- The viewer's main loop: it takes orders from the pages, fires events, and sends back what changed.

local errors = require("base.errors")
local follow = require("explore.follow")
local form = require("explore.form")
local host = require("base.host")
local native = require("base.native")
local outputCopy = require("explore.output_copy")
local playSpeed = require("explore.play_speed")
local scene = require("explore.scene")
local service = require("base.service")
local stepper = require("explore.stepper")

---In seconds, the longest that the run goes without asking for orders, and the shortest that it waits.
local SLICE, SHORTEST_WAIT = 0.02, 0.004

---What the pages want.
---@class Orders
---@field playing boolean
---@field speed? number Steps a second; zero for as fast as it goes. Without one, `play_speed.lua` chooses.
---@field steps 0|1 Whether Step was pressed.
---@field reset? Reset
---@field pointed? MapPoint Where the pointer rests.
---@field follow? MapPoint Where the user has clicked, to follow what is there.
---@field unfollow boolean

---A Reset is "asked" until the values in the form have been checked, and "due" once they are valid.
---@alias Reset "asked"|"due"

---The error that has ended the run. What its event had changed stays changed, so only Reset goes on.
---@type string?
local problem

---Whether the model is being left, for a Reset or because it has called `os.exit`.
local isLeaving = false

---@param reset Reset|"hold"|nil
---@return boolean
local function isResetDue(reset) return reset == "due" or reset == "asked" and form.validate() end

---Answers Pause and Reset in the middle of a long event. The polls in the model's loops call it.
---Pause waits inside this call, so that Play can finish the event as if nothing had happened.
local function attend()
	repeat
		local interruption = service.interruption()
		isLeaving = isLeaving or isResetDue(interruption)
		if isLeaving then errors.fail("interrupted") end
		if interruption == "hold" then
			local frame = errors.frames(1)[1]
			service.hold(frame and frame.path .. ":" .. frame.line or "")
		end
	until interruption ~= "hold" or native.monitor_interrupted() > 0
end

---Stands in for `service.exit`, so that `os.exit` ends the run and not the viewer.
---@param status integer
local function exit(status)
	isLeaving = status == 0
	errors.fail("the model has called os.exit(" .. status .. ")")
end

---Takes the results of `stepper.attempt`, and shows the error if there was one.
---@param done boolean
---@param incident any
local function noteOutcome(done, incident)
	if isLeaving then
		stepper.thread, isLeaving = nil, false
	elseif not done then
		problem = host.complain(incident)
	end
end

---@return boolean
local function canGoOn() return stepper.thread ~= nil and not problem end

---Fires the steps that are due, for at most a slice of time.
local function play()
	local now = native.monitor_clock()
	local last = now + SLICE
	repeat
		stepper.stepInstant()
		playSpeed.noteStep(now)
		now = native.monitor_clock()
	until not stepper.thread or now < playSpeed.due or now > last
end

---@param orders Orders
---@return boolean hasChanged Whether the scene must be drawn again.
local function carryOut(orders)
	if orders.unfollow then follow.stop() end
	if orders.follow then scene.readSafely(follow.start, orders.follow) end
	local hasChanged = orders.unfollow or orders.follow ~= nil
	playSpeed.choose(orders.speed, orders.playing)
	if not (orders.playing or orders.steps > 0) then return hasChanged end

	if not canGoOn() then
		service.halt()
	elseif orders.steps > 0 then
		noteOutcome(stepper.attempt(stepper.stepInstant))
		playSpeed.noteStep(native.monitor_clock())
	elseif native.monitor_clock() >= playSpeed.due then
		noteOutcome(stepper.attempt(play))
	else
		return hasChanged
	end
	return true
end

---Serves the pages until a Reset, or until Ctrl-C, after which it gives nil.
---@return Restart?
local function serve()
	local isStale, wait = true, 0
	while native.monitor_interrupted() == 0 do
		---@type Orders
		local orders = service.orders(wait)
		if isResetDue(orders.reset) then return { again = true, view = true } end
		isStale = carryOut(orders) or isStale

		local isDrawn = isStale and service.isWatched()
		if isDrawn then
			isStale = false
			form.show(problem ~= nil)
			scene.publish(problem)
		end
		if isDrawn or follow.isNewPoint(orders.pointed) then
			local done, text = scene.readSafely(follow.describe, orders.pointed)
			service.showPointed(done and text or nil)
		end

		local rest = playSpeed.due - native.monitor_clock()
		wait = not orders.playing and SLICE
			or rest > 0 and math.min(math.max(rest, SHORTEST_WAIT), SLICE)
			or 0
	end
end

outputCopy.start()

---Serves the pages until they reset the run, or until Ctrl-C.
---@param script? {path: string, source: string, request: Request} The script to start, unless the REPL has.
---@param isAsked? boolean Whether the user asked at the prompt, and so needs the address.
---@return Restart?
return function(script, isAsked)
	local exitProcess = service.exit
	problem, service.exit = nil, exit
	stepper.attendWith(attend)
	service.openViewer(isAsked)
	if stepper.hasRepeated then
		service.showWarning("An event failed part-way and was made due again, so the results may be wrong.")
	end
	if script then noteOutcome(stepper.start(script)) end
	if problem then form.explainFailure() end

	local restart = serve()
	service.exit = exitProcess
	stepper.attendWith(nil)
	if not restart then service.leaveViewer() end
	return restart
end
