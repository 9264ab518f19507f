-- How far the REPL has been told to take the run, and what it says when it gets there.
--
-- A command only sets the goal. So one that is typed at a breakpoint, in the middle of an event,
-- changes the goal of the move that is under way.

local display = require("base.display")
local errors = require("base.errors")
local frames = require("explore.frames")
local inspect = require("explore.inspect")
local native = require("base.native")
local observer = require("observe.observer")
local pilot = require("explore.pilot")
local scope = require("explore.scope")
local stream = require("random.stream")

---@class Goal
---@field limit? number A time.
---@field isEnough? fun(): any Asked after each event.

---@class Moves
---@field goal? Goal
local moves = {}

---@type {text: string, value: function}[]
local watches = {}

---@param watch {text: string, value: function}
local function sayWatch(watch)
	local done, value = stream.aside(pcall, watch.value)
	_G.io.write(watch.text, " = ", done and display.text(value) or "error: " .. tostring(value), "\n")
end

---Shows an expression now and after each move; or, given none, stops watching.
---@param text string
function moves.watch(text)
	if text == "" then
		watches = {}
		return
	end
	watches[#watches + 1] = { text = text, value = scope.expression(text) }
	sayWatch(watches[#watches])
end

---Says where the run is, and shows the watched expressions.
---@param text string
function moves.announce(text)
	_G.io.write(pilot.now() and "time " .. observer.text(pilot.now()) .. ": " or "", text, "\n")
	pilot.readLocals()
	for _, watch in ipairs(watches) do
		sayWatch(watch)
	end
end

---Fires events until the goal is met, if there is one.
function moves.make()
	if not moves.goal then return end
	if not pilot.thread then
		errors.fail("there is nothing left to run", pilot.path and "start again with :reload")
	end
	frames.show({})
	local count, last = 0, nil
	local isInterrupted
	repeat
		local event = pilot.step(moves.goal.limit)
		count, last = event and count + 1 or count, event or last
		isInterrupted = native.monitor_interrupted() > 0
	until not event or isInterrupted or moves.goal.isEnough and moves.goal.isEnough()

	local fired = count == 1 and last and inspect.action(last) or count .. " events"
	moves.announce(
		fired .. (not pilot.thread and "; the run has ended" or isInterrupted and "; interrupted" or "")
	)
end

return moves
