-- Steers the run as the viewer's pages ask.

local capture = require("explore.capture")
local errors = require("base.errors")
local follow = require("explore.follow")
local form = require("explore.form")
local host = require("base.host")
local native = require("base.native")
local pace = require("explore.pace")
local pilot = require("explore.pilot")
local scene = require("explore.scene")
local service = require("base.service")

---The longest that the run goes without asking for orders, and the shortest that it rests, in seconds.
local SLICE, NAP = 0.02, 0.004

---What the pages want.
---@class Orders
---@field playing boolean
---@field speed? number Steps a second; zero for as fast as it goes. Without one, `pace` chooses.
---@field steps 0|1
---@field reset? Reset
---@field pointed? Spot Where the pointer rests.
---@field follow? Spot
---@field unfollow boolean

---A Reset is first asked for, and is due once the form's values are found sound.
---@alias Reset "asked"|"due"

---The error that has ended the run. What its event had changed stays changed, so only Reset goes on.
---@type string?
local problem

---Whether the model is being left, for a Reset or because it has called `os.exit`.
local isLeaving = false

---@param reset Reset|"hold"|nil
---@return boolean
local function isResetDue(reset) return reset == "due" or reset == "asked" and form.judge() end

---Called from the model's loops. Pause holds the run right here, so that Play can go on unharmed.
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

---@param done boolean
---@param incident any
local function noteOutcome(done, incident)
	if isLeaving then
		pilot.thread, isLeaving = nil, false
	elseif not done then
		problem = host.complain(incident)
	end
end

---@return boolean
local function canGoOn() return pilot.thread ~= nil and not problem end

---Fires the steps that are due, for at most a slice of time.
local function play()
	local now = native.monitor_clock()
	local last = now + SLICE
	repeat
		pilot.instant()
		pace.count(now)
		now = native.monitor_clock()
	until not pilot.thread or now < pace.due or now > last
end

---@param orders Orders
---@return boolean hasChanged Whether the scene must be drawn again.
local function obey(orders)
	if orders.unfollow then follow.stop() end
	if orders.follow then scene.observe(follow.start, orders.follow) end
	local hasChanged = orders.unfollow or orders.follow ~= nil
	pace.choose(orders.speed, orders.playing)
	if not (orders.playing or orders.steps > 0) then return hasChanged end

	if not canGoOn() then
		service.halt()
	elseif orders.steps > 0 then
		noteOutcome(pilot.attempt(pilot.instant))
		pace.count(native.monitor_clock())
	elseif native.monitor_clock() >= pace.due then
		noteOutcome(pilot.attempt(play))
	else
		return hasChanged
	end
	return true
end

---@return Restart?
local function serve()
	local isStale, patience = true, 0
	while native.monitor_interrupted() == 0 do
		---@type Orders
		local orders = service.orders(patience)
		if isResetDue(orders.reset) then return { again = true, view = true } end
		isStale = obey(orders) or isStale

		local isDrawn = isStale and service.isWatched()
		if isDrawn then
			isStale = false
			form.show(problem ~= nil)
			scene.publish(problem)
		end
		if isDrawn or follow.isNewSpot(orders.pointed) then
			local done, text = scene.observe(follow.describe, orders.pointed)
			service.showPointed(done and text or nil)
		end

		local rest = pace.due - native.monitor_clock()
		patience = not orders.playing and SLICE or rest > 0 and math.min(math.max(rest, NAP), SLICE) or 0
	end
end

capture.start()

---Serves the pages until they reset the run, or until Ctrl-C.
---@param script? {path: string, source: string, request: Request} The script to start, unless the REPL has.
---@param isAsked? boolean Whether the user asked at the prompt, and so needs the address.
---@return Restart?
return function(script, isAsked)
	local exitProcess = service.exit
	problem, service.exit = nil, exit
	pilot.attendWith(attend)
	service.openViewer(isAsked)
	if pilot.hasRepeated then
		service.showWarning("An event failed part-way and was made due again, so the results may be wrong.")
	end
	if script then noteOutcome(pilot.start(script)) end
	if problem then form.explainFailure() end

	local restart = serve()
	service.exit = exitProcess
	pilot.attendWith(nil)
	if not restart then service.leaveViewer() end
	return restart
end
