-- For the viewer's pointer: finds the cell or agent at a point of a Map, and the point of a cell or agent.
--
-- A point is two shares, of the width and of the height, from the top left. A cell of a Raster has
-- no object, so a table `{type_ = "Raster", x, y, value}` stands for it.

local layout = require("space.layout")
local mapItems = require("observe.map_items")
local native = require("base.native")
local object = require("base.object")
local service = require("base.service")
local stream = require("random.stream")
local whereabouts = require("placement.whereabouts")

local mapPointing = {}

---How far from an agent of a ContinuousSpace a point may be, as a share of the longer side.
local REACH = 0.03

---The first of a Map's agents at a place.
---@param map Map
---@param place integer
---@return Agent?
local function agentAt(map, place)
	if map.cellMap_ == map then return nil end
	local places, rows = mapItems.agentRows(map)
	local position = service.itemsAt(places, rows, native.indices_count(rows), place)
	return position and mapItems.member(map.target, position)
end

---The cell that is drawn at a place. Of several, that is the last.
---@param area MapArea
---@param place integer
---@return Cell?
local function cellAt(area, place)
	local sample = area.sample
	local _, position =
		service.itemsAt(area.places, sample, sample and native.indices_count(sample) or area.cells, place)
	return position and layout.cell(area.space, sample and native.indices_get(sample, position) or position)
end

---The agent, or else the cell, at a point.
---@param map Map
---@param at number[]
---@return table?
function mapPointing.memberAt(map, at)
	local space, area = map.continuousSpace_, map.area_
	local place = service.placeAtPoint(area, at)
	if not place then return nil end
	if space then
		local point = { x = at[1] * space.xdim, y = (1 - at[2]) * space.ydim }
		local agent = space:getNearest(point, 1)[1]
		if agent and space:distance(point, agent) < REACH * math.max(space.xdim, space.ydim) then
			return agent
		end
		return map.cellMap_ and mapPointing.memberAt(map.cellMap_, at)
	end
	if area.space then return agentAt(map, place) or cellAt(area, place) end
	if not area.step then return nil end
	local raster = mapItems.current(map.cellMap_.target)
	local x, y = place % area.width * area.step, raster.ydim - 1 - math.floor(place / area.width) * area.step
	return { type_ = "Raster", x = x, y = y, value = raster:get(x, y) }
end

---Where an agent, a cell or a cell of a Raster is, if it is on the Map.
---@param map Map
---@param member table
---@return number[]?
function mapPointing.pointOf(map, member)
	local kind, space, area = object.kind(member), map.continuousSpace_, map.area_
	if member.dead_ then return nil end
	if space and kind == "Agent" and whereabouts.spaceOf(member) == space then
		return { member.x / space.xdim, 1 - member.y / space.ydim }
	end

	local place
	if kind ~= "Raster" then
		local cell = kind ~= "Agent" and member or member.cell
		local row = cell and area.space and layout.rowOf(area.space, cell)
		place = row and service.placeOfRow(area.places, row)
	elseif area.step and not area.space then
		local raster = mapItems.current(map.cellMap_.target)
		if member.x >= raster.xdim or member.y >= raster.ydim then return nil end
		local line = math.floor((raster.ydim - 1 - member.y) / area.step)
		place = line * area.width + math.floor(member.x / area.step)
	end
	return place and service.pointOfPlace(area, place)
end

---What the Map, or the one under it, draws of something that `memberAt` gave.
---@param map Map
---@param member table
---@return any value
---@return string? name That of the attribute.
function mapPointing.valueOf(map, member)
	local owner = object.kind(member) == "Agent" and map or map.cellMap_
	local name = owner and owner.drawn_
	if not (owner and name) then return nil end
	if owner.showsPlacement_ and object.kind(member) == "Cell" then
		return member:isEmpty(name) and "empty" or "full", name
	end
	return (stream.undoingDraws(object.read, member, name)), name
end

return mapPointing
