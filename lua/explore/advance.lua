-- Advances the run to the goal that `:step`, `:run` or `:until` has set, and says where it stopped.
--
-- A command only sets the goal, and the REPL fires the events afterwards. So a command that is typed
-- at a breakpoint, in the middle of an event, changes the goal of the advance that is under way.

local display = require("base.display")
local errors = require("base.errors")
local frames = require("explore.frames")
local inspect = require("explore.inspect")
local native = require("base.native")
local observer = require("observe.observer")
local scope = require("explore.scope")
local stepper = require("explore.stepper")
local stream = require("random.stream")

---@class Goal
---@field limit? number The time after which no event is fired.
---@field isReached? fun(): any Called after each event. The run stops when it gives true.

---@class Advance
---@field goal? Goal
local advance = {}

---@type {text: string, value: function}[]
local watches = {}

---@param watch {text: string, value: function}
local function sayWatch(watch)
	local done, value = stream.undoingDraws(pcall, watch.value)
	_G.io.write(watch.text, " = ", done and display.text(value) or "error: " .. tostring(value), "\n")
end

---Shows an expression now, and whenever the run stops. An empty text removes all watches.
---@param text string
function advance.watch(text)
	if text == "" then
		watches = {}
		return
	end
	watches[#watches + 1] = { text = text, value = scope.expression(text) }
	sayWatch(watches[#watches])
end

---Says where the run is, and shows the watched expressions.
---@param text string
function advance.announce(text)
	_G.io.write(stepper.now() and "time " .. observer.text(stepper.now()) .. ": " or "", text, "\n")
	stepper.readLocals()
	for _, watch in ipairs(watches) do
		sayWatch(watch)
	end
end

---Fires events until the goal is met, if there is one.
function advance.toGoal()
	if not advance.goal then return end
	if not stepper.thread then
		errors.fail("there is nothing left to run", stepper.path and "start again with :reload")
	end
	frames.show({})
	local count, last = 0, nil
	local isInterrupted
	repeat
		local event = stepper.step(advance.goal.limit)
		count, last = event and count + 1 or count, event or last
		isInterrupted = native.monitor_interrupted() > 0
	until not event or isInterrupted or advance.goal.isReached and advance.goal.isReached()

	local fired = count == 1 and last and inspect.action(last) or count .. " events"
	advance.announce(
		fired .. (not stepper.thread and "; the run has ended" or isInterrupted and "; interrupted" or "")
	)
end

return advance
