-- The frames in which a Map records how it changes. Their number and their size are bounded.
--
-- A frame's caption is the time at which it was taken. In a long run most updates take no frame, so
-- the last one may be old. A drawing therefore ends with one more frame, of the present state.

local columns = require("data.columns")
local legend = require("observe.legend")
local mapArea = require("observe.map_area")
local mapItems = require("observe.map_items")
local observer = require("observe.observer")
local schedule = require("time.schedule")
local service = require("base.service")
local stream = require("random.stream")

local mapFrames = {}

---When the frames outgrow either limit, every second one goes, and they are taken at half the rate.
local MAX_FRAMES, MAX_BYTES = 48, 12e6

---What an agent and a shape add to a drawn frame.
local AGENT_BYTES, SHAPE_BYTES = 120, 400

---The caption of the present when no clock tells its time.
local UNTIMED = "latest state"

---The symbol of agents, unless the Map names another.
mapFrames.SYMBOL = "circle"

---The cells or the agents of a frame. Each field is the bytes of a list with an entry for each item.
---@class MapMarks
---@field places? string Four bytes each. The classes of cells need none, since every place has one.
---@field classes? string One byte each.
---@field numbers? string Eight bytes each. A provisional legend has no classes to give yet.

---@class MapFrame
---@field caption string
---@field cells? MapMarks
---@field agents? MapMarks
---@field update? integer The number of the update that took it.

---@param classes Legend
---@param classify function The service for cells, or the one for agents.
---@param items MapItems
---@return MapMarks
local function marksOf(classes, classify, items)
	if not classes.isProvisional then return legend.apply(classes, classify, items) end
	return (service.keepNumbers(items.places, items.rows, items.values.handle))
end

---@param map Map
---@param caption string
---@return MapFrame
local function capture(map, caption)
	local frame, cellMap = { caption = caption }, map.cellMap_
	if cellMap then
		local items = stream.undoingDraws(mapItems.cells, cellMap, mapItems.current(cellMap.target))
		frame.cells = marksOf(cellMap.legend_, service.classifyCells, items)
	end
	if cellMap ~= map then
		frame.agents =
			marksOf(map.legend_, service.classifyAgents, (stream.undoingDraws(mapItems.agents, map)))
	end
	return frame
end

---The size of some marks, in items. An item that is kept as a number, and not as a class, counts twice.
---@param marks? MapMarks
---@return integer
local function weight(marks)
	if not marks then return 0 end
	return marks.classes and #marks.classes or #marks.numbers / 4
end

---@param map Map
---@param time number
---@return string
local function moment(map, time) return (map.timeUnit_ or "time") .. " " .. observer.text(time) end

---Counts an update, and takes a frame if one is due.
---@param map Map
---@param time? number
function mapFrames.record(map, time)
	map.updateTime_, map.updates_ = time, map.updates_ + 1
	map.dial_, map.clockTime_ = schedule.dial(), schedule.now()
	if map.film == false or (map.updates_ - 1) % map.stride_ ~= 0 then return end

	local frames, frame = map.frames_, capture(map, time and moment(map, time) or "")
	frames[#frames + 1], frame.update = frame, map.updates_
	local bytes = weight(frame.cells) * (map.area_.shapes and SHAPE_BYTES or 1)
		+ weight(frame.agents) * AGENT_BYTES
	if #frames > math.max(math.min(MAX_FRAMES, MAX_BYTES / bytes), 2) then
		map.frames_, map.stride_ = {}, 2 * map.stride_
		for at = 1, #frames, 2 do
			table.insert(map.frames_, frames[at])
		end
	end
end

---The caption of the present state, with what is known of its time.
---@param map Map
---@param isUnfinished? boolean
---@return string
local function presentCaption(map, isUnfinished)
	local time, isRunning = schedule.read(map.dial_ or {})
	-- If the model passes its own times to `update`, they differ from the clock's. The present time is
	-- then known only if the clock has not moved since the latest update.
	if map.timeUnit_ or map.clockTime_ and map.updateTime_ ~= map.clockTime_ then
		time = time == map.clockTime_ and map.updateTime_ or nil
	end
	if not (time and math.abs(time) < math.huge) then return map.updateTime_ and UNTIMED or "" end
	return (not isRunning and "after " or isUnfinished and "stopped at " or "") .. moment(map, time)
end

---@param a? MapMarks
---@param b? MapMarks
---@return boolean
local function isSame(a, b)
	if not (a and b) then return a == b end
	return a.places == b.places and a.classes == b.classes and a.numbers == b.numbers
end

---The legend with which to draw the cells or the agents of some frames. If the Map's own is
---provisional, this makes one for all their numbers, and puts classes in place of those.
---@param map Map
---@param frames MapFrame[]
---@param key "cells"|"agents"
---@return Legend
local function finalLegend(map, frames, key)
	if not map.legend_.isProvisional then return map.legend_ end
	local numbers, isCells = {}, key == "cells"
	for at, frame in ipairs(frames) do
		numbers[at] = frame[key].numbers
	end
	local classes = legend.forNumbers(
		map,
		columns.take(service.unpackNumbers(numbers)),
		not isCells and mapFrames.SYMBOL or nil
	)
	local places =
		mapArea.plainPlaces(isCells and map.area_.count or math.max(map.area_.count, mapArea.FINE ^ 2))
	for at, frame in ipairs(frames) do
		frame[key] = legend.apply(classes, isCells and service.classifyCells or service.classifyAgents, {
			values = columns.take(service.unpackNumbers({ numbers[at] })),
			rows = columns.takeRows(service.unpackPlaces(frame[key].places)),
			places = places,
		})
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
function mapFrames.toDraw(map, isLive, isUnfinished)
	local frames, last = {}, map.frames_[#map.frames_]
	for at, frame in ipairs(isLive and {} or map.frames_) do
		frames[at] = { caption = frame.caption, cells = frame.cells, agents = frame.agents }
	end
	local now =
		observer.attempt(isUnfinished and last ~= nil, capture, map, presentCaption(map, isUnfinished))
	local isRecorded = now
		and last
		and last.update == map.updates_
		and isSame(last.cells, now.cells)
		and isSame(last.agents, now.agents)
	if isLive or not isRecorded then frames[#frames + 1] = now end
	if isRecorded and now.caption == UNTIMED then now.caption = last.caption end

	local cellMap = map.cellMap_
	return frames,
		cellMap and finalLegend(cellMap, frames, "cells"),
		cellMap ~= map and finalLegend(map, frames, "agents") or nil
end

---Iterates over the place and the class of each agent in a frame that is ready to be drawn.
---@param frame MapFrame
---@return fun(): integer?, integer?
function mapFrames.eachAgent(frame)
	local marks, at = frame.agents, 0
	return function()
		at = at + 1
		if not marks or at > #marks.classes then return nil end
		local a, b, c, d = marks.places:byte(4 * at - 3, 4 * at)
		return a + 256 * (b + 256 * (c + 256 * d)), marks.classes:byte(at)
	end
end

return mapFrames
