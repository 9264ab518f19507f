-- The cells and agents that a Map draws at this moment: where each is, and its value.
--
-- Reading them may call the model's functions, so callers go through `stream.undoingDraws`.

local attributes = require("data.attributes")
local check = require("base.check")
local column = require("store.column")
local columns = require("data.columns")
local errors = require("base.errors")
local layout = require("space.layout")
local mapArea = require("observe.map_area")
local members = require("collections.members")
local native = require("base.native")
local object = require("base.object")
local raster = require("raster.raster")
local service = require("base.service")
local stream = require("random.stream")
local whereabouts = require("placement.whereabouts")

local mapItems = {}

---@class MapItems
---@field values Column One for each item.
---@field rows? Handle The row of each. Without it, they are the first rows in order.
---@field places userdata The place of each row.

---What a Map's target is now. The target may be a function that gives the latest Raster, since each
---operation on a Raster makes a new one.
---@param target table|function
---@return table
function mapItems.current(target)
	if type(target) ~= "function" then return target end
	return (check.is("target()", (stream.undoingDraws(target)), "Raster"))
end

---One member of a Map's target, without making the handles of the others.
---@param target table
---@param position integer
---@return table
function mapItems.member(target, position)
	local kind = object.kind(target)
	if kind == "Agent" then return target end
	if kind == "Society" or kind == "Group" then return (target:get(position)) end
	local isInRowOrder = kind == "CellularSpace" and not layout.rows(target)
	return isInRowOrder and layout.cell(target, position) or members.list(target)[position]
end

---The members of a target that have a place.
---@param map Map
---@param target table
---@param places userdata
---@param rows? Handle The row of each member.
---@param positions? Handle Which members those rows are of, if not all.
---@return MapItems
local function placed(map, target, places, rows, positions)
	local count = rows and native.indices_count(rows) or #target
	local somePositions, someRows = service.placedItems(places, rows, count)
	if somePositions then
		positions, rows = columns.takeRows(somePositions), columns.takeRows(someRows)
		count = native.indices_count(rows)
	end

	local values
	if map.showsPlacement_ then
		local isFull = whereabouts.occupied(layout.spaceOf(target), map.drawn_)
		isFull = rows and column.pick(isFull, rows) or isFull
		-- The same rows, with the codes of false and true standing for the legend's two words.
		values = { handle = isFull.handle, values = { false, "empty", "full" } }
	elseif map.drawn_ and map.grouping ~= "none" then
		values = attributes.read(target, map.drawn_, positions)
	else
		values = column.new(count, 0)
	end
	return { values = values, rows = rows, places = places }
end

---@param map Map One of cells, or of a Raster.
---@param target table What it shows now.
---@return MapItems
function mapItems.cells(map, target)
	local area = map.area_
	if area.space then
		local rows = layout.rows(target)
		return placed(map, target, area.places, rows or area.sample, not rows and area.sample or nil)
	end
	local step = area.step
	if math.ceil(target.xdim / step) ~= area.width or math.ceil(target.ydim / step) ~= area.height then
		errors.fail("the Raster of a Map must keep its size")
	end
	return { values = columns.take(service.rasterColumn((raster.unwrap(target)), step)), places = area.places }
end

local FINE_PLACES = mapArea.plainPlaces(mapArea.FINE ^ 2)

---Where the agents of a Map are.
---@param map Map
---@return userdata places
---@return Handle rows One for each agent, in order.
function mapItems.agentRows(map)
	local area, space = map.area_, map.continuousSpace_
	if not space then
		return area.places,
			area.space and whereabouts.cellRows(map.target, area.space) or native.indices_new()
	end
	local x, y = whereabouts.positions(map.target, space)
	local rows = service.cellsOfPoints(x.handle, y.handle, { space.xdim, space.ydim }, mapArea.FINE)
	return FINE_PLACES, columns.takeRows(rows)
end

---@param map Map One of agents.
---@return MapItems
function mapItems.agents(map)
	local places, rows = mapItems.agentRows(map)
	return placed(map, map.target, places, rows, native.indices_count(rows) == 0 and rows or nil)
end

return mapItems
