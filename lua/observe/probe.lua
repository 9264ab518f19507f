-- Between the points of a Map and the cells and agents there, for a reader who points at it.
--
-- A point is two shares, of the width and of the height, from the top left. A place of a Raster is
-- stood for by `{type_ = "Raster", x, y, value}`.

local ground = require("observe.ground")
local object = require("base.object")
local service = require("base.service")
local stream = require("random.stream")

local probe = {}

---How far from an agent of a ContinuousSpace a point may be, as a share of the longer side.
local REACH = 0.03

---Kept apart from the Maps, so that snapshots do not hold it.
---@type table<Ground, table<integer, Cell>>
local cellsByPlace = setmetatable({}, { __mode = "k" })

---@param where Ground
---@param place integer
---@return Cell?
local function cellAt(where, place)
	if not cellsByPlace[where] then
		local cells = {}
		for _, cell in ipairs(require("store.store").handles(where.site)) do
			cells[ground.placeOf(where, cell) or -1] = cell
		end
		cellsByPlace[where] = cells
	end
	return cellsByPlace[where][place]
end

---The agent, or else the cell, at a point.
---@param map Map
---@param at number[]
---@return table?
function probe.memberAt(map, at)
	local space, where = map.space_, map.ground_
	local place = service.placeAtPoint(where, at)
	if not place then return nil end
	if space then
		local point = { x = at[1] * space.xdim, y = (1 - at[2]) * space.ydim }
		local agent = space:getNearest(point, 1)[1]
		if agent and space:distance(point, agent) < REACH * math.max(space.xdim, space.ydim) then
			return agent
		end
		return map.base_ and probe.memberAt(map.base_, at)
	end
	if where.step then
		local raster = ground.current(map.base_.target)
		local x, y =
			place % where.width * where.step, raster.ydim - 1 - math.floor(place / where.width) * where.step
		return { type_ = "Raster", x = x, y = y, value = raster:get(x, y) }
	end
	for _, agent in ipairs(ground.agentsOf(map.target)) do
		if not agent.dead_ and ground.placeOf(where, agent.cell) == place then return agent end
	end
	return cellAt(where, place)
end

---Where an agent, a cell or a place of a Raster is, if it is on the Map.
---@param map Map
---@param member table
---@return number[]?
function probe.pointOf(map, member)
	local kind, space, where = object.kind(member), map.space_, map.ground_
	if member.dead_ then return nil end
	if space and kind == "Agent" and member.plane_ == space.plane_ then
		return { member.x / space.xdim, 1 - member.y / space.ydim }
	end
	local place = ground.placeOf(where, kind == "Agent" and member.cell or member)
	if kind == "Raster" and where.step then
		local raster = ground.current(map.base_.target)
		if member.x >= raster.xdim or member.y >= raster.ydim then return nil end
		local row = math.floor((raster.ydim - 1 - member.y) / where.step)
		place = row * where.width + math.floor(member.x / where.step)
	end
	return place and service.pointOfPlace(where, place)
end

---What the Map, or the one under it, selects of something that `memberAt` gave; and that attribute's name.
---@param map Map
---@param member table
---@return any
---@return string?
function probe.valueOf(map, member)
	local owner = object.kind(member) == "Agent" and map or map.base_
	if not (owner and owner.select) then return nil end
	return (stream.aside(owner.read_, member)), owner.select
end

return probe
