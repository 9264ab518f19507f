-- A Map's bounded film of how it changes.
--
-- A frame bears the time at which it was taken, and no other. Most updates of a long run take
-- none, so the film ends with one more frame of the present, named for the clock.

local ffi = require("ffi")
local ground = require("observe.ground")
local legend = require("observe.legend")
local observer = require("observe.observer")
local schedule = require("time.schedule")
local stream = require("random.stream")
local tableNew = require("table.new")

local film = {}

---A film that outgrows either limit loses every second frame, and goes on at half the rate.
local MAX_FRAMES, MAX_BYTES = 48, 12e6

---What an agent and a shape add to a drawn frame.
local AGENT_BYTES, SHAPE_BYTES = 120, 400

---The caption of the present when no clock tells its time.
local UNTIMED = "latest state"

local classify = legend.classify

---Under an open legend, `cells` or `agents` holds places and numbers in turn, to be classified later.
---@class MapFrame
---@field caption string
---@field cells string|number[] The class of each place, a byte each.
---@field agents number[] Each place and class that agents have, as `place * 256 + class`.
---@field update? integer

---Calls a visitor with each place and value of one layer of a frame.
---@alias FrameLayer fun(visit: Visitor)

---@param layer FrameLayer
---@param classes Legend
---@param count integer The number of places.
---@return string
local function cellClasses(layer, classes, count)
	local bytes = ffi.new("uint8_t[?]", count)
	layer(function(place, value)
		if place >= 0 and place < count then bytes[place] = classify(classes, value) end
	end)
	return ffi.string(bytes, count)
end

---@param layer FrameLayer
---@param classes Legend
---@param most integer The number of agents.
---@return integer[]
local function agentMarks(layer, classes, most)
	local marks, seen, count = tableNew(most, 0), tableNew(0, most), 0
	layer(function(place, value)
		local mark = place * 256 + classify(classes, value)
		if not seen[mark] then
			seen[mark], marks[count + 1], count = true, mark, count + 1
		end
	end)
	return marks
end

---@param layer FrameLayer
---@param _ Legend
---@param most integer
---@return number[]
local function unclassified(layer, _, most)
	local kept, count = tableNew(2 * most, 0), 0
	layer(function(place, value)
		if type(value) == "number" and value == value then
			kept[count + 1], kept[count + 2], count = place, value, count + 2
		end
	end)
	return kept
end

---@param map Map
---@param caption string
---@return MapFrame
local function capture(map, caption)
	local where, base = map.ground_, map.base_
	local frame = { caption = caption, cells = "", agents = {} }
	if base then
		local target = ground.current(base.target)
		local function layer(visit) stream.aside(ground.eachCell, where, target, base.read_, visit) end
		frame.cells = (base.legend_.open and unclassified or cellClasses)(layer, base.legend_, where.count)
	end
	if base ~= map then
		local agents = ground.agentsOf(map.target)
		local function layer(visit)
			stream.aside(ground.eachAgent, where, agents, map.read_, visit, map.space_)
		end
		frame.agents = (map.legend_.open and unclassified or agentMarks)(layer, map.legend_, #agents)
	end
	return frame
end

---@param map Map
---@param time number
---@return string
local function moment(map, time) return (map.timeUnit_ or "time") .. " " .. observer.text(time) end

---Counts an update, and takes a frame if one is due.
---@param map Map
---@param time? number
function film.record(map, time)
	map.time_, map.updates_ = time, map.updates_ + 1
	map.dial_, map.clockTime_ = schedule.dial(), schedule.now()
	if map.film == false or (map.updates_ - 1) % map.stride_ ~= 0 then return end

	local frames, frame = map.frames_, capture(map, time and moment(map, time) or "")
	frames[#frames + 1], frame.update = frame, map.updates_
	local bytes = #frame.cells * (map.ground_.shapes and SHAPE_BYTES or 1) + #frame.agents * AGENT_BYTES
	if #frames > math.max(math.min(MAX_FRAMES, MAX_BYTES / bytes), 2) then
		map.frames_, map.stride_ = {}, 2 * map.stride_
		for at = 1, #frames, 2 do
			table.insert(map.frames_, frames[at])
		end
	end
end

---What is known of the time of the present state.
---@param map Map
---@param isUnfinished? boolean
---@return string
local function present(map, isUnfinished)
	local time, isRunning = schedule.read(map.dial_ or {})
	-- A model that gives its own times has given none for a later moment.
	if map.timeUnit_ or map.clockTime_ and map.time_ ~= map.clockTime_ then
		time = time == map.clockTime_ and map.time_ or nil
	end
	if not (time and math.abs(time) < math.huge) then return map.time_ and UNTIMED or "" end
	return (not isRunning and "after " or isUnfinished and "stopped at " or "") .. moment(map, time)
end

---@param a string|number[]
---@param b string|number[]
---@return boolean
local function isSame(a, b)
	if type(a) == "string" or #a ~= #b then return a == b end
	for at = 1, #a do
		if a[at] ~= b[at] then return false end
	end
	return true
end

---Closes the legend of one layer, if it is open, and puts classes in place of the frames' numbers.
---@param frames MapFrame[]
---@param key "cells"|"agents"
---@param classes Legend
---@param convert fun(layer: FrameLayer, classes: Legend, count: integer): any
---@param count integer
---@return Legend
local function settle(frames, key, classes, convert, count)
	if not classes.open then return classes end
	local numbers = {}
	for _, frame in ipairs(frames) do
		for at = 2, #frame[key], 2 do
			numbers[#numbers + 1] = frame[key][at]
		end
	end
	classes = legend.over(classes, numbers)
	for _, frame in ipairs(frames) do
		local kept = frame[key]
		local function layer(visit)
			for at = 1, #kept, 2 do
				visit(kept[at], kept[at + 1])
			end
		end
		frame[key] = convert(layer, classes, count)
	end
	return classes
end

---The frames to draw, the last of which is the present, and the legends of their cells and agents.
---@param map Map
---@param isLive? boolean Whether to give only the present.
---@param isUnfinished? boolean Whether to do without the present, if it cannot be read.
---@return MapFrame[]
---@return Legend?
---@return Legend?
function film.develop(map, isLive, isUnfinished)
	local frames, last = {}, map.frames_[#map.frames_]
	for at, frame in ipairs(isLive and {} or map.frames_) do
		frames[at] = { caption = frame.caption, cells = frame.cells, agents = frame.agents }
	end
	local now = observer.attempt(isUnfinished and last ~= nil, capture, map, present(map, isUnfinished))
	local isRecorded = now
		and last
		and last.update == map.updates_
		and isSame(last.cells, now.cells)
		and isSame(last.agents, now.agents)
	if isLive or not isRecorded then frames[#frames + 1] = now end
	if isRecorded and now.caption == UNTIMED then now.caption = last.caption end

	local base = map.base_
	return frames,
		base and settle(frames, "cells", base.legend_, cellClasses, map.ground_.count),
		base ~= map and settle(frames, "agents", map.legend_, agentMarks, 0) or nil
end

return film
